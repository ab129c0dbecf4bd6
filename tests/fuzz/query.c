/* The input is a query, a NUL, and a text to make a snippet of. */
#include "common/base/utf8.h"
#include "tests/fuzz/fuzz.h"
#include "webpagedbd/index/search/snippet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    g_autofree char *typed = utf8_clip(input->str, QUERY_MAX);
    g_autofree char *text = utf8_clip(input->str + MIN(strlen(input->str) + 1, size), size * 3);
    g_autoptr(GError) error = NULL;
    g_autoptr(Query) query = query_parse(typed, &error);

    REQUIRE(query ? !error : error_code(error) == STATUS_INVALID);
    if (!query)
        return 0;

    Source source = { .url = typed, .title = "", .note = "", .page_title = "", .description = "" };
    g_autofree char *snippet = snippet_make(query, &(Node){ 0 }, text);
    bool found[QUERY_CLAUSES_MAX], inside = false;

    phrases_find(query, &source, text, found);
    REQUIRE(g_utf8_validate(snippet, -1, NULL) && strlen(snippet) <= VALUE_MAX);
    for (const char *at = snippet; *at; at++) {
        REQUIRE((guchar)*at >= ' ' || *at == (inside ? '\3' : '\2'));
        inside ^= (guchar)*at < ' ';
    }
    REQUIRE(!inside);
    return 0;
}
