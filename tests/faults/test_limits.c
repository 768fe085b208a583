/* The limits of docs/api.md on models, training and JSON. Input past each is refused for that reason. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "faults/capped.h"
#include "support/models.h"

static const int64_t PAST_INT32 = INT64_C(1) << 31;

static started_graph start_capped(tpk_shape shape) {
    cap();
    return start_graph(0, shape);
}

static tpk_shape ones(int64_t rank) {
    return (tpk_shape){(int32_t)rank, {1, 1, 1, 1, 1, 1, 1, 1}};
}

static tpk_status input_rank(int64_t rank) {
    return tpk_graph_status(start_capped(ones(rank - 1)).graph);
}

static tpk_status output_rank(int64_t rank) {
    const started_graph s = start_capped(ones(rank - 2));
    tpk_embedding(s.graph, s.input, TPK_OPTS(embedding, .input_dim = 2, .output_dim = 2));
    return tpk_graph_status(s.graph);
}

static tpk_status dimension(int64_t size) {
    return tpk_graph_status(start_capped(TPK_SHAPE(size)).graph);
}

static tpk_status input_elements(int64_t millions) {
    return tpk_graph_status(start_capped(TPK_SHAPE(1 << 20, millions)).graph);
}

static tpk_status dense_on(int64_t inputs, int64_t units) {
    const started_graph s = start_capped(TPK_SHAPE(inputs));
    tpk_dense(s.graph, s.input, TPK_OPTS(dense, .units = units));
    return tpk_graph_status(s.graph);
}

static tpk_status units(int64_t count) {
    return dense_on(1, count);
}

static tpk_status weight_elements(int64_t millions) {
    return dense_on(1 << 20, millions);
}

static tpk_status name_bytes(int64_t count) {
    const started_graph s = start_capped(TPK_SHAPE(1));
    char *name = memset(allocate(count + 1, 1), 'a', (size_t)count);
    tpk_dense(s.graph, s.input, TPK_OPTS(dense, .name = name, .units = 1));
    return tpk_graph_status(s.graph);
}

static tpk_nodes repeated(tpk_node *node, int64_t count) {
    tpk_node **nodes = allocate(count, sizeof(tpk_node *));
    for (int64_t i = 0; i < count; i++)
        nodes[i] = node;
    return (tpk_nodes){nodes, (size_t)count};
}

static tpk_status merged_inputs(int64_t count) {
    const started_graph s = start_capped(TPK_SHAPE(1));
    tpk_add(s.graph, repeated(s.input, count), NULL);
    return tpk_graph_status(s.graph);
}

static tpk_status call_inputs(int64_t count) {
    const started_graph s = start_graph(0, TPK_SHAPE(1));
    const tpk_nodes inputs = repeated(s.input, count);
    cap();
    tpk_call(s.graph, tpk_node_layer(tpk_add(s.graph, TPK_NODES(s.input, s.input), NULL)), inputs, NULL);
    return tpk_graph_status(s.graph);
}

static tpk_status make_model(started_graph s, tpk_node *output, tpk_model **model) {
    return tpk_model_new(s.graph, TPK_OPTS(model, .inputs = TPK_NODES(s.input), .outputs = TPK_NODES(output)),
                         model);
}

/* Each level calls the one below so many times. */
static tpk_status nest(int64_t levels, int calls) {
    cap();
    tpk_model *model = scalar_model(0, NULL, 1);
    for (int64_t level = 0; level < levels; level++) {
        const started_graph s = start_graph(0, TPK_SHAPE(1));
        tpk_node *x = tpk_call_model(s.graph, model, TPK_NODES(s.input), NULL);
        for (int i = 1; i < calls; i++)
            x = tpk_call(s.graph, tpk_node_layer(x), TPK_NODES(x), NULL);
        TPK_TRY(make_model(s, x, &model));
    }
    return TPK_OK;
}

static tpk_status nesting(int64_t levels) {
    return nest(levels, 1);
}

static tpk_status nested_calls(int64_t levels) {
    return nest(levels, 10);
}

/* The input counts as one. */
static tpk_status calls(int64_t count) {
    const started_graph s = start_capped(TPK_SHAPE(1));
    tpk_model *model = NULL;
    tpk_node *x = tpk_dense(s.graph, s.input, TPK_OPTS(dense, .units = 1));
    for (int64_t i = 2; i < count; i++)
        x = tpk_call(s.graph, tpk_node_layer(x), TPK_NODES(x), NULL);
    return make_model(s, x, &model);
}

/* Were each name compared with all before it, these would not be named within the cap on time. */
static tpk_status named_layers(int64_t count) {
    const started_graph s = start_graph(0, TPK_SHAPE(1));
    tpk_model *model = NULL;
    tpk_node *x = s.input;
    cap_at(192);
    for (int64_t i = 1; i < count; i++)
        x = tpk_flatten(s.graph, x, NULL);
    return make_model(s, x, &model);
}

TEST(models) {
    const limit limits[] = {
        {"rank of an input", input_rank, 8, 9, TPK_ERROR_SHAPE, "1 to 7"},
        {"rank of an output", output_rank, 8, 9, TPK_ERROR_SHAPE, "more than 8 dimensions"},
        {"dimension", dimension, INT32_MAX, PAST_INT32, TPK_ERROR_ARGUMENT, "2147483647"},
        {"units", units, INT32_MAX, PAST_INT32, TPK_ERROR_ARGUMENT, "2147483647"},
        {"elements of an input", input_elements, 1 << 20, (1 << 20) + 1, TPK_ERROR_SHAPE, "2^40"},
        {"elements of a weight", weight_elements, 1 << 20, (1 << 20) + 1, TPK_ERROR_SHAPE, "2^40"},
        {"name", name_bytes, 255, 256, TPK_ERROR_ARGUMENT, "255 bytes"},
        {"inputs of a new layer", merged_inputs, 1024, 1025, TPK_ERROR_ARGUMENT, "1024"},
        {"inputs of a call", call_inputs, 1024, 10000000, TPK_ERROR_ARGUMENT, "1024"},
        {"nesting", nesting, 16, 17, TPK_ERROR_UNSUPPORTED, "nests 17 deep"},
        {"calls", calls, 100000, 100001, TPK_ERROR_UNSUPPORTED, "100000"},
        {"layers", named_layers, 100000, 100001, TPK_ERROR_UNSUPPORTED, "100000"},
        {"calls in nested models", nested_calls, 4, 16, TPK_ERROR_UNSUPPORTED, "100000"}};
    check_limits(limits, TPK_COUNT(limits));
}

static tpk_status cores(int64_t count) {
    tpk_strategy *strategy = NULL;
    cap();
    return tpk_strategy_new(TPK_OPTS(strategy, .cores = count), &strategy);
}

static tpk_status threads(int64_t count) {
    cap();
    return tpk_model_compile(scalar_model(0, NULL, 1), TPK_OPTS(compile, .threads = (int32_t)count));
}

static tpk_status metrics(int64_t count) {
    const char **names = allocate(count, sizeof(char *));
    for (int64_t i = 0; i < count; i++)
        names[i] = "mae";
    cap();
    return tpk_model_compile(scalar_model(0, NULL, 1),
                             TPK_OPTS(compile, .loss = "mse", .metrics = {names, (size_t)count}));
}

static tpk_status fit(tpk_shape x, const tpk_fit_options *options) {
    static const float one = 1;
    tpk_model *model = scalar_model(0, NULL, 1);
    COMPILE(model, 0, .loss = "mse", .threads = 1);
    cap();
    return tpk_model_fit(model, TPK_DATA(.x = &(tpk_array){&one, TPK_FLOAT32, x}, .y = COLUMN(&one, 1)),
                         options, NULL);
}

static tpk_status batch_size(int64_t rows) {
    return fit(ones(2), TPK_OPTS(fit, .batch_size = rows));
}

static tpk_status epochs(int64_t count) {
    return fit(ones(2), TPK_OPTS(fit, .epochs = count));
}

static tpk_status steps_per_epoch(int64_t count) {
    return fit(ones(2), TPK_OPTS(fit, .steps_per_epoch = count));
}

static tpk_status array_rank(int64_t rank) {
    return fit(ones(rank), NULL);
}

static tpk_status array_elements(int64_t count) {
    return fit(TPK_SHAPE(count, 1), NULL);
}

static tpk_status callbacks(int64_t count) {
    tpk_callback **made = allocate(count, sizeof(tpk_callback *));
    for (int64_t i = 0; i < count; i++)
        TPK_TRY(tpk_callback_new(NULL, &made[i]));
    return fit(ones(2), TPK_OPTS(fit, .callbacks = {made, (size_t)count}));
}

TEST(training) {
    const limit limits[] = {
        {"cores", cores, 32768, 32769, TPK_ERROR_ARGUMENT, "32768"},
        {"threads", threads, 0, 1025, TPK_ERROR_ARGUMENT, "1024"},
        {"metrics", metrics, 0, 257, TPK_ERROR_ARGUMENT, "256"},
        {"batch_size", batch_size, 0, PAST_INT32, TPK_ERROR_ARGUMENT, "2147483647"},
        {"epochs", epochs, 0, PAST_INT32, TPK_ERROR_ARGUMENT, "2147483647"},
        {"steps_per_epoch", steps_per_epoch, 0, PAST_INT32, TPK_ERROR_ARGUMENT, "2147483647"},
        {"rank of an array", array_rank, 0, 9, TPK_ERROR_SHAPE, "the limit is 8"},
        {"elements of an array", array_elements, 0, (INT64_C(1) << 40) + 1, TPK_ERROR_SHAPE, "2^40"},
        {"callbacks", callbacks, 256, 257, TPK_ERROR_ARGUMENT, "256"}};
    check_limits(limits, TPK_COUNT(limits));
}

#define SEQUENTIAL "{\"class_name\": \"Sequential\", \"config\": {\"name\": \"stack\", \"layers\": ["
#define INPUT(shape) \
    "{\"class_name\": \"InputLayer\", \"config\": {\"name\": \"x\", \"batch_input_shape\": " shape
#define STACK SEQUENTIAL INPUT("[null, 1]}}, ")
#define FLATTEN "{\"class_name\": \"Flatten\", \"config\": {\"name\": \"flat\""

/* A piece of text, so many times. A '#' in it stands for the number of the copy. */
typedef struct {
    const char *text;
    int64_t count;
} text_run;

#define LOAD_WITHIN(mebibytes, ...) load_json(mebibytes, (const text_run[]){__VA_ARGS__, {NULL, 0}})
#define LOAD(...) LOAD_WITHIN(64, __VA_ARGS__)

static tpk_status load_json(int64_t spare_mebibytes, const text_run *runs) {
    char *text = NULL;
    size_t size = 0;
    tpk_model *model = NULL;
    FILE *stream = open_memstream(&text, &size);
    for (const text_run *run = runs; stream && run->text; run++)
        for (int64_t i = 0; i < run->count; i++) {
            const size_t before = strcspn(run->text, "#");
            fwrite(run->text, 1, before, stream);
            if (run->text[before])
                fprintf(stream, "%lld%s", (long long)i, run->text + before + 1);
        }
    if (!stream || fclose(stream) != 0)
        abort();
    cap_at(spare_mebibytes);
    return tpk_model_load_from_memory(text, size, NULL, &model);
}

static tpk_status stored_rank(int64_t rank) {
    return LOAD({SEQUENTIAL INPUT("[null"), 1}, {", 1", rank - 1}, {"]}}, " FLATTEN "}}]}}", 1});
}

static tpk_status stored_elements(int64_t zeros) {
    return LOAD({SEQUENTIAL INPUT("[null, 1000000, 1"), 1}, {"0", zeros}, {"]}}, " FLATTEN "}}]}}", 1});
}

static tpk_status stored_nesting(int64_t levels) {
    return LOAD({STACK, levels}, {FLATTEN "}}", 1}, {"]}}", levels});
}

/* They are counted once the JSON is parsed, which takes json-c about 2 KB for each. */
static tpk_status stored_layers(int64_t count) {
    return LOAD_WITHIN(320, {STACK, 1},
                       {"{\"class_name\": \"Flatten\", \"config\": {\"name\": \"#\"}}, ", count - 2},
                       {FLATTEN "}}]}}", 1});
}

static tpk_status stored_options(int64_t count) {
    return LOAD({STACK FLATTEN, 1}, {", \"#\": null", count - 1}, {"}}]}}", 1});
}

static tpk_status wrapped_options(int64_t count) {
    return LOAD({STACK FLATTEN ", \"layer\": {\"config\": {\"name\": null", 1}, {", \"#\": null", count - 1},
                {"}}}}]}}", 1});
}

static tpk_status json_depth(int64_t depth) {
    return LOAD({"{\"a\": ", depth}, {"1", 1}, {"}", depth});
}

static tpk_status json_objects(int64_t count) {
    return LOAD({STACK, 1}, {"{}, ", count}, {"{}]}}", 1});
}

static tpk_status json_mebibytes(int64_t count) {
    char *spaces = memset(allocate((1 << 20) + 1, 1), ' ', 1 << 20);
    return LOAD({STACK FLATTEN "}}]}}", 1}, {spaces, count});
}

TEST(files) {
    const limit limits[] = {
        {"rank", stored_rank, 8, 9, TPK_ERROR_SHAPE, "1 to 7"},
        {"elements", stored_elements, 6, 7, TPK_ERROR_SHAPE, "2^40"},
        {"nesting", stored_nesting, 17, 18, TPK_ERROR_FORMAT, "more than 16 deep"},
        {"layers", stored_layers, 1000, 100001, TPK_ERROR_FORMAT, "more than 100000 layers"},
        {"options", stored_options, 0, 257, TPK_ERROR_FORMAT, "more than 256 options"},
        {"options of a wrapped layer", wrapped_options, 0, 257, TPK_ERROR_FORMAT, "more than 256 options"},
        {"depth of JSON", json_depth, 0, 97, TPK_ERROR_FORMAT, "too deep"},
        {"objects of JSON", json_objects, 0, 500000, TPK_ERROR_FORMAT, "500000"},
#ifndef __SANITIZE_ADDRESS__
        {"JSON within the limits but not the cap", json_objects, 0, 400000, TPK_ERROR_MEMORY, "memory"},
#endif
        {"bytes of JSON", json_mebibytes, 1, 64, TPK_ERROR_FORMAT, "the limit is 67108864"}};
    check_limits(limits, TPK_COUNT(limits));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(models), cmocka_unit_test(training),
                                       cmocka_unit_test(files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
