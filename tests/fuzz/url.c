/* The input is a base, a NUL, and a reference. */
#include "common/url/url.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)data, (gssize)size);
    const char *base = input->str;
    const char *reference = base + MIN(strlen(base) + 1, size);
    g_autofree char *url = url_resolve(base, reference);
    g_autofree char *site = url_site(base);
    g_autofree char *origin = url_origin(base);

    url_identity(base);
    REQUIRE(!site == !url_is_web(base) && !site == !origin);
    REQUIRE(url_hazard(base) || site);
    if (url) {
        g_autofree char *again = url_resolve(NULL, url);

        REQUIRE(g_str_is_ascii(url) && !strpbrk(url, " \t\r\n#"));
        REQUIRE(g_strcmp0(url, again) == 0);
    }
    return 0;
}
