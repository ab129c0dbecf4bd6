#include "webpagedbd/index/search/search.h"

#include "common/words/alphabet.h"
#include "webpagedbd/index/search/snippet.h"

enum {
    TEXTS_AT_ONCE = 32,
    SAMPLE_MAX = 512, /* of the hits beyond the page, this many are sampled for the total */
};

typedef struct {
    Db *db;
    Id space;
    const SearchArgs *args;
    Match *match;
    bool has_phrase;
    size_t ranked;       /* how many of the hits are in order */
    size_t read, passed; /* texts, and those of them that matched */
} Search;

/* ---- The order ---- */

static double key_in(const Index *index, uint32_t slot, Order order)
{
    const SlotDetails *details = &index->details[slot];

    switch (order) {
    case ORDER_ADDED:
        return (double)index->facts[slot].added;
    case ORDER_CHANGED:
        return (double)details->changed;
    case ORDER_MODIFIED:
        return (double)details->modified;
    case ORDER_TITLE:
        return details->title_start;
    case ORDER_SCORE:
        return details->score;
    default:
        return index->facts[slot].hittage;
    }
}

static int by_title(const void *a, const void *b, void *data)
{
    const Search *search = data;
    const SlotDetails *details = search->match->index->details;
    const Hit *first = search->args->descending ? b : a, *second = search->args->descending ? a : b;
    int sign = alphabet_compare(details[first->slot].label, details[second->slot].label);

    return sign ? sign : (int)first->id - (int)second->id;
}

/* Puts at least `wanted` more of the hits in order, if there are so many. */
static void rank_more(Search *search, size_t wanted)
{
    Hit *hits = search->match->hits + search->ranked;
    size_t count = search->match->count - search->ranked, taken = MIN(wanted, count);

    hits_rank(hits, count, taken);
    if (search->args->order == ORDER_TITLE && taken) {
        /* A key holds only the start of a title, so all that tie with the last take part. */
        for (size_t i = taken; i < count; i++) {
            Hit hit = hits[i];

            if (hit.key == hits[taken - 1].key) {
                hits[i] = hits[taken];
                hits[taken++] = hit;
            }
        }
        qsort_r(hits, taken, sizeof *hits, by_title, search);
    }
    search->ranked += taken;
}

/* ---- The page ---- */

/* Decides each MATCH_MAYBE, of which there are at most TEXTS_AT_ONCE, by reading its page. */
static bool verify_phrases(Search *search, const Hit *hits, MatchResult *results, size_t count,
                           GError **error)
{
    g_auto(Sources) sources = { 0 };
    Id ids[TEXTS_AT_ONCE];
    size_t open = 0, next = 0;

    for (size_t i = 0; i < count; i++)
        if (results[i] == MATCH_MAYBE)
            ids[open++] = hits[i].id;
    if (!open)
        return true;
    if (!corpus_sources(search->db, search->space, ids, open, &sources, error))
        return false;

    g_autoptr(Rows) texts = corpus_source_parts(search->db, &sources, PART_TEXT, error);

    for (size_t i = 0; texts && i < count && next < sources.count; i++) {
        if (hits[i].id != sources.items[next].id)
            continue;

        bool found[QUERY_CLAUSES_MAX];
        g_autofree char *text = corpus_next_text(texts, error);

        if (!text)
            return false;
        phrases_find(search->match->query, &sources.items[next++], text, found);
        results[i] = match_result(search->match, hits[i].slot, found);
        search->read++;
        search->passed += results[i] == MATCH_YES;
    }
    return texts != NULL;
}

/* Tests the hits from `first` on by the index alone, until `wanted` of them may match; gives how
 * many it took. */
static size_t screen_hits(Search *search, size_t first, size_t wanted, MatchResult *results)
{
    Match *match = search->match;
    size_t at = first, open = 0;

    /* Where texts often fail, read more than are wanted, and spare round trips. */
    wanted += search->read - search->passed;
    for (; at < match->count && wanted && open < TEXTS_AT_ONCE; at++) {
        if (at >= search->ranked)
            rank_more(search, at + search->ranked * 2 + wanted + TEXTS_AT_ONCE);
        results[at] =
            search->has_phrase ? match_result(match, match->hits[at].slot, NULL) : MATCH_YES;
        wanted -= results[at] != MATCH_NO;
        open += results[at] == MATCH_MAYBE;
    }
    return at - first;
}

/* Adds the matches among the hits from `first` on: exactly if they are few, else from a sample. */
static bool count_rest(Search *search, size_t first, size_t *total, GError **error)
{
    const Match *match = search->match;
    size_t rest = match->count - first, taken = MIN(rest, SAMPLE_MAX), sure = 0, open = 0;
    Hit hits[SAMPLE_MAX];
    MatchResult results[SAMPLE_MAX];

    if (!search->has_phrase || !rest) {
        *total += rest;
        return true;
    }
    for (size_t i = 0; i < taken; i++) {
        hits[i] = match->hits[first + i * rest / taken];
        results[i] = match_result(match, hits[i].slot, NULL);
        open += results[i] == MATCH_MAYBE;
    }
    if (taken == rest && open <= TEXTS_AT_ONCE) {
        if (!verify_phrases(search, hits, results, taken, error))
            return false;
        open = 0;
    }
    for (size_t i = 0; i < taken; i++)
        sure += results[i] == MATCH_YES;

    double passing = (search->passed + 1.0) / (search->read + 1.0);

    *total += (size_t)((sure + open * passing) * rest / taken + 0.5);
    return true;
}

/* A ListPosition is the hit at which to go on, and the matches before it. */
static bool take_page(Search *search, Ranked *ranked, GError **error)
{
    const Window *window = &ranked->window;
    const Match *match = search->match;
    g_autofree MatchResult *results = g_new(MatchResult, match->count + 1);
    size_t at = MIN(window->from.first, match->count), found = window->from.second;
    /* A cursor has counted what was skipped before it. */
    size_t start = found + (window->from.first ? 0 : search->args->skip),
           end = start + window->limit;

    /* One match past the page tells that there is a next one. */
    while (at < match->count && found <= end) {
        size_t count = screen_hits(search, at, end + 1 - found, results);

        if (!verify_phrases(search, match->hits + at, results + at, count, error))
            return false;
        for (; count--; at++) {
            const Hit *hit = &match->hits[at];

            if (results[at] != MATCH_YES)
                continue;
            if (found >= start && found < end)
                ranked_add(ranked, hit->id, match->scores[hit->slot],
                           (ListPosition){ at + 1, found + 1 });
            found++;
        }
    }
    ranked->more = found > end;
    ranked->total = found;
    return count_rest(search, at, &ranked->total, error);
}

bool search_run(Db *db, Id space, const Index *index, const Query *query, const SearchArgs *args,
                Ranked *ranked, GError **error)
{
    bool names_folder = args->filter.cluster || query_has(query, CLAUSE_FOLDER);
    g_autoptr(GArray) folders = names_folder ? corpus_folders(db, space, error) : NULL;

    if (names_folder && !folders)
        return false;

    g_autoptr(Match) match = match_new(index, query, args, folders, error);
    Search search = { db, space, args, match };

    if (!match)
        return false;
    for (size_t i = 0; i < query->clause_count; i++)
        search.has_phrase |= clause_is_phrase(&query->clauses[i]);
    /* ORDER_ID leaves the hits by their scores. */
    for (size_t i = 0; args->order != ORDER_ID && i < match->count; i++)
        match->hits[i].key =
            key_in(index, match->hits[i].slot, args->order) * (args->descending ? 1 : -1);
    return take_page(&search, ranked, error);
}

bool search_add_snippets(Db *db, const Query *query, NodeList *list, GError **error)
{
    for (size_t first = 0; first < LEN(list, nodes); first += TEXTS_AT_ONCE) {
        Node *nodes = VAL(list, nodes) + first;
        size_t count = MIN(LEN(list, nodes) - first, TEXTS_AT_ONCE);
        uint64_t snapshots[TEXTS_AT_ONCE];

        for (size_t i = 0; i < count; i++)
            snapshots[i] = nodes[i].content.snapshot;

        g_autoptr(Rows) texts = corpus_parts(db, snapshots, count, PART_TEXT, error);

        for (size_t i = 0; i < count; i++) {
            g_autofree char *text = texts ? corpus_next_text(texts, error) : NULL;

            if (!text)
                return false;
            g_free(nodes[i].snippet);
            nodes[i].snippet = snippet_make(query, &nodes[i], text);
        }
    }
    return true;
}
