/* Strategies: the names that resolve, and the cores that they list. */
#include "base/sizes.h"
#include "support/models.h"

static void assert_last_core(const tpk_strategy_options *options, int64_t cores, const char *name) {
    tpk_strategy *strategy = NULL;
    assert_ok(tpk_strategy_new(options, &strategy));
    assert_int_equal(tpk_strategy_replica_count(strategy), cores);
    assert_contains(tpk_strategy_device_name(strategy, 0), "/device:TPU:0 ", "chip 0, core 0");
    assert_string_equal(tpk_strategy_device_name(strategy, cores - 1), name);
    assert_null(tpk_strategy_device_name(strategy, cores));
    assert_null(tpk_strategy_device_name(strategy, -1));
    tpk_strategy_free(strategy);
}

TEST(the_default_is_a_v2_8) {
    assert_last_core(NULL, 8, "/device:TPU:7 (emulated v2, chip 3, core 1)");
}

TEST(each_generation_has_its_cores_to_a_chip) {
    assert_last_core(TPK_OPTS(strategy, .tpu = "v3-32"), 32, "/device:TPU:31 (emulated v3, chip 15, core 1)");
    assert_last_core(TPK_OPTS(strategy, .tpu = "V4-8"), 8, "/device:TPU:7 (emulated v4, chip 3, core 1)");
    assert_last_core(TPK_OPTS(strategy, .tpu = "v5e-4"), 4, "/device:TPU:3 (emulated v5e, chip 3, core 0)");
    assert_last_core(TPK_OPTS(strategy, .tpu = "v5p-8"), 8, "/device:TPU:7 (emulated v5p, chip 3, core 1)");
    assert_last_core(TPK_OPTS(strategy, .tpu = "v6e-1"), 1, "/device:TPU:0 (emulated v6e, chip 0, core 0)");
    assert_last_core(TPK_OPTS(strategy, .tpu = "v5litepod-32768"), TPK_MAX_CORES,
                     "/device:TPU:32767 (emulated v5litepod, chip 32767, core 0)");
}

TEST(cores_replaces_the_number_in_the_name) {
    assert_last_core(TPK_OPTS(strategy, .tpu = "v3-8", .cores = 3), 3,
                     "/device:TPU:2 (emulated v3, chip 1, core 0)");
}

TEST(other_names_are_refused) {
    static const char *const refusals[][2] = {{"", "as in \"v2-8\""},
                                              {"v2", "as in \"v2-8\""},
                                              {"v2-", "as in \"v2-8\""},
                                              {"v2-8x", "as in \"v2-8\""},
                                              {"v2--8", "as in \"v2-8\""},
                                              {"v9-8", "the choices are v2, v3"},
                                              {"v2-0", "from 1 to 32768"},
                                              {"v2-32769", "from 1 to 32768"},
                                              {"v2-99999999999999999999", "from 1 to"}};
    tpk_strategy *strategy = NULL;
    for (size_t i = 0; i < TPK_COUNT(refusals); i++)
        assert_fails(tpk_strategy_new(TPK_OPTS(strategy, .tpu = refusals[i][0]), &strategy),
                     TPK_ERROR_ARGUMENT, refusals[i][1]);
    assert_fails(tpk_strategy_new(TPK_OPTS(strategy, .cores = -1), &strategy), TPK_ERROR_ARGUMENT,
                 "cores is -1");
    assert_null(strategy);
}

TEST(no_strategy_is_one_replica) {
    assert_int_equal(tpk_strategy_replica_count(NULL), 1);
    assert_null(tpk_strategy_device_name(NULL, 0));
    assert_fails(tpk_strategy_new(NULL, NULL), TPK_ERROR_ARGUMENT, "a place for the strategy");
    tpk_strategy_free(NULL);
}

static double square_of_tutorial_value(int64_t cores, tpk_precision precision) {
    const float value = 1.00390625F;
    float product = 0;
    tpk_model *model = scalar_model(TPK_ANY, NULL, value);
    COMPILE(model, cores, .precision = precision);
    predict_into(model, COLUMN(&value, 1), 0, &product, 1);
    tpk_model_free(model);
    return (double)product;
}

/* The figures are a real TPU's, from PyTorch/XLA's tutorial on precision. */
static void check_precisions(void) {
    assert_near(square_of_tutorial_value(8, TPK_PRECISION_DEFAULT), 1, 0);
    assert_near(square_of_tutorial_value(0, TPK_PRECISION_BF16), 1, 0);
    assert_near(square_of_tutorial_value(8, TPK_PRECISION_F32), 1.0078277587890625, 0);
    assert_near(square_of_tutorial_value(0, TPK_PRECISION_DEFAULT), 1.0078277587890625, 0);
}

TEST(a_strategy_makes_bf16_the_default) {
    on_each_kernel_set(check_precisions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_a_v2_8),
        cmocka_unit_test(each_generation_has_its_cores_to_a_chip),
        cmocka_unit_test(cores_replaces_the_number_in_the_name),
        cmocka_unit_test(other_names_are_refused),
        cmocka_unit_test(no_strategy_is_one_replica),
        cmocka_unit_test(a_strategy_makes_bf16_the_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
