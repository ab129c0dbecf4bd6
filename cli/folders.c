/* The commands for folders, and for the sites that Fossick is to leave alone. */
#include "cli/listing.h"
#include "cli/output.h"
#include "common/url/url.h"
#include "common/words/alphabet.h"

enum { SUGGESTIONS = 3 };

static struct {
    char *folder, *site, *title, *about;
    gboolean with_contents, undo;
} given;

static void print_folder(const Cluster *cluster)
{
    const char *about = folder_tree_about(folders(NULL), cluster->id);

    output_json("id:i name:s path:P created:t bookmarks:i finds:i excluded:b paused:b about:s",
                cluster->id, cluster->name, folder_path(cluster->id), cluster->created,
                cluster->bookmarks, cluster->finds, cluster->excluded, cluster->paused, about);
    output_part(STYLE_BOLD, "%s  ", held(folder_tree_text(folders(NULL), cluster->id)));
    output_part(STYLE_FAINT, _("bookmarks: %u, finds: %u"), cluster->bookmarks, cluster->finds);
    if (cluster->excluded || cluster->paused)
        output_part(STYLE_PLAIN, "  (%s)", cluster->excluded ? _("excluded") : _("paused"));
    output_end_line();
    if (*about)
        output_line("  %s %s", _("About"), about);
}

static bool report_folder(Id id, GError **error)
{
    if (!folders_refresh(error) || !folders_described(error))
        return false;
    if (folder_tree_get(folders(NULL), id))
        print_folder(folder_tree_get(folders(NULL), id));
    return true;
}

static int by_path(const void *left, const void *right)
{
    const FolderPath *a = folder_tree_path(folders(NULL), (*(Cluster *const *)left)->id);
    const FolderPath *b = folder_tree_path(folders(NULL), (*(Cluster *const *)right)->id);

    for (unsigned i = 0; i < MIN(LEN(a, names), LEN(b, names)); i++) {
        const char *first = VAL(a, names)[i], *second = VAL(b, names)[i];

        if (g_str_equal(first, second))
            continue;

        int order = alphabet_compare(first, second);

        return order ? order : strcmp(first, second);
    }
    return (int)LEN(a, names) - (int)LEN(b, names);
}

static bool run_list(Invocation *call, GError **error)
{
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    Id root;

    if (!folder_named(call->args[0], &root, error) || !folders_described(error))
        return false;
    FOR_EACH(cluster, folder_tree_clusters(folders(NULL)), clusters)
        if (folder_is_within(folders(NULL), cluster->id, root))
            g_ptr_array_add(listed, cluster);
    g_ptr_array_sort(listed, by_path);
    for (unsigned i = 0; i < listed->len; i++)
        print_folder(listed->pdata[i]);
    return true;
}

static bool run_create(Invocation *call, GError **error)
{
    Id id;

    if (!description_check(given.about, error) || !folders(error) ||
        !folder_ensure(peer_documents(), folders(NULL), call->args[0], &id, error))
        return false;
    if (!id)
        return fail_usage(error, _("a folder needs a name"));
    return folder_describe_first(peer_documents(), id, given.about, error) &&
           report_folder(id, error);
}

static bool run_describe(Invocation *call, GError **error)
{
    Id id;

    return folder_named(call->args[0], &id, error) &&
           folder_describe(peer_documents(), id, call->args[1], error) && report_folder(id, error);
}

static bool edit_folder(const char *path, ClusterEditArgs *args, GError **error)
{
    return folder_named(path, &args->values.id, error) &&
           TELL(ClusterReply, cluster_edit, args, error) && report_folder(args->values.id, error);
}

static bool run_rename(Invocation *call, GError **error)
{
    ClusterEditArgs args = { CLUSTER_NAME, { .name = call->args[1] } };

    return edit_folder(call->args[0], &args, error);
}

static bool run_move(Invocation *call, GError **error)
{
    ClusterEditArgs args = { CLUSTER_PARENT };
    const char *parent = g_str_equal(call->args[1], "/") ? NULL : call->args[1];

    return folder_named(parent, &args.values.parent, error) &&
           edit_folder(call->args[0], &args, error);
}

static bool run_pause_or_resume(Invocation *call, GError **error)
{
    ClusterEditArgs args = { CLUSTER_PAUSED,
                             { .paused = g_str_equal(call->name, "folder pause") } };

    return edit_folder(call->args[0], &args, error);
}

static bool run_remove(Invocation *call, GError **error)
{
    ClusterRemoveArgs args = { .with_contents = given.with_contents };

    return folder_named(call->args[0], &args.cluster, error) &&
           TELL(Done, cluster_remove, &args, error);
}

static void print_rule(const SiteRule *rule)
{
    static const char *const kinds[] = { N_("allowed"), N_("muted"), N_("excluded") };
    const char *kind = kinds[MIN(rule->kind, SITE_EXCLUDED)];

    output_json("site:s rule:s", rule->host, kind);
    output_line("%s  (%s)", rule->host, _(kind));
}

static bool list_rules(SiteRuleKind kind, GError **error)
{
    g_auto(SiteRuleList) list = { 0 };

    if (given.undo)
        return fail_usage(error, _("say what to take back"));
    if (!folders_described(error) || !ASK(site_rules, NO_ARGS, &list, error))
        return false;
    FOR_EACH(cluster, folder_tree_clusters(folders(NULL)), clusters)
        if (cluster->excluded && kind == SITE_EXCLUDED)
            print_folder(cluster);
    FOR_EACH(rule, &list, rules)
        if (rule->kind == kind)
            print_rule(rule);
    return true;
}

/* The rules that hold for it, its own and those of the domains above it. */
static bool report_site(char *host, GError **error)
{
    g_auto(SiteRuleList) list = { 0 };
    bool is_ruled = false;

    if (!ASK(site_rules, NO_ARGS, &list, error))
        return false;
    FOR_EACH(rule, &list, rules) {
        if (host_is_within(host, rule->host)) {
            print_rule(rule);
            is_ruled = true;
        }
    }
    if (!is_ruled)
        print_rule(&(SiteRule){ host, SITE_ALLOWED });
    return true;
}

/* A number is a page, and stands for its site. */
static bool set_rule(const char *site, SiteRuleKind kind, GError **error)
{
    g_auto(SiteRule) rule = { .kind = kind };
    g_auto(NodeReply) page = { 0 };
    bool is_page = !site[strspn(site, "0123456789")];

    if (is_page && !page_named(site, &page, error))
        return false;
    rule.host = typed_host(is_page ? page.node.url : site);
    if (!rule.host)
        return fail(error, STATUS_INVALID, _("\"%s\" names no site, such as example.org"), site);
    if (given.undo)
        return TELL(Done, lift_site_rule, &rule, error) && report_site(rule.host, error);
    if (!TELL(Done, set_site_rule, &rule, error))
        return false;
    print_rule(&rule);
    return true;
}

static bool run_mute(Invocation *call, GError **error)
{
    return call->count ? set_rule(call->args[0], SITE_MUTED, error) : list_rules(SITE_MUTED, error);
}

static bool run_exclude(Invocation *call, GError **error)
{
    ClusterEditArgs args = { CLUSTER_EXCLUDED, { .excluded = !given.undo } };
    const char *word = call->args[0], *folder = given.folder, *site = given.site;
    Id id;

    if (!!word + !!folder + !!site > 1)
        return fail_usage(error, _("these options do not go together"));
    if (word && strchr(word, '.') && !folder_named(word, &id, NULL))
        site = word;
    if (site)
        return set_rule(site, SITE_EXCLUDED, error);
    if (!word && !folder)
        return list_rules(SITE_EXCLUDED, error);
    /* Excluding a folder ahead of the import keeps its pages from ever being requested. */
    return (word || given.undo || folder_wanted(folder, &id, error)) &&
           edit_folder(word ? word : folder, &args, error);
}

static bool print_suggestions(const Node *node, GError **error)
{
    SuggestArgs args = { { node->id, node->url }, given.title };
    g_auto(SuggestReply) reply = { 0 };

    if (!ASK(suggest, &args, &reply, error))
        return false;
    if (!output_is_json() && node->id)
        listing_print_node(&(Listing){ 0 }, node);
    for (unsigned i = 0; i < MIN(LEN(&reply, placements), SUGGESTIONS); i++) {
        const Placement *placement = &VAL(&reply, placements)[i];
        g_autofree char *path = folder_tree_text(folders(NULL), placement->cluster);

        output_json("id:n url:s folder:P score:f", node->id, node->url,
                    folder_path(placement->cluster), placement->score);
        output_line("     →  %s  %.2f", path, placement->score);
    }
    if (!LEN(&reply, placements))
        output_line("        %s", _("No folder fits."));
    return true;
}

static bool suggest_for_unfiled(GError **error)
{
    g_auto(ListArgs) args = { .filter.selection = SELECT_UNFILED };

    do {
        g_auto(NodeList) list = { 0 };

        if (!ASK(list, &args, &list, error))
            return false;
        if (!args.paging.cursor && !LEN(&list, nodes))
            output_hint("%s", _("Every bookmark is in a folder."));
        FOR_EACH(node, &list, nodes)
            if (!print_suggestions(node, error))
                return false;
        cursor_advance(&args.paging, &list.next);
    } while (*args.paging.cursor);
    return true;
}

static bool run_suggest(Invocation *call, GError **error)
{
    g_auto(NodeReply) page = { 0 };
    g_autofree char *url = typed_url(call->count ? call->args[0] : "");
    bool is_url = strchr(url, ':');

    if (given.title && !is_url)
        return fail_usage(error, _("--title needs the URL of a new page"));
    if (!folders(error))
        return false;
    if (!call->count)
        return suggest_for_unfiled(error);
    if (is_url)
        return print_suggestions(&(Node){ .url = url }, error);
    return page_named(url, &page, error) && print_suggestions(&page.node, error);
}

#define UNDO_OPTION OPTION_FLAG("undo", given.undo, N_("Take it back."))

/* clang-format off */
const Command folder_commands[] = {
    { "folder list", "[FOLDER]", N_("List the folders."), 0, 1, .run = run_list },
    { "folder create", "FOLDER", N_("Create a folder."), 1, 1,
      OPTIONS(OPTION_TEXT("about", given.about, "WORDS", N_("Its subject, which discovery then seeks even without a bookmark."))),
      .run = run_create },
    { "folder describe", "FOLDER WORDS", N_("Say what a folder is about; \"\" takes that back."), 2, 2,
      .run = run_describe },
    { "folder rename", "FOLDER NAME", N_("Rename a folder."), 2, 2, .run = run_rename },
    { "folder move", "FOLDER PARENT", N_("Move a folder into another; / means the top."), 2, 2,
      .run = run_move },
    { "folder remove", "FOLDER", N_("Remove a folder. What it holds goes to its parent."), 1, 1,
      OPTIONS(OPTION_FLAG("with-contents", given.with_contents, N_("Remove the folders below it too, and move its pages to the trash."))),
      .run = run_remove },
    { "folder pause", "FOLDER", N_("Stop discovery for a folder."), 1, 1, .run = run_pause_or_resume },
    { "folder resume", "FOLDER", N_("Resume discovery for a folder."), 1, 1, .run = run_pause_or_resume },
    { "suggest", "[PAGE]", N_("Propose folders for a page, a new URL or all unfiled bookmarks."), 0, 1,
      OPTIONS(OPTION_TEXT("title", given.title, "TEXT", N_("The new page's title."))),
      .run = run_suggest },
    { "exclude", "[FOLDER|SITE]", N_("Never fetch or learn from a folder or a site; alone, list them."), 0, 1,
      OPTIONS(OPTION_TEXT("folder", given.folder, "FOLDER", N_("This folder, even before it is imported.")),
              OPTION_TEXT("site", given.site, "SITE", N_("This site, with its subdomains.")),
              UNDO_OPTION),
      .run = run_exclude },
    { "mute", "[SITE|PAGE]", N_("Take no finds from a site; alone, list the muted ones."), 0, 1,
      OPTIONS(UNDO_OPTION), .run = run_mute },
    { 0 },
};
/* clang-format on */
