/* The models and arrays on which the program's tests run. */
#include "cli/fixtures.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"

static float x[ROWS * 4], x2[ROWS * 2], y[ROWS], y2[ROWS * 3];
const tpk_array inputs[2] = {{x, TPK_FLOAT32, {2, {ROWS, 4}}}, {x2, TPK_FLOAT32, {2, {ROWS, 2}}}};
const tpk_array targets[2] = {{y, TPK_FLOAT32, {2, {ROWS, 1}}}, {y2, TPK_FLOAT32, {2, {ROWS, 3}}}};

static const char architecture[] =
    "\n{\"class_name\": \"Sequential\", \"keras_version\": \"2.15.0\", \"backend\": \"tensorflow\","
    " \"config\": {\"name\": \"sequential\", \"layers\": ["
    "{\"class_name\": \"InputLayer\","
    " \"config\": {\"name\": \"features\", \"batch_input_shape\": [null, 4], \"dtype\": \"float32\"}},"
    "{\"class_name\": \"Dense\", \"config\": {\"name\": \"hidden\", \"units\": 3, \"activation\": \"tanh\"}},"
    "{\"class_name\": \"Dense\", \"config\": {\"name\": \"head\", \"units\": 1, \"activation\": \"sigmoid\"}}"
    "]}}";

tpk_model *load_model(const char *path, uint64_t seed) {
    tpk_model *model = NULL;
    assert_ok(tpk_model_load(path, TPK_OPTS(load, .seed = seed), &model));
    return model;
}

void save_and_free(tpk_model *model, const char *path) {
    assert_ok(tpk_model_save(model, path, NULL));
    tpk_model_free(model);
}

tpk_model *make_classifier(const char *hidden_name, int64_t units, uint64_t seed) {
    tpk_graph *graph = tpk_graph_new(TPK_OPTS(graph, .seed = seed));
    tpk_node *features = tpk_input(graph, TPK_OPTS(input, .name = "features", .shape = TPK_SHAPE(4)));
    tpk_node *hidden =
        tpk_dense(graph, features, TPK_OPTS(dense, .name = hidden_name, .units = 3, .activation = "tanh"));
    tpk_node *head =
        tpk_dense(graph, hidden, TPK_OPTS(dense, .name = "head", .units = units, .activation = "sigmoid"));
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(
        graph,
        TPK_OPTS(model, .name = "classifier", .inputs = TPK_NODES(features), .outputs = TPK_NODES(head)),
        &model));
    tpk_graph_free(graph);
    return model;
}

static tpk_model *make_pair(void) {
    tpk_graph *graph = tpk_graph_new(TPK_OPTS(graph, .seed = 2));
    tpk_node *left = tpk_input(graph, TPK_OPTS(input, .name = "left", .shape = TPK_SHAPE(4)));
    tpk_node *right = tpk_input(graph, TPK_OPTS(input, .name = "right", .shape = TPK_SHAPE(2)));
    tpk_node *first = tpk_dense(graph, left, TPK_OPTS(dense, .name = "first", .units = 1));
    tpk_node *second = tpk_dense(graph, right, TPK_OPTS(dense, .name = "second", .units = 3));
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(
        graph, TPK_OPTS(model, .inputs = TPK_NODES(left, right), .outputs = TPK_NODES(first, second)),
        &model));
    tpk_graph_free(graph);
    assert_ok(tpk_model_compile(
        model, TPK_OPTS(compile, .loss = "mse", .optimizer = TPK_OPTS(optimizer, .name = "sgd"))));
    return model;
}

static void save_random(const char *path, float *values, const tpk_array *view, uint64_t seed) {
    for (int64_t i = 0; i < tpk_shape_elements(&view->shape); i++)
        values[i] = next_float(&seed);
    assert_ok(tpk_npy_save(path, view));
}

int enter_folder(void **state) {
    *state = make_folder();
    assert_int_equal(chdir(*state), 0);
    save_random("x.npy", x, &inputs[0], 1);
    save_random("x2.npy", x2, &inputs[1], 2);
    save_random("y2.npy", y2, &targets[1], 3);
    for (size_t row = 0; row < ROWS; row++)
        y[row] = x[4 * row] > x[4 * row + 1] ? 1 : 0;
    assert_ok(tpk_npy_save("y.npy", &targets[0]));
    tpk_model *model = make_classifier("hidden", 1, 1);
    assert_ok(tpk_model_save(model, "bare.h5", NULL));
    const tpk_optimizer_options *optimizer = TPK_OPTS(optimizer, .learning_rate = TPK_SET(0.02));
    assert_ok(
        tpk_model_compile(model, TPK_OPTS(compile, .optimizer = optimizer, .loss = "binary_crossentropy",
                                          .metrics = TPK_NAMES("accuracy"))));
    save_and_free(model, "model.h5");
    save_and_free(make_pair(), "pair.h5");
    assert_ok(tpk_write_file("model.json", architecture, strlen(architecture)));
    return 0;
}

int leave_folder(void **state) {
    const int status = chdir("/");
    remove_folder(*state);
    return status;
}

double weight_error(tpk_model *got, tpk_model *expected, size_t index) {
    tpk_array first = {0}, second = {0};
    assert_ok(tpk_model_get_weight(got, index, &first));
    assert_ok(tpk_model_get_weight(expected, index, &second));
    assert_true(tpk_shape_equal(&first.shape, &second.shape));
    return relative_error(first.data, second.data, tpk_shape_elements(&first.shape));
}

void expect_weights_and_free(const char *path, tpk_model *expected, double tolerance) {
    tpk_model *got = load_model(path, 1);
    assert_int_equal(tpk_model_weight_count(got), 4);
    for (size_t i = 0; i < tpk_model_weight_count(got); i++)
        assert_near(weight_error(got, expected, i), 0, tolerance);
    tpk_model_free(got);
    tpk_model_free(expected);
}

size_t count_files(const char *pattern) {
    glob_t found = {0};
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}
