/* Choosing a set of kernels. */
#include <stdlib.h>

#include "kernels/kernel_testing.h"

static tpk_status choose(const char *name) {
    assert_int_equal(name ? setenv("TPUKERAS_ISA", name, 1) : unsetenv("TPUKERAS_ISA"), 0);
    kernels = NULL;
    return tpk_choose_kernels(&kernels);
}

static const kernel_set *find_runnable(const char *name) {
    for (int i = 0; tpk_runnable_kernels(i); i++)
        if (strcmp(tpk_runnable_kernels(i)->name, name) == 0)
            return tpk_runnable_kernels(i);
    return NULL;
}

TEST(the_generic_set_comes_last) {
    int count = 0;
    while (tpk_runnable_kernels(count))
        count++;
    assert_true(count > 0);
    assert_ptr_equal(tpk_runnable_kernels(count - 1), find_runnable("generic"));
    assert_null(tpk_runnable_kernels(-1));
#if defined(__aarch64__)
    assert_ptr_equal(tpk_runnable_kernels(0), find_runnable("neon"));
#endif
}

TEST(the_best_set_is_the_default) {
    assert_ok(choose(NULL));
    assert_ptr_equal(kernels, tpk_runnable_kernels(0));
    assert_ok(choose(""));
    assert_ptr_equal(kernels, tpk_runnable_kernels(0));
}

/* No CPU runs them all, so both branches are taken. */
TEST(a_named_set_is_chosen_if_it_can_run) {
    const char *const names[] = {"avx512_bf16", "avx512", "avx2", "neon", "generic"};
    for (size_t i = 0; i < TPK_COUNT(names); i++) {
        if (find_runnable(names[i]))
            assert_ok(choose(names[i]));
        else
            assert_fails(choose(names[i]), TPK_ERROR_UNSUPPORTED, "TPUKERAS_ISA", names[i], "cannot run",
                         tpk_runnable_kernels(0)->name);
        assert_ptr_equal(kernels, find_runnable(names[i]));
    }
}

TEST(an_unknown_name_is_refused_with_the_choices) {
    assert_fails(choose("sse9"), TPK_ERROR_ARGUMENT, "TPUKERAS_ISA", "\"sse9\"",
                 "avx512, avx2, neon, generic");
    assert_null(kernels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generic_set_comes_last),
        cmocka_unit_test(the_best_set_is_the_default),
        cmocka_unit_test(a_named_set_is_chosen_if_it_can_run),
        cmocka_unit_test(an_unknown_name_is_refused_with_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
