#include "webpagedbd/index/core/term.h"

const float level_weights[LEVELS] = { 0.5, 1,   1.5, 2,   2.5, 3,   3.5, 4,   4.5, 5,   5.5,
                                      6,   6.5, 7,   7.5, 8,   9,   10,  11,  12,  13,  14,
                                      15,  16,  17,  18,  19,  20,  21,  22,  23,  24,  25,
                                      26,  27,  28,  29,  30,  31,  32,  37,  43,  49,  57,
                                      66,  76,  88,  102, 117, 136, 157, 181, 209, 242, 279,
                                      323, 373, 431, 497, 575, 664, 767, 886, 1024 };

unsigned level_of_heavy(float weight)
{
    unsigned level = 39;

    if (weight <= 32)
        return (unsigned)weight + 7;
    while (level < LEVELS - 1 && level_weights[level + 1] <= weight)
        level++;
    return level;
}
