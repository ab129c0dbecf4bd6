#include "common/words/words.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    g_autoptr(WordCounter) counter = word_counter_new(size % STEM_COUNT);
    size_t packed_size, tokens = 0, counted = 0;
    uint64_t previous = 0;
    Token token;
    Word word;

    word_counter_add(counter, CONTEXT_BODY, text, size);

    g_autofree char *packed = word_counter_pack(counter, &packed_size);

    for (Tokenizer t = { text, size, 0, size % STEM_COUNT }; tokenizer_next(&t, &token); tokens++) {
        REQUIRE(!previous || pairs_may_hold(words_pairs(packed, packed_size), previous, token.id));
        previous = token.id;
    }
    for (WordReader r = { packed, packed_size }; word_next(&r, &word);) {
        REQUIRE(g_utf8_validate_len(word.form, word.form_length, NULL));
        counted += word.counts[CONTEXT_BODY];
    }
    REQUIRE(counted >= tokens);

    /* Any bytes may also be offered as packed words. */
    pairs_may_hold(words_pairs(text, size), 1, 2);
    for (WordReader r = { text, size }; word_next(&r, &word);)
        REQUIRE(word.form + word.form_length <= text + size);
    return 0;
}
