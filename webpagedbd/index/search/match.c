#include "webpagedbd/index/search/match.h"

#include "common/base/utf8.h"
#include "common/url/url.h"
#include "webpagedbd/index/core/entry-words.h"
#include "webpagedbd/index/core/folders.h"

#define BM25_K1 1.2F
#define BM25_B 0.75F

/* ---- Sets of slots ---- */

static size_t set_size(const Index *index)
{
    return index->count / 64 + 1;
}

static uint64_t *set_new(const Index *index, bool full)
{
    size_t bytes = set_size(index) * sizeof(uint64_t);
    uint64_t *set = memset(g_malloc(bytes), full ? 0xff : 0, bytes);

    set[index->count / 64] &= ((uint64_t)1 << index->count % 64) - 1;
    return set;
}

static void set_add(uint64_t *set, uint32_t slot)
{
    set[slot / 64] |= (uint64_t)1 << slot % 64;
}

static bool set_has(const uint64_t *set, uint32_t slot)
{
    return set[slot / 64] >> slot % 64 & 1;
}

static void set_intersect(const Index *index, uint64_t *set, const uint64_t *other)
{
    for (size_t i = 0; i < set_size(index); i++)
        set[i] &= other[i];
}

/* ---- Words ---- */

/* Marks the pages that hold `term` and have one of the `stemmings`, and adds to their scores. */
static void scan_term(Match *match, TermId term, unsigned stemmings, float rarity, uint64_t *set)
{
    const Index *index = match->index;
    float average = index->live_length > 0 ? index->live_length / index->live : 1;
    float base = BM25_K1 * (1 - BM25_B), slope = BM25_K1 * BM25_B / average;
    float gain = rarity * (BM25_K1 + 1);

    for (guint i = 0; i < index->segments->len; i++) {
        const Segment *segment = index->segments->pdata[i];
        Postings postings;

        segment_find(segment, &term, 1, &postings);
        for (size_t at = 0; at < postings.count; at++) {
            uint32_t slot = segment->first + postings.items[at].place;
            const IndexSlot *page = &index->slots[slot];
            float weight = level_weights[postings.items[at].level];

            if (stemmings >> page->stemming & 1) {
                set_add(set, slot);
                match->scores[slot] += gain * weight / (weight + base + slope * page->length);
            }
        }
    }
}

static uint64_t *scan_word(Match *match, const QueryWord *word, bool scored)
{
    const Vocabulary *vocabulary = index_vocabulary(match->index);
    uint64_t *set = set_new(match->index, false);
    TermId terms[STEM_COUNT];
    uint32_t pages = 0;

    /* One rarity for all its stems, or pages in the space's rarer languages would come first. */
    for (Stemming stemming = 0; stemming < STEM_COUNT; stemming++) {
        terms[stemming] = vocabulary_find(vocabulary, word->ids[stemming]);
        pages = MAX(pages, vocabulary->pages[terms[stemming]]);
    }

    float rarity = scored ? index_rarity(match->index, pages) : 0;

    for (Stemming first = 0; first < STEM_COUNT; first++) {
        TermId term = terms[first];
        unsigned stemmings = 0;

        for (Stemming stemming = first; term && stemming < STEM_COUNT; stemming++) {
            if (terms[stemming] == term) {
                stemmings |= 1U << stemming;
                terms[stemming] = 0;
            }
        }
        if (term)
            scan_term(match, term, stemmings, rarity, set);
    }
    return set;
}

static uint64_t *scan_words(Match *match, const Clause *clause)
{
    uint64_t *set = scan_word(match, clause->words, !clause->negated);

    for (size_t i = 1; i < clause->word_count; i++) {
        g_autofree uint64_t *next = scan_word(match, &clause->words[i], !clause->negated);

        set_intersect(match->index, set, next);
    }
    return set;
}

/* ---- Facts ---- */

static bool has_tag(const Index *index, uint32_t slot, const char *tag)
{
    char **tags = index->details[slot].tags;

    return tags && g_strv_contains((const char *const *)tags, tag);
}

static bool has_property(const Index *index, uint32_t slot, Property property)
{
    const SlotFacts *facts = &index->facts[slot];

    switch (property) {
    case IS_BOOKMARK:
        return facts->kind == NODE_BOOKMARK;
    case IS_FIND:
        return facts->kind == NODE_FIND;
    case IS_DEAD:
        return facts->troubled;
    case IS_UNREAD:
        return facts->unread;
    case IS_PUT_AWAY:
        return facts->put_away;
    default:
        return !index->details[slot].tags;
    }
}

/* For each of the index's hosts, whether it belongs to the site. */
static bool *hosts_within(const Index *index, const char *site)
{
    bool *within = g_new0(bool, index->hosts->len + 1);

    for (guint i = 0; i < index->hosts->len; i++)
        within[i] = host_is_within(index->hosts->pdata[i], site);
    return within;
}

static bool clause_holds(const Clause *clause, GHashTable *clusters, const bool *hosts,
                         const Index *index, uint32_t slot)
{
    if (clusters)
        return index_is_in(index, slot, clusters);
    if (hosts)
        return hosts[index->facts[slot].host];
    if (clause->kind == CLAUSE_TAG)
        return has_tag(index, slot, clause->name);
    if (clause->kind == CLAUSE_IS)
        return has_property(index, slot, clause->value);
    return (index->facts[slot].added < clause->value) == (clause->kind == CLAUSE_BEFORE);
}

static uint64_t *scan_facts(const Index *index, const Clause *clause, const GArray *folders,
                            const uint64_t *among)
{
    g_autoptr(GHashTable) clusters =
        clause->kind == CLAUSE_FOLDER ? folders_named(folders, clause->name) : NULL;
    g_autofree bool *hosts = clause->kind == CLAUSE_SITE ? hosts_within(index, clause->name) : NULL;
    uint64_t *set = set_new(index, false);

    /* What it says of an absent slot means nothing; `collect` leaves those out. */
    for (size_t i = 0; i < set_size(index); i++) {
        uint64_t holding = 0;

        for (uint64_t bits = among[i]; bits; bits &= bits - 1)
            if (clause_holds(clause, clusters, hosts, index, i * 64 + __builtin_ctzll(bits)))
                holding |= bits & -bits;
        set[i] = holding;
    }
    return set;
}

static bool is_selected(const Index *index, uint32_t slot, Selection selection)
{
    const SlotFacts *facts = &index->facts[slot];

    switch (selection) {
    case SELECT_BOOKMARKS:
        return facts->kind == NODE_BOOKMARK;
    case SELECT_FINDS:
        return facts->kind == NODE_FIND;
    case SELECT_UNFILED:
        return facts->kind == NODE_BOOKMARK && !index->slots[slot].cluster;
    case SELECT_TROUBLED:
        return facts->troubled;
    case SELECT_MODIFIED:
        return index->details[slot].modified != 0;
    default:
        return true;
    }
}

static bool allows(Tristate wanted, bool value)
{
    return wanted == EITHER || (wanted == ONLY) == value;
}

static bool passes(const Index *index, uint32_t slot, const Filter *filter, GHashTable *clusters,
                   const char *tag)
{
    const SlotFacts *facts = &index->facts[slot];

    return is_selected(index, slot, filter->selection) && allows(filter->unread, facts->unread) &&
           allows(filter->archived, facts->put_away) &&
           (!filter->added_since || facts->added >= filter->added_since) &&
           (!filter->changed_since || index->details[slot].changed > filter->changed_since) &&
           (!clusters || index_is_in(index, slot, clusters)) && (!tag || has_tag(index, slot, tag));
}

/* ---- The whole query ---- */

static size_t group_end(const Query *query, size_t first)
{
    size_t end = first + 1;

    while (end < query->clause_count && query->clauses[end].alternative)
        end++;
    return end;
}

static void narrow(Match *match, size_t first, size_t end, const GArray *folders, uint64_t *set)
{
    g_autofree uint64_t *group = set_new(match->index, false);

    for (size_t at = first; at < end; at++) {
        const Clause *clause = &match->query->clauses[at];
        uint64_t *holds = clause->kind == CLAUSE_WORDS
                              ? scan_words(match, clause)
                              : scan_facts(match->index, clause, folders, set);
        /* A page may have all the words of a phrase, and yet lack the phrase. */
        uint64_t open = clause->negated && clause_is_phrase(clause) ? UINT64_MAX : 0;

        for (size_t i = 0; i < set_size(match->index); i++)
            group[i] |= (clause->negated ? ~holds[i] : holds[i]) | open;
        match->holds[at] = holds;
    }
    set_intersect(match->index, set, group);
}

/* Groups of words go first: they are quick, and leave few pages whose facts must be looked at. */
static uint64_t *candidates(Match *match, const GArray *folders)
{
    const Query *query = match->query;
    uint64_t *set = set_new(match->index, !query->senseless);

    for (int pass = 0; pass < 2; pass++)
        for (size_t first = 0; first < query->clause_count; first = group_end(query, first))
            if ((query->clauses[first].kind == CLAUSE_WORDS) == (pass == 0))
                narrow(match, first, group_end(query, first), folders, set);
    return set;
}

static void collect(Match *match, const uint64_t *set, const Filter *filter, GHashTable *clusters)
{
    const Index *index = match->index;
    g_autofree char *tag = is_empty(filter->tag) ? NULL : name_fold(filter->tag);
    bool trash = filter->selection == SELECT_TRASH;
    size_t most = 1;

    for (size_t i = 0; i < set_size(index); i++)
        most += set[i] ? __builtin_popcountll(set[i]) : 0;
    match->hits = g_new(Hit, most);
    /* The newest first, since they win ties: ranking then has the least to move. */
    for (size_t i = set_size(index); i-- > 0;) {
        for (uint64_t bits = set[i]; bits;) {
            uint32_t slot = i * 64 + (63 - __builtin_clzll(bits));
            const IndexSlot *page = &index->slots[slot];

            bits ^= (uint64_t)1 << slot % 64;
            if (page->present && page->live != trash && passes(index, slot, filter, clusters, tag))
                match->hits[match->count++] = (Hit){ match->scores[slot], page->id, slot };
        }
    }
}

static bool check(const SearchArgs *args, GError **error)
{
    const Filter *filter = &args->filter;

    if ((unsigned)args->order > ORDER_HITTAGE)
        return fail(error, STATUS_INVALID, _("there is no such order"));
    if ((unsigned)filter->selection > SELECT_TRASH || (unsigned)filter->unread > WITHOUT ||
        (unsigned)filter->archived > WITHOUT)
        return fail(error, STATUS_INVALID, _("there is no such filter"));
    return true;
}

Match *match_new(const Index *index, const Query *query, const SearchArgs *args,
                 const GArray *folders, GError **error)
{
    const Filter *filter = &args->filter;
    g_autoptr(GHashTable) clusters =
        filter->cluster ? folders_below(folders, filter->cluster, error) : NULL;

    if ((filter->cluster && !clusters) || !check(args, error))
        return NULL;
    if (filter->directly) {
        g_clear_pointer(&clusters, g_hash_table_unref);
        clusters = g_hash_table_new(NULL, NULL);
        g_hash_table_add(clusters, GUINT_TO_POINTER(filter->cluster));
    }

    Match *match = g_new0(Match, 1);

    match->index = index;
    match->query = query;
    match->scores = g_new0(float, index->count + 1);

    g_autofree uint64_t *set = candidates(match, folders);

    collect(match, set, filter, clusters);
    return match;
}

void match_free(Match *match)
{
    for (size_t i = 0; i < match->query->clause_count; i++)
        g_free(match->holds[i]);
    g_free(match->scores);
    g_free(match->hits);
    g_free(match);
}

/* ---- Phrases ---- */

static bool may_adjoin(PairFilter pairs, const Clause *clause, Stemming stemming)
{
    for (const QueryWord *word = clause->words + 1; word < clause->words + clause->word_count;
         word++)
        if (!word[-1].ideograph && !word->ideograph &&
            !pairs_may_hold(pairs, word[-1].ids[stemming], word->ids[stemming]))
            return false;
    return true;
}

static MatchResult clause_result(const Match *match, size_t at, uint32_t slot, const bool *found)
{
    const Clause *clause = &match->query->clauses[at];

    if (!set_has(match->holds[at], slot))
        return MATCH_NO;
    if (!clause_is_phrase(clause))
        return MATCH_YES;
    if (found)
        return found[at] ? MATCH_YES : MATCH_NO;

    JournalRecord record = index_record(match->index, slot);

    for (int origin = 0; origin < ORIGINS; origin++)
        if (may_adjoin(record.pairs[origin], clause, match->index->slots[slot].stemming))
            return MATCH_MAYBE;
    return MATCH_NO;
}

MatchResult match_result(const Match *match, uint32_t slot, const bool *found)
{
    const Query *query = match->query;
    MatchResult all = MATCH_YES;

    for (size_t at = 0; at < query->clause_count && all != MATCH_NO;) {
        MatchResult any = MATCH_NO;

        for (size_t end = group_end(query, at); at < end; at++) {
            MatchResult one = clause_result(match, at, slot, found);

            any = MAX(any, query->clauses[at].negated ? MATCH_YES - one : one);
        }
        all = MIN(all, any);
    }
    return all;
}
