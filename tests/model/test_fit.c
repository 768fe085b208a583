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
    assert_int_equal(tpk_history_epochs(history), 20);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_17_validation_takes_the_last_rows_and_warns_if_they_are_sorted),
        cmocka_unit_test(case_21_a_nan_loss_stops_fit_with_the_last_good_weights),
        cmocka_unit_test(case_21_an_overflow_is_refused_too),
        cmocka_unit_test(each_epoch_has_a_new_order_even_over_several_calls),
        cmocka_unit_test(shuffling_keeps_each_row_once_with_its_label_and_weight),
        cmocka_unit_test(the_history_shows_a_model_that_learns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
