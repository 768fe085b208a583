/* Custom layers, and the tensor ops from which they are made, against the same formulas in float64. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/models.h"

enum { ROWS = 5, STEPS = 2, WIDTH = 3, SIZE = STEPS * WIDTH };

/* A function of a row x (2, 3) and a weight w (2, 3). The reference gives the number of outputs. */
typedef struct {
    const char *name;
    tpk_tensor *(*traced)(tpk_tensor *x, tpk_tensor *w);
    int (*reference)(const double *x, const double *w, double *y);
} formula;

static tpk_tensor *arithmetic(tpk_tensor *x, tpk_tensor *w) {
    tpk_tensor *first_row = tpk_tensor_reshape(tpk_tensor_slice(w, 0, 0, 1), TPK_SHAPE(TPK_ANY));
    tpk_tensor *last_column = tpk_tensor_slice(x, -1, -1, 1);
    tpk_tensor *table = tpk_tensor_constant(x, &TPK_ARRAY(((int32_t[]){3, -2}), TPK_INT32, 2, 1));
    tpk_tensor *quotient = tpk_tensor_divide(tpk_tensor_multiply(w, last_column),
                                             tpk_tensor_shift(tpk_tensor_square(first_row), 1));
    return tpk_tensor_add(tpk_tensor_subtract(quotient, tpk_tensor_arange(x, WIDTH)),
                          tpk_tensor_multiply(table, tpk_tensor_negative(w)));
}

static int arithmetic_reference(const double *x, const double *w, double *y) {
    for (int i = 0; i < SIZE; i++)
        y[i] = w[i] * x[i < WIDTH ? 2 : 5] / (w[i % WIDTH] * w[i % WIDTH] + 1) - i % WIDTH -
               (i < WIDTH ? 3 : -2) * w[i];
    return SIZE;
}

static tpk_tensor *functions(tpk_tensor *x, tpk_tensor *w) {
    tpk_tensor *z = tpk_tensor_multiply(x, w), *positive = tpk_tensor_shift(tpk_tensor_abs(z), 0.5);
    tpk_tensor *terms[] = {tpk_tensor_exp(z),
                           tpk_tensor_log(positive),
                           tpk_tensor_scale(tpk_tensor_log1p(positive), 2),
                           tpk_tensor_sqrt(positive),
                           tpk_tensor_power(z, 5),
                           tpk_tensor_power(positive, -2),
                           tpk_tensor_power(tpk_tensor_activation(z, "relu"), 1.5),
                           tpk_tensor_activation(z, "tanh")};
    for (size_t i = 0; i < sizeof terms / sizeof terms[0]; i++)
        z = tpk_tensor_add(z, terms[i]);
    return z;
}

static int functions_reference(const double *x, const double *w, double *y) {
    for (int i = 0; i < SIZE; i++) {
        const double z = x[i] * w[i], p = fabs(z) + 0.5;
        y[i] = z + exp(z) + log(p) + 2 * log1p(p) + sqrt(p) + pow(z, 5) + pow(p, -2) + pow(fmax(z, 0), 1.5) +
               tanh(z);
    }
    return SIZE;
}

static tpk_tensor *choices(tpk_tensor *x, tpk_tensor *w) {
    tpk_tensor *place = tpk_tensor_arange(x, WIDTH), *one = tpk_tensor_scalar(x, 1);
    tpk_tensor *(*const comparisons[])(const tpk_tensor *, const tpk_tensor *) = {
        tpk_tensor_equal,         tpk_tensor_not_equal, tpk_tensor_greater,
        tpk_tensor_greater_equal, tpk_tensor_less,      tpk_tensor_less_equal};
    tpk_tensor *y = tpk_tensor_where(tpk_tensor_greater(x, tpk_tensor_scalar(x, 0)), tpk_tensor_maximum(x, w),
                                     tpk_tensor_minimum(x, w));
    for (int i = 0; i < 6; i++)
        y = tpk_tensor_add(y, tpk_tensor_scale(comparisons[i](place, one), ldexp(1, -i)));
    tpk_tensor *hot =
        tpk_tensor_one_hot(tpk_tensor_greater(tpk_tensor_sum(x, 2, false), tpk_tensor_scalar(x, 0)), WIDTH);
    return tpk_tensor_add(tpk_tensor_multiply(y, tpk_tensor_clip(tpk_tensor_add(x, w), -0.4, 0.7)), hot);
}

static int choices_reference(const double *x, const double *w, double *y) {
    static const double compared[WIDTH] = {1 / 2.0 + 1 / 16.0 + 1 / 32.0, 1 + 1 / 8.0 + 1 / 32.0,
                                           1 / 2.0 + 1 / 4.0 + 1 / 8.0};
    for (int i = 0; i < SIZE; i++) {
        const double *step = i < WIDTH ? x : x + WIDTH;
        y[i] = ((x[i] > 0 ? fmax(x[i], w[i]) : fmin(x[i], w[i])) + compared[i % WIDTH]) *
                   fmin(fmax(x[i] + w[i], -0.4), 0.7) +
               (i % WIDTH == (step[0] + step[1] + step[2] > 0));
    }
    return SIZE;
}

static tpk_tensor *reductions(tpk_tensor *x, tpk_tensor *w) {
    tpk_tensor *z = tpk_tensor_multiply(x, w);
    tpk_tensor *spread = tpk_tensor_subtract(tpk_tensor_max(z, -1, true), tpk_tensor_min(z, 2, true));
    tpk_tensor *level =
        tpk_tensor_add(tpk_tensor_expand_dims(tpk_tensor_mean(z, 1, false), 1), tpk_tensor_sum(w, 0, true));
    return tpk_tensor_add(tpk_tensor_multiply(spread, tpk_tensor_softmax(z, 1)),
                          tpk_tensor_multiply(level, tpk_tensor_log_softmax(z, -1)));
}

static int reductions_reference(const double *x, const double *w, double *y) {
    double z[SIZE];
    for (int i = 0; i < SIZE; i++)
        z[i] = x[i] * w[i];
    for (int i = 0; i < SIZE; i++) {
        const double *s = i < WIDTH ? z : z + WIDTH;
        const int other = (i + WIDTH) % SIZE;
        y[i] = (fmax(fmax(s[0], s[1]), s[2]) - fmin(fmin(s[0], s[1]), s[2])) / (1 + exp(z[other] - z[i])) +
               ((z[i] + z[other]) / 2 + w[i] + w[other]) * (z[i] - log(exp(s[0]) + exp(s[1]) + exp(s[2])));
    }
    return SIZE;
}

/* (x w') x beside (w x'), a product with a weight on each side and one of two batches. */
static tpk_tensor *products(tpk_tensor *x, tpk_tensor *w) {
    tpk_tensor *scores = tpk_tensor_matmul(x, tpk_tensor_transpose(w, TPK_SHAPE(1, 0)));
    tpk_tensor *turned = tpk_tensor_matmul(w, tpk_tensor_transpose(x, TPK_SHAPE(0, 2, 1)));
    return tpk_tensor_reshape(tpk_tensor_concatenate(tpk_tensor_matmul(scores, x), turned, -1),
                              TPK_SHAPE(TPK_ANY, TPK_ANY));
}

static int products_reference(const double *x, const double *w, double *y) {
    double scores[STEPS][STEPS] = {{0}};
    for (int i = 0; i < STEPS * SIZE; i++)
        scores[i / SIZE][i / WIDTH % STEPS] += x[i / SIZE * WIDTH + i % WIDTH] * w[i % SIZE];
    for (int i = 0; i < STEPS; i++)
        for (int j = 0; j < WIDTH + STEPS; j++)
            *y++ = j < WIDTH ? scores[i][0] * x[j] + scores[i][1] * x[WIDTH + j] : scores[j - WIDTH][i];
    return STEPS * (WIDTH + STEPS);
}

static formula formulas[] = {{"arithmetic", arithmetic, arithmetic_reference},
                             {"functions", functions, functions_reference},
                             {"choices", choices, choices_reference},
                             {"reductions", reductions, reductions_reference},
                             {"products", products, products_reference}};

static tpk_tensor *apply_formula(tpk_custom_call *call, void *user_data) {
    const formula *self = user_data;
    return self->traced(
        tpk_custom_input(call, 0),
        tpk_custom_weight(call, TPK_OPTS(custom_weight, .name = "w", .shape = TPK_SHAPE(STEPS, WIDTH))));
}

static tpk_model *custom_model(tpk_shape shape, const tpk_custom_options *options) {
    const started_graph start = start_graph(TPK_ANY, shape);
    return finish_model(start, tpk_custom(start.graph, TPK_NODES(start.input), options));
}

enum { MOST_OUTPUTS = 2 * SIZE };

/* The mean of the squared outputs, which it leaves in y. */
static double reference_loss(const formula *self, const float *x, const double *w, double *y, int *width) {
    double sum = 0;
    for (int row = 0; row < ROWS; row++, y += *width) {
        double input[SIZE];
        for (int i = 0; i < SIZE; i++)
            input[i] = (double)*x++;
        *width = self->reference(input, w, y);
        for (int i = 0; i < *width; i++)
            sum += y[i] * y[i];
    }
    return sum / ROWS / *width;
}

static void check_formula(formula *self, int64_t cores) {
    tpk_model *model =
        custom_model(TPK_SHAPE(STEPS, WIDTH), TPK_OPTS(custom, .function = apply_formula, .user_data = self));
    scramble_weights(model);
    float x[ROWS * SIZE], got[ROWS * MOST_OUTPUTS], zeros[ROWS * MOST_OUTPUTS] = {0};
    double w[SIZE], expected[ROWS * MOST_OUTPUTS];
    uint64_t seed = 5;
    for (int i = 0; i < ROWS * SIZE; i++)
        x[i] = next_float(&seed);
    for (int i = 0; i < SIZE; i++)
        w[i] = (double)weight_values(model, 0)[i];
    int width = 0;
    reference_loss(self, x, w, expected, &width);
    const tpk_array inputs = TPK_ARRAY(x, TPK_FLOAT32, ROWS, STEPS, WIDTH);
    COMPILE(model, cores, .optimizer = SGD(1), .loss = "mse", .precision = TPK_PRECISION_F32);
    predict_into(model, &inputs, 0, got, (int64_t)ROWS * width);
    for (int i = 0; i < ROWS * width; i++)
        assert_near(got[i], expected[i], 1e-5);

    tpk_array targets = {zeros, TPK_FLOAT32, {0}};
    assert_ok(tpk_model_output_shape(model, TPK_DATA(.x = &inputs), 0, &targets.shape));
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = &inputs, .y = &targets), NULL));
    for (int i = 0; i < SIZE; i++) {
        const double before = w[i], step = 1e-6;
        w[i] = before + step;
        const double above = reference_loss(self, x, w, expected, &width);
        w[i] = before - step;
        const double slope = (above - reference_loss(self, x, w, expected, &width)) / (2 * step);
        w[i] = before;
        assert_near(before - (double)weight_values(model, 0)[i], slope, 1e-5 * (1 + fabs(slope)));
    }
    tpk_model_free(model);
}

TEST(values_and_gradients_are_those_of_float64) {
    for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++) {
        print_message("%s\n", formulas[i].name);
        check_formula(&formulas[i], 0);
        check_formula(&formulas[i], 8);
    }
}

/* x (gain + stop_gradient(gain)) + offset */
static tpk_tensor *affine(tpk_custom_call *call, void *user_data) {
    (void)user_data;
    tpk_tensor *gain =
        tpk_custom_weight(call, TPK_OPTS(custom_weight, .name = "gain", .initializer = "constant(1.5)",
                                         .regularizer = "l2(0.25)"));
    tpk_tensor *offset =
        tpk_custom_weight(call, TPK_OPTS(custom_weight, .name = "offset", .shape = TPK_SHAPE(1),
                                         .initializer = "ones", .trainable = TPK_SET(false)));
    return tpk_tensor_add(
        tpk_tensor_multiply(tpk_custom_input(call, 0), tpk_tensor_add(gain, tpk_tensor_stop_gradient(gain))),
        offset);
}

TEST(weights_obey_their_options_and_are_all_that_can_be_saved) {
    const tpk_custom_options *options =
        TPK_OPTS(custom, .name = "mine", .function = affine, .class_name = "Affine");
    tpk_model *model = custom_model(TPK_SHAPE(1), options);
    assert_string_equal(weight_names(model).text, "mine/gain mine/offset");
    COMPILE(model, 0, .optimizer = SGD(0.125), .loss = "mse");
    /* The output is 7, so the slope is 2 (7 - 4) 2 from the loss and 0.75 from the regularizer. */
    assert_ok(tpk_model_train_on_batch(
        model, TPK_DATA(.x = COLUMN((float[]){2}, 1), .y = COLUMN((float[]){4}, 1)), NULL));
    assert_near(weight_values(model, 0)[0], 1.5 - 12.75 / 8, 0);
    assert_near(weight_values(model, 1)[0], 1, 0);

    char *folder = make_folder();
    for (int keras = 2; keras <= 3; keras++) {
        assert_fails(tpk_model_save(model, join_path(folder, keras == 2 ? "a.h5" : "a.keras").text,
                                    TPK_OPTS(save, .keras = keras)),
                     TPK_ERROR_UNSUPPORTED, "layer \"mine\" (Affine) is a custom layer", "weights");
        const path_text path = join_path(folder, keras == 2 ? "b.h5" : "b.weights.h5");
        assert_ok(tpk_model_save_weights(model, path.text, NULL));
        tpk_model *other = custom_model(TPK_SHAPE(1), options);
        assert_ok(tpk_model_load_weights(other, path.text, NULL));
        assert_true(same_weights(model, other));
        tpk_model_free(other);
    }
    remove_folder(folder);
    tpk_model_free(model);
}

/* The first output is the number of steps that are not masked. The second has the steps above 2. */
static tpk_tensor *count_steps(tpk_custom_call *call, void *user_data) {
    (void)user_data;
    tpk_tensor *x = tpk_custom_input(call, 0);
    tpk_custom_set_output(call, 1, x);
    tpk_custom_set_mask(call, 1, tpk_tensor_greater(tpk_tensor_sum(x, -1, false), tpk_tensor_scalar(x, 2)));
    return tpk_tensor_sum(tpk_custom_mask(call, 0), 1, true);
}

TEST(masks_come_in_and_go_out_at_any_length) {
    for (int masked = 0; masked < 2; masked++) {
        const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(TPK_ANY, 1));
        tpk_node *x = masked ? tpk_masking(start.graph, start.input, NULL) : start.input;
        tpk_node *count = tpk_custom(start.graph, TPK_NODES(x),
                                     TPK_OPTS(custom, .function = count_steps, .output_count = 2));
        assert_int_equal(tpk_node_shape(count).dims[1], 1);
        assert_int_equal(tpk_node_shape(tpk_node_output(count, 1)).dims[1], TPK_ANY);
        tpk_node *mean = tpk_global_average_pooling_1d(start.graph, tpk_node_output(count, 1), NULL);
        tpk_model *model = finish_model(start, tpk_concatenate(start.graph, TPK_NODES(count, mean), NULL));
        for (int steps = 3; steps <= 4; steps++) {
            float got[2];
            predict_into(model, &TPK_ARRAY(((float[]){1, 0, 3, 7}), TPK_FLOAT32, 1, steps, 1), 0, got, 2);
            assert_near(got[0], steps - masked, 0);
            assert_near(got[1], steps == 3 ? 3 : 5, 0);
        }
        tpk_model_free(model);
    }
}

static tpk_tensor *draws_in_training(tpk_custom_call *call, void *user_data) {
    (void)user_data;
    tpk_tensor *x = tpk_custom_input(call, 0);
    return tpk_tensor_add(
        tpk_custom_training(call) ? tpk_custom_uniform(call, x) : x,
        tpk_custom_weight(call, TPK_OPTS(custom_weight, .name = "bias", .initializer = "zeros")));
}

static tpk_tensor *logarithm(tpk_custom_call *call, void *user_data) {
    (void)user_data;
    return tpk_tensor_multiply(
        tpk_tensor_log(tpk_custom_input(call, 0)),
        tpk_custom_weight(call, TPK_OPTS(custom_weight, .name = "factor", .initializer = "ones")));
}

TEST(padding_rows_do_not_spoil_a_layer_that_is_undefined_at_zero) {
    const float x[] = {2, 2, 2}, y[] = {0, 0, 0};
    tpk_model *model = custom_model(TPK_SHAPE(1), TPK_OPTS(custom, .function = logarithm));
    COMPILE(model, 8, .optimizer = SGD(0.5), .loss = "mse");
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(x, 3), .y = COLUMN(y, 3)), NULL));
    assert_near(weight_values(model, 0)[0], 1 - log(2) * log(2), 1e-6);
    tpk_model_free(model);
}

/* Adds the start of a table of six positions; in training it keeps only two steps, if `user_data` says so. */
static tpk_tensor *add_positions(tpk_custom_call *call, void *user_data) {
    tpk_tensor *x = tpk_custom_input(call, 0);
    x = tpk_tensor_add(x, tpk_tensor_slice(tpk_tensor_arange(x, 6), 0, 0, tpk_tensor_shape(x).dims[1]));
    return user_data && tpk_custom_training(call) ? tpk_tensor_slice(x, 1, 0, 2) : x;
}

TEST(a_table_can_be_sliced_to_an_open_size) {
    float x[] = {5, 5, 5}, got[3];
    tpk_model *model =
        custom_model(TPK_SHAPE(TPK_ANY), TPK_OPTS(custom, .function = add_positions, .open_size = 6));
    predict_into(model, &TPK_ARRAY(x, TPK_FLOAT32, 1, 3), 0, got, 3);
    for (int i = 0; i < 3; i++)
        assert_near(got[i], 5 + i, 0);
    tpk_model_free(model);
}

TEST(an_output_must_have_one_shape_in_all_steps) {
    float x[] = {5, 5, 5};
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(TPK_ANY));
    tpk_node *cropped =
        tpk_custom(start.graph, TPK_NODES(start.input),
                   TPK_OPTS(custom, .function = add_positions, .user_data = x, .open_size = 6));
    tpk_model *model = finish_model(
        start, tpk_custom(start.graph, TPK_NODES(cropped), TPK_OPTS(custom, .function = logarithm)));
    COMPILE(model, 0, .loss = "mse");
    const tpk_array *rows = &TPK_ARRAY(x, TPK_FLOAT32, 1, 3);
    assert_fails(tpk_model_train_on_batch(model, TPK_DATA(.x = rows, .y = rows), NULL), TPK_ERROR_SHAPE,
                 "(None, 2) in this step, but (None, 3)");
    tpk_model_free(model);
}

TEST(a_layer_knows_whether_it_trains_and_can_draw) {
    enum { COUNT = 4096 };
    static const float zeros[COUNT];
    tpk_model *model = custom_model(TPK_SHAPE(1), TPK_OPTS(custom, .function = draws_in_training));
    COMPILE(model, 0, .optimizer = SGD(0.5), .loss = "mse");
    const tpk_data *data = TPK_DATA(.x = COLUMN(zeros, COUNT), .y = COLUMN(zeros, COUNT));
    assert_near(evaluated(model, data, 0, "loss"), 0, 0);
    assert_ok(tpk_model_train_on_batch(model, data, NULL));
    assert_near(weight_values(model, 0)[0], -0.5, 5 * sqrt(1.0 / 12 / COUNT));
    tpk_model_free(model);
}

static const struct {
    tpk_status status;
    const char *message;
} faults[] = {
    {TPK_ERROR_SHAPE, "add: the shapes (None, 2, 3) and (2,) do not broadcast"},
    {TPK_ERROR_SHAPE, "multiply: the shapes (None, 2, 3) and (None, 3) do not broadcast"},
    {TPK_ERROR_SHAPE, "mean: axis 0 is the batch of the shape (None, 2, 3)"},
    {TPK_ERROR_SHAPE, "softmax: axis -4 is outside"},
    {TPK_ERROR_SHAPE, "matmul: the shapes (None, 2, 3) and (None, 2, 3) cannot be multiplied"},
    {TPK_ERROR_SHAPE, "reshape: the shape (None, 2, 3) cannot become (None, 4, None)"},
    {TPK_ERROR_SHAPE, "reshape: the shape of a batch must start with TPK_ANY"},
    {TPK_ERROR_SHAPE, "transpose: the order (1, 0, 2)"},
    {TPK_ERROR_SHAPE, "slice: axis 2 of the shape (None, 2, 3) has no 2 places from -1"},
    {TPK_ERROR_SHAPE, "concatenate: the shapes (None, 2, 3) and (None, 3)"},
    {TPK_ERROR_SHAPE, "its output 0 has the shape (2,), which is not a batch"},
    {TPK_ERROR_SHAPE, "the mask of its output 0 has the shape (None, 3)"},
    {TPK_ERROR_ARGUMENT, "activation: "},
    {TPK_ERROR_ARGUMENT, "it has no input 1"},
    {TPK_ERROR_ARGUMENT, "a weight needs a name"},
    {TPK_ERROR_ARGUMENT, "my own words"},
    {TPK_ERROR_ARGUMENT, "its output is NULL"},
};

static tpk_tensor *commit_fault(tpk_custom_call *call, size_t fault) {
    tpk_tensor *x = tpk_custom_input(call, 0), *pair = tpk_tensor_arange(x, 2),
               *sums = tpk_tensor_sum(x, 1, false);
    // clang-format off
    switch (fault) {
    case 0: return tpk_tensor_add(x, pair);
    case 1: return tpk_tensor_multiply(x, sums);
    case 2: return tpk_tensor_mean(x, 0, true);
    case 3: return tpk_tensor_softmax(x, -4);
    case 4: return tpk_tensor_matmul(x, x);
    case 5: return tpk_tensor_reshape(x, TPK_SHAPE(TPK_ANY, 4, TPK_ANY));
    case 6: return tpk_tensor_reshape(x, TPK_SHAPE(1, 6));
    case 7: return tpk_tensor_transpose(x, TPK_SHAPE(1, 0, 2));
    case 8: return tpk_tensor_slice(x, 2, -1, 2);
    case 9: return tpk_tensor_concatenate(x, sums, 1);
    case 10: return pair;
    case 11: tpk_custom_set_mask(call, 0, sums); return x;
    case 12: return tpk_tensor_activation(x, "bent");
    case 13: return tpk_custom_input(call, 1);
    case 14: return tpk_custom_weight(call, NULL);
    case 15: return tpk_tensor_fail(x, "my own words");
    default: return NULL;
    }
    // clang-format on
}

/* The ops after the fault must leave its message alone. */
static tpk_tensor *faulty(tpk_custom_call *call, void *user_data) {
    tpk_tensor *x = tpk_custom_input(call, 0), *result = commit_fault(call, *(const size_t *)user_data);
    if (!result && *(const size_t *)user_data + 1 < sizeof faults / sizeof *faults)
        assert_null(tpk_tensor_sum(x, 9, false));
    return tpk_tensor_exp(result);
}

TEST(the_first_fault_is_reported_with_the_layer) {
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(STEPS, WIDTH));
        assert_null(tpk_custom(start.graph, TPK_NODES(start.input),
                               TPK_OPTS(custom, .name = "mine", .function = faulty, .user_data = &i)));
        assert_fails(tpk_graph_status(start.graph), faults[i].status,
                     "layer \"mine\" (Custom): ", faults[i].message);
        tpk_graph_free(start.graph);
    }
}

static tpk_tensor *weighted_steps(tpk_custom_call *call, void *user_data) {
    (void)user_data;
    tpk_tensor *x = tpk_custom_input(call, 0);
    return tpk_tensor_multiply(
        x, tpk_custom_weight(
               call, TPK_OPTS(custom_weight, .name = "w", .shape = TPK_SHAPE(tpk_tensor_shape(x).dims[1]))));
}

TEST(bad_options_and_weights_of_open_size_are_refused) {
    const struct {
        const tpk_custom_options *options;
        tpk_status status;
        const char *message;
    } cases[] = {
        {NULL, TPK_ERROR_ARGUMENT, "its function is NULL"},
        {TPK_OPTS(custom, .function = affine, .class_name = "Dense"), TPK_ERROR_ARGUMENT,
         "class_name \"Dense\""},
        {TPK_OPTS(custom, .function = affine, .output_count = 2), TPK_ERROR_ARGUMENT,
         "did not set its output 1"},
        {TPK_OPTS(custom, .function = weighted_steps), TPK_ERROR_SHAPE, "cannot follow a size that is open"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(TPK_ANY));
        assert_null(tpk_custom(start.graph, TPK_NODES(start.input), cases[i].options));
        assert_fails(tpk_graph_status(start.graph), cases[i].status, cases[i].message);
        tpk_graph_free(start.graph);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_gradients_are_those_of_float64),
        cmocka_unit_test(weights_obey_their_options_and_are_all_that_can_be_saved),
        cmocka_unit_test(masks_come_in_and_go_out_at_any_length),
        cmocka_unit_test(padding_rows_do_not_spoil_a_layer_that_is_undefined_at_zero),
        cmocka_unit_test(a_table_can_be_sliced_to_an_open_size),
        cmocka_unit_test(an_output_must_have_one_shape_in_all_steps),
        cmocka_unit_test(a_layer_knows_whether_it_trains_and_can_draw),
        cmocka_unit_test(the_first_fault_is_reported_with_the_layer),
        cmocka_unit_test(bad_options_and_weights_of_open_size_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
