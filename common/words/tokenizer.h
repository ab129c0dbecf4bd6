/* From text to words. */
#pragma once

#include "common/words/token.h"

/* for (Tokenizer t = { text, length, 0, stemming }; tokenizer_next(&t, &token);) */
bool tokenizer_next(Tokenizer *tokenizer, Token *token);

enum { TOKEN_BATCH = 256 };

/* The tokens of tokenizer_next, three times as fast, and as yet unstemmed. Returns how many; 0 at
 * the end. */
size_t tokenizer_next_batch(Tokenizer *tokenizer, Token tokens[TOKEN_BATCH]);
