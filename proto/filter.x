/* The strict test, served by filterd to operators and the other daemons. Nothing is stored. */

%#include "crawl.h"

struct FilterArgs {
    Id space;
    PackedPage page; /* its facts and words are read */
};

struct FilterReply {
    Status status;
    Verdict verdict; /* without a key; without placements if the page is rejected */
    Id duplicate_of; /* the space's page that it nearly repeats, if it is rejected for that alone */
};

program FILTER_PROGRAM {
    version FILTER_V1 {
        FilterReply FILTER_JUDGE(FilterArgs) = 1;
    } = 1;
} = 0x2f055105;
