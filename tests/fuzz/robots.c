/* The input is a robots.txt; its first line is also a path, and a header's value. */
#include "ferretd/http/robots.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(RobotRules) robots = robots_parse((const char *)data, size, ROBOT_NAME);
    g_autoptr(GString) line = g_string_new_len((const char *)data, (gssize)size);

    g_string_truncate(line, strcspn(line->str, "\n"));
    robots_read_tag(&(RobotTags){ 0 }, line->str);
    g_string_prepend(line, "http://a.test/");
    REQUIRE(robots_allow(robots, line->str) || robots->rules->len > 0);
    REQUIRE(robots_allow(robots, "http://a.test/robots.txt"));
    REQUIRE(robots->crawl_delay >= 0);
    return 0;
}
