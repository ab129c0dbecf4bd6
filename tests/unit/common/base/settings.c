#include "common/base/settings.h"
#include "tests/support/test.h"

#include <glib/gstdio.h>

static bool load(const char *text, GError **error)
{
    g_autofree char *path = NULL;

    g_close(g_file_open_tmp("fossick-XXXXXX.conf", &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));

    bool loaded = settings_load(path, error);

    g_unlink(path);
    return loaded;
}

TEST(a_missing_file_gives_the_presets)
{
    assert_ok(settings_load("/nonexistent/fossick.conf", &error));
    assert_int_equal(settings.host_delay_ms, 1000);
    assert_int_equal(settings.daily_pages, 200);
    assert_string_equal(settings.database, "");
}

TEST(a_file_may_be_written_as_people_write_it)
{
    assert_ok(load("\ufeff# mine\r\n\r\n  Daily_Pages=7  # fewer\r\n; old\r\n"
                   "contact = \"me # there\" # who\r\ndatabase = host=a password=b#c\r\n",
                   &error));
    assert_int_equal(settings.daily_pages, 7);
    assert_string_equal(settings.contact, "me # there");
    assert_string_equal(settings.database, "host=a password=b#c");
}

TEST(each_mistake_is_named_with_its_line)
{
    assert_fails(load("\ndaily_page = 1\n", &error), STATUS_INVALID, ":2: there is no setting");
    assert_fails(load("web_port = 70000", &error), STATUS_INVALID, "from 0 to 65535");
    assert_fails(load("web_port = 1,000", &error), STATUS_INVALID, "whole number");
    assert_fails(load("web_port = 1\nweb_port = 2", &error), STATUS_INVALID,
                 ":2: web_port is set twice");
    assert_fails(load("web_port 1", &error), STATUS_INVALID, "key = value");
    assert_fails(load("contact = \xff", &error), STATUS_INVALID, "UTF-8");
    assert_fails(load("pool_initial = 9\npool_max = 8", &error), STATUS_INVALID, "pool_max");
}

TEST(the_environment_overrides_the_file)
{
    g_setenv("FOSSICK_DAILY_PAGES", "9", TRUE);
    assert_ok(load("daily_pages = 7", &error));
    assert_int_equal(settings.daily_pages, 9);
    g_setenv("FOSSICK_DAILY_PAGES", "many", TRUE);
    assert_fails(load("", &error), STATUS_INVALID, "FOSSICK_DAILY_PAGES");
    g_unsetenv("FOSSICK_DAILY_PAGES");
}

TEST(one_line_of_a_text_is_read_and_replaced)
{
    const Setting *finds = setting_find("finds_days"), *trash = setting_find("trash_days");
    g_autoptr(GString) text =
        g_string_new("\ufeff FINDS_DAYS='7' # short\r\n\n# trash_days = 1\ncontact = trash_days=2");
    int64_t number = -1;

    assert_false(settings_text_get(text->str, trash, &number));
    assert_true(settings_text_get(text->str, finds, &number));
    assert_int_equal(number, 7);
    settings_text_set(text, finds, 0);
    settings_text_set(text, trash, 500);
    assert_string_equal(text->str, "\ufeff FINDS_DAYS= 0\r\n\n# trash_days = 1\n"
                                   "contact = trash_days=2\ntrash_days = 500\n");
}

TEST(every_preset_is_within_its_range)
{
    for (const Setting *setting = settings_table; setting->key; setting++) {
        assert_in_range(setting->preset, setting->min, setting->max);
        assert_non_null(setting->help);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_file_gives_the_presets),
        cmocka_unit_test(a_file_may_be_written_as_people_write_it),
        cmocka_unit_test(each_mistake_is_named_with_its_line),
        cmocka_unit_test(the_environment_overrides_the_file),
        cmocka_unit_test(one_line_of_a_text_is_read_and_replaced),
        cmocka_unit_test(every_preset_is_within_its_range),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
