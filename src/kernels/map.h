/* Element-wise kernels and reductions. */
#ifndef TPK_KERNELS_MAP_H
#define TPK_KERNELS_MAP_H

#include "kernels/copy.h"
#include "kernels/elementary.h"

INLINE vector truth(vector_mask mask) {
    return choose(mask, splat(1), splat(0));
}

/* Saturates, and takes NaN to 0, as XLA does. What CPUs do with such values differs. */
INLINE vector float_to_int(vector x) {
    const vector in_range = choose(is_equal(x, x), clamp(x, -0x1p31F, 0x1.fffffep30F), splat(0));
    const vector whole = (vector) __builtin_convertvector(in_range, vector_integers);
    return choose(is_less(splat(0x1.fffffep30F), x), (vector)((vector_bits)splat(0) + INT32_MAX), whole);
}

/* `function` is a constant wherever this is inlined, so one case remains. */
INLINE vector apply(map_function function, vector a, vector b, vector c) {
    switch (function) {
    case MAP_NEGATE:
        return -a;
    case MAP_ABS:
        return absolute(a);
    case MAP_EXP:
        return exponential(a);
    case MAP_LOG:
        return logarithm(a);
    case MAP_LOG1P:
        return logarithm_of_one_plus(a);
    case MAP_SQRT:
        return square_root(a);
    case MAP_TANH:
        return hyperbolic_tangent(a);
    case MAP_LOGISTIC:
        return logistic(a);
    case MAP_ERF:
        return error_function(a);
    case MAP_ROUND:
        return round_operand(a);
    case MAP_FLOAT_TO_INT:
        return float_to_int(a);
    case MAP_INT_TO_FLOAT:
        return __builtin_convertvector((vector_integers)a, vector);
    case MAP_ADD:
        return a + b;
    case MAP_SUBTRACT:
        return a - b;
    case MAP_MULTIPLY:
        return a * b;
    case MAP_DIVIDE:
        return a / b;
    case MAP_MAXIMUM:
        return keep_nan(b, at_least(a, b));
    case MAP_MINIMUM:
        return keep_nan(b, at_most(a, b));
    case MAP_GREATER:
        return truth(is_less(b, a));
    case MAP_EQUAL:
        return truth(is_equal(a, b));
    case MAP_SELECT:
    default:
        return choose(is_equal(a, splat(0)), c, b);
    }
}

/* The last few elements go through the same vector code as the rest, and so get the same bits. */
INLINE void map_vector(map_function function, float *out, const float *a, const float *b, const float *c,
                       int64_t at, int64_t count) {
    const vector first = load_up_to(a + at, count);
    const vector second = function >= MAP_ADD ? load_up_to(b + at, count) : first;
    const vector third = function >= MAP_SELECT ? load_up_to(c + at, count) : first;
    store_up_to(out + at, apply(function, first, second, third), count);
}

INLINE void map(map_function function, float *out, const float *a, const float *b, const float *c,
                int64_t count) {
    int64_t at = 0;
    for (; at + LANES <= count; at += LANES)
        map_vector(function, out, a, b, c, at, LANES);
    if (at < count)
        map_vector(function, out, a, b, c, at, count - at);
}

static void map_negate(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_NEGATE, out, a, b, c, count);
}

static void map_abs(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_ABS, out, a, b, c, count);
}

static void map_exp(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_EXP, out, a, b, c, count);
}

static void map_log(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_LOG, out, a, b, c, count);
}

static void map_log1p(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_LOG1P, out, a, b, c, count);
}

static void map_sqrt(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_SQRT, out, a, b, c, count);
}

static void map_tanh(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_TANH, out, a, b, c, count);
}

static void map_logistic(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_LOGISTIC, out, a, b, c, count);
}

static void map_erf(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_ERF, out, a, b, c, count);
}

static void map_round(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_ROUND, out, a, b, c, count);
}

static void map_float_to_int(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_FLOAT_TO_INT, out, a, b, c, count);
}

static void map_int_to_float(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_INT_TO_FLOAT, out, a, b, c, count);
}

static void map_add(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_ADD, out, a, b, c, count);
}

static void map_subtract(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_SUBTRACT, out, a, b, c, count);
}

static void map_multiply(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_MULTIPLY, out, a, b, c, count);
}

static void map_divide(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_DIVIDE, out, a, b, c, count);
}

static void map_maximum(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_MAXIMUM, out, a, b, c, count);
}

static void map_minimum(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_MINIMUM, out, a, b, c, count);
}

static void map_greater(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_GREATER, out, a, b, c, count);
}

static void map_equal(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_EQUAL, out, a, b, c, count);
}

static void map_select(float *out, const float *a, const float *b, const float *c, int64_t count) {
    map(MAP_SELECT, out, a, b, c, count);
}

static void fill(float *out, float value, int64_t count) {
    for (int64_t at = 0; at < count; at += LANES)
        store_up_to(out + at, splat(value), count - at);
}

/* Lane by lane. A long array is halved, so that the error grows with the logarithm of the count. */
static vector sum_vectors(const float *x, int64_t count) {
    enum { CHAINS = 4, STEP = CHAINS * LANES, LONGEST_RUN = 16 * STEP };
    if (count > LONGEST_RUN) {
        const int64_t half = round_up(count / 2, STEP);
        return sum_vectors(x, half) + sum_vectors(x + half, count - half);
    }
    vector sums[CHAINS] = {splat(0), splat(0), splat(0), splat(0)};
    int64_t at = 0;
    for (; at + STEP <= count; at += STEP) {
        UNROLLED
        for (int64_t i = 0; i < CHAINS; i++)
            sums[i] += load(x + at + i * LANES);
    }
    for (; at < count; at += LANES)
        sums[0] += load_up_to(x + at, count - at);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

typedef float quad __attribute__((vector_size(4 * sizeof(float))));

/* Adds the upper half to the lower until one lane is left. */
INLINE float add_lanes(vector x) {
    quad parts[LANES / 4];
    memcpy(parts, &x, sizeof x);
    UNROLLED
    for (int i = LANES / 4 - 1; i > 0; i--)
        parts[i > 1 ? i - 2 : 0] += parts[i];
    return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
}

static float sum_floats(const float *x, int64_t count) {
    return add_lanes(sum_vectors(x, count));
}

INLINE void add_columns(float *sums, stored_floats x, stored_floats factors, int64_t at, int64_t stride,
                        int64_t rows, int vectors, int64_t count) {
    vector held[4];
    UNROLLED
    for (int64_t v = 0; v < vectors; v++)
        held[v] = load_up_to(sums + v * LANES, count);
    for (int64_t row = 0; row < rows; row++, at += stride) {
        UNROLLED
        for (int64_t v = 0; v < vectors; v++) {
            const vector term = load_stored(x, at + v * LANES, count);
            held[v] += factors.data ? term * load_stored(factors, at + v * LANES, count) : term;
        }
    }
    UNROLLED
    for (int64_t v = 0; v < vectors; v++)
        store_up_to(sums + v * LANES, held[v], count);
}

/* A few rows at a time, so that memory is still read nearly in order. */
static void add_rows(float *sums, stored_floats x, stored_floats factors, int64_t stride, int64_t rows,
                     int64_t count) {
    enum { ROWS = 8, VECTORS = 4, COLUMNS = VECTORS * LANES };
    for (int64_t row = 0; row < rows; row += ROWS) {
        const int64_t taken = min64(ROWS, rows - row);
        int64_t at = 0;
        for (; at + COLUMNS <= count; at += COLUMNS)
            add_columns(sums + at, x, factors, row * stride + at, stride, taken, VECTORS, LANES);
        for (; at < count; at += LANES)
            add_columns(sums + at, x, factors, row * stride + at, stride, taken, 1, count - at);
    }
}

/* Zero times a finite number is a zero, and times any other is NaN, whose bits outlast an OR. */
static bool all_finite(const float *x, int64_t count) {
    vector_bits seen = (vector_bits)splat(0);
    for (int64_t at = 0; at < count; at += LANES)
        seen |= (vector_bits)(load_up_to(x + at, count - at) * splat(0));
    return add_lanes((vector)seen) == 0;
}

#endif
