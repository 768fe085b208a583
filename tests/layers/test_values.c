/* What each layer computes, and its gradient, against Keras's formulas in float64. */
#include <math.h>
#include <string.h>

#include "base/sizes.h"
#include "support/models.h"

enum { ROWS = 5, STEPS = 4, FEATURES = 3, UNITS = 2, GATES = 4 * UNITS, MOST = ROWS * STEPS * GATES };

static double activate(const char *name, double x) {
    if (strcmp(name, "sigmoid") == 0)
        return 1 / (1 + exp(-x));
    if (strcmp(name, "tanh") == 0)
        return tanh(x);
    return strcmp(name, "relu") == 0 ? fmax(x, 0) : x;
}

/* A layer's weights and its input in float64. An absent bias is zeros. */
typedef struct {
    double weights[3][MOST], x[MOST];
    const void *options;
} operands;

/* Writes the layer's output, and returns the number of its values. */
typedef int (*formula)(const operands *given, double *y);

static double affine(const double *x, const double *kernel, int depth, int columns, int column) {
    double sum = 0;
    for (int k = 0; k < depth; k++)
        sum += x[k] * kernel[k * columns + column];
    return sum;
}

static int dense_formula(const operands *given, double *y) {
    const tpk_dense_options *options = given->options;
    for (int i = 0; i < ROWS * STEPS * UNITS; i++) {
        const double product =
            affine(given->x + i / UNITS * FEATURES, given->weights[0], FEATURES, UNITS, i % UNITS);
        y[i] = activate(options->activation, product + given->weights[1][i % UNITS]);
    }
    return ROWS * STEPS * UNITS;
}

static int lstm_formula(const operands *given, double *y) {
    const tpk_lstm_options *options = given->options;
    const char *squash = options->activation ? options->activation : "tanh",
               *gate = options->recurrent_activation ? options->recurrent_activation : "sigmoid";
    int count = 0;
    for (int row = 0; row < ROWS; row++) {
        double h[UNITS] = {0}, c[UNITS] = {0}, z[GATES];
        for (int step = 0; step < STEPS; step++) {
            for (int j = 0; j < GATES; j++)
                z[j] = affine(given->x + (row * STEPS + step) * FEATURES, given->weights[0], FEATURES, GATES,
                              j) +
                       affine(h, given->weights[1], UNITS, GATES, j) + given->weights[2][j];
            for (int j = 0; j < UNITS; j++) {
                c[j] = activate(gate, z[UNITS + j]) * c[j] +
                       activate(gate, z[j]) * activate(squash, z[2 * UNITS + j]);
                h[j] = activate(gate, z[3 * UNITS + j]) * activate(squash, c[j]);
                if (options->return_sequences || step == STEPS - 1)
                    y[count++] = h[j];
            }
        }
    }
    return count;
}

static int embedding_formula(const operands *given, double *y) {
    for (int i = 0; i < ROWS * STEPS * FEATURES * UNITS; i++)
        y[i] = given->weights[0][(int)given->x[i / UNITS] * UNITS + i % UNITS];
    return ROWS * STEPS * FEATURES * UNITS;
}

/* The slope, by central differences, of the mean squared distance of the outputs from 1. */
static double slope(formula compute, const operands *given, size_t index, int64_t element) {
    double difference = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        operands moved = *given;
        double y[MOST];
        moved.weights[index][element] += sign * 1e-6;
        const int count = compute(&moved, y);
        for (int i = 0; i < count; i++)
            difference += sign * (y[i] - 1) * (y[i] - 1) / count;
    }
    return difference / 2e-6;
}

static void assert_follows(formula compute, const void *options, started_graph started, tpk_node *output) {
    tpk_shape shape = tpk_node_shape(output);
    tpk_model *model = finish_model(started, output);
    operands given = {.options = options};
    float x[MOST], y[MOST], ones[MOST];
    double expected[MOST];
    uint64_t random = 3;
    for (int i = 0; i < MOST; i++) {
        x[i] = compute == embedding_formula ? (float)next_between(&random, 0, 6) : next_float(&random);
        given.x[i] = (double)x[i];
        ones[i] = 1;
    }
    scramble_weights(model);
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        for (int64_t k = 0; k < weight_size(model, i); k++)
            given.weights[i][k] = (double)weight_values(model, i)[k];
    COMPILE(model, 2, .optimizer = SGD(1), .loss = "mse", .precision = TPK_PRECISION_F32);
    const tpk_array *input = &TPK_ARRAY(x, TPK_FLOAT32, ROWS, STEPS, FEATURES);
    const int count = compute(&given, expected);
    predict_into(model, input, 0, y, count);
    for (int i = 0; i < count; i++)
        assert_near(y[i], expected[i], 1e-6);
    shape.dims[0] = ROWS;
    assert_ok(tpk_model_train_on_batch(
        model, TPK_DATA(.x = input, .y = &(tpk_array){ones, TPK_FLOAT32, shape}), NULL));
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        for (int64_t k = 0; k < weight_size(model, i); k++)
            assert_near(given.weights[i][k] - (double)weight_values(model, i)[k],
                        slope(compute, &given, i, k), 2e-6);
    tpk_model_free(model);
}

static void check_dense(void) {
    const char *const activations[] = {"linear", "relu", "sigmoid", "tanh"};
    for (size_t i = 0; i < 2 * TPK_COUNT(activations); i++) {
        const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(STEPS, FEATURES));
        const tpk_dense_options *dense = TPK_OPTS(dense, .units = UNITS, .activation = activations[i / 2],
                                                  .use_bias = TPK_SET(i % 2 == 0));
        assert_follows(dense_formula, dense, started, tpk_dense(started.graph, started.input, dense));
    }
}

TEST(dense_acts_on_the_last_axis) {
    on_each_kernel_set(check_dense);
}

static void check_lstm(void) {
    const tpk_lstm_options *const choices[] = {
        TPK_OPTS(lstm, .units = UNITS), TPK_OPTS(lstm, .units = UNITS, .return_sequences = true),
        TPK_OPTS(lstm, .units = UNITS, .use_bias = TPK_SET(false)),
        TPK_OPTS(lstm, .units = UNITS, .activation = "relu"),
        TPK_OPTS(lstm, .units = UNITS, .recurrent_activation = "tanh", .return_sequences = true)};
    for (size_t i = 0; i < TPK_COUNT(choices); i++) {
        const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(STEPS, FEATURES));
        assert_follows(lstm_formula, choices[i], started, tpk_lstm(started.graph, started.input, choices[i]));
    }
}

TEST(lstm_has_the_gates_of_keras) {
    on_each_kernel_set(check_lstm);
}

TEST(embedding_looks_up_ids_of_any_rank) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(STEPS, FEATURES));
    const tpk_embedding_options *embedding = TPK_OPTS(embedding, .input_dim = 8, .output_dim = UNITS);
    assert_follows(embedding_formula, embedding, started,
                   tpk_embedding(started.graph, started.input, embedding));
}

TEST(relu_has_no_slope_at_zero_and_passes_on_a_nan) {
    const float one = 1, not_a_number = NAN;
    float y = 0;
    tpk_model *model = scalar_model(TPK_ANY, "relu", 0);
    COMPILE(model, 0, .optimizer = SGD(1), .loss = "mse");
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&one, 1), .y = COLUMN(&one, 1)), NULL));
    assert_near(*weight_values(model, 0), 0, 0);
    predict_into(model, COLUMN(&not_a_number, 1), 0, &y, 1);
    assert_true(isnan(y));
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_acts_on_the_last_axis),
        cmocka_unit_test(lstm_has_the_gates_of_keras),
        cmocka_unit_test(embedding_looks_up_ids_of_any_rank),
        cmocka_unit_test(relu_has_no_slope_at_zero_and_passes_on_a_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
