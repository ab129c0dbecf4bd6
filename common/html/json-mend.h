#pragma once

/* Replaces, in place, what careless writers put in strings and Jansson refuses: control bytes,
 * NULs and halves of surrogate pairs. */
void json_mend(char *text);
