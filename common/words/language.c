#include "common/words/language.h"

#include "common/words/tokenizer.h"

enum { SAMPLE_SIZE = 1200, HITS_MIN = 2, FEW_WORDS = 30, WORD_SIZE = 12 };

static const struct {
    const char *code, *common_words;
    const char *letters; /* that give it away, where it has a stemmer of its own */
} languages[] = {
    { "en", "the of and to is that with for this are was from which you it by" },
    { "de", "der die das und ist nicht mit von ein eine auf für sich den im zu auch wird",
      "äöüßÄÖÜ" },
    { "fr", "le la les et est une du dans pour qui que pas sur avec au ce sont vous", "âçéèêîôœÉ" },
    { "es", "el la los las que del una por con para es se como más su" },
    { "it", "il la di che è per una del della con non sono gli nel più anche" },
    { "pt", "os que do da não uma com para em dos são mais foi ao você" },
    { "nl", "het een van en dat niet voor met zijn op ook wordt je aan" },
    { "sv", "och att det som är för på med av inte till den har ett" },
    { "pl", "się nie na że jest jak przez dla oraz od po" },
    { "ru", "и что не на это как с по для из от был или его" },
    { "uk", "і що не на це як з для від був або його та" },
};

enum { LANGUAGES = G_N_ELEMENTS(languages) };

static const struct {
    const char *code;
    GUnicodeScript script;
} scripts[] = {
    { "ja", G_UNICODE_SCRIPT_HIRAGANA }, { "zh", G_UNICODE_SCRIPT_HAN },
    { "ko", G_UNICODE_SCRIPT_HANGUL },   { "el", G_UNICODE_SCRIPT_GREEK },
    { "he", G_UNICODE_SCRIPT_HEBREW },   { "th", G_UNICODE_SCRIPT_THAI },
};

enum { JAPANESE, CHINESE, SCRIPTS = G_N_ELEMENTS(scripts) };

typedef struct {
    int tokens, written_in[SCRIPTS];
    uint64_t
        common[LANGUAGES]; /* a bit for each word, roughly: one that is repeated proves little */
} LanguageSample;

/* From a word to a bit for each language in which it is common. */
static void *index_common_words(G_GNUC_UNUSED void *unused)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (int i = 0; i < LANGUAGES; i++) {
        g_autofree char **words = g_strsplit(languages[i].common_words, " ", -1);

        for (char **word = words; *word; word++) {
            unsigned bits = GPOINTER_TO_UINT(g_hash_table_lookup(table, *word)) | 1U << i;

            g_hash_table_insert(table, *word, GUINT_TO_POINTER(bits));
        }
    }
    return table;
}

static void note_word(LanguageSample *sample, const char *text, size_t length)
{
    static GOnce once = G_ONCE_INIT;
    char word[WORD_SIZE] = { 0 };

    sample->tokens++;
    if (length < sizeof word) {
        memcpy(word, text, length);
        word[0] = g_ascii_tolower(word[0]);

        void *found = g_hash_table_lookup(g_once(&once, index_common_words, NULL), word);

        for (unsigned bits = GPOINTER_TO_UINT(found); bits; bits &= bits - 1)
            sample->common[__builtin_ctz(bits)] |= 1ULL << g_str_hash(word) % 61;
    }
    for (int i = 0; (guchar)*text >= 0x80 && i < SCRIPTS; i++)
        sample->written_in[i] += scripts[i].script == g_unichar_get_script(g_utf8_get_char(text));
}

static const char *language_by_script(const LanguageSample *sample)
{
    const int *counts = sample->written_in;

    /* Japanese has more ideographs than hiragana, and Chinese has no hiragana. */
    if (2 * (counts[JAPANESE] + counts[CHINESE]) > sample->tokens)
        return scripts[10 * counts[JAPANESE] > counts[CHINESE] ? JAPANESE : CHINESE].code;
    for (int i = 0; i < SCRIPTS; i++)
        if (2 * counts[i] > sample->tokens)
            return scripts[i].code;
    return NULL;
}

static bool has_letter(const char *text, size_t length, const char *letters)
{
    for (const char *at = text; letters && at < text + length; at++)
        if ((guchar)*at >= 0xc0 && g_utf8_strchr(letters, -1, g_utf8_get_char(at)))
            return true;
    return false;
}

char *language_of(const char *declared, const char *text, size_t length)
{
    bool valid = declared && g_ascii_isalpha(declared[0]) && g_ascii_isalpha(declared[1]) &&
                 !g_ascii_isalpha(declared[2]);
    Tokenizer tokenizer = { text, MIN(length, SAMPLE_SIZE) };
    Token tokens[TOKEN_BATCH];
    size_t count = tokenizer_next_batch(&tokenizer, tokens);
    LanguageSample sample = { 0 };
    /* A title or a single sentence offers little proof, so any will do. */
    bool scant = !valid && count <= FEW_WORDS;
    int hits[LANGUAGES], best = 0, needed = valid ? G_MAXINT : scant ? 1 : HITS_MIN;

    for (size_t i = 0; i < count; i++)
        note_word(&sample, text + tokens[i].start, tokens[i].end - tokens[i].start);

    const char *by_script = language_by_script(&sample);

    if (by_script && (!valid || g_ascii_strncasecmp(declared, "en", 2) == 0))
        return g_strdup(by_script);
    for (int i = 0; i < LANGUAGES; i++) {
        hits[i] = __builtin_popcountll(sample.common[i]) +
                  (scant && has_letter(text, tokenizer.length, languages[i].letters));
        if (hits[i] > hits[best])
            best = i;
        if (valid && g_ascii_strncasecmp(declared, languages[i].code, 2) == 0)
            needed = 2 * (hits[i] + HITS_MIN);
    }
    if (hits[best] >= needed)
        return g_strdup(languages[best].code);
    return valid ? g_ascii_strdown(declared, 2) : g_strdup("");
}
