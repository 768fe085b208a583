/* Results that must not depend on how rows are spread over cores, batches and threads. */
#include <math.h>
#include <string.h>

#include "base/sizes.h"
#include "support/models.h"

/* Float32 sums of a few dozen terms, in another order. */
static const double ROUNDING = 1e-6;

static tpk_model *scrambled_model(int64_t batch, int64_t cores) {
    tpk_model *model = sentiment_model(SMALL_SIZES, batch, 0);
    scramble_weights(model);
    COMPILE(model, cores, .optimizer = SGD(1), .loss = "binary_crossentropy", .precision = TPK_PRECISION_F32);
    return model;
}

static void check_predictions_of_any_length(void) {
    enum { MOST = 1025 };
    const int64_t batches[] = {TPK_ANY, 128, 1024}, lengths[] = {1, 7, MOST};
    labelled_rows reviews = make_reviews(SMALL_SIZES, MOST);
    float expected[MOST];
    tpk_model *one_core = scrambled_model(TPK_ANY, 0);
    predict_into(one_core, &reviews.x, 1, expected, MOST);
    for (size_t i = 0; i < TPK_COUNT(batches); i++) {
        tpk_model *model = scrambled_model(batches[i], 8);
        for (size_t j = 0; j < TPK_COUNT(lengths); j++) {
            const int64_t rows = reviews.x.shape.dims[0] = lengths[j];
            float scores[MOST + 1];
            scores[rows] = -7;
            predict_into(model, &reviews.x, 1024, scores, rows);
            for (int64_t row = 0; row < rows; row++)
                assert_near(scores[row], expected[row], ROUNDING);
            assert_near(scores[rows], -7, 0);
        }
        tpk_model_free(model);
    }
    tpk_model_free(one_core);
    free_reviews(&reviews);
}

TEST(case_1_predict_gives_each_row_its_output_in_order) {
    on_each_kernel_set(check_predictions_of_any_length);
}

TEST(case_2_evaluate_averages_over_rows_not_batches) {
    const float x[9] = {1, 1, 1, 1, 1, 1, 1, 1, sqrtf(10)}, y[9] = {0};
    const int64_t setups[][2] = {{TPK_ANY, 0}, {8, 0}, {TPK_ANY, 8}, {8, 8}, {1, 8}};
    for (size_t i = 0; i < TPK_COUNT(setups); i++) {
        tpk_model *model = scalar_model(setups[i][0], NULL, 1);
        COMPILE(model, setups[i][1], .loss = "mse", .metrics = TPK_NAMES("mse"),
                .precision = TPK_PRECISION_F32);
        const tpk_data *data = TPK_DATA(.x = COLUMN(x, 9), .y = COLUMN(y, 9));
        assert_near(evaluated(model, data, 8, "loss"), 2, ROUNDING);
        assert_near(evaluated(model, data, 8, "mse"), 2, ROUNDING);
        tpk_model_free(model);
    }
}

/* It has a bias, so a row of padding would have a loss, an accuracy and a gradient if it counted. */
static void check_last_row_alone(int64_t batch) {
    enum { ROWS = 65 };
    float x[ROWS], y[ROWS];
    double kernel = 0.5, bias = -0.25, loss = 0, correct = 0;
    const started_graph started = start_graph(batch, TPK_SHAPE(1));
    tpk_model *model =
        finish_model(started, tpk_dense(started.graph, started.input, TPK_OPTS(dense, .units = 1)));
    set_weight_values(model, 0, &(float){0.5F});
    set_weight_values(model, 1, &(float){-0.25F});
    for (int first = 0; first < ROWS; first += 64) {
        const int rows = first == 0 ? 64 : 1;
        double by_kernel = 0, by_bias = 0;
        for (int i = first; i < first + rows; i++) {
            x[i] = (float)(i % 5) - 1;
            y[i] = (float)(i % 2);
            const double predicted = kernel * (double)x[i] + bias, error = predicted - (double)y[i];
            loss += error * error;
            correct += (predicted > 0.5) == i % 2;
            by_kernel += 2 * error * (double)x[i] / rows;
            by_bias += 2 * error / rows;
        }
        kernel -= 0.125 * by_kernel;
        bias -= 0.125 * by_bias;
    }
    COMPILE(model, 8, .optimizer = SGD(0.125), .loss = "mse", .metrics = TPK_NAMES("accuracy"),
            .precision = TPK_PRECISION_F32);
    tpk_history *history = NULL;
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = COLUMN(x, ROWS), .y = COLUMN(y, ROWS)),
                            TPK_OPTS(fit, .batch_size = 64, .shuffle = TPK_SET(false)), &history));
    assert_near(*weight_values(model, 0), kernel, ROUNDING);
    assert_near(*weight_values(model, 1), bias, ROUNDING);
    assert_near(tpk_logs_get(tpk_history_logs(history, 0), "loss"), loss / ROWS, ROUNDING);
    assert_near(tpk_logs_get(tpk_history_logs(history, 0), "accuracy"), correct / ROWS, 0);
    tpk_history_free(history);
    tpk_model_free(model);
}

TEST(case_3_a_last_batch_of_one_row_gives_that_rows_update) {
    check_last_row_alone(TPK_ANY);
    check_last_row_alone(8);
    check_last_row_alone(64);
}

/* Padding has the id 0, whose squared error here is infinite. No real row has it. */
TEST(case_3_padding_whose_loss_overflows_still_counts_for_nothing) {
    const float id = 1, target = 1;
    const tpk_data *data = TPK_DATA(.x = COLUMN(&id, 1), .y = COLUMN(&target, 1));
    const started_graph started = start_graph(8, TPK_SHAPE(1));
    const tpk_embedding_options *embedding = TPK_OPTS(embedding, .input_dim = 2, .output_dim = 1);
    tpk_model *model = finish_model(started, tpk_embedding(started.graph, started.input, embedding));
    set_weight_values(model, 0, (const float[]){1e30F, 3});
    COMPILE(model, 8, .optimizer = SGD(0.25), .loss = "mse", .metrics = TPK_NAMES("mse"));
    assert_near(evaluated(model, data, 0, "loss"), 4, 0);
    assert_near(evaluated(model, data, 0, "mse"), 4, 0);
    assert_ok(tpk_model_train_on_batch(model, data, NULL));
    assert_near(weight_values(model, 0)[1], 2, 0);
    tpk_model_free(model);
}

/* One SGD step at rate 1 moves each weight by its gradient, so the moves are what is compared. */
static void assert_same_step(int64_t batch, int64_t cores, int64_t rows) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, rows);
    tpk_model *before = scrambled_model(TPK_ANY, 0), *expected = scrambled_model(rows, 0),
              *model = scrambled_model(batch, cores);
    assert_ok(tpk_model_train_on_batch(expected, DATA_OF(reviews), NULL));
    assert_ok(tpk_model_train_on_batch(model, DATA_OF(reviews), NULL));
    for (size_t i = 0; i < tpk_model_weight_count(model); i++) {
        const int64_t size = weight_size(model, i);
        assert_true(relative_error(weight_values(before, i), weight_values(expected, i), size) >
                    100 * ROUNDING);
        assert_near(relative_error(weight_values(model, i), weight_values(expected, i), size), 0, ROUNDING);
    }
    tpk_model_free(before);
    tpk_model_free(expected);
    tpk_model_free(model);
    free_reviews(&reviews);
}

static void check_empty_cores(void) {
    assert_same_step(8, 8, 1);
    assert_same_step(TPK_ANY, 8, 1);
    assert_same_step(8, 8, 11);
}

TEST(case_3_empty_cores_add_nothing_to_an_lstms_gradient) {
    on_each_kernel_set(check_empty_cores);
}

static void check_steps_on_any_cores(void) {
    const int64_t cores[] = {1, 2, 3, 8};
    for (size_t i = 0; i < TPK_COUNT(cores); i++) {
        assert_same_step(TPK_ANY, cores[i], 48);
        assert_same_step(48, cores[i], 48);
        assert_same_step(48 / cores[i], cores[i], 48);
    }
}

TEST(case_4_an_sgd_step_is_the_same_on_any_number_of_cores) {
    on_each_kernel_set(check_steps_on_any_cores);
}

static void assert_rows_stand_alone(int64_t batch, int64_t cores, tpk_precision precision) {
    enum { ROWS = 32 };
    const int64_t steps = THREADED_SIZES.steps;
    labelled_rows reviews = make_reviews(THREADED_SIZES, ROWS), copies = make_reviews(THREADED_SIZES, ROWS);
    tpk_model *model = sentiment_model(THREADED_SIZES, batch, 0);
    COMPILE(model, cores, .precision = precision);
    float mixed[ROWS], repeated[ROWS], alone = 0;
    predict_into(model, &reviews.x, ROWS, mixed, ROWS);
    for (int64_t row = 0; row < ROWS; row += 5) {
        const int32_t *ids = reviews.ids + row * steps;
        for (int64_t i = 0; i < ROWS; i++)
            memcpy(copies.ids + i * steps, ids, (size_t)steps * sizeof *ids);
        predict_into(model, &copies.x, ROWS, repeated, ROWS);
        for (int64_t i = 0; i < ROWS; i++)
            assert_near(repeated[i], mixed[row], 0);
        predict_into(model, &TPK_ARRAY(ids, TPK_INT32, 1, steps), ROWS, &alone, 1);
        assert_near(alone, mixed[row], 0);
    }
    tpk_model_free(model);
    free_reviews(&reviews);
    free_reviews(&copies);
}

static void check_rows_stand_alone(void) {
    assert_rows_stand_alone(TPK_ANY, 0, TPK_PRECISION_F32);
    assert_rows_stand_alone(TPK_ANY, 0, TPK_PRECISION_BF16);
    assert_rows_stand_alone(16, 2, TPK_PRECISION_F32);
    assert_rows_stand_alone(16, 2, TPK_PRECISION_BF16);
}

TEST(case_30_a_rows_result_does_not_depend_on_its_neighbours) {
    on_each_kernel_set(check_rows_stand_alone);
}

TEST(case_30_a_nan_stays_in_its_own_row) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(2, 1));
    tpk_model *model =
        finish_model(started, tpk_lstm(started.graph, started.input, TPK_OPTS(lstm, .units = 1)));
    float x[3][2] = {{1, 2}, {3, 4}, {5, 6}}, clean[3], scores[3];
    predict_into(model, &TPK_ARRAY(x, TPK_FLOAT32, 3, 2, 1), 0, clean, 3);
    x[1][0] = NAN;
    predict_into(model, &TPK_ARRAY(x, TPK_FLOAT32, 3, 2, 1), 0, scores, 3);
    assert_near(scores[0], clean[0], 0);
    assert_true(isnan(scores[1]));
    assert_near(scores[2], clean[2], 0);
    tpk_model_free(model);
}

static void assert_threads_agree(int64_t batch, int64_t cores) {
    labelled_rows reviews = make_reviews(THREADED_SIZES, 200);
    tpk_model *models[2];
    double losses[2];
    for (int i = 0; i < 2; i++) {
        models[i] = sentiment_model(THREADED_SIZES, batch, 5);
        COMPILE(models[i], cores, .loss = "binary_crossentropy", .threads = i + 1);
        assert_ok(
            tpk_model_fit(models[i], DATA_OF(reviews), TPK_OPTS(fit, .batch_size = 128, .epochs = 2), NULL));
        losses[i] = evaluated(models[i], DATA_OF(reviews), 128, "loss");
    }
    assert_true(same_weights(models[0], models[1]));
    assert_near(losses[0], losses[1], 0);
    tpk_model_free(models[0]);
    tpk_model_free(models[1]);
    free_reviews(&reviews);
}

static void check_threads_agree(void) {
    assert_threads_agree(16, 8);
    assert_threads_agree(TPK_ANY, 0);
}

TEST(one_thread_and_two_fit_to_the_same_bits) {
    on_each_kernel_set(check_threads_agree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_1_predict_gives_each_row_its_output_in_order),
        cmocka_unit_test(case_2_evaluate_averages_over_rows_not_batches),
        cmocka_unit_test(case_3_a_last_batch_of_one_row_gives_that_rows_update),
        cmocka_unit_test(case_3_padding_whose_loss_overflows_still_counts_for_nothing),
        cmocka_unit_test(case_3_empty_cores_add_nothing_to_an_lstms_gradient),
        cmocka_unit_test(case_4_an_sgd_step_is_the_same_on_any_number_of_cores),
        cmocka_unit_test(case_30_a_rows_result_does_not_depend_on_its_neighbours),
        cmocka_unit_test(case_30_a_nan_stays_in_its_own_row),
        cmocka_unit_test(one_thread_and_two_fit_to_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
