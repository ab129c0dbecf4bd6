/*
 * A patience diff: tokens that occur once in each text anchor it, and the gaps between anchors
 * are compared in turn. Small gaps are solved exactly.
 */
#include "common/words/diff.h"

#include "common/base/key.h"

enum {
    EXACT_SIDE = 256, /* with one side this short, the exact method is linear in the other */
    EXACT_CELLS = 1 << 20,
    ANCHOR_PASSES = 8
};

typedef struct {
    uint64_t hash;
    const char *start;
    bool common;
} DiffWord;

typedef struct {
    DiffWord *tokens;
    size_t count;
} WordRun;

typedef struct {
    WordRun before, after;
} Gap;

typedef struct {
    DiffWord *before, *after;
    size_t previous; /* in the longest chain that ends here: its index plus one */
} SharedWord;

/* Scripts that are written without spaces are compared character by character. */
static const char *word_end(const char *at)
{
    while (*at && !g_ascii_isspace(*at)) {
        bool wide = (guchar)*at >= 0xe0 && g_unichar_iswide(g_utf8_get_char(at));

        at = g_utf8_find_next_char(at, NULL);
        if (wide)
            break;
    }
    return at;
}

/* One more DiffWord follows the counted ones, and marks the end. */
static WordRun tokenize(const char *at, DiffUnit unit)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(DiffWord));

    while (*at) {
        const char *end = unit == DIFF_LINES ? strchrnul(at, '\n') : word_end(at);

        g_array_append_vals(tokens, &(DiffWord){ keyed_hash(at, end - at), at }, 1);
        at = end + (unit == DIFF_LINES ? *end != '\0' : strspn(end, " \t\n\v\f\r"));
    }

    size_t count = tokens->len;

    g_array_append_vals(tokens, &(DiffWord){ .start = at }, 1);
    return (WordRun){ (void *)g_array_free(tokens, FALSE), count };
}

static bool match(DiffWord *before, DiffWord *after)
{
    if (before->hash != after->hash)
        return false;
    before->common = after->common = true;
    return true;
}

static void trim(WordRun *a, WordRun *b)
{
    while (a->count && b->count && match(a->tokens, b->tokens))
        a->tokens++, b->tokens++, a->count--, b->count--;
    while (a->count && b->count && match(&a->tokens[a->count - 1], &b->tokens[b->count - 1]))
        a->count--, b->count--;
}

/* The longest common subsequence. */
static void match_exactly(WordRun a, WordRun b)
{
    size_t width = b.count + 1;
    g_autofree uint16_t *longest = g_new0(uint16_t, (a.count + 1) * width);

    for (size_t i = a.count; i--;) {
        uint16_t *row = longest + i * width, *below = row + width;

        for (size_t j = b.count; j--;)
            row[j] =
                a.tokens[i].hash == b.tokens[j].hash ? below[j + 1] + 1 : MAX(below[j], row[j + 1]);
    }
    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        if (match(&a.tokens[i], &b.tokens[j]))
            i++, j++;
        else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1])
            i++;
        else
            j++;
    }
}

static int by_hash(const void *left, const void *right)
{
    const DiffWord *a = *(DiffWord *const *)left, *b = *(DiffWord *const *)right;

    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash) : (a > b) - (a < b);
}

static DiffWord **sorted(WordRun span)
{
    DiffWord **order = g_new(DiffWord *, span.count);

    for (size_t i = 0; i < span.count; i++)
        order[i] = &span.tokens[i];
    qsort(order, span.count, sizeof *order, by_hash);
    return order;
}

static bool is_alone(DiffWord **order, size_t count, size_t i)
{
    return (i == 0 || order[i - 1]->hash != order[i]->hash) &&
           (i + 1 == count || order[i + 1]->hash != order[i]->hash);
}

static int by_place(const void *left, const void *right)
{
    const SharedWord *a = left, *b = right;

    return (a->before > b->before) - (a->before < b->before);
}

/* Where no token is unique, each occurrence is paired with the same one in the other text. */
static GArray *find_anchors(WordRun a, WordRun b)
{
    g_autofree DiffWord **left = sorted(a);
    g_autofree DiffWord **right = sorted(b);
    GArray *anchors = g_array_new(FALSE, FALSE, sizeof(SharedWord));

    for (int lenient = 0; lenient < 2 && !anchors->len; lenient++) {
        for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
            uint64_t first = left[i]->hash, second = right[j]->hash;

            if (first == second &&
                (lenient || (is_alone(left, a.count, i) && is_alone(right, b.count, j))))
                g_array_append_vals(anchors, &(SharedWord){ left[i], right[j] }, 1);
            i += first <= second;
            j += second <= first;
        }
    }
    g_array_sort(anchors, by_place);
    return anchors;
}

/* Links the longest chain that runs forward in both texts; gives its last index plus one. */
static size_t chain_anchors(SharedWord *anchors, size_t count)
{
    g_autofree size_t *ends = g_new0(size_t, count + 1); /* of the best chain of each length */
    size_t longest = 0;

    for (size_t i = 0; i < count; i++) {
        size_t low = 0, high = longest;

        while (low < high) {
            size_t middle = (low + high + 1) / 2;

            if (anchors[ends[middle] - 1].after < anchors[i].after)
                low = middle;
            else
                high = middle - 1;
        }
        anchors[i].previous = ends[low];
        ends[low + 1] = i + 1;
        longest = MAX(longest, low + 1);
    }
    return ends[longest];
}

/* Shortens *span to what lies before `token`, and gives what lay after it. */
static WordRun split_at(WordRun *span, DiffWord *token)
{
    WordRun rest = { token + 1, span->tokens + span->count - token - 1 };

    span->count = token - span->tokens;
    return rest;
}

static void match_gap(WordRun a, WordRun b, GArray *next)
{
    trim(&a, &b);
    if (!a.count || !b.count)
        return;
    if (MIN(a.count, b.count) <= EXACT_SIDE && a.count * b.count <= EXACT_CELLS) {
        match_exactly(a, b);
        return;
    }

    g_autoptr(GArray) found = find_anchors(a, b);
    SharedWord *anchors = (void *)found->data;

    for (size_t at = chain_anchors(anchors, found->len); at; at = anchors[at - 1].previous) {
        const SharedWord *anchor = &anchors[at - 1];
        Gap rest = { split_at(&a, anchor->before), split_at(&b, anchor->after) };

        match(anchor->before, anchor->after);
        if (rest.before.count && rest.after.count)
            g_array_append_val(next, rest);
    }
    if (found->len)
        g_array_append_vals(next, &(Gap){ a, b }, 1);
}

static void match_all(WordRun a, WordRun b)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(Gap));

    g_array_append_vals(gaps, &(Gap){ a, b }, 1);
    for (int pass = 0; pass < ANCHOR_PASSES && gaps->len; pass++) {
        g_autoptr(GArray) current = g_steal_pointer(&gaps);

        gaps = g_array_new(FALSE, FALSE, sizeof(Gap));
        for (Gap *gap = (void *)current->data, *end = gap + current->len; gap < end; gap++)
            match_gap(gap->before, gap->after, gaps);
    }
}

static void add_run(GArray *runs, DiffKind kind, const DiffWord *from, const DiffWord *to)
{
    if (to > from)
        g_array_append_vals(runs, &(DiffRun){ kind, from->start, to->start - from->start }, 1);
}

static const DiffWord *add_changed(GArray *runs, DiffKind kind, const DiffWord *from)
{
    const DiffWord *to = from;

    while (*to->start && !to->common)
        to++;
    add_run(runs, kind, from, to);
    return to;
}

GArray *diff_texts(const char *before, const char *after, DiffUnit unit)
{
    WordRun a = tokenize(before, unit), b = tokenize(after, unit);
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(DiffRun));

    match_all(a, b);
    for (const DiffWord *old = a.tokens, *fresh = b.tokens; *old->start || *fresh->start;) {
        old = add_changed(runs, DIFF_REMOVED, old);
        fresh = add_changed(runs, DIFF_ADDED, fresh);

        const DiffWord *same = fresh;

        while (old->common && fresh->common)
            old++, fresh++;
        add_run(runs, DIFF_SAME, same, fresh);
    }
    g_free(a.tokens);
    g_free(b.tokens);
    return runs;
}

float diff_percent(const char *before, const char *after)
{
    g_autoptr(GArray) runs = diff_texts(before, after, DIFF_WORDS);
    size_t changed = 0;

    for (unsigned i = 0; i < runs->len; i++) {
        const DiffRun *run = &g_array_index(runs, DiffRun, i);

        changed += run->kind == DIFF_SAME ? 0 : run->length;
    }
    return changed ? (float)(100.0 * (double)changed / (double)(strlen(before) + strlen(after)))
                   : 0;
}
