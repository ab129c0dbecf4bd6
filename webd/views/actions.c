/* POST /act: does `do` to the pages in the `id` fields, and tells how to undo it. */
#include "common/base/utf8.h"
#include "common/library/draft.h"
#include "common/url/url.h"
#include "webd/cards.h"
#include "webd/layout.h"
#include "webd/views/views.h"

typedef struct Action Action;

struct Action {
    const char *name;
    bool (*run)(Request *request, const Action *action, PageIds *ids, GError **error);
    const char *done, *undo;
    __typeof__(doc_keep_1) *stub;
    unsigned fields;
    bool value;
};

static const char *naming(const char *done, const NodeList *pages)
{
    return say("%s: %s", done,
               LEN(pages, nodes) == 1 ? card_title(VAL(pages, nodes))
                                      : say(_("%u pages"), LEN(pages, nodes)));
}

static bool run_call(Request *request, const Action *action, PageIds *ids, GError **error)
{
    g_auto(NodeList) pages = { 0 };
    g_autoptr(GString) undo = g_string_new(href("/act", "do", action->undo, NULL));

    FOR_EACH(id, ids, ids)
        g_string_append_printf(undo, "&id=%u", *id);
    return rpc_call(peer_documents(), action->stub, ids, &pages, error) &&
           reply_done(request, NULL, naming(_(action->done), &pages),
                      action->undo ? undo->str : NULL);
}

/* A secret in a URL is sent only where its page is asked for by itself. */
static bool run_retry(Request *request, const Action *action, PageIds *ids, GError **error)
{
    g_auto(NodeList) pages = { 0 };
    g_auto(NodeList) retried = { 0 };
    g_auto(PageIds) safe = { 0 };

    if (LEN(ids, ids) == 1)
        return run_call(request, action, ids, error);
    if (!ASK(get_many, ids, &pages, error))
        return false;
    FOR_EACH(node, &pages, nodes)
        if (!url_hazard(node->url) && !node->excluded)
            *APPEND(&safe, ids) = node->id;
    if (!ASK(refetch, &safe, &retried, error))
        return false;

    const char *done = naming(_(action->done), &retried);
    unsigned left_out = LEN(ids, ids) - LEN(&safe, ids);

    return reply_done(
        request, NULL,
        left_out
            ? say(_("%s. Left out, as they are excluded or their address is not safe to open: %u"),
                  done, left_out)
            : done,
        NULL);
}

static bool run_edit(Request *request, const Action *action, PageIds *ids, GError **error)
{
    g_auto(Node) values = { .unread = action->value, .archived = action->value };
    g_auto(NodeList) pages = { 0 };

    node_add_tags(&values, field(request, "to"));
    if ((action->fields & (EDIT_ADD_TAGS | EDIT_REMOVE_TAGS)) && !LEN(&values, tags))
        return fail(error, STATUS_INVALID, _("name some tags, with commas between them"));

    EditArgs args = { { LEN(ids, ids), VAL(ids, ids) }, action->fields, values };

    return ASK(edit, &args, &pages, error) &&
           reply_done(request, NULL, naming(_("Updated"), &pages), NULL);
}

/* Each `was` field is a page's id and then its folders', with dots between them. Each `id` is a
 * page that the user had filed before. */
static const char *move_back_href(const NodeList *pages, const FlagList *flags)
{
    GString *undo = g_string_new("/act?do=refile");

    FOR_EACH(node, pages, nodes) {
        g_string_append_printf(undo, "&was=%u", node->id);
        FOR_EACH(placement, node, placements)
            g_string_append_printf(undo, ".%u", placement->cluster);
        if (flags_of_page(flags, node->id) & FLAG_FILED)
            g_string_append_printf(undo, "&id=%u", node->id);
    }
    return held(g_string_free(undo, FALSE));
}

static bool run_move(Request *request, G_GNUC_UNUSED const Action *action, PageIds *ids,
                     GError **error)
{
    MoveArgs args = { { LEN(ids, ids), VAL(ids, ids) },
                      field(request, "to"),
                      field_number(request, "from") };
    g_auto(NodeList) before = { 0 };
    g_auto(FlagList) flags = { 0 };
    g_auto(NodeList) after = { 0 };

    if (!args.to || !*g_strstrip(args.to))
        return fail(error, STATUS_INVALID, _("name a folder, or / for none"));
    return ASK(get_many, ids, &before, error) && ASK(flags, ids, &flags, error) &&
           ASK(move, &args, &after, error) &&
           reply_done(request, NULL, naming(say(_("Moved to %s"), args.to), &after),
                      move_back_href(&before, &flags));
}

static bool undo_move(Request *request, const PageIds *filed, GError **error)
{
    g_auto(MoveBackArgs) args = { 0 };
    g_auto(Done) done = { 0 };

    FOR_EACH_FIELD(pair, request) {
        g_auto(GStrv) numbers = g_strsplit(pair->value, ".", FILINGS_MAX + 1);

        if (!g_str_equal(pair->name, "was") || !numbers[0])
            continue;

        Whereabouts *page = APPEND(&args, pages);

        page->id = text_number(numbers[0]);
        for (char **number = numbers + 1; *number; number++)
            *APPEND(page, clusters) = text_number(*number);
        FOR_EACH(id, filed, ids)
            page->filed |= *id == page->id;
    }
    return ASK(move_back, &args, &done, error) && reply_done(request, NULL, _("Moved back."), NULL);
}

static bool run_mute(Request *request, G_GNUC_UNUSED const Action *action, PageIds *ids,
                     GError **error)
{
    g_auto(NodeReply) page = { 0 };
    g_auto(SiteRule) rule = { .kind = SITE_MUTED };
    g_auto(Done) done = { 0 };

    if (!ASK(get, &(PageRef){ *VAL(ids, ids) }, &page, error))
        return false;
    rule.host = url_host(page.node.url);
    return ASK(set_site_rule, &rule, &done, error) &&
           reply_done(request, NULL, say(_("No more finds from %s."), rule.host),
                      lift_rule_href(&rule));
}

const char *lift_rule_href(const SiteRule *rule)
{
    return href("/act", "do", rule->kind == SITE_MUTED ? "unmute" : "include", "site", rule->host,
                NULL);
}

static bool lift_rule(Request *request, SiteRuleKind kind, GError **error)
{
    SiteRule rule = { field(request, "site"), kind };
    g_auto(Done) done = { 0 };

    return ASK(lift_site_rule, &rule, &done, error) &&
           reply_done(request, NULL,
                      kind == SITE_MUTED ? say(_("%s is no longer muted."), rule.host)
                                         : say(_("%s is no longer excluded."), rule.host),
                      NULL);
}

static const Action actions[] = {
    { "keep", run_call, N_("Kept"), "unkeep", doc_keep_1 },
    { "unkeep", run_call, N_("No longer kept"), NULL, doc_unkeep_1 },
    { "dismiss", run_call, N_("Dismissed"), "restore", doc_dismiss_1 },
    { "remove", run_call, N_("Moved to the trash"), "restore", doc_remove_1 },
    { "restore", run_call, N_("Restored"), NULL, doc_restore_1 },
    { "retry", run_retry, N_("To be fetched again"), NULL, doc_refetch_1 },
    { "tag", run_edit, .fields = EDIT_ADD_TAGS },
    { "untag", run_edit, .fields = EDIT_REMOVE_TAGS },
    { "read", run_edit, .fields = EDIT_UNREAD },
    { "unread", run_edit, .fields = EDIT_UNREAD, .value = true },
    { "archive", run_edit, .fields = EDIT_ARCHIVED, .value = true },
    { "unarchive", run_edit, .fields = EDIT_ARCHIVED },
    { "move", run_move },
    { "mute", run_mute },
};

bool post_action(Request *request, GError **error)
{
    g_auto(PageIds) ids = { 0 };

    FOR_EACH_FIELD(pair, request)
        if (g_str_equal(pair->name, "id"))
            *APPEND(&ids, ids) = text_number(pair->value);
    if (field_is(request, "do", "refile"))
        return undo_move(request, &ids, error);
    if (field_is(request, "do", "unmute"))
        return lift_rule(request, SITE_MUTED, error);
    if (field_is(request, "do", "include"))
        return lift_rule(request, SITE_EXCLUDED, error);
    if (!LEN(&ids, ids))
        return reply_done(request, NULL, _("Select some pages first."), NULL);
    for (const Action *action = actions; action < actions + G_N_ELEMENTS(actions); action++)
        if (field_is(request, "do", action->name))
            return action->run(request, action, &ids, error);
    return fail(error, STATUS_INVALID, _("the form is damaged"));
}
