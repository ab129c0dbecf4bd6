#include "webpagedbd/index/search/search.h"

#include "webpagedbd/index/search/snippet.h"

enum {
    TEXTS_AT_ONCE = 32,
    SAMPLE_MAX = 512, /* of the hits beyond the page, this many are sampled for the total */
};

typedef struct {
    Db *db;
    Id space;
    Match *match;
    bool has_phrase;
    size_t ranked;       /* how many of the hits are in order */
    size_t read, passed; /* texts, and those of them that matched */
} Search;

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
        if (at >= search->ranked) {
            size_t more = at - search->ranked + wanted + search->ranked * 3 + TEXTS_AT_ONCE;

            search->ranked += order_first(&match->order, match->hits + search->ranked,
                                          match->count - search->ranked, more);
        }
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
static bool take_page(Search *search, const Window *window, size_t skip, Ranked *ranked,
                      GError **error)
{
    const Match *match = search->match;
    g_autofree MatchResult *results = g_new(MatchResult, match->count + 1);
    size_t at = MIN(window->from.first, match->count), found = window->from.second;
    size_t start = found + skip, end = start + window->limit;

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
    Window window;

    if ((names_folder && !folders) || !window_read(&args->paging, &window, error))
        return false;

    g_autoptr(Match) match = match_new(index, query, args, folders, error);
    Search search = { db, space, match };

    for (size_t i = 0; i < query->clause_count; i++)
        search.has_phrase |= clause_is_phrase(&query->clauses[i]);
    /* A cursor has counted what was skipped before it. */
    return match && take_page(&search, &window, window.from.first ? 0 : args->skip, ranked, error);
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
