/* Keras's initializers. */
#include "layers/initializers.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/memory.h"
#include "base/options.h"

static tpk_status fill_with(float *values, const tpk_shape *shape, float value) {
    const int64_t count = tpk_shape_elements(shape);
    for (int64_t i = 0; i < count; i++)
        values[i] = value;
    return TPK_OK;
}

static tpk_status zeros(float *values, const tpk_shape *shape, random_key key) {
    (void)key;
    return fill_with(values, shape, 0);
}

static tpk_status ones(float *values, const tpk_shape *shape, random_key key) {
    (void)key;
    return fill_with(values, shape, 1);
}

static tpk_status uniform(float *values, const tpk_shape *shape, random_key key) {
    tpk_random_uniform(key, 0.05F, values, tpk_shape_elements(shape));
    return TPK_OK;
}

/* A vector's length is both its fan in and its fan out. */
static tpk_status glorot_uniform(float *values, const tpk_shape *shape, random_key key) {
    const double fans = (double)(shape->dims[0] + shape->dims[shape->rank - 1]);
    tpk_random_uniform(key, (float)sqrt(6 / fans), values, tpk_shape_elements(shape));
    return TPK_OK;
}

/* In several sums at once, which a compiler can keep in vectors. */
static double inner_product(const double *a, const double *b, int64_t length) {
    enum { SUMS = 8 };
    double sums[SUMS] = {0}, sum = 0;
    int64_t done = 0;
    for (; done + SUMS <= length; done += SUMS)
        for (int i = 0; i < SUMS; i++)
            sums[i] += a[done + i] * b[done + i];
    for (; done < length; done++)
        sum += a[done] * b[done];
    for (int i = 0; i < SUMS; i++)
        sum += sums[i];
    return sum;
}

/* Gram-Schmidt on normal draws gives the Q of a QR decomposition whose R has a positive diagonal, as Keras
 * takes it. The vectors are the matrix's rows or its columns, whichever are fewer. */
static tpk_status orthogonal(float *values, const tpk_shape *shape, random_key key) {
    const int64_t rows = shape->dims[0], columns = shape->dims[1];
    const int64_t count = min64(rows, columns), length = max64(rows, columns);
    double *vectors = tpk_allocate((size_t)(count * length), sizeof *vectors);
    if (!vectors)
        return TPK_OUT_OF_MEMORY();
    for (int64_t i = 0; i < count; i++) {
        double *vector = vectors + i * length;
        for (int64_t k = 0; k < length; k++)
            vector[k] = tpk_random_normal(key, (uint64_t)(i * length + k));
        for (const double *earlier = vectors; earlier < vector; earlier += length) {
            const double overlap = inner_product(vector, earlier, length);
            for (int64_t k = 0; k < length; k++)
                vector[k] -= overlap * earlier[k];
        }
        const double norm = sqrt(inner_product(vector, vector, length));
        for (int64_t k = 0; k < length; k++) {
            vector[k] /= norm;
            values[rows < columns ? i * columns + k : k * columns + i] = (float)vector[k];
        }
    }
    tpk_release(vectors);
    return TPK_OK;
}

static const initializer initializers[] = {
    {"zeros", zeros, 1},
    {"ones", ones, 1},
    {"uniform", uniform, 1},
    {"random_uniform", uniform, 1},
    {"glorot_uniform", glorot_uniform, 1},
    {"orthogonal", orthogonal, 2},
};

tpk_status tpk_find_initializer(const char *name, const char *fallback, int rank, const initializer **found) {
    const initializer *row = TPK_FIND_ROW(initializers, name ? name : fallback, "initializer");
    if (!row)
        return TPK_ERROR_ARGUMENT;
    if (rank < row->min_rank)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the initializer \"%s\" is for matrices, not for a bias",
                        row->name);
    *found = row;
    return TPK_OK;
}

/* A parameter that is absent has the value that we need. */
static bool has_number(const config *parameters, const char *key, double wanted) {
    const config *value = tpk_config_get(parameters, key);
    return !value || fabs(value->real - wanted) < 1e-7;
}

static bool has_string(const config *parameters, const char *key, const char *wanted) {
    const char *value = tpk_config_get_string(parameters, key);
    return value && strcmp(value, wanted) == 0;
}

const char *tpk_initializer_in_config(const config *value) {
    static const struct {
        const char *class_name, *name;
    } classes[] = {{"Zeros", "zeros"},
                   {"zero", "zeros"},
                   {"Ones", "ones"},
                   {"one", "ones"},
                   {"RandomUniform", "uniform"},
                   {"GlorotUniform", "glorot_uniform"},
                   {"Orthogonal", "orthogonal"},
                   {"OrthogonalInitializer", "orthogonal"}};
    const char *name = value->string ? value->string : tpk_config_get_string(value, "class_name");
    const config *parameters = tpk_config_get(value, "config");
    if (!name || !has_number(parameters, "minval", -0.05) || !has_number(parameters, "maxval", 0.05) ||
        !has_number(parameters, "gain", 1) || !has_number(parameters, "scale", 1))
        return NULL;
    if (strcmp(name, "VarianceScaling") == 0)
        return has_string(parameters, "mode", "fan_avg") && has_string(parameters, "distribution", "uniform")
                   ? "glorot_uniform"
                   : NULL;
    for (size_t i = 0; i < TPK_COUNT(classes); i++)
        if (strcmp(name, classes[i].class_name) == 0)
            return classes[i].name;
    return TPK_FIND_ROW(initializers, name, "initializer") ? name : NULL;
}
