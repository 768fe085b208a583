/* What is not a plugin, and a build that can use none. */
#include <stdlib.h>

#include "plugins.h"
#include "support/model_process.h"

static tpk_status open_plugin(const char *path, int64_t cores) {
    tpk_strategy *strategy = NULL;
    const tpk_status status =
        tpk_strategy_new(TPK_OPTS(strategy, .pjrt_plugin = path, .cores = cores), &strategy);
    assert_null(strategy);
    return status;
}

#ifdef SPY_PLUGIN
TEST(a_path_without_a_plugin_is_refused) {
    char *folder = make_folder();
    assert_fails(open_plugin(join_path(folder, "none.so").text, 0), TPK_ERROR_NOT_FOUND, "none.so",
                 "No such file");
    assert_fails(open_plugin("", 0), TPK_ERROR_NOT_FOUND, "PJRT plugin \"\"");
    assert_fails(open_plugin("libm.so.6", 0), TPK_ERROR_NOT_FOUND,
                 "libm.so.6"); /* Nothing is searched for. */
    assert_fails(open_plugin(folder, 0), TPK_ERROR_FORMAT, folder);
    assert_fails(open_plugin(write_text(folder, "text.so", "text").text, 0), TPK_ERROR_FORMAT, "text.so");
    unsetenv("TPUKERAS_PJRT_PLUGIN"); /* Without which the spy gives no table. */
    assert_fails(open_plugin(SPY_PLUGIN, 0), TPK_ERROR_FORMAT, "is not a PJRT plugin");
    assert_fails(open_plugin(SPY_PLUGIN, -1), TPK_ERROR_ARGUMENT, "cores is -1");
    remove_folder(folder);
}
#else
TEST(a_path_without_a_plugin_is_refused) {
    assert_fails(open_plugin("none.so", 0), TPK_ERROR_UNSUPPORTED, "built without PJRT",
                 "TPUKERAS_PJRT_INCLUDE_DIR");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_path_without_a_plugin_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
