/* The text that a page declares for search engines, which its scripts would otherwise fetch. */
#pragma once

#include "common/extract/main-text.h"

/* Where the JSON-LD has a body that the main text mostly lacks, adds it to both. */
void main_text_complete(MainText *main_text, Outline *outline);
