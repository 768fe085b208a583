/* fit, evaluate and predict on datasets, against the same rows as arrays. */
#include <string.h>

#include "support/models.h"

enum { ROWS = 53, BATCH = 16, BATCHES = 4 };

static tpk_status keep_all(const tpk_item *input, bool *keep, void *user_data) {
    (void)input;
    (void)user_data;
    *keep = true;
    return TPK_OK;
}

/* A filter hides the length. */
static tpk_dataset *batches_of(const tpk_array *arrays, size_t count, bool known) {
    tpk_dataset *rows = tpk_dataset_from_arrays(arrays, count, TPK_OPTS(from_arrays, .borrow = true));
    return tpk_dataset_batch(known ? rows : tpk_dataset_filter(rows, keep_all, NULL), BATCH, NULL);
}

static tpk_model *compiled_model(int64_t batch, int64_t cores) {
    tpk_model *model = sentiment_model(SMALL_SIZES, batch, 1);
    COMPILE(model, cores, .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"));
    return model;
}

static void assert_same_predictions(tpk_model *model, const tpk_array *x, const tpk_data *fed) {
    float expected[ROWS], got[ROWS];
    int64_t rows = 0;
    tpk_shape shape;
    predict_into(model, x, BATCH, expected, ROWS);
    assert_ok(tpk_model_output_shape(model, fed, 0, &shape));
    assert_true(shape.rank == 2 && shape.dims[0] == ROWS && shape.dims[1] == 1);
    assert_ok(tpk_model_predict(model, fed, TPK_OPTS(predict, .rows = &rows), &(tpk_buffer){got, ROWS}, 1));
    assert_int_equal(rows, ROWS);
    assert_memory_equal(got, expected, sizeof got);
    assert_fails(tpk_model_predict(model, fed, NULL, &(tpk_buffer){got, 40}, 1), TPK_ERROR_SHAPE,
                 "by batch 2", "(48, 1)", "holds 40");
    assert_ok(tpk_model_predict(model, fed, TPK_OPTS(predict, .steps = 2, .rows = &rows),
                                &(tpk_buffer){got, 32}, 1));
    assert_int_equal(rows, 32);
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = x),
                                TPK_OPTS(predict, .batch_size = BATCH, .steps = 1, .rows = &rows),
                                &(tpk_buffer){got, BATCH}, 1));
    assert_int_equal(rows, BATCH);
}

static void assert_trains_as_arrays_do(int64_t batch, int64_t cores, bool known, int64_t steps,
                                       int64_t group) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    float weights[ROWS];
    for (int i = 0; i < ROWS; i++)
        weights[i] = (float)(1 + i % 3);
    const tpk_array arrays[] = {reviews.x, reviews.y, TPK_ARRAY(weights, TPK_FLOAT32, ROWS)};
    tpk_dataset *dataset = batches_of(arrays, 3, known);
    const tpk_data *both[] = {TPK_DATA(.x = arrays, .y = arrays + 1, .sample_weight = arrays + 2,
                                       .class_weight = TPK_NUMBERS(1, 3)),
                              TPK_DATA(.dataset = dataset, .class_weight = TPK_NUMBERS(1, 3))};
    tpk_model *models[2];
    tpk_history *histories[2];
    for (int i = 0; i < 2; i++) {
        models[i] = compiled_model(batch, cores);
        assert_ok(
            tpk_model_fit(models[i], both[i],
                          TPK_OPTS(fit, .batch_size = i ? 0 : BATCH, .epochs = 3, .shuffle = TPK_SET(false),
                                   .steps_per_epoch = steps, .steps_per_execution = group,
                                   .validation_data = both[1 - i], .validation_steps = steps),
                          &histories[i]));
    }
    assert_true(same_weights(models[0], models[1]));
    assert_int_equal(tpk_model_program_count(models[0]), tpk_model_program_count(models[1]));
    for (const char *const *name = (const char *const[]){"loss", "accuracy", "val_loss", NULL}; *name; name++)
        assert_near(tpk_logs_get(tpk_history_logs(histories[1], 2), *name),
                    tpk_logs_get(tpk_history_logs(histories[0], 2), *name), 0);
    assert_near(evaluated(models[1], both[1], 0, "loss"), evaluated(models[1], both[0], BATCH, "loss"), 0);
    assert_same_predictions(models[1], arrays, both[1]);
    for (int i = 0; i < 2; i++) {
        tpk_history_free(histories[i]);
        tpk_model_free(models[i]);
    }
    tpk_dataset_free(dataset);
    free_reviews(&reviews);
}

TEST(a_dataset_gives_the_bits_that_its_arrays_do) {
    assert_trains_as_arrays_do(TPK_ANY, 0, true, 0, 1);
    assert_trains_as_arrays_do(2, 8, false, 0, 3);
    assert_trains_as_arrays_do(TPK_ANY, 8, false, 0, 2);
    assert_trains_as_arrays_do(TPK_ANY, 2, true, 3, 2);
    assert_trains_as_arrays_do(BATCH, 2, false, 7, 1);
}

static tpk_model *two_way_model(void) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = 1));
    tpk_node *a = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(1))),
             *b = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(2)));
    tpk_node *first = tpk_dense(g, a, TPK_OPTS(dense, .units = 2)),
             *second = tpk_dense(g, b, TPK_OPTS(dense, .units = 1));
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(
        g, TPK_OPTS(model, .inputs = TPK_NODES(a, b), .outputs = TPK_NODES(first, second)), &model));
    tpk_graph_free(g);
    COMPILE(model, 2, .loss = "mse");
    return model;
}

TEST(a_batch_has_the_inputs_then_the_targets_then_the_weights) {
    float values[3 * ROWS], got[2][3 * ROWS];
    uint64_t seed = 1;
    for (int i = 0; i < 3 * ROWS; i++)
        values[i] = next_float(&seed) + 1;
    const tpk_array arrays[] = {*COLUMN(values, ROWS),
                                TPK_ARRAY(values + 1, TPK_FLOAT32, ROWS, 2),
                                TPK_ARRAY(values + 2, TPK_FLOAT32, ROWS, 2),
                                *COLUMN(values + 3, ROWS),
                                *COLUMN(values + 4, ROWS),
                                *COLUMN(values + 5, ROWS)};
    for (size_t weights = 0; weights <= 2; weights++) {
        tpk_dataset *dataset = batches_of(arrays, 4 + weights, true);
        const tpk_data *both[] = {TPK_DATA(.x = arrays, .x_count = 2, .y = arrays + 2, .y_count = 2,
                                           .sample_weight = weights ? arrays + 4 : NULL,
                                           .sample_weight_count = weights),
                                  TPK_DATA(.dataset = dataset)};
        for (int i = 0; i < 2; i++) {
            tpk_model *model = two_way_model();
            assert_ok(tpk_model_fit(model, both[i],
                                    TPK_OPTS(fit, .batch_size = BATCH, .shuffle = TPK_SET(false)), NULL));
            assert_ok(tpk_model_predict(model, both[i], TPK_OPTS(predict, .batch_size = BATCH),
                                        (tpk_buffer[]){{got[i] + ROWS, (size_t)2 * ROWS}, {got[i], ROWS}},
                                        2));
            tpk_model_free(model);
        }
        assert_memory_equal(got[0], got[1], sizeof got[0]);
        tpk_dataset_free(dataset);
    }
}

static tpk_model *trained_in_parts(const tpk_dataset *dataset, int64_t steps, int64_t stop, int64_t resume) {
    tpk_model *model = compiled_model(TPK_ANY, 2);
    assert_ok(tpk_model_fit(model, TPK_DATA(.dataset = dataset),
                            TPK_OPTS(fit, .epochs = stop, .steps_per_epoch = steps), NULL));
    if (stop < 4)
        assert_ok(tpk_model_fit(
            model, TPK_DATA(.dataset = dataset),
            TPK_OPTS(fit, .initial_epoch = resume, .epochs = resume + 4 - stop, .steps_per_epoch = steps),
            NULL));
    return model;
}

TEST(each_epoch_is_a_new_round_and_a_run_in_two_parts_equals_one) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_dataset *dataset = tpk_dataset_from_arrays((tpk_array[]){reviews.x, reviews.y}, 2, NULL);
    dataset = tpk_dataset_batch(tpk_dataset_shuffle(dataset, 20, NULL), BATCH, NULL);
    tpk_dataset *endless = tpk_dataset_repeat(tpk_dataset_share(dataset), TPK_INFINITE_LENGTH);
    tpk_model *whole = trained_in_parts(dataset, 0, 4, 0);
    tpk_model *others[] = {trained_in_parts(dataset, 0, 1, 1), trained_in_parts(dataset, 0, 2, 0),
                           trained_in_parts(dataset, BATCHES, 3, 3),
                           trained_in_parts(endless, BATCHES, 2, 2)};
    for (size_t i = 0; i < sizeof others / sizeof(tpk_model *); i++) {
        assert_true(same_weights(whole, others[i]));
        tpk_model_free(others[i]);
    }
    tpk_model_free(whole);
    tpk_dataset_free(endless);
    tpk_dataset_free(dataset);
    free_reviews(&reviews);
}

/* Batch i has i + 1 rows, whose targets are 2. */
static tpk_status growing_batch(int64_t index, tpk_item *output, void *user_data) {
    static const float twos[] = {2, 2, 2, 2, 2};
    if (index == *(const int64_t *)user_data)
        return tpk_item_fail(output, TPK_ERROR_IO, "the sensor is unplugged");
    for (int i = 0; index < 5 && i < 2; i++)
        tpk_item_add(output, COLUMN(twos, index + 1));
    return TPK_OK;
}

TEST(a_generator_may_give_batches_of_any_size) {
    int64_t failing = -1;
    tpk_dataset *dataset =
        tpk_dataset_from_generator(growing_batch, TPK_OPTS(from_generator, .user_data = &failing));
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    COMPILE(model, 2, .loss = "binary_crossentropy");
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_evaluate(model, TPK_DATA(.dataset = dataset), NULL, NULL));
    assert_contains(warnings, "expects targets from 0 to 1");
    assert_ptr_equal(strchr(warnings, '\n'), strrchr(warnings, '\n'));
    COMPILE(model, 2, .loss = "mse");
    assert_near(evaluated(model, TPK_DATA(.dataset = dataset), 0, "loss"), 4, 0);
    failing = 3;
    assert_fails(tpk_model_fit(model, TPK_DATA(.dataset = dataset), NULL, NULL), TPK_ERROR_IO,
                 "epoch 1, step 4: batch 3 of the dataset: generated item 3: the sensor is unplugged");
    tpk_model_free(model);
    tpk_dataset_free(dataset);
}

/* Frees the dataset. */
static tpk_status fit_on(tpk_model *model, tpk_dataset *dataset, const tpk_fit_options *options) {
    const tpk_status status = tpk_model_fit(model, TPK_DATA(.dataset = dataset), options, NULL);
    tpk_dataset_free(dataset);
    return status;
}

TEST(mistakes_are_refused_before_any_step_and_a_bad_batch_keeps_the_steps_before_it) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    const tpk_array arrays[] = {reviews.x, reviews.y};
    tpk_model *model = compiled_model(TPK_ANY, 8), *twin = compiled_model(TPK_ANY, 8);
    tpk_dataset *good = batches_of(arrays, 2, false), *lacking = batches_of(arrays, 1, true);
    const tpk_data *fed = TPK_DATA(.dataset = good);
    assert_fails(tpk_model_fit(model, fed, TPK_OPTS(fit, .batch_size = 8), NULL), TPK_ERROR_ARGUMENT,
                 "makes its own batches");
    assert_fails(tpk_model_fit(model, fed, TPK_OPTS(fit, .validation_split = 0.2), NULL), TPK_ERROR_ARGUMENT,
                 "is for arrays");
    assert_fails(
        tpk_model_fit(model, fed, TPK_OPTS(fit, .validation_data = TPK_DATA(.dataset = lacking)), NULL),
        TPK_ERROR_SHAPE,
        "validation_data: batch 0 of the dataset: it has 1 array; the model takes 1 for x, then 1 for y");
    assert_fails(tpk_model_fit(model, TPK_DATA(.x = arrays, .dataset = good), NULL, NULL), TPK_ERROR_ARGUMENT,
                 "takes the place of x");
    assert_fails(tpk_model_train_on_batch(model, fed, NULL), TPK_ERROR_ARGUMENT, "not a dataset");
    assert_fails(fit_on(model, tpk_dataset_repeat(tpk_dataset_share(good), -1), NULL), TPK_ERROR_ARGUMENT,
                 "steps_per_epoch must be given");
    assert_fails(fit_on(model, tpk_dataset_from_arrays(arrays, 2, NULL), NULL), TPK_ERROR_SHAPE,
                 "tpk_dataset_batch");
    assert_fails(fit_on(model, tpk_dataset_batch(tpk_dataset_range(9), 12, NULL), NULL), TPK_ERROR_SHAPE,
                 "does not divide among 8 cores");
    assert_fails(fit_on(model, tpk_dataset_take(tpk_dataset_share(lacking), 0), NULL), TPK_ERROR_SHAPE,
                 "has no batches");
    assert_fails(
        fit_on(model, tpk_dataset_skip(tpk_dataset_share(good), 9), TPK_OPTS(fit, .steps_per_epoch = 2)),
        TPK_ERROR_SHAPE, "has no batches");
    assert_true(same_weights(model, twin));

    assert_ok(fit_on(twin, tpk_dataset_take(tpk_dataset_share(good), 2), NULL));
    reviews.ids[35 * SMALL_SIZES.steps + 1] = -1;
    assert_fails(tpk_model_fit(model, fed, NULL, NULL), TPK_ERROR_DATA,
                 "epoch 1, step 3: batch 2 of the dataset", "-1 at row 3, position 1");
    assert_true(same_weights(model, twin));
    tpk_dataset_free(good);
    tpk_dataset_free(lacking);
    tpk_model_free(model);
    tpk_model_free(twin);
    free_reviews(&reviews);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dataset_gives_the_bits_that_its_arrays_do),
        cmocka_unit_test(a_batch_has_the_inputs_then_the_targets_then_the_weights),
        cmocka_unit_test(each_epoch_is_a_new_round_and_a_run_in_two_parts_equals_one),
        cmocka_unit_test(a_generator_may_give_batches_of_any_size),
        cmocka_unit_test(mistakes_are_refused_before_any_step_and_a_bad_batch_keeps_the_steps_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
