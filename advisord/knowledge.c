#include "advisord/knowledge.h"

#include "common/base/key.h"
#include "common/url/url.h"

/* Bounds on a round's memory and time. The fetched pages grow with the limit on links. */
enum { LIKED_MAX = 10000, FETCHED_MIN = 5000, LINKS_PER_PAGE = 200 };

static void saved_clear(Saved *saved)
{
    terms_clear(&saved->words);
    g_free(saved->placements);
}

static void saved_free(Saved *saved)
{
    saved_clear(saved);
    g_free(saved);
}

Knowledge *knowledge_new(size_t link_limit)
{
    Knowledge *knowledge = g_new(Knowledge, 1);
    Wordlist *words = wordlist_new();

    *knowledge = (Knowledge){
        .link_limit = link_limit,
        .words = words,
        .leads = leads_new(words),
        .traps = traps_new(),
        .saved = g_ptr_array_new_with_free_func((GDestroyNotify)saved_free),
        .attempts = g_ptr_array_new_with_free_func(g_free),
        .saved_by_id = g_hash_table_new(NULL, NULL),
        .attempts_by_key = g_hash_table_new(key_hash, key_equal),
        .folders = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .outings = g_hash_table_new_full(key_hash, key_equal, g_free, NULL),
        .sheets =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, (GDestroyNotify)sheet_free, NULL),
        .items = g_ptr_array_new_with_free_func((GDestroyNotify)sheet_free),
        .sources = g_array_new(FALSE, FALSE, sizeof(Source)),
    };
    return knowledge;
}

void knowledge_free(Knowledge *knowledge)
{
    if (!knowledge)
        return;
    g_array_unref(knowledge->sources);
    g_ptr_array_unref(knowledge->items);
    g_hash_table_unref(knowledge->sheets);
    g_hash_table_unref(knowledge->outings);
    g_hash_table_unref(knowledge->folders);
    g_hash_table_unref(knowledge->attempts_by_key);
    g_hash_table_unref(knowledge->saved_by_id);
    g_ptr_array_unref(knowledge->attempts);
    g_ptr_array_unref(knowledge->saved);
    traps_free(knowledge->traps);
    leads_free(knowledge->leads);
    wordlist_free(knowledge->words);
    g_free(knowledge);
}

static uint64_t mix(uint64_t digest, uint64_t value)
{
    uint64_t both[] = { digest, value };

    return keyed_hash(both, sizeof both);
}

static Opinion opinion_of(const Node *node)
{
    if (node->excluded)
        return OPINION_EXCLUDED;
    if (node->dismissed)
        return OPINION_DISMISSED;
    if (node->deleted)
        return OPINION_REMOVED;
    return node->kind == NODE_BOOKMARK || node->hittage > 0 ? OPINION_LIKED : OPINION_NONE;
}

static void count_text(WordCounter *counter, Context context, const char *text)
{
    if (text)
        word_counter_add(counter, context, text, strlen(text));
}

/* They are all there is to learn from a bookmark that is dead, or behind a login. */
static void read_saved_words(Knowledge *knowledge, Saved *saved, const Node *node)
{
    const char *language = node->content.language;
    g_autoptr(WordCounter) counter = word_counter_new(stemming_of(language));
    g_autofree char *topic = saved->host ? url_topic(node->url) : NULL;
    size_t size;

    if (node->title && !url_is_web(node->title))
        count_text(counter, CONTEXT_TITLE, node->title);
    count_text(counter, CONTEXT_NOTE, node->note);
    count_text(counter, CONTEXT_URL, topic);
    FOR_EACH(attribute, node, attributes)
        if (g_str_equal(attribute->name, "description"))
            count_text(counter, CONTEXT_LEAD, attribute->value);
    FOR_EACH(tag, node, tags)
        count_text(counter, CONTEXT_TAG, *tag);

    g_autofree char *packed = word_counter_pack(counter, &size);

    saved->words = wordlist_terms(knowledge->words, packed, size, language);
    saved->digest = keyed_hash(packed, size);
}

void knowledge_see_node(Knowledge *knowledge, const Node *node)
{
    Saved *saved = g_hash_table_lookup(knowledge->saved_by_id, GUINT_TO_POINTER(node->id));

    if (!saved) {
        saved = g_new0(Saved, 1);
        g_ptr_array_add(knowledge->saved, saved);
        g_hash_table_insert(knowledge->saved_by_id, GUINT_TO_POINTER(node->id), saved);
    }
    saved_clear(saved);
    *saved = (Saved){
        .id = node->id,
        .key = url_key(node->url),
        .kind = node->kind,
        .opinion = opinion_of(node),
        .kept = node->kept,
        .score = node->score,
        .hittage = node->hittage,
        .used = MAX(node->bookmarked, node->visited),
        .snapshot = node->content.snapshot,
        .host = leads_host(knowledge->leads, node->url),
        .placements = g_memdup2(VAL(node, placements), LEN(node, placements) * sizeof(Placement)),
        .placement_count = LEN(node, placements),
    };
    if (saved->opinion == OPINION_NONE || saved->opinion == OPINION_REMOVED)
        return;
    if (saved->opinion != OPINION_EXCLUDED)
        read_saved_words(knowledge, saved, node);
    saved->digest = mix(mix(saved->digest, saved->opinion), (uint64_t)saved->hittage);
    saved->digest = mix(mix(saved->digest, saved->snapshot), saved->id);
    FOR_EACH(placement, node, placements)
        saved->digest += mix(saved->id, placement->cluster);
}

static bool is_chosen(Purpose purpose)
{
    return purpose == FOR_DISCOVERY || purpose == FOR_SITEMAP;
}

void knowledge_see_step(Knowledge *knowledge, const Step *step)
{
    Attempt *attempt = g_hash_table_lookup(knowledge->attempts_by_key, &step->key);
    Outing *outing = g_hash_table_lookup(knowledge->outings, &step->key);

    if (!attempt) {
        attempt = g_new0(Attempt, 1);
        attempt->key = step->key;
        g_ptr_array_add(knowledge->attempts, attempt);
        g_hash_table_add(knowledge->attempts_by_key, attempt);
    }
    if (step->snapshot && !attempt->snapshot)
        traps_see(knowledge->traps, &step->page.facts, &step->seed);
    *attempt = (Attempt){ step->key,     step->purpose,     step->stage,
                          step->cluster, step->fingerprint, step->snapshot };
    if (outing && step->stage != STAGE_WAITING)
        outing->back = true;
}

static const Folder *folder_of(const Knowledge *knowledge, Id id)
{
    return g_hash_table_lookup(knowledge->folders, GUINT_TO_POINTER(id));
}

void knowledge_see_folders(Knowledge *knowledge, const ClusterTree *tree)
{
    g_hash_table_remove_all(knowledge->folders);
    knowledge->folders_digest = 0;
    FOR_EACH(cluster, tree, clusters) {
        const Folder *parent = folder_of(knowledge, cluster->parent);
        Folder folder = { cluster->id, parent, cluster->paused || (parent && parent->paused) };

        g_hash_table_insert(knowledge->folders, GUINT_TO_POINTER(folder.id),
                            g_memdup2(&folder, sizeof folder));
        knowledge->folders_digest += mix(mix(folder.id, cluster->parent), folder.paused);
    }
}

void knowledge_see_rules(Knowledge *knowledge, const SiteRuleList *rules)
{
    uint64_t digest = 0;

    FOR_EACH(rule, rules, rules)
        digest += mix(keyed_hash(rule->host, strlen(rule->host)), rule->kind);
    if (digest != knowledge->rules_digest)
        leads_set_rules(knowledge->leads, rules);
    knowledge->rules_digest = digest;
}

void knowledge_see_item(Knowledge *knowledge, const WaitingItem *item)
{
    g_ptr_array_add(knowledge->items, sheet_of_item(item, knowledge->words, knowledge->leads));
}

uint64_t knowledge_digest(const Knowledge *knowledge)
{
    uint64_t digest = knowledge->folders_digest + knowledge->rules_digest;

    for (guint i = 0; i < knowledge->saved->len; i++)
        digest += ((const Saved *)knowledge->saved->pdata[i])->digest;
    for (guint i = 0; i < knowledge->attempts->len; i++) {
        const Attempt *attempt = knowledge->attempts->pdata[i];

        if (attempt->snapshot && is_chosen(attempt->purpose))
            digest += mix(0, attempt->snapshot);
    }
    return digest;
}

typedef struct {
    Source source;
    unsigned turn; /* its rank in its folder */
} Claim;

static int dearest_first(const void *a, const void *b)
{
    const Saved *x = ((const Claim *)a)->source.saved, *y = ((const Claim *)b)->source.saved;

    if (x->hittage != y->hittage)
        return x->hittage < y->hittage ? 1 : -1;
    if (x->used != y->used)
        return x->used < y->used ? 1 : -1;
    return x->id < y->id ? -1 : 1;
}

static int by_turn(const void *a, const void *b)
{
    const Claim *x = a, *y = b;

    return x->turn != y->turn ? (x->turn < y->turn ? -1 : 1) : dearest_first(a, b);
}

/* The folders take turns, so that a huge one does not crowd out the small ones. */
static void select_judged(Knowledge *knowledge, GArray *claims)
{
    g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL);

    g_array_sort(claims, dearest_first);
    for (guint i = 0; i < claims->len; i++) {
        Claim *claim = &g_array_index(claims, Claim, i);
        const Saved *saved = claim->source.saved;
        gpointer folder = GUINT_TO_POINTER(saved->placement_count ? saved->placements->cluster : 0);

        claim->turn = GPOINTER_TO_UINT(g_hash_table_lookup(turns, folder));
        g_hash_table_insert(turns, folder, GUINT_TO_POINTER(claim->turn + 1));
    }
    g_array_sort(claims, by_turn);
    for (guint i = 0; i < MIN(claims->len, LIKED_MAX); i++)
        g_array_append_val(knowledge->sources, g_array_index(claims, Claim, i).source);
}

/* The latest pages that discovery fetched, but for those that the user has spoken on. */
static void select_fetched(Knowledge *knowledge, GHashTable *saved_by_snapshot)
{
    size_t room = MAX(FETCHED_MIN, knowledge->link_limit / LINKS_PER_PAGE);

    for (guint i = knowledge->attempts->len; i-- > 0 && room > 0;) {
        const Attempt *attempt = knowledge->attempts->pdata[i];
        const Saved *saved = g_hash_table_lookup(saved_by_snapshot, &attempt->snapshot);
        Source source = { saved, attempt, attempt->snapshot };

        if (!attempt->snapshot || !is_chosen(attempt->purpose) ||
            attempt->stage == STAGE_DUPLICATE || (saved && saved->opinion != OPINION_NONE))
            continue;
        g_array_append_val(knowledge->sources, source);
        room--;
    }
}

static void select_sources(Knowledge *knowledge)
{
    g_autoptr(GHashTable) by_snapshot = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) claims = g_array_new(FALSE, FALSE, sizeof(Claim));

    g_array_set_size(knowledge->sources, 0);
    for (guint i = 0; i < knowledge->saved->len; i++) {
        Saved *saved = knowledge->saved->pdata[i];
        Claim claim = { { saved, g_hash_table_lookup(knowledge->attempts_by_key, &saved->key),
                          saved->snapshot } };

        if (saved->opinion != OPINION_REMOVED)
            g_hash_table_insert(by_snapshot, &saved->snapshot, saved);
        if (saved->opinion == OPINION_LIKED || saved->opinion == OPINION_DISMISSED)
            g_array_append_val(claims, claim);
    }
    select_judged(knowledge, claims);
    select_fetched(knowledge, by_snapshot);
}

static gboolean forget_if_unwanted(gpointer key, G_GNUC_UNUSED gpointer value, gpointer data)
{
    Knowledge *knowledge = data;
    Sheet *sheet = key;

    if (sheet->wanted != knowledge->selection)
        sheet_drop_edges(sheet, knowledge->leads);
    return sheet->wanted != knowledge->selection;
}

GArray *knowledge_select(Knowledge *knowledge)
{
    GArray *missing = g_array_new(FALSE, FALSE, sizeof(uint64_t));

    select_sources(knowledge);
    knowledge->selection++;
    for (guint i = 0; i < knowledge->sources->len; i++) {
        uint64_t snapshot = g_array_index(knowledge->sources, Source, i).snapshot;
        Sheet *sheet = g_hash_table_lookup(knowledge->sheets, &snapshot);

        if (sheet)
            sheet->wanted = knowledge->selection;
        else if (snapshot)
            g_array_append_val(missing, snapshot);
    }
    g_hash_table_foreach_remove(knowledge->sheets, forget_if_unwanted, knowledge);
    return missing;
}

void knowledge_see_page(Knowledge *knowledge, uint64_t snapshot, const Page *page)
{
    size_t count = leads_count(knowledge->leads);
    size_t room = knowledge->link_limit - MIN(count, knowledge->link_limit);

    if (g_hash_table_contains(knowledge->sheets, &snapshot))
        return;

    Sheet *sheet = sheet_new(page, knowledge->words, knowledge->leads, room);

    sheet->snapshot = snapshot;
    g_hash_table_add(knowledge->sheets, sheet);
}

unsigned knowledge_underway(const Knowledge *knowledge, int64_t since)
{
    GHashTableIter each;
    const Outing *outing;
    unsigned count = 0;

    for (g_hash_table_iter_init(&each, knowledge->outings);
         g_hash_table_iter_next(&each, (gpointer *)&outing, NULL);)
        count += !outing->back && outing->at >= since;
    return count;
}

void knowledge_settle(Knowledge *knowledge)
{
    GHashTableIter each;
    Outing *outing;

    for (g_hash_table_iter_init(&each, knowledge->outings);
         g_hash_table_iter_next(&each, (gpointer *)&outing, NULL);)
        outing->back = true;
}

static bool lies_within(const Knowledge *knowledge, Id inner, Id outer)
{
    for (const Folder *folder = folder_of(knowledge, inner); folder; folder = folder->parent)
        if (folder->id == outer)
            return true;
    return false;
}

bool folders_are_related(const Knowledge *knowledge, Id a, Id b)
{
    return a == b || lies_within(knowledge, a, b) || lies_within(knowledge, b, a);
}

bool folder_is_paused(const Knowledge *knowledge, Id id)
{
    const Folder *folder = folder_of(knowledge, id);

    return folder && folder->paused;
}
