/* Keras's initializers. */
#include "layers/initializers.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/memory.h"
#include "base/options.h"

/* Of a standard normal distribution that is cut off at 2. */
static const double TRUNCATED_DEVIATION = 0.87962566103423978;

static tpk_status constant(const initializer *self, float *values, const tpk_shape *shape, random_key key) {
    (void)key;
    const int64_t count = tpk_shape_elements(shape);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)self->center;
    return TPK_OK;
}

static tpk_status identity(const initializer *self, float *values, const tpk_shape *shape, random_key key) {
    constant(self, values, shape, key);
    for (int64_t i = 0; i < min64(shape->dims[0], shape->dims[1]); i++)
        values[i * shape->dims[1] + i] = (float)self->spread;
    return TPK_OK;
}

static tpk_status uniform(const initializer *self, float *values, const tpk_shape *shape, random_key key) {
    const int64_t count = tpk_shape_elements(shape);
    tpk_random_uniform(key, (float)self->spread, values, count);
    for (int64_t i = 0; i < count; i++)
        values[i] += (float)self->center;
    return TPK_OK;
}

static tpk_status normal(const initializer *self, float *values, const tpk_shape *shape, random_key key) {
    const int64_t count = tpk_shape_elements(shape);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)(self->center + self->spread * tpk_random_normal(key, (uint64_t)i));
    return TPK_OK;
}

static tpk_status truncated(const initializer *self, float *values, const tpk_shape *shape, random_key key) {
    const int64_t count = tpk_shape_elements(shape);
    uint64_t draws = 0;
    for (int64_t i = 0; i < count;) {
        const double draw = tpk_random_normal(key, draws++);
        if (fabs(draw) <= 2)
            values[i++] = (float)(self->center + self->spread * draw);
    }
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
static tpk_status orthogonal(const initializer *self, float *values, const tpk_shape *shape, random_key key) {
    const int64_t columns = shape->dims[shape->rank - 1], rows = tpk_shape_elements(shape) / columns;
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
            values[rows < columns ? i * columns + k : k * columns + i] = (float)(self->spread * vector[k]);
        }
    }
    tpk_release(vectors);
    return TPK_OK;
}

enum {
    ZEROS,
    ONES,
    CONSTANT,
    UNIFORM,
    SHORT_UNIFORM,
    NORMAL,
    SHORT_NORMAL,
    TRUNCATED,
    ORTHOGONAL,
    IDENTITY,
    VARIANCE_SCALING,
    FIRST_PRESET
};

const object_class tpk_initializer_classes[] = {
    [ZEROS] = {"zeros", "Zeros", {NULL}},
    [ONES] = {"ones", "Ones", {NULL}},
    [CONSTANT] = {"constant", "Constant", {"value"}},
    [UNIFORM] = {"random_uniform", "RandomUniform", {"minval", "maxval", "seed"}},
    [SHORT_UNIFORM] = {"uniform", "RandomUniform", {"minval", "maxval", "seed"}},
    [NORMAL] = {"random_normal", "RandomNormal", {"mean", "stddev", "seed"}},
    [SHORT_NORMAL] = {"normal", "RandomNormal", {"mean", "stddev", "seed"}},
    [TRUNCATED] = {"truncated_normal", "TruncatedNormal", {"mean", "stddev", "seed"}},
    [ORTHOGONAL] = {"orthogonal", "Orthogonal", {"gain", "seed"}},
    [IDENTITY] = {"identity", "Identity", {"gain"}},
    [VARIANCE_SCALING] = {"variance_scaling", "VarianceScaling", {"scale", "mode", "distribution", "seed"}},
    {"glorot_uniform", "GlorotUniform", {"seed"}},
    {"glorot_normal", "GlorotNormal", {"seed"}},
    {"he_uniform", "HeUniform", {"seed"}},
    {"he_normal", "HeNormal", {"seed"}},
    {"lecun_uniform", "LecunUniform", {"seed"}},
    {"lecun_normal", "LecunNormal", {"seed"}},
    {NULL, NULL, {NULL}},
};

typedef struct {
    double scale;
    const char *mode, *distribution;
} variance_scaling;

/* From FIRST_PRESET on. */
static const variance_scaling presets[] = {
    {1, "fan_avg", "uniform"},         {1, "fan_avg", "truncated_normal"}, {2, "fan_in", "uniform"},
    {2, "fan_in", "truncated_normal"}, {1, "fan_in", "uniform"},           {1, "fan_in", "truncated_normal"},
};

static tpk_status scale_variance(variance_scaling given, initializer *made) {
    static const struct fan_mode {
        const char *name;
        double per_input;
    } modes[] = {{"fan_in", 1}, {"fan_out", 0}, {"fan_avg", 0.5}};
    static const char *const distributions[] = {"uniform", "untruncated_normal", "truncated_normal",
                                                "normal"};
    const struct fan_mode *mode = TPK_FIND_ROW(modes, given.mode, "mode");
    const char *const *distribution =
        mode ? TPK_FIND_ROW(distributions, given.distribution, "distribution") : NULL;
    if (!distribution)
        return TPK_ERROR_ARGUMENT;
    if (given.scale <= 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the scale is %g; it must be positive", given.scale);
    made->per_input = mode->per_input;
    made->per_output = 1 - mode->per_input;
    made->fill = distribution == distributions       ? uniform
                 : distribution == distributions + 1 ? normal
                                                     : truncated;
    made->spread = sqrt(given.scale * (made->fill == uniform ? 3 : 1)) /
                   (made->fill == truncated ? TRUNCATED_DEVIATION : 1);
    return TPK_OK;
}

static tpk_status read_variance_scaling(const known_object *object, initializer *made) {
    const char *mode = tpk_config_get_string(object->arguments, "mode");
    const char *distribution = tpk_config_get_string(object->arguments, "distribution");
    variance_scaling given = {1, mode ? mode : "fan_in", distribution ? distribution : "truncated_normal"};
    TPK_TRY(tpk_read_argument(object, "scale", &given.scale));
    return scale_variance(given, made);
}

static tpk_status read_uniform(const known_object *object, initializer *made) {
    double low = -0.05, high = 0.05;
    TPK_TRY(tpk_read_argument(object, "minval", &low));
    TPK_TRY(tpk_read_argument(object, "maxval", &high));
    made->fill = uniform;
    made->center = (low + high) / 2;
    made->spread = (high - low) / 2;
    return TPK_OK;
}

tpk_status tpk_read_initializer(const config *value, initializer *made) {
    known_object object;
    TPK_TRY(tpk_identify_object(tpk_initializer_classes, value, &object));
    *made = (initializer){.fill = constant, .center = object.kind == ONES, .max_rank = TPK_MAX_RANK};
    if (object.kind <= CONSTANT)
        return tpk_read_argument(&object, "value", &made->center);
    if (object.kind <= SHORT_UNIFORM)
        return read_uniform(&object, made);
    if (object.kind <= TRUNCATED) {
        made->fill = object.kind == TRUNCATED ? truncated : normal;
        made->spread = 0.05;
        TPK_TRY(tpk_read_argument(&object, "mean", &made->center));
        return tpk_read_argument(&object, "stddev", &made->spread);
    }
    if (object.kind <= IDENTITY) {
        *made = object.kind == IDENTITY
                    ? (initializer){identity, .spread = 1, .min_rank = 2, .max_rank = 2}
                    : (initializer){orthogonal, .spread = 1, .min_rank = 2, .max_rank = TPK_MAX_RANK};
        return tpk_read_argument(&object, "gain", &made->spread);
    }
    return object.kind == VARIANCE_SCALING ? read_variance_scaling(&object, made)
                                           : scale_variance(presets[object.kind - FIRST_PRESET], made);
}

/* A vector's length is both its fans. Any dimensions before a weight's last two are a receptive field. */
tpk_status tpk_initialize(const initializer *how, float *values, const tpk_shape *shape, random_key key) {
    initializer scaled = *how;
    if (!how->fan_in) {
        const int64_t count = tpk_shape_elements(shape);
        scaled.fan_in = shape->rank < 2 ? count : count / shape->dims[shape->rank - 1];
        scaled.fan_out = shape->rank < 2 ? count : count / shape->dims[shape->rank - 2];
    }
    if (how->per_input + how->per_output > 0)
        scaled.spread /=
            sqrt(how->per_input * (double)scaled.fan_in + how->per_output * (double)scaled.fan_out);
    return how->fill(&scaled, values, shape, key);
}
