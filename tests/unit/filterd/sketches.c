#include "filterd/sketches.h"

#include "tests/support/test.h"

enum { PAGES = 50 };

static uint64_t sketch_of(Id id, uint64_t edition)
{
    return (id + (edition << 32)) * 0x9e3779b97f4a7c15;
}

TEST(three_bits_are_near_to_a_pages_latest_sketch_and_four_are_not)
{
    g_autoptr(Sketches) sketches = sketches_new();
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (uint64_t edition = 1; edition < 1000; edition++) {
        Id id = g_rand_int_range(dice, 1, PAGES);
        bool stored = g_rand_boolean(dice);
        uint64_t sketch = sketch_of(id, edition);

        sketches_set(sketches, (PageSketch){ id, ~sketch });
        sketches_set(sketches, (PageSketch){ id, stored ? sketch : 0 });
        assert_int_equal(sketches_find_near(sketches, sketch ^ 0x100010001), stored ? id : 0);
        assert_int_equal(sketches_find_near(sketches, sketch ^ 0xf), 0);
        assert_int_equal(sketches_find_near(sketches, ~sketch), 0);
        assert_int_equal(sketches_find_near(sketches, 0) + sketches_find_near(sketches, 1), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_bits_are_near_to_a_pages_latest_sketch_and_four_are_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
