/* Dates, written folder paths and typed links. */
#include "common/base/clock.h"
#include "common/base/date.h"
#include "common/library/draft.h"
#include "common/library/folder-tree.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Instant now = 1800000000 * SECOND;
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autofree char *link = link_from_text(text);
    Instant date = date_read(text, date_order(text), now);
    g_auto(FolderPath) path = { 0 };
    g_auto(FolderPath) again = { 0 };

    REQUIRE(date >= 0 && date <= now + DAY);
    REQUIRE(!link || strchr(link, ':'));
    folder_path_parse(text, &path);

    g_autofree char *written = folder_path_text(&path);

    folder_path_parse(written, &again);
    REQUIRE(LEN(&again, names) == LEN(&path, names));
    return 0;
}
