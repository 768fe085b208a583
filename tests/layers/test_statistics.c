/* What batch statistics, noise and masked means make of cores, padding rows and rows with nothing in them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/models.h"

enum { GAMMA, BETA, MOVING_MEAN, MOVING_VARIANCE };

/* With no momentum the moving statistics are those of the last step. */
static tpk_model *normalizer(bool synchronized, int64_t cores) {
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(1));
    tpk_model *model =
        finish_model(start, tpk_batch_normalization(start.graph, start.input,
                                                    TPK_OPTS(batch_normalization, .momentum = TPK_SET(0),
                                                             .synchronized = synchronized)));
    COMPILE(model, cores, .optimizer = SGD(0.25), .loss = "mse");
    return model;
}

static void assert_statistics(tpk_model *model, double mean, double variance) {
    assert_near(weight_values(model, MOVING_MEAN)[0], mean, 1e-6);
    assert_near(weight_values(model, MOVING_VARIANCE)[0], variance, 1e-6);
}

static void train_on_column(tpk_model *model, const float *values, int64_t rows) {
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(values, rows), .y = COLUMN(values, rows)),
                                       NULL));
}

TEST(case_5_synchronized_statistics_are_those_of_all_cores) {
    float x[64];
    for (int i = 0; i < 64; i++)
        x[i] = floorf((float)i / 8);
    for (int synchronized = 0; synchronized < 2; synchronized++) {
        tpk_model *model = normalizer(synchronized, 8);
        train_on_column(model, x, 64);
        assert_statistics(model, 3.5, synchronized ? 5.25 : 0);
        tpk_model_free(model);
    }
}

TEST(case_3_padding_enters_no_batch_statistic) {
    float x[65];
    uint64_t seed = 1;
    for (int i = 0; i < 65; i++)
        x[i] = i < 64 ? next_float(&seed) : 3;
    for (int synchronized = 0; synchronized < 2; synchronized++) {
        tpk_model *model = normalizer(synchronized, 8), *before = normalizer(synchronized, 8);
        assert_ok(tpk_model_fit(model, TPK_DATA(.x = COLUMN(x, 65), .y = COLUMN(x, 65)),
                                TPK_OPTS(fit, .batch_size = 64, .shuffle = TPK_SET(false)), NULL));
        train_on_column(before, x, 64);
        /* One row is normalized to zero, so its output is beta, which moves half way to the target. */
        assert_statistics(model, 3, 0);
        assert_near(weight_values(model, GAMMA)[0], weight_values(before, GAMMA)[0], 0);
        assert_near(weight_values(model, BETA)[0], (weight_values(before, BETA)[0] + 3) / 2, 1e-6);
        tpk_model_free(model);
        tpk_model_free(before);
    }
}

/* The cores hold (1, 3), (2, 8), (5) and nothing. */
TEST(each_core_with_rows_counts_once_in_the_moving_statistics) {
    tpk_model *model = normalizer(false, 4);
    train_on_column(model, (float[]){1, 3, 2, 8, 5}, 5);
    assert_statistics(model, (2 + 5 + 5) / 3.0, (1 + 9 + 0) / 3.0);
    tpk_model_free(model);
}

TEST(a_layer_that_is_frozen_later_keeps_and_uses_its_moving_statistics) {
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(1));
    tpk_node *normal =
        tpk_batch_normalization(start.graph, start.input,
                                TPK_OPTS(batch_normalization, .momentum = TPK_SET(0), .epsilon = TPK_SET(0)));
    tpk_layer *layer = tpk_node_layer(normal);
    tpk_model *model = finish_model(
        start, tpk_dense(start.graph, normal, TPK_OPTS(dense, .units = 1, .kernel_initializer = "ones")));
    COMPILE(model, 0, .optimizer = SGD(0), .loss = "mse");
    train_on_column(model, (float[]){1, 5}, 2);
    assert_ok(tpk_layer_set_trainable(layer, false));
    COMPILE(model, 0, .optimizer = SGD(0), .loss = "mse");
    tpk_logs *logs = NULL;
    assert_ok(tpk_model_train_on_batch(
        model, TPK_DATA(.x = COLUMN(((float[]){7, 9}), 2), .y = COLUMN(((float[]){0, 0}), 2)), &logs));
    assert_near(tpk_logs_get(logs, "loss"), (2 * 2 + 3 * 3) / 2.0, 1e-6);
    assert_statistics(model, 3, 4);
    tpk_logs_free(logs);
    tpk_model_free(model);
}

TEST(case_20_rows_that_are_wholly_masked_normalize_and_pool_to_zero) {
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(3, 1));
    tpk_node *x = tpk_batch_normalization(start.graph, tpk_masking(start.graph, start.input, NULL),
                                          TPK_OPTS(batch_normalization, .beta_initializer = "ones"));
    tpk_model *model = finish_model(start, tpk_global_average_pooling_1d(start.graph, x, NULL));
    COMPILE(model, 2, .optimizer = SGD(0.5), .loss = "mse");
    const tpk_array rows = TPK_ARRAY((float[9]){0}, TPK_FLOAT32, 3, 3, 1);
    float got[3] = {1, 1, 1};
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = &rows, .y = COLUMN(got, 3)), NULL));
    predict_into(model, &rows, 0, got, 3);
    assert_memory_equal(got, (float[3]){0}, sizeof got);
    assert_near(weight_values(model, BETA)[0], 1, 0);
    assert_statistics(model, 0, 0.99);
    tpk_model_free(model);
}

enum { NOISE_ROWS = 64, NOISE_WIDTH = 4096, NOISE_COUNT = NOISE_ROWS * NOISE_WIDTH };

/* What the layer makes of ones when it is called as in training. */
static float *noise_of(double rate, double stddev, int64_t cores) {
    tpk_graph *graph = tpk_graph_new(TPK_OPTS(graph, .seed = 7));
    tpk_node *input = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(NOISE_WIDTH)));
    tpk_node *x = rate > 0 ? tpk_dropout(graph, input, TPK_OPTS(dropout, .rate = rate))
                           : tpk_gaussian_noise(graph, input, TPK_OPTS(gaussian_noise, .stddev = stddev));
    x = tpk_call(graph, tpk_node_layer(x), TPK_NODES(x), TPK_OPTS(call, .training = TPK_SET(true)));
    tpk_model *model = finish_model((started_graph){graph, input}, x);
    COMPILE(model, cores, .optimizer = SGD(0), .loss = "mse");
    float *ones = allocate(NOISE_COUNT, sizeof *ones), *noise = allocate(NOISE_COUNT, sizeof *noise);
    for (int i = 0; i < NOISE_COUNT; i++)
        ones[i] = 1;
    predict_into(model, &TPK_ARRAY(ones, TPK_FLOAT32, NOISE_ROWS, NOISE_WIDTH), NOISE_ROWS, noise,
                 NOISE_COUNT);
    free(ones);
    tpk_model_free(model);
    return noise;
}

static void assert_share_below(const float *values, double limit, double expected) {
    double share = 0;
    for (int i = 0; i < NOISE_COUNT; i++)
        share += ((double)values[i] < limit) / (double)NOISE_COUNT;
    assert_near(share, expected, 5 * sqrt(expected * (1 - expected) / NOISE_COUNT));
}

TEST(gaussian_noise_is_normal_into_its_tails_on_any_number_of_cores) {
    float *noise = noise_of(0, 0.5, 0), *sharded = noise_of(0, 0.5, 8);
    for (int halves = -7; halves <= 7; halves++)
        assert_share_below(noise, 1 + 0.25 * halves, erfc(-0.5 * halves / M_SQRT2) / 2);
    assert_memory_equal(noise, sharded, NOISE_COUNT * sizeof *noise);
    free(noise);
    free(sharded);
}

TEST(dropout_keeps_the_mean_and_may_drop_everything) {
    float *some = noise_of(0.75, 0, 0), *all = noise_of(1, 0, 0);
    assert_share_below(some, 1, 0.75);
    for (int i = 0; i < NOISE_COUNT; i++)
        assert_true((some[i] == 0 || some[i] == 4) && all[i] == 0);
    free(some);
    free(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_5_synchronized_statistics_are_those_of_all_cores),
        cmocka_unit_test(case_3_padding_enters_no_batch_statistic),
        cmocka_unit_test(each_core_with_rows_counts_once_in_the_moving_statistics),
        cmocka_unit_test(a_layer_that_is_frozen_later_keeps_and_uses_its_moving_statistics),
        cmocka_unit_test(case_20_rows_that_are_wholly_masked_normalize_and_pool_to_zero),
        cmocka_unit_test(gaussian_noise_is_normal_into_its_tails_on_any_number_of_cores),
        cmocka_unit_test(dropout_keeps_the_mean_and_may_drop_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
