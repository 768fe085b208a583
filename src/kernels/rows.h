/* Kernels that normalize one row at a time, while it is in the first-level cache. */
#ifndef TPK_KERNELS_ROWS_H
#define TPK_KERNELS_ROWS_H

#include "kernels/map.h"

/* x, with `filler` in the lanes past `count`. */
INLINE vector padded(vector x, int64_t count, float filler) {
    vector places = splat(0);
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        places[lane] = (float)lane;
    return count >= LANES ? x : choose(is_less(places, splat((float)count)), x, splat(filler));
}

/* It may miss a NaN. */
INLINE float largest_lane(vector x) {
    quad parts[LANES / 4];
    memcpy(parts, &x, sizeof x);
    UNROLLED
    for (int i = 1; i < LANES / 4; i++) {
        UNROLLED
        for (int lane = 0; lane < 4; lane++)
            parts[0][lane] = parts[i][lane] > parts[0][lane] ? parts[i][lane] : parts[0][lane];
    }
    const float low = parts[0][0] > parts[0][1] ? parts[0][0] : parts[0][1];
    const float high = parts[0][2] > parts[0][3] ? parts[0][2] : parts[0][3];
    return low > high ? low : high;
}

/* For x <= 0, which needs only one factor for 2^n. That is 0 at the limit. */
INLINE vector exponential_of_negative(vector x) {
    vector_integers exponent;
    const vector fraction = exponential_fraction(at_least(x, splat(-88)), &exponent);
    return (fraction + splat(1)) * power_of_two(exponent);
}

static void softmax(const softmax_rows *call) {
    const int64_t count = call->columns;
    for (int64_t row = 0; row < call->rows; row++) {
        const float *x = call->x + row * count,
                    *bias = call->bias ? call->bias + row * call->bias_stride : NULL;
        float *out = call->out + row * count;
        vector most = splat(-INFINITY), sum = splat(0);
        for (int64_t at = 0; at < count; at += LANES) {
            vector score = load_up_to(x + at, count - at) * splat(call->scale);
            if (bias)
                score += load_up_to(bias + at, count - at);
            store_up_to(out + at, score, count - at);
            most = at_least(padded(score, count - at, -INFINITY), most);
        }
        most = splat(largest_lane(most));
        for (int64_t at = 0; at < count; at += LANES) {
            const vector power = exponential_of_negative(load_up_to(out + at, count - at) - most);
            store_up_to(out + at, power, count - at);
            sum += padded(power, count - at, 0);
        }
        const vector share = splat(1 / add_lanes(sum));
        for (int64_t at = 0; at < count; at += LANES)
            store_up_to(out + at, load_up_to(out + at, count - at) * share, count - at);
    }
}

static void softmax_gradient(float *d, const float *y, float scale, int64_t rows, int64_t count) {
    for (int64_t row = 0; row < rows; row++, d += count, y += count) {
        vector sum = splat(0);
        for (int64_t at = 0; at < count; at += LANES)
            sum = multiply_add(load_up_to(d + at, count - at), load_up_to(y + at, count - at), sum);
        sum = splat(add_lanes(sum));
        for (int64_t at = 0; at < count; at += LANES)
            store_up_to(d + at,
                        load_up_to(y + at, count - at) * (load_up_to(d + at, count - at) - sum) *
                            splat(scale),
                        count - at);
    }
}

/* Of one row, in every lane. */
typedef struct {
    vector mean, inverse_deviation;
} moments;

/* The variance is that of the differences from the mean, which cannot cancel. */
INLINE moments moments_of(const float *x, int64_t count, float epsilon) {
    vector sum = splat(0), squares = splat(0);
    for (int64_t at = 0; at < count; at += LANES)
        sum += load_up_to(x + at, count - at);
    const vector mean = splat(add_lanes(sum) / (float)count);
    for (int64_t at = 0; at < count; at += LANES) {
        const vector centered = padded(load_up_to(x + at, count - at) - mean, count - at, 0);
        squares = multiply_add(centered, centered, squares);
    }
    return (moments){mean, splat(1 / sqrtf(add_lanes(squares) / (float)count + epsilon))};
}

INLINE vector standardized(const float *x, int64_t count, const moments *row) {
    return (load_up_to(x, count) - row->mean) * row->inverse_deviation;
}

static void layer_norm(const layer_norm_rows *call, const float *beta) {
    const int64_t count = call->columns;
    for (int64_t row = 0; row < call->rows; row++) {
        const float *x = call->x + row * count;
        const moments found = moments_of(x, count, call->epsilon);
        for (int64_t at = 0; at < count; at += LANES)
            store_up_to(call->out + row * count + at,
                        multiply_add(standardized(x + at, count - at, &found),
                                     load_up_to(call->gamma + at, count - at),
                                     load_up_to(beta + at, count - at)),
                        count - at);
    }
}

/* With z standardized and g = d gamma, the gradient of x is (g - mean(g) - z mean(g z)) / deviation. */
static void layer_norm_gradient(const layer_norm_rows *call, const float *d, float *d_gamma, float *d_beta) {
    const int64_t count = call->columns;
    for (int64_t row = 0; row < call->rows; row++, d += count) {
        const float *x = call->x + row * count;
        const moments found = moments_of(x, count, call->epsilon);
        vector g_mean = splat(0), gz_mean = splat(0);
        for (int64_t at = 0, left = count; left > 0; at += LANES, left -= LANES) {
            const vector z = padded(standardized(x + at, left, &found), left, 0),
                         given = load_up_to(d + at, left);
            const vector g = given * load_up_to(call->gamma + at, left);
            g_mean += g;
            gz_mean = multiply_add(g, z, gz_mean);
            store_up_to(d_gamma + at, multiply_add(given, z, load_up_to(d_gamma + at, left)), left);
            store_up_to(d_beta + at, given + load_up_to(d_beta + at, left), left);
        }
        g_mean = splat(add_lanes(g_mean) / (float)count);
        gz_mean = splat(add_lanes(gz_mean) / (float)count);
        for (int64_t at = 0, left = count; call->out && left > 0; at += LANES, left -= LANES) {
            const vector g = load_up_to(d + at, left) * load_up_to(call->gamma + at, left);
            const vector rest = g - multiply_add(standardized(x + at, left, &found), gz_mean, g_mean);
            store_up_to(call->out + row * count + at, rest * found.inverse_deviation, left);
        }
    }
}

#endif
