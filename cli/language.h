/* Messages in the user's language. */
#pragma once

/* Follows the locale for messages alone: text is always UTF-8, and numbers keep their point. */
void language_start(void);

/* The sentence for a problem in a reply. It lasts until the next call. */
const char *problem_text(const char *problem);
