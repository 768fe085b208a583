/* fit: its split, its shuffling, its history, and how it stops. */
#include <math.h>

#include "support/models.h"

enum { ROWS = 100 };

static void assert_split_takes_last_rows(int64_t batch, int64_t cores, bool sorted) {
    float x[ROWS] = {0}, y[ROWS];
    for (int i = 0; i < ROWS; i++)
        y[i] = (float)(sorted ? i >= 80 : i % 5 == 0);
    tpk_model *model = scalar_model(batch, NULL, 1);
    COMPILE(model, cores, .loss = "mse");
    tpk_history *history = NULL;
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = COLUMN(x, ROWS), .y = COLUMN(y, ROWS)),
                            TPK_OPTS(fit, .batch_size = 64, .validation_split = 0.2), &history));
    /* Every prediction is 0, so a loss is the share of positives. */
    assert_near(tpk_logs_get(tpk_history_logs(history, 0), "loss"), sorted ? 0 : 0.2, 0);
    assert_near(tpk_logs_get(tpk_history_logs(history, 0), "val_loss"), sorted ? 1 : 0.2, 0);
    if (sorted)
        assert_contains(warnings, "the last 20 rows", "averages 1, against 0", "shuffle it first");
    else
        assert_string_equal(warnings, "");
    tpk_history_free(history);
    tpk_model_free(model);
}

TEST(case_17_validation_takes_the_last_rows_and_warns_if_they_are_sorted) {
    assert_split_takes_last_rows(TPK_ANY, 0, true);
    assert_split_takes_last_rows(8, 8, true);
    assert_split_takes_last_rows(TPK_ANY, 0, false);
}

/* The twin takes only the two good steps. A further step on both shows that their slots agree too. */
static void assert_nan_stops_fit(int64_t batch, int64_t cores) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 64), good = make_reviews(SMALL_SIZES, 32);
    const tpk_fit_options *in_order = TPK_OPTS(fit, .batch_size = 16, .shuffle = TPK_SET(false));
    tpk_model *model = sentiment_model(SMALL_SIZES, batch, 1), *twin = sentiment_model(SMALL_SIZES, batch, 1);
    COMPILE(model, cores, .optimizer = TPK_OPTS(optimizer, .momentum = TPK_SET(0.5)),
            .loss = "binary_crossentropy");
    COMPILE(twin, cores, .optimizer = TPK_OPTS(optimizer, .momentum = TPK_SET(0.5)),
            .loss = "binary_crossentropy");
    tpk_history *history = NULL;
    reviews.labels[45] = NAN;
    assert_fails(tpk_model_fit(model, DATA_OF(reviews), in_order, &history), TPK_ERROR_NUMERIC,
                 "epoch 1, step 3", "the loss is NaN");
    assert_null(history);
    assert_false(same_weights(model, twin));
    assert_ok(tpk_model_fit(twin, DATA_OF(good), in_order, NULL));
    assert_true(same_weights(model, twin));
    assert_ok(tpk_model_fit(model, DATA_OF(good), in_order, NULL));
    assert_ok(tpk_model_fit(twin, DATA_OF(good), in_order, NULL));
    assert_true(same_weights(model, twin));
    tpk_model_free(model);
    tpk_model_free(twin);
    free_reviews(&reviews);
    free_reviews(&good);
}

static void check_nan_stops_fit(void) {
    assert_nan_stops_fit(TPK_ANY, 0);
    assert_nan_stops_fit(2, 8);
}

TEST(case_21_a_nan_loss_stops_fit_with_the_last_good_weights) {
    on_each_kernel_set(check_nan_stops_fit);
}

static void assert_step_refused(float weight, float x, float y, const char *reason) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, weight);
    COMPILE(model, 0, .loss = "mse");
    assert_fails(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&x, 1), .y = COLUMN(&y, 1)), NULL),
                 TPK_ERROR_NUMERIC, reason);
    assert_near(*weight_values(model, 0), weight, 0);
    tpk_model_free(model);
}

TEST(case_21_an_overflow_is_refused_too) {
    assert_step_refused(1, 1e30F, 0, "the loss is infinite");
    assert_step_refused(0, 1e30F, 1e10F, "a gradient is not finite");
}

/* At rate 1/2 each step sets the weight to its row's target. So the weight tells which row came last, and the
 * loss depends on the whole order. */
static tpk_history *fit_row_by_row(tpk_model *model, int64_t epochs, tpk_optional_bool shuffle) {
    float x[ROWS], y[ROWS];
    for (int i = 0; i < ROWS; i++) {
        x[i] = 1;
        y[i] = (float)(i + 1);
    }
    tpk_history *history = NULL;
    COMPILE(model, 0, .optimizer = SGD(0.5), .loss = "mse");
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = COLUMN(x, ROWS), .y = COLUMN(y, ROWS)),
                            TPK_OPTS(fit, .batch_size = 1, .epochs = epochs, .shuffle = shuffle), &history));
    return history;
}

static double loss_at(const tpk_history *history, int64_t epoch) {
    return tpk_logs_get(tpk_history_logs(history, epoch), "loss");
}

TEST(each_epoch_has_a_new_order_even_over_several_calls) {
    const tpk_optional_bool by_default = {0};
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0), *twin = scalar_model(TPK_ANY, NULL, 0);
    tpk_history *in_order = fit_row_by_row(model, 1, (tpk_optional_bool)TPK_SET(false));
    assert_near(loss_at(in_order, 0), 1, 0);
    assert_near(*weight_values(model, 0), ROWS, 0);
    set_weight_values(model, 0, &(float){0});
    tpk_history *whole = fit_row_by_row(model, 3, by_default);
    for (int64_t epoch = 0; epoch < 3; epoch++) {
        tpk_history *part = fit_row_by_row(twin, 1, by_default);
        assert_near(loss_at(part, 0), loss_at(whole, epoch), 0);
        assert_true(loss_at(part, 0) > 1000); /* Two rows at random differ by a square of 1,683 on average. */
        tpk_history_free(part);
    }
    assert_true(loss_at(whole, 1) != loss_at(whole, 2));
    tpk_history_free(in_order);
    tpk_history_free(whole);
    tpk_model_free(model);
    tpk_model_free(twin);
}

TEST(shuffling_keeps_each_row_once_with_its_label_and_weight) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    double weights[ROWS];
    for (int i = 0; i < ROWS; i++)
        weights[i] = i;
    const tpk_data *data =
        TPK_DATA(.x = &reviews.x, .y = &reviews.y, .sample_weight = &TPK_ARRAY(weights, TPK_FLOAT64, ROWS));
    tpk_model *model = sentiment_model(SMALL_SIZES, 4, 1);
    tpk_history *history = NULL;
    scramble_weights(model);
    COMPILE(model, 8, .optimizer = SGD(0), .loss = "binary_crossentropy");
    assert_ok(tpk_model_fit(model, data, TPK_OPTS(fit, .batch_size = 32), &history));
    assert_near(loss_at(history, 0) / evaluated(model, data, 32, "loss"), 1, 1e-6);
    tpk_history_free(history);
    tpk_model_free(model);
    free_reviews(&reviews);
}

static void assert_learns(int64_t batch, int64_t cores) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 256);
    const tpk_data *last_quarter =
        TPK_DATA(.x = &TPK_ARRAY(reviews.ids + 192 * SMALL_SIZES.steps, TPK_INT32, 64, SMALL_SIZES.steps),
                 .y = COLUMN(reviews.labels + 192, 64));
    tpk_model *model = sentiment_model(SMALL_SIZES, batch, 1);
    COMPILE(model, cores, .optimizer = TPK_OPTS(optimizer, .learning_rate = TPK_SET(0.02)),
            .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"));
    tpk_history *history = NULL;
    assert_ok(tpk_model_fit(model, DATA_OF(reviews),
                            TPK_OPTS(fit, .batch_size = 64, .epochs = 20, .validation_split = 0.25),
                            &history));
    const tpk_logs *last = tpk_history_logs(history, 19);
    assert_int_equal(tpk_history_epoch_count(history), 20);
    assert_string_equal(log_names(last).text, "loss accuracy val_loss val_accuracy");
    assert_near(loss_at(history, 0), log(2), 0.05);
    assert_near(tpk_logs_get(last, "val_accuracy"), 1, 0);
    assert_near(tpk_logs_get(last, "val_loss"), evaluated(model, last_quarter, 64, "loss"), 0);
    assert_null(tpk_logs_name(last, 4));
    assert_true(isnan(tpk_logs_get(last, "acc")));
    assert_null(tpk_history_logs(history, 20));
    assert_null(tpk_history_logs(history, -1));
    tpk_history_free(history);
    tpk_model_free(model);
    free_reviews(&reviews);
}

static void check_learning(void) {
    assert_learns(8, 8);
    assert_learns(TPK_ANY, 0);
}

TEST(the_history_shows_a_model_that_learns) {
    on_each_kernel_set(check_learning);
}

/* Trains a model with dropout on 100 reviews in one call, or in two that meet at epoch `middle`. */
static tpk_model *trained_with(tpk_fit_options options, int64_t middle, double *last_loss) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(SMALL_SIZES.steps));
    tpk_node *dropped = tpk_dropout(started.graph, started.input, TPK_OPTS(dropout, .rate = 0.5));
    tpk_model *model = finish_model(started, tpk_dense(started.graph, dropped, TPK_OPTS(dense, .units = 1)));
    COMPILE(model, 2, .optimizer = TPK_OPTS(optimizer, .name = "adam"), .loss = "mse");
    tpk_fit_options first = options;
    first.epochs = options.initial_epoch = middle;
    if (middle > 0)
        assert_ok(tpk_model_fit(model, DATA_OF(reviews), &first, NULL));
    tpk_history *history = NULL;
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), &options, &history));
    *last_loss = loss_at(history, options.epochs - middle - 1);
    tpk_history_free(history);
    free_reviews(&reviews);
    return model;
}

static void assert_same_run(const tpk_fit_options *options, const tpk_fit_options *other, int64_t middle,
                            int64_t steps) {
    double loss = 0, other_loss = 0;
    tpk_model *model = trained_with(*options, 0, &loss), *twin = trained_with(*other, middle, &other_loss);
    assert_int_equal(tpk_model_iterations(twin), steps);
    assert_true(same_weights(model, twin));
    if (options->steps_per_epoch == other->steps_per_epoch)
        assert_near(other_loss, loss, 0);
    tpk_model_free(model);
    tpk_model_free(twin);
}

TEST(case_10_steps_per_execution_changes_no_bit) {
    const tpk_fit_options *single = TPK_OPTS(fit, .batch_size = 10, .epochs = 1, .steps_per_execution = 1);
    assert_same_run(single, TPK_OPTS(fit, .batch_size = 10, .epochs = 1, .steps_per_execution = 4), 0, 10);
    assert_same_run(single, TPK_OPTS(fit, .batch_size = 10, .epochs = 1, .steps_per_execution = 32), 0, 10);
}

/* Batches of 16 make seven steps, of which the last is short. */
TEST(steps_per_epoch_and_initial_epoch_only_cut_up_the_same_steps) {
    const tpk_fit_options *whole = TPK_OPTS(fit, .batch_size = 16, .epochs = 3);
    const tpk_fit_options *short_epochs = TPK_OPTS(fit, .batch_size = 16, .epochs = 7, .steps_per_epoch = 3);
    assert_same_run(whole, short_epochs, 0, 21);
    assert_same_run(whole, TPK_OPTS(fit, .batch_size = 16, .epochs = 1, .steps_per_epoch = 21), 0, 21);
    assert_same_run(whole, whole, 1, 21);
    assert_same_run(short_epochs, short_epochs, 4, 21);
}

TEST(a_new_model_takes_up_a_run_at_its_initial_epoch) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 1),
              *twin = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    COMPILE(model, 0, .optimizer = SGD(0.5), .loss = "binary_crossentropy");
    COMPILE(twin, 0, .optimizer = SGD(0.5), .loss = "binary_crossentropy");
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), TPK_OPTS(fit, .epochs = 2), NULL));
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        set_weight_values(twin, i, weight_values(model, i));
    const tpk_fit_options *rest = TPK_OPTS(fit, .initial_epoch = 2, .epochs = 4);
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), rest, NULL));
    assert_ok(tpk_model_fit(twin, DATA_OF(reviews), rest, NULL));
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_fit(twin, DATA_OF(reviews), TPK_OPTS(fit, .initial_epoch = 4, .epochs = 2), NULL));
    assert_contains(warnings, "nothing to train");
    assert_true(same_weights(model, twin));
    tpk_model_free(model);
    tpk_model_free(twin);
    free_reviews(&reviews);
}

TEST(validation_data_has_its_own_rows_weights_and_batches) {
    static const float zeros[6] = {0}, y[] = {1, 2, 3, 4, 5, 6}, weights[] = {2, 1, 1, 1, 1, 1};
    const tpk_data *data = TPK_DATA(.x = COLUMN(zeros, 4), .y = COLUMN(zeros, 4));
    const tpk_data *held_out = TPK_DATA(.x = COLUMN(zeros, 6), .y = COLUMN(y, 6),
                                        .sample_weight = &TPK_ARRAY(weights, TPK_FLOAT32, 6));
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 2, .loss = "mse");
    assert_fails(
        tpk_model_fit(model, data,
                      TPK_OPTS(fit, .validation_data = TPK_DATA(.x = COLUMN(zeros, 6), .y = COLUMN(y, 5))),
                      NULL),
        TPK_ERROR_SHAPE, "validation_data: y", "5 rows");
    assert_fails(tpk_model_fit(model, data,
                               TPK_OPTS(fit, .validation_data = held_out, .validation_batch_size = 3), NULL),
                 TPK_ERROR_SHAPE, "validation_batch_size", "2 cores");
    assert_fails(tpk_model_fit(model, data, TPK_OPTS(fit, .validation_freq = -1), NULL), TPK_ERROR_ARGUMENT,
                 "validation_freq is -1");
    assert_int_equal(tpk_model_iterations(model), 0);

    tpk_history *history = NULL;
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_fit(model, data,
                            TPK_OPTS(fit, .batch_size = 2, .epochs = 3, .validation_split = 0.5,
                                     .validation_data = held_out, .validation_batch_size = 4,
                                     .validation_steps = 1, .validation_freq = 2),
                            &history));
    assert_contains(warnings, "all the rows train");
    assert_int_equal(tpk_model_iterations(model), 6);
    assert_near(tpk_logs_get(tpk_history_logs(history, 1), "val_loss"), (2 + 4 + 9 + 16) / 4.0, 0);
    assert_string_equal(log_names(tpk_history_logs(history, 2)).text, "loss");

    tpk_logs *logs = NULL;
    assert_ok(tpk_model_test_on_batch(model, held_out, &logs));
    assert_near(tpk_logs_get(logs, "loss"), (2 + 4 + 9 + 16 + 25 + 36) / 6.0, 0);
    assert_int_equal(tpk_model_iterations(model), 6);
    tpk_logs_free(logs);
    tpk_history_free(history);
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_17_validation_takes_the_last_rows_and_warns_if_they_are_sorted),
        cmocka_unit_test(case_21_a_nan_loss_stops_fit_with_the_last_good_weights),
        cmocka_unit_test(case_21_an_overflow_is_refused_too),
        cmocka_unit_test(each_epoch_has_a_new_order_even_over_several_calls),
        cmocka_unit_test(shuffling_keeps_each_row_once_with_its_label_and_weight),
        cmocka_unit_test(the_history_shows_a_model_that_learns),
        cmocka_unit_test(case_10_steps_per_execution_changes_no_bit),
        cmocka_unit_test(steps_per_epoch_and_initial_epoch_only_cut_up_the_same_steps),
        cmocka_unit_test(a_new_model_takes_up_a_run_at_its_initial_epoch),
        cmocka_unit_test(validation_data_has_its_own_rows_weights_and_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
