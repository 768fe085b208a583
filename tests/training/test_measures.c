/* Losses and metrics, against Keras's formulas in float64. */
#include <math.h>

#include "support/models.h"

enum { ROWS = 11, WIDTH = 3, COUNT = ROWS * WIDTH };

static double cross_entropy(double probability, double target) {
    return -target * log(probability) - (1 - target) * log(1 - probability);
}

/* The model passes each value through the activation, so the test chooses the predictions. */
static void assert_measures(const char *activation, int64_t cores) {
    float x[COUNT], y[COUNT], weights[ROWS];
    double entropy = 0, weighted_entropy = 0, squares = 0, weighted_squares = 0, correct = 0;
    uint64_t random = 4;
    for (int i = 0; i < COUNT; i++) {
        const int row = i / WIDTH;
        x[i] = activation ? 4 * next_float(&random) : 0.5F + 0.45F * next_float(&random);
        y[i] = i % 7 == 0 ? 0.25F : (float)next_between(&random, 0, 1);
        weights[row] = (float)(row % 4) / 2;
        const double p = activation ? 1 / (1 + exp(-(double)x[i])) : (double)x[i], target = (double)y[i];
        entropy += cross_entropy(p, target) / COUNT;
        weighted_entropy += (double)weights[row] * cross_entropy(p, target) / COUNT;
        squares += pow(p - target, 2) / COUNT;
        weighted_squares += (double)weights[row] * pow(p - target, 2) / COUNT;
        correct += (double)((p > 0.5) == target) / COUNT;
    }
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(WIDTH, 1));
    const tpk_dense_options *dense =
        TPK_OPTS(dense, .units = 1, .activation = activation, .kernel_initializer = "ones");
    tpk_model *model = finish_model(started, tpk_dense(started.graph, started.input, dense));
    const tpk_data *plain = TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, ROWS, WIDTH, 1),
                                     .y = &TPK_ARRAY(y, TPK_FLOAT32, ROWS, WIDTH));
    const tpk_data *weighted =
        TPK_DATA(.x = plain->x, .y = plain->y, .sample_weight = &TPK_ARRAY(weights, TPK_FLOAT32, ROWS));
    COMPILE(model, cores, .loss = "binary_crossentropy", .metrics = TPK_NAMES("binary_accuracy", "mse"),
            .precision = TPK_PRECISION_F32);
    assert_near(evaluated(model, plain, 8, "loss"), entropy, 1e-6);
    assert_near(evaluated(model, weighted, 8, "loss"), weighted_entropy, 1e-6);
    assert_near(evaluated(model, weighted, 8, "mse"), squares, 1e-6);
    assert_near(evaluated(model, weighted, 8, "binary_accuracy"), correct, 1e-6);
    COMPILE(model, cores, .loss = "mean_squared_error", .precision = TPK_PRECISION_F32);
    assert_near(evaluated(model, weighted, 8, "loss"), weighted_squares, 1e-6);
    assert_near(evaluated(model, plain, 8, "loss"), squares, 1e-6);
    tpk_model_free(model);
}

static void check_measures(void) {
    for (int64_t cores = 0; cores <= 4; cores += 4) {
        assert_measures("sigmoid", cores);
        assert_measures(NULL, cores);
    }
}

TEST(losses_are_weighted_means_and_metrics_plain_ones) {
    on_each_kernel_set(check_measures);
}

TEST(a_prediction_of_one_half_is_negative) {
    const float x[2] = {0.5F, nextafterf(0.5F, 1)}, y[2] = {0, 1};
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 0, .loss = "mse", .metrics = TPK_NAMES("acc"));
    assert_near(evaluated(model, TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(y, 2)), 0, "acc"), 1, 0);
    tpk_model_free(model);
}

/* Two rows are as wrong as can be, each with a loss of 10,000 and that slope; two are right, with none. */
static void assert_huge_logits(int64_t batch, int64_t cores) {
    const float x[4] = {1e4F, -1e4F, 1e4F, -1e4F}, y[4] = {0, 1, 1, 0};
    const tpk_data *data = TPK_DATA(.x = COLUMN(x, 4), .y = COLUMN(y, 4));
    float scores[4];
    tpk_logs *logs = NULL;
    tpk_model *model = scalar_model(batch, "sigmoid", 1);
    COMPILE(model, cores, .optimizer = SGD(1e-4), .loss = "binary_crossentropy",
            .precision = TPK_PRECISION_F32);
    predict_into(model, data->x, 0, scores, 4);
    for (int i = 0; i < 4; i++)
        assert_near(scores[i], x[i] > 0, 1e-7);
    assert_ok(tpk_model_train_on_batch(model, data, &logs));
    assert_near(tpk_logs_get(logs, "loss"), 5000, 1e-3);
    assert_near(*weight_values(model, 0), 0.5, 1e-6);
    tpk_logs_free(logs);
    tpk_model_free(model);
}

static void check_huge_logits(void) {
    assert_huge_logits(TPK_ANY, 0);
    assert_huge_logits(8, 8);
}

TEST(case_20_huge_logits_give_an_exact_loss_and_gradient) {
    on_each_kernel_set(check_huge_logits);
}

TEST(case_20_probabilities_of_0_and_1_are_clipped) {
    const float x[2] = {0, 1}, y[2] = {1, 0};
    const tpk_data *data = TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(y, 2));
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 0, .loss = "binary_crossentropy");
    /* In float32, 1 - 1e-7 is 1 - 2^-23. */
    assert_near(evaluated(model, data, 0, "loss"), -(log(1e-7) + log(0x1p-23)) / 2, 1e-5);
    assert_ok(tpk_model_train_on_batch(model, data, NULL));
    assert_near(*weight_values(model, 0), 1, 0);
    tpk_model_free(model);
}

TEST(case_20_weights_that_sum_to_zero_divide_by_the_rows) {
    const float x[2] = {1, 2}, y[2] = {0, 0}, zeros[2] = {0, 0}, opposite[2] = {-1, 1};
    for (int64_t cores = 0; cores <= 8; cores += 8) {
        tpk_model *model = scalar_model(cores ? 8 : TPK_ANY, NULL, 1);
        COMPILE(model, cores, .optimizer = SGD(0.125), .loss = "mse");
        tpk_array weights = TPK_ARRAY(zeros, TPK_FLOAT32, 2);
        const tpk_data *data = TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(y, 2), .sample_weight = &weights);
        assert_near(evaluated(model, data, 0, "loss"), 0, 0);
        assert_ok(tpk_model_train_on_batch(model, data, NULL));
        assert_near(*weight_values(model, 0), 1, 0);
        weights.data = opposite;
        assert_near(evaluated(model, data, 0, "loss"), (4 - 1) / 2.0, 0);
        assert_ok(tpk_model_train_on_batch(model, data, NULL));
        assert_near(*weight_values(model, 0), 1 - 0.125 * (8 - 2) / 2, 0);
        tpk_model_free(model);
    }
}

TEST(labels_that_are_not_probabilities_give_a_warning) {
    const float x[3] = {0}, y[3] = {0, 1, 2};
    tpk_model *model = scalar_model(TPK_ANY, "sigmoid", 1);
    const char *warnings = capture_warnings();
    COMPILE(model, 0, .loss = "binary_crossentropy");
    evaluated(model, TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(y, 2)), 0, "loss");
    assert_string_equal(warnings, "");
    evaluated(model, TPK_DATA(.x = COLUMN(x, 3), .y = COLUMN(y, 3)), 0, "loss");
    assert_contains(warnings, "the value 2 at row 2", "from 0 to 1");
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(losses_are_weighted_means_and_metrics_plain_ones),
        cmocka_unit_test(a_prediction_of_one_half_is_negative),
        cmocka_unit_test(case_20_huge_logits_give_an_exact_loss_and_gradient),
        cmocka_unit_test(case_20_probabilities_of_0_and_1_are_clipped),
        cmocka_unit_test(case_20_weights_that_sum_to_zero_divide_by_the_rows),
        cmocka_unit_test(labels_that_are_not_probabilities_give_a_warning),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
