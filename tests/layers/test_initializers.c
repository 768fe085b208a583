/* Initial weights, against the distributions that Keras documents. */
#include <math.h>
#include <string.h>

#include "support/models.h"

enum { EMBEDDINGS, KERNEL, RECURRENT_KERNEL, BIAS, OUTPUT_KERNEL, OUTPUT_BIAS };

/* Each statistic may be five of its standard errors from what U(-limit, limit) gives. */
static void assert_uniform(tpk_model *model, size_t index, double limit) {
    const float *values = weight_values(model, index);
    const int64_t count = weight_size(model, index);
    const double n = (double)count;
    double low = 0, high = 0, sum = 0, squares = 0, neighbours = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = (double)values[i] / limit;
        low = fmin(low, value);
        high = fmax(high, value);
        sum += value;
        squares += value * value;
        neighbours += value * (double)values[(i + 1) % count] / limit;
    }
    assert_true(low >= -1 - 1e-7 && high <= 1 + 1e-7);
    assert_true(low < -1 + 30 / n && high > 1 - 30 / n); /* By chance, once in e^15. */
    assert_near(sum / n, 0, 5 * sqrt(1.0 / 3 / n));
    assert_near(squares / n, 1.0 / 3, 5 * sqrt(4.0 / 45 / n));
    assert_near(neighbours / n, 0, 5 * sqrt(1.0 / 9 / n));
}

static void assert_orthonormal(const float *values, int64_t rows, int64_t columns) {
    const int64_t count = rows < columns ? rows : columns, length = rows * columns / count;
    const int64_t next_vector = rows < columns ? columns : 1, next_element = rows < columns ? 1 : columns;
    double fourth_powers = 0;
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < count; j++) {
            double product = 0;
            for (int64_t k = 0; k < length * next_element; k += next_element)
                product += (double)values[i * next_vector + k] * (double)values[j * next_vector + k];
            assert_near(product, i == j, 2e-7);
        }
    /* On a uniform sphere in n dimensions E[x^4] is 3 / (n (n + 2)), which an identity matrix is far from. */
    for (int64_t i = 0; i < rows * columns; i++)
        fourth_powers += pow((double)values[i], 4);
    assert_near(fourth_powers / (double)count * (double)(length + 2), 3,
                5 * sqrt(96 / (double)(rows * columns)));
}

static void assert_all(const float *values, int64_t count, double expected) {
    for (int64_t i = 0; i < count; i++)
        assert_near(values[i], expected, 0);
}

TEST(the_imdb_model_starts_as_in_keras) {
    tpk_model *model = sentiment_model(IMDB_SIZES, TPK_ANY, 1);
    assert_uniform(model, EMBEDDINGS, 0.05);
    assert_uniform(model, KERNEL, sqrt(6.0 / (128 + 128)));
    assert_orthonormal(weight_values(model, RECURRENT_KERNEL), 32, 128);
    assert_all(weight_values(model, BIAS), 32, 0);
    assert_all(weight_values(model, BIAS) + 32, 32, 1);
    assert_all(weight_values(model, BIAS) + 64, 64, 0);
    assert_all(weight_values(model, OUTPUT_BIAS), 1, 0);
    tpk_model_free(model);
}

static tpk_model *dense_model(int64_t features, int64_t units, const char *kernel, const char *bias) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(features));
    const tpk_dense_options *dense =
        TPK_OPTS(dense, .units = units, .kernel_initializer = kernel, .bias_initializer = bias);
    return finish_model(started, tpk_dense(started.graph, started.input, dense));
}

TEST(glorot_counts_both_fans) {
    tpk_model *model = dense_model(30, 2000, NULL, "glorot_uniform");
    assert_uniform(model, 0, sqrt(6.0 / (30 + 2000)));
    assert_uniform(model, 1, sqrt(6.0 / (2000 + 2000)));
    tpk_model_free(model);
}

TEST(a_tall_or_square_orthogonal_matrix_has_orthonormal_columns) {
    for (int64_t rows = 64; rows <= 192; rows += 128) {
        tpk_model *model = dense_model(rows, 64, "orthogonal", "ones");
        assert_orthonormal(weight_values(model, 0), rows, 64);
        assert_all(weight_values(model, 1), 64, 1);
        tpk_model_free(model);
    }
}

TEST(the_forget_bias_can_be_left_at_zero) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(2, 2));
    const tpk_lstm_options *lstm = TPK_OPTS(lstm, .units = 3, .unit_forget_bias = TPK_SET(false));
    tpk_model *model = finish_model(started, tpk_lstm(started.graph, started.input, lstm));
    assert_all(weight_values(model, 2), 12, 0);
    tpk_model_free(model);
}

TEST(the_seed_alone_decides_the_weights) {
    tpk_model *first = sentiment_model(SMALL_SIZES, TPK_ANY, 7), *again = sentiment_model(SMALL_SIZES, 16, 7);
    weight_values(again, OUTPUT_KERNEL); /* Weights are drawn when first needed, in any order. */
    assert_true(same_weights(first, again));
    const uint64_t others[] = {0, 8, 7 + (UINT64_C(1) << 32)};
    for (size_t i = 0; i < 3; i++) {
        tpk_model *other = sentiment_model(SMALL_SIZES, TPK_ANY, others[i]);
        for (size_t k = EMBEDDINGS; k <= RECURRENT_KERNEL; k++)
            assert_true(relative_error(weight_values(other, k), weight_values(first, k),
                                       weight_size(first, k)) > 0.5);
        tpk_model_free(other);
    }
    tpk_model_free(first);
    tpk_model_free(again);
}

TEST(layers_of_one_shape_start_differently) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(8));
    tpk_node *hidden = tpk_dense(started.graph, started.input, TPK_OPTS(dense, .units = 8));
    tpk_model *model = finish_model(started, tpk_dense(started.graph, hidden, TPK_OPTS(dense, .units = 8)));
    assert_true(relative_error(weight_values(model, 0), weight_values(model, 2), 64) > 0.5);
    tpk_model_free(model);
}

enum { FAN_IN = 300, FAN_OUT = 100, KERNEL_SIZE = FAN_IN * FAN_OUT };

static tpk_model *dense_from(const char *initializer) {
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(FAN_IN));
    return finish_model(start,
                        tpk_dense(start.graph, start.input,
                                  TPK_OPTS(dense, .units = FAN_OUT, .kernel_initializer = initializer)));
}

/* Of a distribution with variance 1: its fourth moment and its bound. */
typedef struct {
    double kurtosis, bound;
} distribution;

/* A normal distribution that is cut off at 2 keeps this much of its variance. */
#define CUT_VARIANCE 0.7737413

static const distribution UNIFORM = {1.8, 1.7320509}, NORMAL = {3, INFINITY},
                          TRUNCATED = {2.365537, 2.273695};

TEST(each_random_initializer_has_the_moments_of_its_distribution) {
    static const struct {
        const char *text;
        const distribution *shape;
        double mean, variance;
    } cases[] = {
        {"random_uniform(1, 4)", &UNIFORM, 2.5, 0.75},
        {"random_normal", &NORMAL, 0, 0.0025},
        {"random_normal(stddev=2, mean=-1)", &NORMAL, -1, 4},
        {"truncated_normal(1, 0.5)", &TRUNCATED, 1, 0.25 * CUT_VARIANCE},
        {"glorot_uniform", &UNIFORM, 0, 2.0 / (FAN_IN + FAN_OUT)},
        {"glorot_normal", &TRUNCATED, 0, 2.0 / (FAN_IN + FAN_OUT)},
        {"he_uniform", &UNIFORM, 0, 2.0 / FAN_IN},
        {"he_normal", &TRUNCATED, 0, 2.0 / FAN_IN},
        {"lecun_uniform", &UNIFORM, 0, 1.0 / FAN_IN},
        {"lecun_normal", &TRUNCATED, 0, 1.0 / FAN_IN},
        {"variance_scaling", &TRUNCATED, 0, 1.0 / FAN_IN},
        {"variance_scaling(3, 'fan_out', \"untruncated_normal\")", &NORMAL, 0, 3.0 / FAN_OUT},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tpk_model *model = dense_from(cases[i].text);
        const float *values = weight_values(model, 0);
        double moments[5] = {0};
        for (int j = 0; j < KERNEL_SIZE; j++) {
            const double z = ((double)values[j] - cases[i].mean) / sqrt(cases[i].variance);
            assert_true(fabs(z) <= cases[i].shape->bound + 1e-6);
            for (int power = 1; power <= 4; power++)
                moments[power] += pow(z, power) / KERNEL_SIZE;
        }
        /* Five standard errors of a normal distribution, whose are the largest. */
        assert_near(moments[1], 0, 5 * sqrt(1.0 / KERNEL_SIZE));
        assert_near(moments[2], 1, 5 * sqrt(2.0 / KERNEL_SIZE));
        assert_near(moments[4], cases[i].shape->kurtosis, 5 * sqrt(96.0 / KERNEL_SIZE));
        tpk_model_free(model);
    }
}

TEST(text_may_be_spelled_as_in_python) {
    static const char *const spellings[] = {"constant(0.25)",
                                            "Constant(value=.25)",
                                            " CONSTANT ( Value = +2.5E-1 ) \r\n",
                                            "constant(25e-2)",
                                            "identity(gain=0.25)",
                                            "random_uniform(0.25, maxval=0.25)",
                                            "keras.initializers.RandomUniform(0.25, 0.25, seed=7)",
                                            "uniform(0.25, 0.25, seed=None)"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        tpk_model *model = dense_from(spellings[i]);
        assert_near(weight_values(model, 0)[FAN_OUT + 1], 0.25, 0);
        assert_near(weight_values(model, 0)[1], strstr(spellings[i], "identity") ? 0 : 0.25, 0);
        tpk_model_free(model);
    }
}

/* The kernel is (3, -4), and the data give it no loss and no gradient. */
static tpk_model *idle_model(const char *regularizer, const char *constraint, double *loss) {
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(2));
    tpk_model *model =
        finish_model(start, tpk_dense(start.graph, start.input,
                                      TPK_OPTS(dense, .units = 1, .kernel_regularizer = regularizer,
                                               .kernel_constraint = constraint)));
    set_weight_values(model, 0, (float[]){3, -4});
    COMPILE(model, 0, .optimizer = SGD(0), .loss = "mse");
    const float zeros[2] = {0};
    const tpk_data *data = TPK_DATA(.x = &TPK_ARRAY(zeros, TPK_FLOAT32, 1, 2), .y = COLUMN(zeros, 1));
    *loss = evaluated(model, data, 0, "loss");
    assert_ok(tpk_model_train_on_batch(model, data, NULL));
    return model;
}

TEST(regularizers_and_constraints_take_their_arguments_from_text) {
    static const struct {
        const char *regularizer, *constraint;
        double loss, kernel[2];
    } cases[] = {
        {"l2(1e-4)", "non_neg", 25e-4, {3, 0}},
        {"l1", "max_norm", 0.07, {1.2, -1.6}},
        {"L1L2(l2=2, l1=0.5)", "max_norm(3.5, axis=1)", 53.5, {3, -3.5}},
        {"l1_l2(1)", "UnitNorm(axis=[0, 1])", 7, {0.6, -0.8}},
        {"regularizers.l2(l=2)", "tf.keras.constraints.UnitNorm(axis=(0, 1))", 50, {0.6, -0.8}},
        {"l1(l=2)", "max_norm(3.5, axis=(1,))", 14, {3, -3.5}},
        {"l2()", "min_max_norm(10, 20, 0.5)", 0.25, {4.5, -6}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double loss = 0;
        tpk_model *model = idle_model(cases[i].regularizer, cases[i].constraint, &loss);
        assert_near(loss, cases[i].loss, 1e-6 * cases[i].loss);
        for (int j = 0; j < 2; j++)
            assert_near(weight_values(model, 0)[j], cases[i].kernel[j], 1e-6);
        tpk_model_free(model);
    }
}

TEST(bad_text_is_refused_with_the_option_and_the_fault) {
    static const struct {
        const char *initializer, *regularizer, *constraint, *message;
    } cases[] = {
        {"xavier", .message = "kernel_initializer: \"xavier\" is none of: zeros, ones"},
        {"variance_scaling(mode=fan)", .message = "fan_avg"},
        {"constant(1e999)", .message = "must be a finite number"},
        {.regularizer = "l2(0,01)", .message = "a number takes a point"},
        {.regularizer = "l2(1e-4", .message = "')' is missing; the form is l2(l2)"},
        {.regularizer = "l2(1e-4) l1", .message = "there is text after it"},
        {.regularizer = "l2(lambda=1)", .message = "no argument \"lambda\"; the form is l2(l2)"},
        {.regularizer = "l1_l2(l=1)", .message = "no argument \"l\""},
        {"zeros(seed=1)", .message = "no argument \"seed\""},
        {"he_normal(seed=0.5)", .message = "seed must be an integer"},
        {.regularizer = "l1_l2(1, l1=2)", .message = "given twice"},
        {.regularizer = "l2(l2=)", .message = "has no value"},
        {.regularizer = "l2(small)", .message = "must be a finite number"},
        {.regularizer = "l1(-1)", .message = "must not be negative"},
        {.constraint = "max_norm(1, 0.5)", .message = "axis must be an integer"},
        {.constraint = "max_norm(axis=2)", .message = "kernel_constraint: its axis is 2"},
        {.constraint = "min_max_norm(2, 1)", .message = "no norm is from 2 to 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(2));
        assert_null(tpk_dense(start.graph, start.input,
                              TPK_OPTS(dense, .units = 1, .kernel_initializer = cases[i].initializer,
                                       .kernel_regularizer = cases[i].regularizer,
                                       .kernel_constraint = cases[i].constraint)));
        assert_fails(tpk_graph_status(start.graph), TPK_ERROR_ARGUMENT, "layer \"dense\"", cases[i].message);
        tpk_graph_free(start.graph);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_imdb_model_starts_as_in_keras),
        cmocka_unit_test(glorot_counts_both_fans),
        cmocka_unit_test(a_tall_or_square_orthogonal_matrix_has_orthonormal_columns),
        cmocka_unit_test(the_forget_bias_can_be_left_at_zero),
        cmocka_unit_test(the_seed_alone_decides_the_weights),
        cmocka_unit_test(layers_of_one_shape_start_differently),
        cmocka_unit_test(each_random_initializer_has_the_moments_of_its_distribution),
        cmocka_unit_test(text_may_be_spelled_as_in_python),
        cmocka_unit_test(regularizers_and_constraints_take_their_arguments_from_text),
        cmocka_unit_test(bad_text_is_refused_with_the_option_and_the_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
