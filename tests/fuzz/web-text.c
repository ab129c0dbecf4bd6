/* What webd does with text from outside: headers, messages, markup and differences. */
#include "common/words/diff.h"
#include "tests/fuzz/fuzz.h"
#include "webd/guard.h"
#include "webd/html.h"
#include "webd/language.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *raw = g_strndup(size ? (const char *)data : "", size);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    g_autoptr(GString) out = g_string_new(NULL);
    const char *tail = strchrnul(text, '|');
    g_autofree char *head = g_strndup(text, tail - text);
    float percent = diff_percent(head, tail);

    REQUIRE(percent >= 0 && percent <= 100);
    REQUIRE(diff_percent(text, text) == 0);
    REQUIRE(!guard_host(raw, "", "") || !strpbrk(raw, "'\"/ <"));
    REQUIRE(!guard_local_path(raw) || !strpbrk(raw, "\r\n"));
    language_choose(text);
    language_choose("de");
    REQUIRE(g_utf8_validate(translate_problem(text), -1, NULL));
    html(out, "%s", text);
    REQUIRE(!strpbrk(out->str, "<>'\""));
    held_release();
    return 0;
}
