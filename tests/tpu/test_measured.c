/* The model of a TPU against steps that were measured on one. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/models.h"
#include "tpu/paradnn.h"

static tpk_profile *profile_of(tpk_model *model, int64_t batch) {
    tpk_profile *profile = NULL;
    assert_ok(tpk_model_profile(model, TPK_OPTS(profile, .tpu = "v2-8", .batch_size = batch), &profile));
    tpk_model_free(model);
    return profile;
}

/* A change to the programs or to their plans can leave the constants behind. */
static void assert_still_the_best_fit(const measured_step *steps, const tpu_plan *plans, size_t count) {
    const double least = misfit_of(steps, plans, count, tpk_fitted_constants, 0);
    for (int i = 0; i < 2 * TPU_CONSTANTS; i++) {
        double moved[TPU_CONSTANTS];
        memcpy(moved, tpk_fitted_constants, sizeof moved);
        moved[i / 2] *= i % 2 ? 1.05 : 0.95;
        if (misfit_of(steps, plans, count, moved, 0) < least)
            fail_test("constant %d fits better at %g: run tests/tpu/fit", i / 2, moved[i / 2]);
    }
}

TEST(dense_networks_take_the_time_and_memory_that_were_measured) {
    static measured_step steps[MAX_MEASURED_STEPS];
    static tpu_plan plans[MAX_MEASURED_STEPS];
    static double errors[MAX_MEASURED_STEPS];
    const char *folder = getenv("TPUKERAS_DATA_DIR");
    const size_t count = folder ? read_measured_steps(join_path(folder, "paradnn_v2-8.csv").text, steps) : 0;
    if (count == 0)
        skip_without("paradnn_v2-8.csv in $TPUKERAS_DATA_DIR");
    assert_ok(plan_measured_steps(steps, count, plans));
    assert_still_the_best_fit(steps, plans, count);
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        const double ms = modelled_ms(&plans[i], tpk_fitted_constants);
        assert_true(plan_fits(&plans[i]) == (steps[i].ms > 0));
        if (steps[i].ms > 0)
            errors[timed++] = fabs(ms / steps[i].ms - 1);
        if (i % 97 == 0) { /* What was fitted is what users are told. */
            tpk_model *model = NULL;
            assert_ok(make_measured_model(&steps[i], &model));
            tpk_profile *profile = profile_of(model, steps[i].batch);
            assert_near(tpk_profile_summary(profile)->step_ms, ms, 0);
            tpk_profile_free(profile);
        }
        tpk_arena_clear(&plans[i].memory);
    }
    const error_summary summary = summarize_errors(errors, timed);
    assert_near(summary.median, 0, 0.05);
    assert_near(summary.ninetieth, 0, 0.2);
}

static tpk_node *convolve(tpk_graph *g, tpk_node *x, int64_t filters, int64_t size, int64_t stride) {
    x = tpk_conv_2d(g, x,
                    TPK_OPTS(conv_2d, .filters = filters, .kernel_size = TPK_SHAPE(size),
                             .strides = TPK_SHAPE(stride), .padding = "same", .use_bias = TPK_SET(false)));
    return tpk_batch_normalization(g, x, NULL);
}

static tpk_node *bottleneck(tpk_graph *g, tpk_node *x, int64_t filters, int64_t stride, bool projects) {
    tpk_node *y = tpk_relu(g, convolve(g, x, filters, 1, 1), NULL);
    y = tpk_relu(g, convolve(g, y, filters, 3, stride), NULL);
    y = convolve(g, y, 4 * filters, 1, 1);
    return tpk_relu(g, tpk_add(g, TPK_NODES(y, projects ? convolve(g, x, 4 * filters, 1, stride) : x), NULL),
                    NULL);
}

/* DAWNBench's entry takes 314 ms a step. The network has 4.09 G multiply-adds an image, and trains in three
 * times that, less the gradient of the image. */
TEST(resnet_50_is_within_30_percent_with_no_constant_of_its_own) {
    static const int blocks[] = {3, 4, 6, 3};
    const started_graph started = start_graph(0, TPK_SHAPE(224, 224, 3));
    tpk_graph *g = started.graph;
    tpk_node *x = tpk_relu(g, convolve(g, started.input, 64, 7, 2), NULL);
    x = tpk_max_pooling_2d(
        g, x,
        TPK_OPTS(max_pooling_2d, .pool_size = TPK_SHAPE(3), .strides = TPK_SHAPE(2), .padding = "same"));
    for (int stage = 0; stage < 4; stage++)
        for (int block = 0; block < blocks[stage]; block++)
            x = bottleneck(g, x, INT64_C(64) << stage, stage > 0 && block == 0 ? 2 : 1, block == 0);
    x = tpk_global_average_pooling_2d(g, x, NULL);
    tpk_model *model =
        finish_model(started, tpk_dense(g, x, TPK_OPTS(dense, .units = 1000, .activation = "softmax")));
    COMPILE(model, 8, .loss = "sparse_categorical_crossentropy", .precision = TPK_PRECISION_MIXED_BF16,
            .optimizer = TPK_OPTS(optimizer, .name = "sgd", .momentum = TPK_SET(0.9)));
    tpk_profile *profile = profile_of(model, 1024);
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    print_message("ResNet-50: %.0f ms, %.2f GiB\n", all->step_ms, all->hbm_bytes / 0x1p30);
    assert_true(all->fits);
    assert_near(all->flops / (128 * 2 * (3 * 4.09e9 - 0.118e9)), 1, 0.01);
    assert_near(all->step_ms / 314, 1, 0.3);
    tpk_profile_free(profile);
}

/* An epoch of 25,000 reviews took 5 s, with validation and feeding. */
TEST(the_imdb_lstm_is_within_its_measured_bound) {
    tpk_model *model = sentiment_model(IMDB_SIZES, 128, 1);
    COMPILE(model, 8, .loss = "binary_crossentropy");
    tpk_profile *profile = profile_of(model, 1024);
    assert_true(tpk_profile_summary(profile)->step_ms < 250);
    tpk_profile_free(profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_networks_take_the_time_and_memory_that_were_measured),
        cmocka_unit_test(resnet_50_is_within_30_percent_with_no_constant_of_its_own),
        cmocka_unit_test(the_imdb_lstm_is_within_its_measured_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
