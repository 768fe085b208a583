/* Option structs of other versions, optional values, and tables of names. */
#include "base/options.h"
#include "support/testing.h"

typedef struct {
    size_t struct_size;
    int64_t units;
} older_options;

typedef struct {
    size_t struct_size;
    int64_t units, depth;
} our_options;

typedef struct {
    size_t struct_size;
    int64_t units, depth, width;
} newer_options;

static tpk_status read_into(our_options *copy, const void *given) {
    *copy = (our_options){1, 1, 1};
    return tpk_read_options(copy, sizeof *copy, given, "our_options");
}

TEST(fields_that_the_caller_lacks_are_zero) {
    our_options copy;
    assert_ok(read_into(&copy, NULL));
    assert_true(copy.units == 0 && copy.depth == 0);
    assert_ok(read_into(&copy, &(older_options){sizeof(older_options), 7}));
    assert_true(copy.units == 7 && copy.depth == 0);
    assert_ok(read_into(&copy, &(our_options){sizeof(our_options), 7, 8}));
    assert_true(copy.units == 7 && copy.depth == 8);
}

TEST(fields_that_we_lack_must_be_zero) {
    our_options copy;
    assert_ok(read_into(&copy, &(newer_options){sizeof(newer_options), 7, 8, 0}));
    assert_true(copy.units == 7 && copy.depth == 8);
    assert_fails(read_into(&copy, &(newer_options){sizeof(newer_options), 7, 8, INT64_C(1) << 62}),
                 TPK_ERROR_UNSUPPORTED, "our_options", TPK_VERSION);
}

TEST(a_size_that_was_never_set_is_refused) {
    const size_t sizes[] = {0, sizeof(size_t) - 1, sizeof(our_options) - 1, 1 << 20};
    for (size_t i = 0; i < TPK_COUNT(sizes); i++) {
        our_options copy;
        assert_fails(read_into(&copy, &(our_options){sizes[i], 7, 8}), TPK_ERROR_ARGUMENT,
                     "sizeof(our_options)");
    }
}

TEST(optional_values_are_given_if_set_or_not_zero) {
    assert_true(bool_or((tpk_optional_bool){0}, true));
    assert_false(bool_or((tpk_optional_bool)TPK_SET(false), true));
    assert_true(bool_or((tpk_optional_bool){.value = true}, false));
    assert_near(double_or((tpk_optional_double){0}, 0.9), 0.9, 0);
    assert_near(double_or((tpk_optional_double)TPK_SET(0), 0.9), 0, 0);
    assert_near(double_or((tpk_optional_double){.value = 0.5}, 0.9), 0.5, 0);
}

TEST(rows_are_found_by_their_whole_name_in_any_case) {
    static const struct {
        const char *name;
        double rate;
    } table[] = {{"sgd", 0.01}, {"RMSprop", 0.001}};
    assert_ptr_equal(TPK_FIND_ROW(table, "SGD", "optimizer"), &table[0]);
    assert_ptr_equal(TPK_FIND_ROW(table, "rmsPROP", "optimizer"), &table[1]);
    assert_null(TPK_FIND_ROW(table, NULL, "optimizer"));
    assert_null(TPK_FIND_ROW(table, "sg", "optimizer"));
    assert_null(TPK_FIND_ROW(table, "sgd2", "optimizer"));
    assert_contains(tpk_last_error(), "unknown optimizer \"sgd2\"", "sgd, RMSprop");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_that_the_caller_lacks_are_zero),
        cmocka_unit_test(fields_that_we_lack_must_be_zero),
        cmocka_unit_test(a_size_that_was_never_set_is_refused),
        cmocka_unit_test(optional_values_are_given_if_set_or_not_zero),
        cmocka_unit_test(rows_are_found_by_their_whole_name_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
