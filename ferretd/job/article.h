/* The further pages of an article, which become one copy with its first. */
#pragma once

#include "ferretd/job/job.h"

/* For the page that the job has just kept: sets next_page where there is one to request. */
void article_find_next_page(Job *job, const Page *page);

/* Adds the job's response, which came from `url`, to the pages before it. */
void article_add_page(Job *job, const char *url);
