/* A user's program, in what C and C++ have in common: it learns y = 2x + 1, saves the model, and predicts
 * with the saved file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tpukeras/tpukeras.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the name is being declared.
#define DECLARE(type, name)        \
    type name;                     \
    memset(&name, 0, sizeof name); \
    name.struct_size = sizeof name
// NOLINTEND(bugprone-macro-parentheses)

static void check(tpk_status status) {
    if (status != TPK_OK) {
        fprintf(stderr, "%s\n", tpk_last_error());
        exit(1);
    }
}

static tpk_model *make_line(void) {
    tpk_graph *graph = tpk_graph_new(NULL);
    DECLARE(tpk_input_options, input);
    input.shape.rank = 1;
    input.shape.dims[0] = 1;
    DECLARE(tpk_dense_options, dense);
    dense.units = 1;
    tpk_node *x = tpk_input(graph, &input), *y = tpk_dense(graph, x, &dense);
    DECLARE(tpk_model_options, ends);
    ends.inputs.items = &x;
    ends.outputs.items = &y;
    ends.inputs.count = ends.outputs.count = 1;
    tpk_model *model = NULL;
    check(tpk_model_new(graph, &ends, &model));
    tpk_graph_free(graph);
    return model;
}

static void train(const char *path) {
    static const float x[] = {-2, -1, 1, 2}, y[] = {-3, -1, 3, 5};
    const tpk_array inputs = {x, TPK_FLOAT32, {2, {4, 1}}}, targets = {y, TPK_FLOAT32, {2, {4, 1}}};
    DECLARE(tpk_data, data);
    data.x = &inputs;
    data.y = &targets;
    DECLARE(tpk_optimizer_options, sgd);
    sgd.name = "sgd";
    sgd.learning_rate.value = 0.1;
    DECLARE(tpk_compile_options, compile);
    compile.optimizer = &sgd;
    compile.loss = "mse";
    DECLARE(tpk_fit_options, fit);
    fit.epochs = 60;

    tpk_model *model = make_line();
    check(tpk_model_compile(model, &compile));
    check(tpk_model_fit(model, &data, &fit, NULL));
    check(tpk_model_save(model, path, NULL));
    tpk_model_free(model);
}

static float predict(const char *path, float x) {
    const tpk_array inputs = {&x, TPK_FLOAT32, {2, {1, 1}}};
    DECLARE(tpk_data, data);
    data.x = &inputs;
    float y = 0;
    const tpk_buffer output = {&y, 1};
    tpk_model *model = NULL;
    check(tpk_model_load(path, NULL, &model));
    check(tpk_model_predict(model, &data, NULL, &output, 1));
    tpk_model_free(model);
    return y;
}

int main(void) {
    train("line.keras");
    const float y = predict("line.keras", 10);
    printf("tpukeras %s takes 10 to %g\n", tpk_version(), (double)y);
    return strcmp(tpk_version(), TPK_VERSION) == 0 && y > 20.999F && y < 21.001F ? 0 : 1;
}
