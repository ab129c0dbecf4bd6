/* Alphabetical order, by Unicode's collation for no particular language. Case does not count. */
#pragma once

#include <stdint.h>

/* Like strcmp, for valid UTF-8. */
int alphabet_compare(const char *first, const char *second);

/* A number below 2^48. Texts whose numbers differ are in the order of their numbers. */
uint64_t alphabet_rank(const char *text);
