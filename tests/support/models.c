/* Small models and data for the tests of the public API. */
#include "support/models.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "kernels/kernels.h"

const sentiment_sizes IMDB_SIZES = {10000, 500, 128, 32}, SMALL_SIZES = {10, 6, 5, 3},
                      THREADED_SIZES = {300, 40, 24, 20};

started_graph start_graph(int64_t batch, tpk_shape shape) {
    tpk_graph *graph = tpk_graph_new(TPK_OPTS(graph, .seed = 1));
    return (started_graph){
        graph, tpk_input(graph, TPK_OPTS(input, .name = "x", .shape = shape, .batch_size = batch))};
}

tpk_model *finish_model(started_graph started, tpk_node *output) {
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(started.graph,
                            TPK_OPTS(model, .inputs = TPK_NODES(started.input), .outputs = TPK_NODES(output)),
                            &model));
    tpk_graph_free(started.graph);
    return model;
}

tpk_model *scalar_model(int64_t batch, const char *activation, float weight) {
    const started_graph started = start_graph(batch, TPK_SHAPE(1));
    const tpk_dense_options *dense =
        TPK_OPTS(dense, .units = 1, .activation = activation, .use_bias = TPK_SET(false));
    tpk_model *model = finish_model(started, tpk_dense(started.graph, started.input, dense));
    set_weight_values(model, 0, &weight);
    return model;
}

tpk_model *sentiment_model(sentiment_sizes sizes, int64_t batch, uint64_t seed) {
    tpk_graph *graph = tpk_graph_new(TPK_OPTS(graph, .seed = seed));
    tpk_node *input = tpk_input(graph, TPK_OPTS(input, .name = "Input", .shape = TPK_SHAPE(sizes.steps),
                                                .batch_size = batch, .dtype = TPK_INT32));
    tpk_node *x = tpk_embedding(
        graph, input,
        TPK_OPTS(embedding, .name = "Embedding", .input_dim = sizes.words, .output_dim = sizes.features));
    x = tpk_lstm(graph, x, TPK_OPTS(lstm, .name = "LSTM", .units = sizes.units));
    x = tpk_dense(graph, x, TPK_OPTS(dense, .name = "Output", .units = 1, .activation = "sigmoid"));
    return finish_model((started_graph){graph, input}, x);
}

labelled_rows make_reviews(sentiment_sizes sizes, int64_t rows) {
    int32_t *ids = allocate(rows * sizes.steps, sizeof *ids);
    float *labels = allocate(rows, sizeof *labels);
    uint64_t random = 1;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t label = next_between(&random, 0, 1);
        labels[row] = (float)label;
        for (int64_t step = next_between(&random, 0, sizes.steps - 2); step < sizes.steps; step++)
            ids[row * sizes.steps + step] =
                (int32_t)(2 * next_between(&random, 1, sizes.words / 2 - 1) + label);
    }
    return (labelled_rows){ids, labels, TPK_ARRAY(ids, TPK_INT32, rows, sizes.steps),
                           TPK_ARRAY(labels, TPK_FLOAT32, rows)};
}

void free_reviews(labelled_rows *reviews) {
    free(reviews->ids);
    free(reviews->labels);
}

void compile_on(tpk_model *model, int64_t cores, const tpk_compile_options *options) {
    tpk_strategy *strategy = NULL;
    if (cores > 0)
        assert_ok(tpk_strategy_new(TPK_OPTS(strategy, .cores = cores), &strategy));
    tpk_compile_options with_strategy = *options;
    with_strategy.strategy = strategy;
    assert_ok(tpk_model_compile(model, &with_strategy));
    tpk_strategy_free(strategy);
}

void predict_into(tpk_model *model, const tpk_array *x, int64_t batch_size, float *scores, int64_t count) {
    memset(scores, 0xff, (size_t)count * sizeof *scores); /* NaNs, which show any that is not written. */
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = x), TPK_OPTS(predict, .batch_size = batch_size),
                                &(tpk_buffer){scores, (size_t)count}, 1));
}

double evaluated(tpk_model *model, const tpk_data *data, int64_t batch_size, const char *name) {
    tpk_logs *logs = NULL;
    assert_ok(tpk_model_evaluate(model, data, TPK_OPTS(evaluate, .batch_size = batch_size), &logs));
    const double value = tpk_logs_get(logs, name);
    tpk_logs_free(logs);
    return value;
}

static void append_name(name_list *list, const char *name) {
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? " " : "", name);
}

name_list log_names(const tpk_logs *logs) {
    name_list list = {""};
    for (size_t i = 0; i < tpk_logs_count(logs); i++)
        append_name(&list, tpk_logs_name(logs, i));
    return list;
}

name_list weight_names(const tpk_model *model) {
    name_list list = {""};
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        append_name(&list, tpk_model_weight_name(model, i));
    return list;
}

static tpk_array view_weight(tpk_model *model, size_t index) {
    tpk_array view;
    assert_ok(tpk_model_get_weight(model, index, &view));
    return view;
}

const float *weight_values(tpk_model *model, size_t index) {
    return view_weight(model, index).data;
}

int64_t weight_size(tpk_model *model, size_t index) {
    const tpk_array view = view_weight(model, index);
    return tpk_shape_elements(&view.shape);
}

void set_weight_values(tpk_model *model, size_t index, const float *values) {
    const tpk_array array = {values, TPK_FLOAT32, view_weight(model, index).shape};
    assert_ok(tpk_model_set_weight(model, index, &array));
}

void scramble_weights(tpk_model *model) {
    uint64_t random = 2;
    for (size_t i = 0; i < tpk_model_weight_count(model); i++) {
        const int64_t size = weight_size(model, i);
        float *values = allocate(size, sizeof *values);
        for (int64_t k = 0; k < size; k++)
            values[k] = next_float(&random);
        set_weight_values(model, i, values);
        free(values);
    }
}

bool same_weights(tpk_model *a, tpk_model *b) {
    assert_int_equal(tpk_model_count_params(a), tpk_model_count_params(b));
    for (size_t i = 0; i < tpk_model_weight_count(a); i++)
        if (memcmp(view_weight(a, i).data, view_weight(b, i).data,
                   (size_t)weight_size(a, i) * sizeof(float)) != 0)
            return false;
    return true;
}

void on_each_kernel_set(void (*check)(void)) {
    const char *forced = getenv("TPUKERAS_ISA");
    char original[32];
    snprintf(original, sizeof original, "%s", forced ? forced : "");
    for (int i = 0; tpk_runnable_kernels(i); i++) {
        const char *wanted = tpk_runnable_kernels(i)->name, *chosen = NULL;
        setenv("TPUKERAS_ISA", wanted, 1);
        assert_ok(tpk_kernels_name(&chosen));
        assert_string_equal(chosen, wanted);
        print_message("with %s kernels\n", chosen);
        check();
    }
    setenv("TPUKERAS_ISA", original, 1);
}
