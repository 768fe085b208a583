/* Initial weights, against the distributions that Keras documents. */
#include <math.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_imdb_model_starts_as_in_keras),
        cmocka_unit_test(glorot_counts_both_fans),
        cmocka_unit_test(a_tall_or_square_orthogonal_matrix_has_orthonormal_columns),
        cmocka_unit_test(the_forget_bias_can_be_left_at_zero),
        cmocka_unit_test(the_seed_alone_decides_the_weights),
        cmocka_unit_test(layers_of_one_shape_start_differently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
