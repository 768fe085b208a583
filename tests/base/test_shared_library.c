/* Opening libraries on demand. */
#include "base/shared_library.h"
#include "support/testing.h"

typedef struct {
    double (*floor)(double);
    double (*ceil)(double);
} roundings;

static const library_function both[] = {{"ceil", offsetof(roundings, ceil)},
                                        {"floor", offsetof(roundings, floor)}};

TEST(the_second_file_stands_in_for_the_first_and_the_table_is_filled_once) {
    roundings table = {0};
    shared_library library = {{"libnone.so.1", "libm.so.6"}, "this needs libm", both, 2, .table = &table};
    assert_ok(tpk_open_shared_library(&library));
    assert_true(table.floor(2.5) == 2 && table.ceil(2.5) == 3);
    table.floor = NULL;
    assert_ok(tpk_open_shared_library(&library));
    assert_true(table.floor == NULL);
}

TEST(what_is_missing_is_named_at_every_call) {
    static const library_function unknown = {"no_such_function", 0};
    roundings table = {0};
    shared_library absent = {{"libnone.so.1"}, "this needs libnone", both, 2, .table = &table};
    shared_library old = {{"libm.so.6"}, "this needs a newer libm", &unknown, 1, .table = &table};
    for (int call = 0; call < 2; call++) {
        assert_int_equal(tpk_open_shared_library(&absent), TPK_ERROR_UNSUPPORTED);
        assert_contains(tpk_last_error(), "this needs libnone: ", "libnone.so.1");
        assert_int_equal(tpk_open_shared_library(&old), TPK_ERROR_UNSUPPORTED);
        assert_contains(tpk_last_error(), "this needs a newer libm: ", "no_such_function");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_second_file_stands_in_for_the_first_and_the_table_is_filled_once),
        cmocka_unit_test(what_is_missing_is_named_at_every_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
