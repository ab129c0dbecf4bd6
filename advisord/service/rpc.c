/* The procedures of advisor.x that answer from the published fingerprints. */
#include "advisord/service/scheduler.h"
#include "advisord/tidy/tags.h"
#include "advisord/tidy/titles.h"
#include "common/daemon/daemon.h"
#include "common/extract/page.h"
#include "common/fingerprint/features.h"
#include "common/meaning/meaning.h"
#include "common/page/packed.h"
#include "proto/advisor-owned.h"

/* A page that has no copy is known only by its URL and what the user has said of it. */
static Page *page_from_words(const char *url, const char *title, const char *text, GError **error)
{
    g_autofree char *telling = title_or_url_topic(title, url);
    g_autofree char *html = g_markup_printf_escaped("<title>%s</title><p>%s", telling, text);

    return page_read(url, "text/html; charset=utf-8", html, strlen(html), error);
}

static Page *page_of_node(Node *node, const SuggestArgs *asked, GError **error)
{
    SnapshotArgs args = { { 1, &node->content.snapshot }, PART_WORDS };
    g_auto(SnapshotList) copy = { 0 };

    if (node->content.snapshot && !rpc_call(peer_crawl(), crawl_snapshots_1, &args, &copy, error))
        return NULL;
    if (LEN(&copy, snapshots))
        return page_unpack(&VAL(&copy, snapshots)->page, PART_WORDS, error);
    return page_from_words(node->url, *asked->title ? asked->title : node->title,
                           *asked->text ? asked->text : node->note, error);
}

/* Fills a zeroed *saved too, unless the page is a new one. */
static Page *page_to_file(Id space, SuggestArgs asked, NodeReply *saved, GError **error)
{
    if (rpc_call(peer_documents_of(space), doc_get_1, &asked.page, saved, error))
        return page_of_node(&saved->node, &asked, error);
    if (asked.page.id || saved->status.code != STATUS_NOT_FOUND)
        return NULL;
    g_clear_error(error);
    return page_from_words(asked.page.url, asked.title, asked.text, error);
}

static void suggest_folders(const Judge *judge, const Page *page, SuggestReply *reply)
{
    const char *title = page->facts.title;
    Meaning meaning;
    bool understood = *title && meaning_knows_language(page->facts.language) &&
                      meaning_of_texts(&title, 1, TITLE_TOKENS, &meaning, NULL);

    judge_suggest(judge, page, understood ? &meaning : NULL, reply);
}

RPC_HANDLER(advisor_suggest, AdvisorSuggestArgs, SuggestReply)
{
    g_auto(NodeReply) saved = { 0 };
    g_autoptr(Page) page = page_to_file(args->space, args->page, &saved, error);
    g_autoptr(Judge) judge = page ? judge_cache_get(&published_judges, args->space, error) : NULL;

    if (judge)
        suggest_folders(judge, page, reply);
    return judge;
}

/* In a list, nobody has asked about the page, so a folder must fit it nearly as well as it fits its
 * own bookmarks. */
static const float LISTED_SCORE_LEAST = 0.8F;

static void advise_folders(const Judge *judge, const Page *page, const Node *node, float least,
                           Advice *advice)
{
    g_auto(SuggestReply) suited = { 0 };

    suggest_folders(judge, page, &suited);
    FOR_EACH(placement, &suited, placements) {
        bool is_there = false;

        FOR_EACH(own, node, placements)
            is_there |= own->cluster == placement->cluster;
        if (!is_there && placement->score >= least && LEN(advice, clusters) < ADVICE_MAX)
            *APPEND(advice, clusters) = placement->cluster;
    }
}

/* The neighbours come from the index, so this needs no model of the tags. */
static bool advise_tags(Id space, const Node *saved, const SuggestArgs *asked, Advice *advice,
                        GError **error)
{
    enum { SIMILAR_PAGES = 40 };
    static const float SIMILARITY_LEAST = 0.1F;
    RpcClient *documents = peer_documents_of(space);
    Node unsaved = { .url = asked->page.url, .title = asked->title };
    /* With a threshold the index would look for every page above it, which is far slower. */
    SimilarNodeArgs args = { saved->id ? (Node){ saved->id } : unsaved,
                             asked->text,
                             { .paging.limit = SIMILAR_PAGES } };
    g_auto(TagList) tags = { 0 };
    g_auto(CountsReply) counts = { 0 };
    g_auto(NodeList) similar = { 0 };
    TagNeighbour neighbours[TAG_NEIGHBOURS];
    size_t count = 0;

    if (!rpc_call(documents, doc_tags_1, &(Nothing){ 0 }, &tags, error))
        return false;
    if (!LEN(&tags, tags))
        return true;
    if (!rpc_call(documents, doc_counts_1, &(Nothing){ 0 }, &counts, error) ||
        !rpc_call(documents, doc_similar_to_node_1, &args, &similar, error))
        return false;
    FOR_EACH(node, &similar, nodes)
        if (node->score >= SIMILARITY_LEAST && LEN(node, tags) && !node->excluded &&
            count < TAG_NEIGHBOURS)
            neighbours[count++] = (TagNeighbour){ node, node->score };

    g_autoptr(TagChooser) chooser = tag_chooser_new(&tags, counts.bookmarks + counts.put_away);
    g_autoptr(GPtrArray) chosen =
        tags_choose(chooser, saved->id ? saved : &unsaved, neighbours, count);

    for (guint i = 0; i < chosen->len; i++)
        *APPEND(advice, tags) = g_strdup(chosen->pdata[i]);
    return true;
}

RPC_HANDLER(advisor_advise, AdvisorAdviceArgs, AdviceList)
{
    g_autoptr(Judge) judge = judge_cache_get(&published_judges, args->space, error);
    bool is_alone = LEN(&args->asked, pages) == 1;

    if (!judge)
        return false;
    FOR_EACH(asked, &args->asked, pages) {
        Advice *advice = APPEND(reply, pages);
        g_auto(NodeReply) saved = { 0 };
        g_autoptr(GError) cause = NULL;
        g_autoptr(Page) page = page_to_file(args->space, *asked, &saved, &cause);

        if (!page && error_code(cause) == STATUS_NOT_FOUND)
            continue;
        if (!page)
            return fail_with(error, &cause);
        advise_folders(judge, page, &saved.node, is_alone ? 0 : LISTED_SCORE_LEAST, advice);
        if (is_alone && !advise_tags(args->space, &saved.node, asked, advice, error))
            return false;
    }
    return true;
}

RPC_HANDLER(advisor_interests, InterestArgs, InterestList)
{
    g_auto(FingerprintReply) published = { 0 };

    if (!rpc_call(peer_crawl(), crawl_fingerprints_1, &(FingerprintArgs){ args->space }, &published,
                  error))
        return false;
    FOR_EACH(stored, &published.set, fingerprints)
        XDR_COPY(Interest, APPEND(reply, interests), &stored->interest);
    return true;
}
