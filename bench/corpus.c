/*
 * bench-corpus FOLDER PAGES [WORDS]: writes that many different pages, made from the HTML files at
 * FOLDER/HOST/PATH. Each line holds a URL, a folder, a title and paragraphs, with tabs between.
 *
 * A page mixes sentences of one real page and of some that it links to, so it has a subject. Its
 * length varies around WORDS. The rarest words are respelt, so the vocabulary keeps growing.
 */
#include "common/extract/page.h"
#include "common/url/url.h"
#include "common/words/words.h"
#include "webpagedbd/index/core/vocabulary.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>

enum { USUAL_WORDS = 1000, RELATIVES = 8, RARE_USES = 3, SENTENCES_LEAST = 5, HOSTS = 2000 };

typedef struct {
    const char *text;
    int length, words;
    int rare_end; /* of a word that is rare in the whole corpus; 0 if it has none */
} Sentence;

typedef struct {
    Page *page;
    GArray *sentences;
} Original;

static const char *root;
static GPtrArray *paths, *originals;
static GHashTable *original_at;
static Vocabulary uses;

static int note_path(const char *path, G_GNUC_UNUSED const struct stat *status, int type,
                     G_GNUC_UNUSED struct FTW *place)
{
    if (type == FTW_F && g_str_has_suffix(path, ".html"))
        g_ptr_array_add(paths, g_strdup(path));
    return 0;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void split(Original *original)
{
    for (const char *at = g_strdelimit(original->page->text, "\t\r\\", ' '); *at;) {
        const char *end = at;

        while (*end && *end != '\n' && !(*end == ' ' && end > at && end[-1] == '.'))
            end++;

        Sentence sentence = { at, (int)(end - at) };

        g_array_append_val(original->sentences, sentence);
        at = end + (*end != '\0');
    }
}

static void read_original(const char *path)
{
    const char *inner = path + strlen(root);
    g_autofree char *url = g_strconcat("http://", inner + strspn(inner, "/"), NULL);
    g_autofree char *body = NULL;
    size_t size;
    Page *page = url_is_web(url) && g_file_get_contents(path, &body, &size, NULL)
                     ? page_read(url, "text/html", body, size, NULL)
                     : NULL;
    Original original = { page, g_array_new(false, false, sizeof(Sentence)) };
    Word word;
    TermId term;

    if (page)
        split(&original);
    if (!page || original.sentences->len < SENTENCES_LEAST) {
        Page_free(page);
        g_array_unref(original.sentences);
        return;
    }
    for (WordReader reader = { VAL(page, words), LEN(page, words) }; word_next(&reader, &word);) {
        vocabulary_add(&uses, &word.id, 1, &term);
        uses.pages[term] += word.counts[CONTEXT_BODY];
    }
    g_strdelimit(page->facts.title, "\t\r\n\\", ' ');
    g_ptr_array_add(originals, g_memdup2(&original, sizeof original));
    g_hash_table_insert(original_at, page->facts.url, originals->pdata[originals->len - 1]);
}

static void count_words(Sentence *sentence)
{
    Token token;

    for (Tokenizer t = { sentence->text, sentence->length }; tokenizer_next(&t, &token);) {
        sentence->words++;
        if (uses.pages[vocabulary_find(&uses, token.id)] <= RARE_USES)
            sentence->rare_end = (int)token.end;
    }
}

static const Original *relative_of(const Original *original, GRand *random)
{
    const Links *links = &original->page->links;

    for (int tries = 0; tries < RELATIVES && LEN(links, items); tries++) {
        const Link *link = &VAL(links, items)[g_rand_int(random) % LEN(links, items)];
        const Original *linked = g_hash_table_lookup(original_at, link->url);

        if (linked && !(link->flags & LINK_NAVIGATION))
            return linked;
    }
    return originals->pdata[g_rand_int(random) % originals->len];
}

static int write_sentence(const Original *original, GRand *random)
{
    Sentence *sentence = &g_array_index(original->sentences, Sentence,
                                        g_rand_int(random) % original->sentences->len);

    if (!sentence->words)
        count_words(sentence);
    putchar(g_rand_int(random) % 5 ? ' ' : '\t');
    fwrite(sentence->text, 1, sentence->rare_end, stdout);
    if (sentence->rare_end && g_rand_boolean(random))
        putchar('a' + (int)(g_rand_int(random) % 26));
    fwrite(sentence->text + sentence->rare_end, 1, sentence->length - sentence->rare_end, stdout);
    return MAX(sentence->words, 1);
}

static void write_page(size_t number, double mean_words, GRand *random)
{
    const Original *sources[RELATIVES] = { originals->pdata[g_rand_int(random) % originals->len] };
    g_autofree char *host = url_host(sources[0]->page->facts.url);
    /* The sum of two exponential lengths: few pages are tiny, and some are long. */
    double words = -log((1 - g_rand_double(random)) * (1 - g_rand_double(random))) * mean_words / 2;

    for (int i = 1; i < RELATIVES; i++)
        sources[i] = relative_of(sources[0], random);
    printf("http://site%u.test/page/%zu\t%s\t%s, %s\t", g_rand_int(random) % HOSTS, number, host,
           sources[0]->page->facts.title, sources[1]->page->facts.title);
    for (int count = 0; words > 0 || count < SENTENCES_LEAST; count++) {
        double share = g_rand_double(random);

        words -= write_sentence(sources[(int)(share * share * RELATIVES)], random);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    enum { OPEN_FOLDERS = 16 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    paths = g_ptr_array_new();
    originals = g_ptr_array_new();
    original_at = g_hash_table_new(g_str_hash, g_str_equal);
    vocabulary_init(&uses);
    root = argv[1];
    if ((argc == 3 || argc == 4) && nftw(root, note_path, OPEN_FOLDERS, 0) == 0)
        g_ptr_array_sort(paths, by_path);
    for (guint i = 0; i < paths->len; i++)
        read_original(paths->pdata[i]);
    if (!originals->len) {
        fputs("usage: bench-corpus FOLDER PAGES [WORDS], with .html files below FOLDER\n", stderr);
        return 2;
    }
    for (size_t number = 0; number < g_ascii_strtoull(argv[2], NULL, 10); number++)
        write_page(number, argc == 4 ? g_ascii_strtod(argv[3], NULL) : USUAL_WORDS, random);
    return fflush(stdout) != 0;
}
