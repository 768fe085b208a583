/* Recurrent layers through the public API: states, masks, dropout, open lengths and refusals. The parity
 * harness compares their values with Keras's. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/models.h"

enum { STREAMS = 16, STEPS = 10, FEATURES = 3, UNITS = 4 };

static float *random_values(int64_t count) {
    float *values = allocate(count, sizeof *values);
    uint64_t seed = 1;
    for (int64_t i = 0; i < count; i++)
        values[i] = next_float(&seed);
    return values;
}

static tpk_model *stateful_model(void) {
    const started_graph g = start_graph(STREAMS, TPK_SHAPE(TPK_ANY, FEATURES));
    return finish_model(g, tpk_lstm(g.graph, g.input, TPK_OPTS(lstm, .units = UNITS, .stateful = true)));
}

static void predict_steps(tpk_model *model, const float *x, int64_t rows, int64_t first, int64_t steps,
                          float *h) {
    float part[STREAMS * STEPS * FEATURES];
    for (int64_t row = 0; row < rows; row++)
        memcpy(part + row * steps * FEATURES, x + (row * STEPS + first) * FEATURES,
               (size_t)steps * FEATURES * sizeof *x);
    predict_into(model, &TPK_ARRAY(part, TPK_FLOAT32, rows, steps, FEATURES), 0, h, rows * UNITS);
}

TEST(case_12_a_stateful_lstm_carries_each_stream_across_calls_on_eight_cores) {
    float *x = random_values(STREAMS * STEPS * FEATURES), whole[STREAMS * UNITS], parts[STREAMS * UNITS];
    tpk_model *model = stateful_model();
    COMPILE(model, 8, .precision = TPK_PRECISION_F32);
    predict_steps(model, x, STREAMS, 0, STEPS, whole);
    predict_steps(model, x, STREAMS, 0, STEPS, parts);
    assert_memory_not_equal(parts, whole, sizeof whole);
    assert_ok(tpk_model_reset_states(model));
    predict_steps(model, x, STREAMS, 0, 5, parts);
    predict_steps(model, x, STREAMS, 5, 5, parts);
    assert_memory_equal(parts, whole, sizeof whole);
    tpk_model_free(model);
    free(x);
}

TEST(a_short_batch_leaves_the_other_streams_alone_and_another_size_is_refused) {
    float *x = random_values(8 * STREAMS * STEPS * FEATURES), whole[STREAMS * UNITS],
          later[8 * STREAMS * UNITS];
    tpk_model *model = stateful_model();
    COMPILE(model, 8, .precision = TPK_PRECISION_F32);
    predict_steps(model, x, STREAMS, 0, STEPS, whole);
    assert_ok(tpk_model_reset_states(model));
    predict_steps(model, x, 3, 0, STEPS, later);
    predict_steps(model, x, STREAMS, 0, STEPS, later);
    assert_memory_not_equal(later, whole, 3 * UNITS * sizeof(float));
    assert_memory_equal(later + 3 * UNITS, whole + 3 * UNITS, (STREAMS - 3) * UNITS * sizeof(float));
    assert_fails(tpk_model_predict(model,
                                   TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, 8 * STREAMS, STEPS, FEATURES)),
                                   TPK_OPTS(predict, .batch_size = 8 * STREAMS),
                                   &(tpk_buffer){later, 8 * STREAMS * UNITS}, 1),
                 TPK_ERROR_SHAPE, "\"lstm\"", "16 rows", "not 128");
    tpk_model_free(model);
    free(x);
}

/* With linear units, identity weights and inputs of 1, a unit whose h is dropped stays at 1, and a kept one
 * goes 1, 3, 7 and so on. `training` makes predict show that. */
static tpk_model *counting_model(bool training, int64_t cores) {
    tpk_graph *graph = tpk_graph_new(TPK_OPTS(graph, .seed = 7));
    const started_graph g = {graph, tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(STEPS, UNITS)))};
    tpk_node *y =
        tpk_simple_rnn(graph, g.input,
                       TPK_OPTS(simple_rnn, .units = UNITS, .activation = "linear", .return_sequences = true,
                                .recurrent_dropout = 0.5, .kernel_initializer = "identity",
                                .recurrent_initializer = "identity"));
    if (training)
        y = tpk_call(graph, tpk_node_layer(y), TPK_NODES(g.input), TPK_OPTS(call, .training = TPK_SET(true)));
    tpk_model *model = finish_model(g, y);
    COMPILE(model, cores, .precision = TPK_PRECISION_F32);
    return model;
}

enum { COUNTS = STREAMS * STEPS * UNITS };

static void count_with(tpk_model *model, float *counts) {
    float ones[COUNTS];
    for (int i = 0; i < COUNTS; i++)
        ones[i] = 1;
    predict_into(model, &TPK_ARRAY(ones, TPK_FLOAT32, STREAMS, STEPS, UNITS), STREAMS, counts, COUNTS);
}

TEST(case_16_recurrent_dropout_holds_across_time_and_not_across_rows_steps_or_inference) {
    float first[COUNTS], second[COUNTS], on_eight[COUNTS], inferred[COUNTS];
    tpk_model *one = counting_model(true, 1), *eight = counting_model(true, 8),
              *plain = counting_model(false, 8);
    count_with(one, first);
    count_with(one, second);
    count_with(eight, on_eight);
    count_with(plain, inferred);
    int kept = 0, unlike_first_row = 0;
    for (int i = 0; i < COUNTS; i++) {
        const int time = i / UNITS % STEPS;
        const bool is_kept = first[i + (1 - time) * UNITS] != 1;
        assert_near(first[i], is_kept ? ldexp(2, time) - 1 : 1, 0);
        assert_near(inferred[i], time + 1, 0);
        kept += is_kept;
        unlike_first_row += first[i] != first[i % (STEPS * UNITS)];
    }
    assert_in_range(kept, COUNTS / 4, 3 * COUNTS / 4);
    assert_true(unlike_first_row > 0);
    assert_memory_not_equal(second, first, sizeof first);
    assert_memory_equal(on_eight, first, sizeof first);
    tpk_model_free(one);
    tpk_model_free(eight);
    tpk_model_free(plain);
}

static tpk_model *masked_tagger(void) {
    const started_graph g = start_graph(TPK_ANY, TPK_SHAPE(TPK_ANY));
    tpk_node *x = tpk_embedding(g.graph, g.input,
                                TPK_OPTS(embedding, .input_dim = 9, .output_dim = 5, .mask_zero = true));
    x = tpk_bidirectional(
        g.graph, x,
        TPK_OPTS(bidirectional, .cell = "gru", .layer = TPK_OPTS(gru, .units = 2, .return_sequences = true)));
    tpk_model *model = finish_model(g, x);
    scramble_weights(model);
    return model;
}

TEST(a_masked_sequence_of_any_length_gives_what_its_words_alone_give) {
    const int32_t words[] = {3, 1, 4}, padded[] = {0, 3, 0, 0, 1, 4, 0}, places[] = {-1, 0, -1, -1, 1, 2, -1};
    float bare[3 * UNITS], got[7 * UNITS];
    tpk_model *model = masked_tagger();
    tpk_shape shape;
    assert_ok(tpk_model_output_shape(model, TPK_DATA(.x = &TPK_ARRAY(padded, TPK_INT32, 1, 7)), 0, &shape));
    assert_true(shape.rank == 3 && shape.dims[0] == 1 && shape.dims[1] == 7 && shape.dims[2] == UNITS);
    predict_into(model, &TPK_ARRAY(words, TPK_INT32, 1, 3), 0, bare, 3 * UNITS);
    predict_into(model, &TPK_ARRAY(padded, TPK_INT32, 1, 7), 0, got, 7 * UNITS);
    for (int i = 0; i < 7 * UNITS; i++)
        assert_near(got[i], places[i / UNITS] < 0 ? 0 : bare[places[i / UNITS] * UNITS + i % UNITS], 0);
    predict_into(model, &TPK_ARRAY(words, TPK_INT32, 1, 3), 0, bare, 3 * UNITS);
    assert_int_equal(tpk_model_program_count(model), 2);
    assert_fails(tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(padded, TPK_INT32, 1, 7)), NULL,
                                   &(tpk_buffer){bare, 3 * UNITS}, 1),
                 TPK_ERROR_SHAPE, "(1, 7, 4)");
    assert_fails(tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(padded, TPK_INT32, 1, 0)), NULL,
                                   &(tpk_buffer){bare, 3 * UNITS}, 1),
                 TPK_ERROR_SHAPE, "(1, 0)");
    tpk_model_free(model);
}

TEST(wrappers_made_in_c_come_back_from_each_format) {
    const started_graph step = start_graph(TPK_ANY, TPK_SHAPE(2, FEATURES)),
                        g = start_graph(TPK_ANY, TPK_SHAPE(STEPS, 2, FEATURES));
    tpk_model *inner = finish_model(step, tpk_gru(step.graph, step.input, TPK_OPTS(gru, .units = 5)));
    tpk_node *x = tpk_time_distributed(g.graph, g.input, TPK_OPTS(time_distributed, .model = inner));
    x = tpk_bidirectional(
        g.graph, x,
        TPK_OPTS(bidirectional, .cell = "LSTM", .layer = TPK_OPTS(lstm, .units = UNITS), .merge_mode = "mul",
                 .backward_cell = "SimpleRNN",
                 .backward_layer = TPK_OPTS(simple_rnn, .units = UNITS, .go_backwards = true)));
    tpk_model *model = finish_model(g, x);
    tpk_model_free(inner);
    scramble_weights(model);
    assert_contains(weight_names(model).text, "time_distributed/gru/kernel",
                    "bidirectional/backward/recurrent_kernel");
    float *values = random_values(STEPS * 2 * FEATURES), expected[UNITS], got[UNITS];
    const tpk_array row = TPK_ARRAY(values, TPK_FLOAT32, 1, STEPS, 2, FEATURES);
    predict_into(model, &row, 0, expected, UNITS);
    char *folder = make_folder();
    for (int keras = 2; keras <= 3; keras++) {
        const path_text path = join_path(folder, keras == 2 ? "model.h5" : "model.keras");
        tpk_model *loaded = NULL;
        assert_ok(tpk_model_save(model, path.text, NULL));
        assert_ok(tpk_model_load(path.text, NULL, &loaded));
        predict_into(loaded, &row, 0, got, UNITS);
        assert_memory_equal(got, expected, sizeof got);
        tpk_model_free(loaded);
    }
    remove_folder(folder);
    tpk_model_free(model);
    free(values);
}

/* A GRU on masked words, called again from its state: with the ids as its mask, with the words' own, or both.
 */
static tpk_model *masked_model(tpk_dtype dtype, bool own_mask, bool given_mask) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *ids = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(STEPS), .dtype = dtype));
    tpk_node *words =
        tpk_embedding(graph, ids, TPK_OPTS(embedding, .input_dim = 9, .output_dim = 2, .mask_zero = true));
    const tpk_gru_options *cell = TPK_OPTS(gru, .units = 2);
    tpk_node *x = tpk_gru(graph, words, cell);
    tpk_layer *layer = tpk_node_layer(x);
    if (given_mask)
        x = tpk_call(graph, layer, TPK_NODES(words, x), TPK_OPTS(call, .mask = ids));
    if (own_mask)
        x = tpk_call(graph, layer, TPK_NODES(words, x), NULL);
    return finish_model((started_graph){graph, ids}, x);
}

TEST(a_refused_save_names_the_file_that_works) {
    char *folder = make_folder();
    const path_text keras2 = join_path(folder, "model.h5"), keras3 = join_path(folder, "model.keras");
    for (int bytes = 0; bytes < 2; bytes++) {
        tpk_model *model = masked_model(bytes ? TPK_UINT8 : TPK_INT32, false, true);
        assert_fails(tpk_model_save(model, keras2.text, NULL), TPK_ERROR_UNSUPPORTED, "truth values",
                     "save it as .keras");
        assert_ok(tpk_model_save(model, keras3.text, NULL));
        tpk_model_free(model);
    }
    tpk_model *model = masked_model(TPK_INT32, true, false);
    assert_fails(tpk_model_save(model, keras3.text, NULL), TPK_ERROR_UNSUPPORTED, "initial states",
                 "save it as .h5");
    assert_ok(tpk_model_save(model, keras2.text, NULL));
    tpk_model_free(model);
    model = masked_model(TPK_INT32, true, true);
    assert_fails(tpk_model_save(model, keras2.text, NULL), TPK_ERROR_UNSUPPORTED, "differently:");
    assert_fails(tpk_model_save(model, keras3.text, NULL), TPK_ERROR_UNSUPPORTED, "differently:");
    tpk_model_free(model);
    remove_folder(folder);
}

#define assert_refused(call, status, ...)                                         \
    do {                                                                          \
        const started_graph g = start_graph(TPK_ANY, TPK_SHAPE(STEPS, FEATURES)); \
        assert_null(call);                                                        \
        assert_fails(tpk_graph_status(g.graph), status, __VA_ARGS__);             \
        tpk_graph_free(g.graph);                                                  \
    } while (false)

TEST(bad_options_and_states_are_refused_by_name) {
    const tpk_recurrent_options *plain = TPK_OPTS(recurrent, .units = UNITS);
    assert_refused(tpk_lstm(g.graph, g.input, TPK_OPTS(lstm, .units = 1, .reset_after = TPK_SET(false))),
                   TPK_ERROR_ARGUMENT, "LSTM has no option reset_after");
    assert_refused(tpk_gru(g.graph, g.input, TPK_OPTS(gru, .units = 1, .dropout = 1)), TPK_ERROR_ARGUMENT,
                   "dropout is 1");
    assert_refused(tpk_gru(g.graph, g.input, TPK_OPTS(gru, .units = 1, .stateful = true)), TPK_ERROR_SHAPE,
                   "needs a batch_size");
    assert_refused(tpk_lstm(g.graph, g.input,
                            TPK_OPTS(lstm, .units = UNITS,
                                     .initial_state = TPK_NODES(tpk_gru(g.graph, g.input, plain)))),
                   TPK_ERROR_ARGUMENT, "2 tensors, not 1");
    assert_refused(
        tpk_gru(g.graph, g.input,
                TPK_OPTS(gru, .units = 1, .initial_state = TPK_NODES(tpk_gru(g.graph, g.input, plain)))),
        TPK_ERROR_SHAPE, "(None, 1)", "(None, 4)");
    assert_refused(
        tpk_gru(g.graph,
                tpk_bidirectional(g.graph, g.input, TPK_OPTS(bidirectional, .cell = "LSTM", .layer = plain)),
                plain),
        TPK_ERROR_SHAPE, "needs return_sequences");
    assert_refused(tpk_bidirectional(g.graph, g.input, TPK_OPTS(bidirectional, .layer = plain)),
                   TPK_ERROR_ARGUMENT, "needs a cell", "GRU");
    assert_refused(tpk_bidirectional(g.graph, g.input, NULL), TPK_ERROR_ARGUMENT, "needs a layer");
    assert_refused(
        tpk_bidirectional(g.graph, g.input,
                          TPK_OPTS(bidirectional, .cell = "LSTM", .layer = plain, .merge_mode = "max")),
        TPK_ERROR_ARGUMENT, "\"max\"", "concat");
    assert_refused(
        tpk_bidirectional(g.graph, g.input,
                          TPK_OPTS(bidirectional, .cell = "LSTM", .layer = plain, .backward_layer = plain)),
        TPK_ERROR_ARGUMENT, "go_backwards");
    assert_refused(tpk_time_distributed(g.graph, g.input, NULL), TPK_ERROR_ARGUMENT, "model is NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_12_a_stateful_lstm_carries_each_stream_across_calls_on_eight_cores),
        cmocka_unit_test(a_short_batch_leaves_the_other_streams_alone_and_another_size_is_refused),
        cmocka_unit_test(case_16_recurrent_dropout_holds_across_time_and_not_across_rows_steps_or_inference),
        cmocka_unit_test(a_masked_sequence_of_any_length_gives_what_its_words_alone_give),
        cmocka_unit_test(wrappers_made_in_c_come_back_from_each_format),
        cmocka_unit_test(a_refused_save_names_the_file_that_works),
        cmocka_unit_test(bad_options_and_states_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
