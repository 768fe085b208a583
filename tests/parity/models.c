/* Our side of a case: its model, and weights that make every part of it matter. */
#include "models.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

static tpk_node *add_input(tpk_graph *graph, tpk_node *x, const layer_row *row) {
    (void)x;
    return tpk_input(graph, TPK_OPTS(input, .name = row->name, .shape = row->shape,
                                     .dtype = row->ids ? TPK_INT32 : TPK_FLOAT32));
}

static tpk_node *add_embedding(tpk_graph *graph, tpk_node *x, const layer_row *row) {
    return tpk_embedding(
        graph, x, TPK_OPTS(embedding, .name = row->name, .input_dim = row->ids, .output_dim = row->units));
}

static tpk_node *add_dense(tpk_graph *graph, tpk_node *x, const layer_row *row) {
    return tpk_dense(graph, x,
                     TPK_OPTS(dense, .name = row->name, .units = row->units, .activation = row->activation,
                              .use_bias = {.is_set = row->without_bias}));
}

static tpk_node *add_lstm(tpk_graph *graph, tpk_node *x, const layer_row *row) {
    return tpk_lstm(graph, x,
                    TPK_OPTS(lstm, .name = row->name, .units = row->units, .activation = row->activation,
                             .recurrent_activation = row->recurrent_activation,
                             .use_bias = {.is_set = row->without_bias},
                             .return_sequences = row->return_sequences));
}

static const struct {
    const char *kind;
    tpk_node *(*add)(tpk_graph *graph, tpk_node *x, const layer_row *row);
} kinds[] = {{"Input", add_input}, {"Embedding", add_embedding}, {"Dense", add_dense}, {"LSTM", add_lstm}};

static tpk_node *add_layer(tpk_graph *graph, tpk_node *x, const layer_row *row) {
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(row->kind, kinds[i].kind) == 0)
            return kinds[i].add(graph, x, row);
    fail_test("there is no kind of layer \"%s\"", row->kind);
}

static size_t find_row(const parity_case *spec, const char *name) {
    for (size_t i = 0; spec->layers[i].name; i++)
        if (strcmp(spec->layers[i].name, name) == 0)
            return i;
    fail_test("%s has no layer \"%s\"", spec->name, name);
}

tpk_model *build_model(const parity_case *spec, tpk_shape output_shapes[MAX_ENDS]) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *nodes[MAX_LAYERS] = {0}, *inputs[MAX_LAYERS], *outputs[MAX_ENDS], *above = NULL;
    size_t input_count = 0, output_count = 0;
    for (size_t i = 0; spec->layers[i].name; i++) {
        const layer_row *row = &spec->layers[i];
        tpk_node *x = row->from ? nodes[find_row(spec, row->from)] : above;
        nodes[i] = row->shares
                       ? tpk_call(graph, tpk_node_layer(nodes[find_row(spec, row->shares)]), TPK_NODES(x))
                       : add_layer(graph, x, row);
        above = nodes[i];
        if (row->shape.rank > 0)
            inputs[input_count++] = nodes[i];
    }
    for (; spec->outputs[output_count]; output_count++) {
        outputs[output_count] = nodes[find_row(spec, spec->outputs[output_count])];
        if (output_shapes)
            output_shapes[output_count] = tpk_node_shape(outputs[output_count]);
    }
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(
        graph, TPK_OPTS(model, .inputs = {inputs, input_count}, .outputs = {outputs, output_count}), &model));
    tpk_graph_free(graph);
    return model;
}

int64_t count_values(const tpk_shape *shape) {
    int64_t count = 1;
    for (int i = 0; i < shape->rank; i++)
        count *= shape->dims[i];
    return count;
}

tpk_array view_weight(tpk_model *model, size_t index) {
    tpk_array view;
    assert_ok(tpk_model_get_weight(model, index, &view));
    return view;
}

/* A recurrent kernel gets little, since a chaotic recurrence would magnify rounding beyond any tolerance. */
static float noise_for(const char *name, const tpk_shape *shape) {
    if (shape->rank == 1 || strstr(name, "/embeddings"))
        return 1;
    return (strstr(name, "/recurrent_kernel") ? 0.5F : 2) / sqrtf((float)shape->dims[0]);
}

void perturb_weights(tpk_model *model) {
    uint64_t random = 1;
    for (size_t index = 0; index < tpk_model_weight_count(model); index++) {
        const tpk_array weight = view_weight(model, index);
        const float noise = noise_for(tpk_model_weight_name(model, index), &weight.shape);
        const int64_t count = count_values(&weight.shape);
        float *values = allocate(count, sizeof *values);
        for (int64_t i = 0; i < count; i++)
            values[i] = ((const float *)weight.data)[i] + noise * next_float(&random);
        assert_ok(tpk_model_set_weight(model, index, &(tpk_array){values, TPK_FLOAT32, weight.shape}));
        free(values);
    }
}

void compile_model(tpk_model *model, const parity_case *spec, const tpk_optimizer_options *optimizer,
                   int64_t cores) {
    tpk_optimizer_options sized = *optimizer;
    sized.struct_size = sizeof sized;
    tpk_strategy *strategy = NULL;
    if (cores > 1)
        assert_ok(tpk_strategy_new(TPK_OPTS(strategy, .cores = cores), &strategy));
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .optimizer = &sized, .loss = spec->loss,
                                                .strategy = strategy, .precision = TPK_PRECISION_F32)));
    tpk_strategy_free(strategy);
}
