/* Spellings that differ only in case or in Unicode form are one tag. Accents tell tags apart. */
#pragma once

/* Equal for all spellings of a tag, which is valid UTF-8. */
char *tag_key(const char *tag);
