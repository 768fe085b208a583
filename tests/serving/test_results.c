/* What a servable computes, against the model that it was made from. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "serving/served.h"
#include "stablehlo/families.h"

static float *random_values(int64_t count, int64_t words) {
    uint64_t seed = 5;
    float *values = allocate(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = words ? (float)next_between(&seed, 0, words - 1) : next_float(&seed);
    return values;
}

/* In parts of 7, 7 and 2 rows, after the model is gone. One workspace goes through them all. */
static void check_family(const family *kind, tpk_serving_workspace *space) {
    tpk_model *model = kind->build(kind->precision);
    tpk_servable *servable = NULL;
    assert_ok(tpk_servable_new(model, TPK_OPTS(servable, .max_batch_size = 7), &servable));
    tpk_array x = {.shape = tpk_servable_input(servable, 0)->shape};
    x.shape.dims[0] = BATCH_ROWS;
    float *values = random_values(tpk_shape_elements(&x.shape), kind->words);
    x.data = values;
    tpk_shape shape;
    assert_ok(tpk_servable_output_shape(servable, TPK_DATA(.x = &x), 0, &shape));
    const int64_t count = tpk_shape_elements(&shape),
                  carried = BATCH_ROWS * (int64_t)tpk_servable_state_size(servable);
    float *expected = allocate(count, sizeof(float));
    const tpk_buffer got = {allocate(count, sizeof(float)), (size_t)count};
    const tpk_buffer states = {allocate(carried + 1, sizeof(float)), (size_t)carried};
    for (int call = 0; call < 2; call++)
        predict_into(model, &x, BATCH_ROWS, expected, count);
    tpk_model_free(model);
    for (int call = 0; call < 2; call++)
        assert_ok(carried ? tpk_servable_stream(servable, space, TPK_DATA(.x = &x), &states, &got, 1)
                          : tpk_servable_predict(servable, space, TPK_DATA(.x = &x), &got, 1));
    if (!(relative_error(got.data, expected, count) < 1e-6))
        fail_test("%s differs by %g", kind->name, relative_error(got.data, expected, count));
    tpk_servable_free(servable);
    free(states.data);
    free(got.data);
    free(expected);
    free(values);
}

TEST(every_family_of_layers_gives_the_models_predictions) {
    tpk_serving_workspace *space = new_workspace(1);
    for (int i = 0; family_at(i); i++)
        check_family(family_at(i), space);
    tpk_serving_workspace_free(space);
}

enum { ROWS = 40 };

static void check_neighbours(void) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = scrambled_sentiment_model(SMALL_SIZES);
    float expected[ROWS], alone[ROWS], got[ROWS];
    predict_into(model, &reviews.x, 0, expected, ROWS);
    tpk_servable *servable = serve_and_free(model, NULL);
    tpk_serving_workspace *space = new_workspace(2);
    const char *kernels = NULL;
    assert_ok(tpk_kernels_name(&kernels));
    for (int row = 0; row < ROWS; row++)
        assert_ok(score_rows(servable, space, &reviews, row, 1, &alone[row]));
    assert_true(relative_error(alone, expected, ROWS) < 1e-6);
    for (int rows = 0; rows <= ROWS; rows++) {
        const int first = (ROWS - rows) / 2;
        assert_ok(score_rows(servable, space, &reviews, first, rows, got));
        if (strcmp(kernels, "generic") == 0) /* OpenBLAS chooses its order of summation by the shape. */
            assert_true(relative_error(got, alone + first, rows) < 1e-6);
        else
            assert_memory_equal(got, alone + first, (size_t)rows * sizeof(float));
    }
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
    free_reviews(&reviews);
}

TEST(case_30_a_rows_result_does_not_depend_on_the_rows_beside_it) {
    on_each_kernel_set(check_neighbours);
}

TEST(training_the_model_leaves_the_servable_as_it_was) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = scrambled_sentiment_model(SMALL_SIZES);
    tpk_serving_workspace *space = new_workspace(1);
    tpk_servable *servable = NULL;
    float before[ROWS], after[ROWS];
    COMPILE(model, 0, .optimizer = SGD(1), .loss = "mse");
    assert_ok(tpk_servable_new(model, NULL, &servable));
    assert_ok(score_rows(servable, space, &reviews, 0, ROWS, before));
    assert_ok(tpk_model_train_on_batch(model, DATA_OF(reviews), NULL));
    assert_ok(score_rows(servable, space, &reviews, 0, ROWS, after));
    assert_memory_equal(before, after, sizeof before);
    predict_into(model, &reviews.x, 0, after, ROWS);
    assert_memory_not_equal(before, after, sizeof before);
    tpk_model_free(model);
    tpk_servable_free(servable);
    tpk_serving_workspace_free(space);
    free_reviews(&reviews);
}

enum { STREAMS = 5, STEPS = 6, FEATURES = 3, UNITS = 4 };

static tpk_model *two_recurrences(int64_t steps, bool stateful) {
    const started_graph start = start_graph(stateful ? 2 : TPK_ANY, TPK_SHAPE(steps, FEATURES));
    tpk_node *x = tpk_lstm(start.graph, start.input,
                           TPK_OPTS(lstm, .units = 7, .return_sequences = true, .stateful = stateful));
    tpk_model *model = finish_model(
        start, tpk_gru(start.graph, x,
                       TPK_OPTS(gru, .units = UNITS, .return_sequences = true, .stateful = stateful)));
    scramble_weights(model);
    return model;
}

/* Odd steps take the streams together, in a padded batch, and even ones take them singly. */
TEST(streaming_a_step_a_call_gives_what_the_whole_sequence_does) {
    float *x = random_values((int64_t)STREAMS * STEPS * FEATURES, 0), expected[STREAMS][STEPS][UNITS];
    float states[STREAMS][7 + 7 + UNITS] = {{0}}, step[STREAMS][FEATURES], got[STREAMS][UNITS];
    tpk_model *whole = two_recurrences(STEPS, false);
    predict_into(whole, &TPK_ARRAY(x, TPK_FLOAT32, STREAMS, STEPS, FEATURES), 0, (float *)expected,
                 (int64_t)STREAMS * STEPS * UNITS);
    tpk_servable *servable = serve_and_free(two_recurrences(1, true), NULL);
    tpk_serving_workspace *space = new_workspace(1);
    assert_int_equal(tpk_servable_state_size(servable), 7 + 7 + UNITS);
    for (size_t time = 0; time < STEPS; time++) {
        const size_t rows = time % 2 ? STREAMS : 1;
        for (size_t i = 0; i < STREAMS; i++)
            memcpy(step[i], x + (i * STEPS + time) * FEATURES, sizeof step[i]);
        for (size_t i = 0; i < STREAMS; i += rows)
            assert_ok(tpk_servable_stream(
                servable, space, TPK_DATA(.x = &TPK_ARRAY(step[i], TPK_FLOAT32, (int64_t)rows, 1, FEATURES)),
                &(tpk_buffer){states[i], rows * (7 + 7 + UNITS)}, &(tpk_buffer){got[i], rows * UNITS}, 1));
        for (size_t i = 0; i < STREAMS; i++)
            assert_true(relative_error(got[i], expected[i][time], UNITS) < 1e-5);
    }
    const tpk_data *data = TPK_DATA(.x = &TPK_ARRAY(step, TPK_FLOAT32, 2, 1, FEATURES));
    const tpk_buffer room = {(float *)got, (size_t)2 * UNITS};
    assert_fails(tpk_servable_predict(servable, space, data, &room, 1), TPK_ERROR_STATE,
                 "tpk_servable_stream");
    assert_fails(tpk_servable_stream(servable, space, data, &(tpk_buffer){states[0], 35}, &room, 1),
                 TPK_ERROR_SHAPE, "(2, 18)", "35");
    assert_fails(tpk_servable_stream(servable, space, data, &(tpk_buffer){states[0], 37}, &room, 1),
                 TPK_ERROR_SHAPE, "(2, 18)", "37");
    assert_fails(tpk_servable_stream(servable, space, data, NULL, &room, 1), TPK_ERROR_SHAPE, "states");
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
    tpk_model_free(whole);
    free(x);
}

/* Its outputs are the first input doubled, and the second as it came. */
static tpk_model *two_open_inputs(void) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *a = tpk_input(graph, TPK_OPTS(input, .name = "a", .shape = TPK_SHAPE(TPK_ANY)));
    tpk_node *b =
        tpk_input(graph, TPK_OPTS(input, .name = "b", .shape = TPK_SHAPE(TPK_ANY), .dtype = TPK_INT32));
    tpk_node *doubled = tpk_add(graph, TPK_NODES(a, a), TPK_OPTS(merge, .name = "doubled"));
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(
        graph, TPK_OPTS(model, .inputs = TPK_NODES(a, b), .outputs = TPK_NODES(doubled, b)), &model));
    tpk_graph_free(graph);
    return model;
}

TEST(open_sizes_may_list_256_cases_and_no_more) {
    double sizes[514];
    for (size_t i = 0; i < 514; i++)
        sizes[i] = (double)(i + 1);
    tpk_model *model = two_open_inputs();
    tpk_servable *servable = NULL;
    assert_fails(tpk_servable_new(model, TPK_OPTS(servable, .open_sizes = {sizes, 514}), &servable),
                 TPK_ERROR_ARGUMENT, "open_sizes", "512");
    tpk_servable_free(
        serve_and_free(model, TPK_OPTS(servable, .max_batch_size = 1, .open_sizes = {sizes, 512})));
}

TEST(weights_that_nobody_set_get_a_warning_and_a_refusal_leaves_the_model_alone) {
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 0);
    tpk_servable *servable = NULL;
    assert_fails(tpk_servable_new(model, TPK_OPTS(servable, .open_sizes = TPK_NUMBERS(1)), &servable),
                 TPK_ERROR_ARGUMENT, "no size open");
    assert_true(isnan(tpk_model_learning_rate(model))); /* It has not been compiled. */
    const char *warnings = capture_warnings();
    tpk_servable_free(serve_and_free(model, NULL));
    assert_contains(warnings, "neither loaded nor trained");
    warnings = capture_warnings();
    tpk_servable_free(serve_and_free(scalar_model(0, NULL, 2), NULL));
    assert_string_equal(warnings, "");
}

TEST(open_sizes_are_served_at_the_listed_values) {
    tpk_model *model = two_open_inputs();
    tpk_servable *servable = NULL;
    assert_fails(tpk_servable_new(model, NULL, &servable), TPK_ERROR_ARGUMENT, "2 sizes open", "open_sizes");
    assert_fails(tpk_servable_new(model, TPK_OPTS(servable, .open_sizes = TPK_NUMBERS(1, 2, 3)), &servable),
                 TPK_ERROR_ARGUMENT, "it has 3");
    assert_fails(tpk_servable_new(model, TPK_OPTS(servable, .open_sizes = TPK_NUMBERS(1, 2.5)), &servable),
                 TPK_ERROR_ARGUMENT, "2.5");
    servable = serve_and_free(model, TPK_OPTS(servable, .open_sizes = TPK_NUMBERS(1, 2, 3, 1)));
    assert_string_equal(tpk_servable_input(servable, 1)->name, "b");
    assert_int_equal(tpk_servable_input(servable, 1)->dtype, TPK_INT32);
    assert_string_equal(tpk_servable_output(servable, 0)->name, "doubled");
    assert_true(tpk_shape_equal(&tpk_servable_output(servable, 0)->shape, &TPK_SHAPE(TPK_ANY, TPK_ANY)));
    assert_null(tpk_servable_input(servable, 2));
    assert_null(tpk_servable_output(servable, 2));

    tpk_serving_workspace *space = new_workspace(1);
    const uint8_t values[] = {1, 2, 3};
    const int64_t lengths[][2] = {{1, 2}, {3, 1}, {3, 2}};
    for (int i = 0; i < 3; i++) {
        float got[2][3] = {{0}};
        const tpk_array x[] = {TPK_ARRAY(values, TPK_UINT8, 1, lengths[i][0]),
                               TPK_ARRAY(values, TPK_UINT8, 1, lengths[i][1])};
        const tpk_status status = tpk_servable_predict(servable, space, TPK_DATA(.x = x, .x_count = 2),
                                                       (tpk_buffer[]){{got[0], 3}, {got[1], 3}}, 2);
        const float expected[3][2][3] = {{{2}, {1, 2}}, {{2, 4, 6}, {1}}, {{0}}};
        if (i < 2)
            assert_ok(status);
        else
            assert_fails(status, TPK_ERROR_SHAPE, "\"b\"", "(1, 2)", "open_sizes");
        assert_memory_equal(got, expected[i], sizeof got);
    }
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
}

TEST(it_carries_the_vectorizer_and_the_class_names) {
    tpk_model *model = scrambled_sentiment_model(SMALL_SIZES);
    tpk_vectorizer *vectorizer = NULL;
    tpk_array *expected = NULL, *rows = NULL;
    const tpk_names texts = TPK_NAMES("A good film", "Bad, bad");
    assert_ok(tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .vocabulary = TPK_NAMES("good", "bad"),
                                                  .output_sequence_length = SMALL_SIZES.steps),
                                         &vectorizer));
    assert_ok(tpk_model_set_vectorizer(model, vectorizer));
    assert_ok(tpk_model_set_class_names(model, TPK_NAMES("no", "yes")));
    assert_ok(tpk_model_classify(model, texts, NULL, &expected));
    tpk_vectorizer_free(vectorizer);
    tpk_servable *servable = serve_and_free(model, NULL);
    tpk_serving_workspace *space = new_workspace(1);
    float got[2];
    assert_ok(tpk_vectorizer_encode(tpk_servable_vectorizer(servable), texts, &rows));
    assert_ok(tpk_servable_predict(servable, space, TPK_DATA(.x = rows), &(tpk_buffer){got, 2}, 1));
    for (int i = 0; i < 2; i++)
        assert_near(got[i], ((const float *)expected->data)[2 * i + 1], 1e-6);
    assert_int_equal(tpk_servable_class_names(servable).count, 2);
    assert_string_equal(tpk_servable_class_names(servable).items[1], "yes");
    tpk_array_free(rows);
    tpk_array_free(expected);
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
}

TEST(a_model_that_predicts_as_in_training_is_refused) {
    for (int i = 0; i < 2; i++) {
        const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(4));
        tpk_node *x = i ? tpk_dropout(start.graph, start.input, TPK_OPTS(dropout, .rate = 0.5))
                        : tpk_batch_normalization(start.graph, start.input, NULL);
        tpk_model *model =
            finish_model(start, tpk_call(start.graph, tpk_node_layer(x), TPK_NODES(start.input),
                                         TPK_OPTS(call, .training = TPK_SET(true))));
        tpk_servable *servable = NULL;
        assert_fails(tpk_servable_new(model, NULL, &servable), TPK_ERROR_UNSUPPORTED,
                     i ? "random" : "moving_");
        assert_null(servable);
        tpk_model_free(model);
    }
}

TEST(bad_calls_are_refused_before_anything_is_written) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = scrambled_sentiment_model(SMALL_SIZES);
    tpk_servable *servable = NULL;
    tpk_serving_workspace *space = NULL;
    tpk_server *server = NULL;
    float got[ROWS] = {0};
    const tpk_buffer room = {got, ROWS};
    const tpk_data *data = TPK_DATA(.x = &reviews.x);
    assert_fails(tpk_servable_new(NULL, NULL, &servable), TPK_ERROR_ARGUMENT, "NULL model");
    assert_fails(tpk_servable_new(model, TPK_OPTS(servable, .max_batch_size = -1), &servable),
                 TPK_ERROR_ARGUMENT, "max_batch_size");
    assert_fails(tpk_servable_new(model, TPK_OPTS(servable, .open_sizes = TPK_NUMBERS(4)), &servable),
                 TPK_ERROR_ARGUMENT, "no size open");
    assert_fails(tpk_serving_workspace_new(TPK_OPTS(serving_workspace, .threads = -1), &space),
                 TPK_ERROR_ARGUMENT, "threads");
    assert_fails(tpk_server_new(NULL, &server), TPK_ERROR_ARGUMENT, "servable");
    assert_null(tpk_server_acquire(NULL));
    servable = serve_and_free(model, NULL);
    space = new_workspace(1);
    assert_fails(tpk_server_replace(NULL, servable), TPK_ERROR_ARGUMENT, "NULL server");
    assert_fails(tpk_servable_predict(NULL, space, data, &room, 1), TPK_ERROR_ARGUMENT, "NULL servable");
    assert_fails(tpk_servable_predict(servable, NULL, data, &room, 1), TPK_ERROR_ARGUMENT, "NULL workspace");
    assert_fails(tpk_servable_predict(servable, space, NULL, &room, 1), TPK_ERROR_ARGUMENT, "x has 0 arrays");
    assert_fails(tpk_servable_predict(servable, space, data, &room, 2), TPK_ERROR_ARGUMENT, "2 buffers");
    assert_fails(tpk_servable_predict(servable, space, data, &(tpk_buffer){got, ROWS - 1}, 1),
                 TPK_ERROR_SHAPE, "\"Output\"", "(40, 1)");
    assert_fails(tpk_servable_predict(servable, space,
                                      TPK_DATA(.x = &TPK_ARRAY(reviews.ids, TPK_INT32, 1, 2)), &room, 1),
                 TPK_ERROR_SHAPE, "\"Input\"", "(1, 2)");
    assert_fails(tpk_servable_stream(servable, space, data, &room, &room, 1), TPK_ERROR_STATE, "no stateful");
    reviews.ids[ROWS * SMALL_SIZES.steps - 1] = (int32_t)SMALL_SIZES.words;
    assert_fails(tpk_servable_predict(servable, space, data, &room, 1), TPK_ERROR_DATA, "row 39",
                 "\"Embedding\"");
    assert_memory_equal(got, (float[ROWS]){0}, sizeof got);
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
    free_reviews(&reviews);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_of_layers_gives_the_models_predictions),
        cmocka_unit_test(case_30_a_rows_result_does_not_depend_on_the_rows_beside_it),
        cmocka_unit_test(training_the_model_leaves_the_servable_as_it_was),
        cmocka_unit_test(streaming_a_step_a_call_gives_what_the_whole_sequence_does),
        cmocka_unit_test(open_sizes_may_list_256_cases_and_no_more),
        cmocka_unit_test(weights_that_nobody_set_get_a_warning_and_a_refusal_leaves_the_model_alone),
        cmocka_unit_test(open_sizes_are_served_at_the_listed_values),
        cmocka_unit_test(it_carries_the_vectorizer_and_the_class_names),
        cmocka_unit_test(a_model_that_predicts_as_in_training_is_refused),
        cmocka_unit_test(bad_calls_are_refused_before_anything_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
