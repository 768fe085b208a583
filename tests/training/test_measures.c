/* Losses and metrics, against Keras's formulas in float64. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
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

/* Its output is its input, so a test chooses the predictions. With `masks`, a step of zeros is masked. */
static tpk_model *identity_model(tpk_shape shape, const char *activation, bool masks) {
    const started_graph started = start_graph(TPK_ANY, shape);
    tpk_node *x = masks ? tpk_masking(started.graph, started.input, NULL) : started.input;
    return finish_model(started,
                        tpk_dense(started.graph, x,
                                  TPK_OPTS(dense, .units = shape.dims[shape.rank - 1],
                                           .activation = activation, .kernel_initializer = "identity")));
}

TEST(case_20_a_batch_wholly_masked_has_no_loss_and_no_gradient) {
    const float x[2][3][2] = {{{0}}, {{0}}}, y[2][3] = {{1, 0, 1}, {0, 1, 1}};
    const tpk_data *data =
        TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, 2, 3, 2), .y = &TPK_ARRAY(y, TPK_FLOAT32, 2, 3));
    for (int64_t cores = 0; cores <= 8; cores += 8) {
        tpk_model *model = identity_model(TPK_SHAPE(3, 2), "softmax", true),
                  *twin = identity_model(TPK_SHAPE(3, 2), "softmax", true);
        tpk_logs *logs = NULL;
        COMPILE(model, cores, .loss = "sparse_categorical_crossentropy", .metrics = TPK_NAMES("accuracy"));
        assert_ok(tpk_model_train_on_batch(model, data, &logs));
        assert_near(tpk_logs_get(logs, "loss"), 0, 0);
        assert_near(tpk_logs_get(logs, "accuracy"), 0, 0);
        assert_true(same_weights(model, twin));
        tpk_logs_free(logs);
        tpk_model_free(model);
        tpk_model_free(twin);
    }
}

TEST(case_20_huge_logits_of_a_softmax_give_an_exact_loss) {
    const float x[2][2] = {{1e4F, -1e4F}, {1e4F, -1e4F}}, one_hot[2][2] = {{0, 1}, {1, 0}},
                labels[2] = {1, 0};
    const tpk_array inputs = TPK_ARRAY(x, TPK_FLOAT32, 2, 2);
    tpk_model *model = identity_model(TPK_SHAPE(2), "softmax", false);
    COMPILE(model, 0, .loss = "categorical_crossentropy");
    assert_near(
        evaluated(model, TPK_DATA(.x = &inputs, .y = &TPK_ARRAY(one_hot, TPK_FLOAT32, 2, 2)), 0, "loss"), 1e4,
        0);
    COMPILE(model, 0, .optimizer = SGD(1e-4), .loss = "sparse_categorical_crossentropy");
    assert_near(evaluated(model, TPK_DATA(.x = &inputs, .y = COLUMN(labels, 2)), 0, "loss"), 1e4, 0);
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = &inputs, .y = COLUMN(labels, 2)), NULL));
    assert_near(*weight_values(model, 0), 0.5, 1e-6);
    tpk_model_free(model);
}

/* bfloat16 holds neither 5,000 nor 0.9999, and has one value for 256 and 257. */
TEST(case_7_sums_updates_and_labels_keep_their_precision_in_bf16) {
    enum { MANY = 5000, CLASSES = 258 };
    static float ones[MANY], zeros[MANY], scores[CLASSES];
    for (int i = 0; i < MANY; i++)
        ones[i] = 1;
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 8, .optimizer = SGD(1e-4), .loss = "mae");
    assert_near(evaluated(model, TPK_DATA(.x = COLUMN(ones, MANY), .y = COLUMN(zeros, MANY)), MANY, "loss"),
                1, 0);
    for (int step = 0; step < 1000; step++)
        assert_ok(
            tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(ones, 8), .y = COLUMN(zeros, 8)), NULL));
    /* The gradient is a product, but 1 / 8 rounds to itself. Each update rounds by at most 2^-25. */
    assert_near(*weight_values(model, 0), 0.9, 1000 * 0x1p-25);
    tpk_model_free(model);
    scores[257] = 1;
    model = identity_model(TPK_SHAPE(CLASSES), "softmax", false);
    COMPILE(model, 8, .loss = "sparse_categorical_crossentropy", .metrics = TPK_NAMES("accuracy"));
    for (int32_t label = 256; label <= 257; label++)
        assert_near(evaluated(model,
                              TPK_DATA(.x = &TPK_ARRAY(scores, TPK_FLOAT32, 1, CLASSES),
                                       .y = &TPK_ARRAY(&label, TPK_INT32, 1)),
                              0, "accuracy"),
                    label == 257, 0);
    tpk_model_free(model);
}

TEST(probabilities_that_no_softmax_made_are_normalized) {
    const float x[2] = {0.2F, 0.6F}, one_hot[2] = {1, 0}, label = 0;
    const tpk_array inputs = TPK_ARRAY(x, TPK_FLOAT32, 1, 2);
    tpk_model *model = identity_model(TPK_SHAPE(2), "relu", false);
    COMPILE(model, 0, .loss = "categorical_crossentropy");
    assert_near(
        evaluated(model, TPK_DATA(.x = &inputs, .y = &TPK_ARRAY(one_hot, TPK_FLOAT32, 1, 2)), 0, "loss"),
        log(4), 1e-6);
    COMPILE(model, 0, .loss = "sparse_categorical_crossentropy");
    assert_near(evaluated(model, TPK_DATA(.x = &inputs, .y = COLUMN(&label, 1)), 0, "loss"), log(4), 1e-6);
    tpk_model_free(model);
}

/* Row 0 ties, and row 1 has the ignored label. */
TEST(a_tie_goes_to_the_first_class_and_an_ignored_label_is_never_right) {
    const float x[2][3] = {{1, 1, 0}, {-1, -2, -3}}, y[2] = {1, -1};
    const tpk_data *data = TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, 2, 3), .y = COLUMN(y, 2));
    tpk_model *model = identity_model(TPK_SHAPE(3), NULL, false);
    COMPILE(model, 0, .metrics = TPK_NAMES("accuracy"),
            .losses = TPK_MEASURES(TPK_OPTS(loss, .name = "sparse_categorical_crossentropy",
                                            .from_logits = true, .ignore_class = TPK_SET(-1))),
            .metric_options = TPK_MEASURES(
                TPK_OPTS(metric, .name = "sparse_top_k_categorical_accuracy", .k = 1, .label = "top")));
    assert_near(evaluated(model, data, 0, "loss"), log(2 + exp(-1)), 1e-6);
    assert_near(evaluated(model, data, 0, "accuracy"), 0, 0);
    assert_near(evaluated(model, data, 0, "top"), 0.5, 0);
    tpk_model_free(model);
}

TEST(class_weights_act_on_each_step_and_in_training_alone) {
    const float x[2][2][2] = {{{1, 1}, {1, 1}}, {{1, 1}, {1, 1}}}, y[2][2] = {{0, 1}, {1, 1}},
                weights[2] = {1, 2};
    const tpk_data *data =
        TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, 2, 2, 2), .y = &TPK_ARRAY(y, TPK_FLOAT32, 2, 2),
                 .sample_weight = COLUMN(weights, 2), .class_weight = TPK_NUMBERS(10, 3));
    tpk_model *model = identity_model(TPK_SHAPE(2, 2), "softmax", false);
    tpk_history *history = NULL;
    COMPILE(model, 0, .optimizer = SGD(0), .loss = "sparse_categorical_crossentropy");
    assert_ok(tpk_model_fit(model, data, TPK_OPTS(fit, .validation_split = 0.5), &history));
    assert_near(tpk_logs_get(tpk_history_logs(history, 0), "loss"), log(2) * 13 / 2, 1e-6);
    assert_near(tpk_logs_get(tpk_history_logs(history, 0), "val_loss"), log(2) * 2, 1e-6);
    tpk_history_free(history);
    tpk_model_free(model);
}

TEST(bad_labels_and_weights_are_refused) {
    const float x[2][2][3] = {{{0}}}, bad[] = {3, -1, 1.5F, NAN};
    float y[2][2] = {{0}};
    tpk_data data =
        *TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, 2, 2, 3), .y = &TPK_ARRAY(y, TPK_FLOAT32, 2, 2));
    tpk_model *model = identity_model(TPK_SHAPE(2, 3), "softmax", false);
    COMPILE(model, 0, .loss = "sparse_categorical_crossentropy");
    for (size_t i = 0; i < TPK_COUNT(bad); i++) {
        y[1][0] = bad[i];
        assert_fails(tpk_model_fit(model, &data, NULL, NULL), TPK_ERROR_DATA,
                     ((const char *[]){"value 3", "value -1", "value 1.5", "value nan"})[i],
                     "row 1, position 0", "from 0 to 2");
    }
    y[1][0] = 2;
    assert_fails(tpk_model_fit(model, TPK_DATA(.x = data.x, .y = data.x), NULL, NULL), TPK_ERROR_SHAPE,
                 "not a one-hot row");
    data.class_weight = TPK_NUMBERS(1, 2);
    assert_fails(tpk_model_fit(model, &data, NULL, NULL), TPK_ERROR_ARGUMENT, "2 values", "3 classes");
    data.sample_weight = data.x;
    assert_fails(tpk_model_fit(model, &data, NULL, NULL), TPK_ERROR_SHAPE, "expected (2,) or (2, 2)");
    assert_int_equal(tpk_model_iterations(model), 0);
    tpk_model_free(model);
}

TEST(options_that_do_not_fit_are_refused) {
    const struct {
        const tpk_compile_options *options;
        const char *message;
    } refusals[] = {
        {TPK_OPTS(compile, .loss = "auc"), "unknown loss \"auc\""},
        {TPK_OPTS(compile, .loss = "mse", .losses = TPK_MEASURES(NULL)), "not both"},
        {TPK_OPTS(compile, .losses = TPK_MEASURES(NULL)), "no output a loss"},
        {TPK_OPTS(compile, .losses = TPK_MEASURES(NULL, NULL)), "2 items, but the model has 1 output"},
        {TPK_OPTS(compile, .loss = "mse", .loss_weights = TPK_NUMBERS(HUGE_VAL)), "a weight is inf"},
        {TPK_OPTS(compile, .losses = TPK_MEASURES(TPK_OPTS(loss, .name = "mse", .from_logits = true))),
         "no option from_logits"},
        {TPK_OPTS(compile, .losses = TPK_MEASURES(TPK_OPTS(loss, .name = "bce", .label_smoothing = 2))),
         "label_smoothing is 2"},
        {TPK_OPTS(compile, .loss = "sparse_categorical_crossentropy", .metrics = TPK_NAMES("mae")),
         "mae takes a value for each unit"},
        {TPK_OPTS(compile, .loss = "mse",
                  .metric_options = TPK_MEASURES(TPK_OPTS(metric, .name = "auc", .curve = "DET"))),
         "\"DET\""},
        {TPK_OPTS(compile, .loss = "mse",
                  .metric_options = TPK_MEASURES(TPK_OPTS(metric, .name = "mae", .output = TPK_SET(1)))),
         "output is 1"},
    };
    tpk_model *model = identity_model(TPK_SHAPE(3), "softmax", false);
    for (size_t i = 0; i < TPK_COUNT(refusals); i++)
        assert_fails(tpk_model_compile(model, refusals[i].options), TPK_ERROR_ARGUMENT, refusals[i].message);
    tpk_model_free(model);
}

TEST(an_output_without_a_loss_needs_no_targets) {
    const float x[2] = {1, 3}, y[2] = {0, 0};
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *input = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(1)));
    tpk_node *judged =
        tpk_dense(graph, input, TPK_OPTS(dense, .name = "judged", .units = 1, .kernel_initializer = "ones"));
    tpk_node *idle = tpk_dense(graph, input, TPK_OPTS(dense, .units = 4));
    tpk_model *model = NULL;
    tpk_history *history = NULL;
    assert_ok(tpk_model_new(
        graph, TPK_OPTS(model, .inputs = TPK_NODES(input), .outputs = TPK_NODES(idle, judged)), &model));
    COMPILE(model, 2, .losses = TPK_MEASURES(NULL, TPK_OPTS(loss, .name = "mse")),
            .loss_weights = TPK_NUMBERS(1, 4),
            .metric_options = TPK_MEASURES(TPK_OPTS(metric, .name = "mae", .output = TPK_SET(1))));
    const tpk_array targets[2] = {{NULL}, *COLUMN(y, 2)};
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = COLUMN(x, 2), .y = targets, .y_count = 2),
                            TPK_OPTS(fit, .validation_split = 0.5), &history));
    assert_string_equal(log_names(tpk_history_logs(history, 0)).text,
                        "loss judged_loss judged_mae val_loss val_judged_loss val_judged_mae");
    assert_near(tpk_logs_get(tpk_history_logs(history, 0), "loss"), 4, 0);
    tpk_history_free(history);
    tpk_model_free(model);
    tpk_graph_free(graph);
}

static tpk_tensor *pinball(const tpk_tensor *y_true, const tpk_tensor *y_pred, void *user_data) {
    const double quantile = *(const double *)user_data;
    const tpk_tensor *error = tpk_tensor_subtract(y_true, y_pred);
    return tpk_tensor_maximum(tpk_tensor_scale(error, quantile), tpk_tensor_scale(error, quantile - 1));
}

static tpk_tensor *chosen_unit(const tpk_tensor *y_true, const tpk_tensor *y_pred, void *user_data) {
    return tpk_tensor_sum(tpk_tensor_multiply(tpk_tensor_one_hot(y_true, *(const int *)user_data), y_pred),
                          -1, false);
}

TEST(a_users_loss_gets_its_gradient_and_its_weights) {
    const float x[2] = {1, 2}, y[2] = {5, 0}, weights[2] = {1, 3};
    const tpk_data *data =
        TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(y, 2), .sample_weight = COLUMN(weights, 2));
    double quantile = 0.75;
    const tpk_loss_options *own = TPK_OPTS(loss, .name = "mse", .function = pinball, .user_data = &quantile);
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 2, .optimizer = SGD(1), .losses = TPK_MEASURES(own), .metric_options = TPK_MEASURES(own));
    assert_near(evaluated(model, data, 0, "loss"), (3 + 3 * 0.5) / 2, 0);
    assert_near(evaluated(model, data, 0, "mse"), (3 + 0.5) / 2, 0);
    assert_ok(tpk_model_train_on_batch(model, data, NULL));
    assert_near(*weight_values(model, 0), 1 - (-0.75 + 3 * 0.5) / 2, 0);
    char *folder = make_folder();
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_save(model, join_path(folder, "own.keras").text, NULL));
    assert_contains(warnings, "\"mse\"", "left out");
    tpk_model_free(model);
    assert_ok(tpk_model_load(join_path(folder, "own.keras").text, NULL, &model));
    assert_fails(tpk_model_train_on_batch(model, data, NULL), TPK_ERROR_STATE, "Custom>mse");
    COMPILE(model, 0, .amend = true, .losses = TPK_MEASURES(own));
    assert_ok(tpk_model_train_on_batch(model, data, NULL));
    assert_int_equal(tpk_model_iterations(model), 2);
    tpk_model_free(model);
    remove_folder(folder);
}

static tpk_tensor *ratio(const tpk_tensor *y_true, const tpk_tensor *y_pred, void *user_data) {
    (void)user_data;
    return tpk_tensor_divide(y_pred, y_true);
}

TEST(padding_does_not_reach_the_gradient_of_a_users_loss) {
    const float x = 1, y = 4;
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 2, .optimizer = SGD(1), .losses = TPK_MEASURES(TPK_OPTS(loss, .function = ratio)));
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&x, 1), .y = COLUMN(&y, 1)), NULL));
    assert_near(*weight_values(model, 0), 0.75, 0);
    tpk_model_free(model);
}

TEST(a_users_loss_may_take_class_numbers_and_its_faults_are_named) {
    const float x[3] = {4, 5, 6}, label = 2;
    const tpk_data *data = TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, 1, 3), .y = COLUMN(&label, 1));
    int depth = 3;
    const tpk_loss_options *own = TPK_OPTS(loss, .name = "chosen", .function = chosen_unit,
                                           .user_data = &depth, .sparse_targets = true);
    tpk_model *model = identity_model(TPK_SHAPE(3), NULL, false);
    COMPILE(model, 0, .losses = TPK_MEASURES(own), .metrics = TPK_NAMES("accuracy"));
    assert_near(evaluated(model, data, 0, "loss"), 6, 0);
    assert_near(evaluated(model, data, 0, "accuracy"), 1, 0);
    depth = 4;
    assert_fails(tpk_model_train_on_batch(model, data, NULL), TPK_ERROR_SHAPE, "\"chosen\"", "multiply");
    tpk_model_free(model);
}

TEST(counts_by_threshold_follow_a_recurrent_model_on_any_threads) {
    labelled_rows reviews = make_reviews(THREADED_SIZES, 96);
    tpk_model *model = sentiment_model(THREADED_SIZES, 0, 1);
    float scores[96];
    double hits = 0, positives = 0;
    scramble_weights(model);
    predict_into(model, &reviews.x, 0, scores, 96);
    for (int i = 0; i < 96; i++) {
        positives += (double)reviews.labels[i];
        hits += reviews.labels[i] == 1 && scores[i] > 0.5F;
    }
    assert_true(hits > 0 && hits < positives);
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        tpk_logs *logs = NULL;
        COMPILE(model, threads + 1, .optimizer = SGD(0), .loss = "mse", .metrics = TPK_NAMES("recall"),
                .threads = threads, .precision = TPK_PRECISION_F32);
        assert_ok(tpk_model_train_on_batch(model, DATA_OF(reviews), &logs));
        assert_near(tpk_logs_get(logs, "recall"), hits / positives, 0);
        tpk_logs_free(logs);
    }
    tpk_model_free(model);
    free_reviews(&reviews);
}

/* A second loop would mean that the whole batch's tape is stored. */
TEST(no_loss_or_metric_parts_the_forward_pass_from_the_backward) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(9));
    tpk_graph *graph = started.graph;
    tpk_node *x = tpk_embedding(graph, started.input,
                                TPK_OPTS(embedding, .input_dim = 20, .output_dim = 4, .mask_zero = true));
    x = tpk_lstm(graph, x, TPK_OPTS(lstm, .units = 5, .return_sequences = true));
    x = tpk_dense(graph, x,
                  TPK_OPTS(dense, .units = 1, .activation = "sigmoid", .kernel_regularizer = "l2",
                           .activity_regularizer = "l1"));
    tpk_model *models[] = {sentiment_model(SMALL_SIZES, 0, 1), finish_model(started, x)};
    for (size_t i = 0; i < TPK_COUNT(models); i++) {
        COMPILE(models[i], 2, .loss = "binary_crossentropy", .loss_weights = TPK_NUMBERS(2),
                .weighted_metrics = TPK_NAMES("accuracy", "auc"),
                .optimizer = TPK_OPTS(optimizer, .name = "adam", .global_clipnorm = 1));
        char *text = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        assert_ok(tpk_model_print_program(models[i], TPK_OPTS(print_program, .host = true), stream));
        assert_int_equal(fclose(stream), 0);
        assert_contains(text, "row_loop");
        assert_null(strstr(strstr(text, "row_loop") + 1, "row_loop"));
        free(text);
        tpk_model_free(models[i]);
    }
}

TEST(a_single_class_gives_warnings) {
    for (int64_t units = 1; units <= 2; units++) {
        const char *warnings = capture_warnings();
        const started_graph g = start_graph(TPK_ANY, TPK_SHAPE(3));
        tpk_node *x = tpk_dense(g.graph, g.input, TPK_OPTS(dense, .units = units, .activation = "softmax"));
        tpk_model *model = finish_model(g, tpk_softmax(g.graph, x, NULL));
        COMPILE(model, 0, .loss = "categorical_crossentropy");
        if (units == 1)
            assert_contains(warnings, "\"dense\" takes a softmax", "\"softmax\" takes a softmax",
                            "has 1 unit");
        else
            assert_string_equal(warnings, "");
        tpk_model_free(model);
    }
}

TEST(numbers_of_classes_suggest_the_sparse_loss) {
    const float x[2][3] = {{0}}, y[2] = {0, 2};
    const tpk_array rows = TPK_ARRAY(x, TPK_FLOAT32, 2, 3),
                    labels[] = {TPK_ARRAY(y, TPK_FLOAT32, 2), *COLUMN(y, 2)};
    tpk_model *model = identity_model(TPK_SHAPE(3), "softmax", false);
    COMPILE(model, 0, .loss = "categorical_crossentropy");
    for (size_t i = 0; i < TPK_COUNT(labels); i++)
        assert_fails(tpk_model_fit(model, TPK_DATA(.x = &rows, .y = &labels[i]), NULL, NULL), TPK_ERROR_SHAPE,
                     "use sparse_categorical_crossentropy");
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

        cmocka_unit_test(case_20_a_batch_wholly_masked_has_no_loss_and_no_gradient),
        cmocka_unit_test(case_20_huge_logits_of_a_softmax_give_an_exact_loss),
        cmocka_unit_test(case_7_sums_updates_and_labels_keep_their_precision_in_bf16),
        cmocka_unit_test(probabilities_that_no_softmax_made_are_normalized),
        cmocka_unit_test(a_tie_goes_to_the_first_class_and_an_ignored_label_is_never_right),
        cmocka_unit_test(class_weights_act_on_each_step_and_in_training_alone),
        cmocka_unit_test(bad_labels_and_weights_are_refused),
        cmocka_unit_test(options_that_do_not_fit_are_refused),
        cmocka_unit_test(an_output_without_a_loss_needs_no_targets),
        cmocka_unit_test(a_users_loss_gets_its_gradient_and_its_weights),
        cmocka_unit_test(padding_does_not_reach_the_gradient_of_a_users_loss),
        cmocka_unit_test(no_loss_or_metric_parts_the_forward_pass_from_the_backward),
        cmocka_unit_test(a_users_loss_may_take_class_numbers_and_its_faults_are_named),
        cmocka_unit_test(counts_by_threshold_follow_a_recurrent_model_on_any_threads),
        cmocka_unit_test(a_single_class_gives_warnings),
        cmocka_unit_test(numbers_of_classes_suggest_the_sparse_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
