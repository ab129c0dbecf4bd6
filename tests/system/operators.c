/* advisor.x and filter.x, as an operator calls them; and life without an advisor. */
#include "common/base/clock.h"
#include "proto/filter-owned.h"
#include "tests/support/essays.h"
#include "tests/support/world.h"

enum { SPACE = 1, BOOKMARKS = 8 };

/* Nothing of ours but the .x files. Its arguments are two sockets, and stdin holds FilterArgs. */
static const char stock_client[] =
    "#include \"advisor.h\"\n"
    "#include \"filter.h\"\n"
    "#include <stdio.h>\n"
    "static CLIENT *reach(const char *path, int program) {\n"
    "  struct sockaddr_un address = { AF_UNIX }; int socket = RPC_ANYSOCK;\n"
    "  snprintf(address.sun_path, sizeof address.sun_path, \"%s\", path);\n"
    "  return clntunix_create(&address, program, 1, &socket, 0, 0);\n"
    "}\n"
    "int main(int argc, char **argv) {\n"
    "  CLIENT *advisor = reach(argv[1], ADVISOR_PROGRAM);\n"
    "  CLIENT *filter = reach(argv[2], FILTER_PROGRAM);\n"
    "  static InterestList list; static SuggestReply folders;\n"
    "  static FilterArgs page; static FilterReply judged; XDR input;\n"
    "  xdrstdio_create(&input, stdin, XDR_DECODE);\n"
    "  if (!advisor || !filter || !xdr_FilterArgs(&input, &page)) return 1;\n"
    "  AdvisorSuggestArgs words = { page.space,\n"
    "    { { 0, page.page.facts.url }, page.page.facts.title, page.page.facts.description } };\n"
    "  if (advisor_interests_1(&(InterestArgs){ page.space }, &list, advisor) ||\n"
    "      advisor_suggest_1(&words, &folders, advisor) || filter_judge_1(&page, &judged, filter))\n"
    "    return 2;\n"
    "  printf(\"interest %u, suggested %u, filed %u\",\n"
    "         list.interests.interests_val->cluster, folders.placements.placements_val->cluster,\n"
    "         judged.verdict.placements.placements_val->cluster);\n"
    "}\n";

static const char build_and_run[] =
    "cd \"$1\"; cp \"$2\"/proto/*.x .;"
    " for x in status page document crawl advisor filter; do rpcgen -M $x.x; done;"
    " cc -o client client.c *_xdr.c advisor_clnt.c filter_clnt.c"
    " $(pkg-config --cflags --libs libtirpc);"
    " ./client \"$3\"/run/advisord.sock \"$3\"/run/filterd.sock < page.xdr > answer";

static Node saved(World *world, char *url)
{
    g_autoptr(RpcClient) documents = world_documents(world);
    g_auto(NodeReply) reply = { 0 };

    assert_ok(rpc_call(documents, doc_get_1, &(PageRef){ .url = url }, &reply, &error));

    Node node = reply.node;

    reply.node = (Node){ 0 };
    return node;
}

static PackedPage copy_of(World *world, Node *node)
{
    g_autoptr(RpcClient) crawl = world_client(world, WEBPAGEDBD, CRAWL_PROGRAM);
    SnapshotArgs args = { { 1, &node->content.snapshot }, PART_WORDS };
    g_auto(SnapshotList) list = { 0 };
    PackedPage page = { 0 };

    assert_ok(rpc_call(crawl, crawl_snapshots_1, &args, &list, &error));
    assert_int_equal(LEN(&list, snapshots), 1);
    XDR_COPY(PackedPage, &page, &VAL(&list, snapshots)->page);
    return page;
}

static FilterReply judged(World *world, const PackedPage *page)
{
    g_autoptr(RpcClient) filter = world_client(world, FILTERD, FILTER_PROGRAM);
    FilterArgs args = { SPACE, *page };
    FilterReply reply = { 0 };

    assert_ok(rpc_call(filter, filter_judge_1, &args, &reply, &error));
    return reply;
}

static Id duplicate_of(World *world, const PackedPage *page)
{
    g_auto(FilterReply) reply = judged(world, page);

    assert_false(reply.duplicate_of && LEN(&reply.verdict, placements));
    return reply.duplicate_of;
}

static bool has_learnt(World *world)
{
    return world_sql(world, "fossick", "SELECT count(*) FROM fingerprints WHERE examples = 4") == 2;
}

/* Four bookmarks in Bread, and four in Bicycles. */
static int start(void **state)
{
    world_setup(state);

    World *world = *state;
    g_autoptr(GString) file = g_string_new("<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL>\n");

    for (unsigned i = 0; i < BOOKMARKS; i++) {
        g_autofree char *url = g_strdup_printf("http://essays.test/%u", i);
        g_autofree char *html = essay_html(i < 4 ? BREAD : BICYCLES, i, "", "");

        web_serve(world->web, url, html);
        g_string_append_printf(file, "<DT><H3>%s</H3><DL><DT><A HREF=\"%s\">Saved</A></DL>\n",
                               i < 4 ? "Bread" : "Bicycles", url);
    }

    g_autofree char *path = world_file(world, "bookmarks.html", file->str);

    world_run(world, WORDS("import", path));
    world_run(world, WORDS("discover", "--pages", "1"));
    assert_soon(has_learnt(world));
    return 0;
}

TEST(stock_stubs_reach_the_advisor_and_the_filter)
{
    World *world = *state;
    g_auto(Node) bread = saved(world, "http://essays.test/0");
    g_auto(FilterArgs) args = { SPACE, copy_of(world, &bread) };

    args.page.facts.sketch = ~args.page.facts.sketch;

    g_autoptr(GBytes) bytes = xdr_to_bytes(XDR_CODEC(FilterArgs), &args);
    g_autofree char *input = world_file(world, "page.xdr", "");
    g_autofree char *output = world_file(world, "answer", "");
    g_autofree char *answer = NULL;
    Id folder = VAL(&bread, placements)->cluster;
    g_autofree char *expected =
        g_strdup_printf("interest %u, suggested %u, filed %u", folder, folder, folder);

    g_free(world_file(world, "client.c", stock_client));
    assert_ok(g_file_set_contents(input, g_bytes_get_data(bytes, NULL),
                                  (gssize)g_bytes_get_size(bytes), &error));
    world_run_tool(
        world, WORDS("sh", "-ec", build_and_run, "sh", world->folder, SOURCE_FOLDER, world->home));
    assert_ok(g_file_get_contents(output, &answer, NULL, &error));
    assert_string_equal(answer, expected);
}

TEST(the_filter_knows_a_near_duplicate_even_of_a_page_in_the_trash)
{
    World *world = *state;
    g_auto(Node) node = saved(world, "http://essays.test/1");
    g_auto(PackedPage) page = copy_of(world, &node);

    page.facts.sketch ^= 0x100010001;
    assert_int_equal(duplicate_of(world, &page), node.id);
    world_run(world, WORDS("remove", node.url));
    assert_int_equal(duplicate_of(world, &page), node.id);
    page.facts.sketch ^= 2;
    assert_int_equal(duplicate_of(world, &page), 0);
    page.facts.sketch ^= 2;
    world_sql(world, "fossick",
              "UPDATE entries SET purged = true, change = change + 1"
              " WHERE deleted IS NOT NULL");
    assert_int_equal(duplicate_of(world, &page), 0);
}

TEST(without_an_advisor_only_a_suggestion_fails_and_at_once)
{
    World *world = *state;

    world_run(world, WORDS("down"));
    world_run(world, WORDS("up", "postgres", "keeperd", "webpagedbd"));
    world_run(world, WORDS("add", "http://later.test/quince", "--no-fetch"));

    json_auto_t *hits = world_json(world, WORDS("search", "quince"));
    int64_t began = clock_now();
    g_auto(Run) run = world_try(world, NULL, WORDS("suggest", "http://later.test/quince"));

    assert_int_equal(json_array_size(hits), 1);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "cannot reach advisord");
    assert_true(clock_now() - began < 2 * SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stock_stubs_reach_the_advisor_and_the_filter),
        cmocka_unit_test(the_filter_knows_a_near_duplicate_even_of_a_page_in_the_trash),
        cmocka_unit_test(without_an_advisor_only_a_suggestion_fails_and_at_once),
    };

    return cmocka_run_group_tests(tests, start, world_teardown);
}
