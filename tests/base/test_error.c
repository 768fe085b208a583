/* Error messages and warnings. */
#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "support/testing.h"

TEST(a_message_can_quote_the_one_before) {
    tpk_set_error("rank %d", 2);
    assert_int_equal(TPK_FAIL(TPK_ERROR_SHAPE, "layer LSTM: %s", tpk_last_error()), TPK_ERROR_SHAPE);
    assert_string_equal(tpk_last_error(), "layer LSTM: rank 2");
}

TEST(a_long_message_is_cut) {
    tpk_set_error("%*d", 2 * MESSAGE_BYTES, 1);
    assert_int_equal(strlen(tpk_last_error()), MESSAGE_BYTES - 1);
}

static void *fail_elsewhere(void *unused) {
    tpk_set_error("theirs");
    return unused;
}

TEST(each_thread_has_its_own_message) {
    pthread_t other;
    tpk_set_error("ours");
    assert_int_equal(pthread_create(&other, NULL, fail_elsewhere, NULL), 0);
    pthread_join(other, NULL);
    assert_string_equal(tpk_last_error(), "ours");
}

TEST(a_sink_gets_every_warning_until_it_is_removed) {
    const char *warnings = capture_warnings();
    tpk_warn(false, "quiet %d", 1);
    tpk_warn(true, "verbose");
    tpk_set_warning_sink(NULL, NULL);
    tpk_warn(false, "dropped");
    assert_string_equal(warnings, "quiet 1\nverbose\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_can_quote_the_one_before),
        cmocka_unit_test(a_long_message_is_cut),
        cmocka_unit_test(each_thread_has_its_own_message),
        cmocka_unit_test(a_sink_gets_every_warning_until_it_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
