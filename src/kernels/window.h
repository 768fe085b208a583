/* Sums and maxima over windows: pooling, resampling and depthwise convolution. */
#ifndef TPK_KERNELS_WINDOW_H
#define TPK_KERNELS_WINDOW_H

#include "kernels/copy.h"

/* So many vectors of channels go through a window together, to hide the latency of each step. */
enum { WINDOW_VECTORS = 4, WINDOW_CHANNELS = WINDOW_VECTORS * LANES };

INLINE vector add_tap(window_kind kind, vector sum, vector x, const float *weights, int64_t at,
                      int64_t count) {
    switch (kind) {
    case WINDOW_SUM:
        return sum + x;
    case WINDOW_MAXIMUM:
        return keep_nan(x, at_least(sum, x));
    case WINDOW_BY_CHANNEL:
        return multiply_add(x, load_up_to(weights + at, count), sum);
    default:
        return multiply_add(x, splat(*weights), sum);
    }
}

/* One pixel's `vectors` of `count` channels each, from `channel` on. */
INLINE void reduce_window(window_kind kind, const window_run *run, stored_floats x, const float *weights,
                          int64_t channel, int vectors, int64_t count, vector *sums) {
    UNROLLED
    for (int v = 0; v < vectors; v++)
        sums[v] = splat(kind == WINDOW_MAXIMUM ? -INFINITY : 0);
    for (int64_t i = 0; i < run->taps[0]; i++)
        for (int64_t j = 0; j < run->taps[1]; j++) {
            const int64_t at = i * run->x_strides[0] + j * run->x_strides[1] + channel;
            const float *tap = kind >= WINDOW_BY_CHANNEL
                                   ? weights + i * run->weight_strides[0] + j * run->weight_strides[1]
                                   : NULL;
            if (kind == WINDOW_BY_TAP && *tap == 0)
                continue;
            UNROLLED
            for (int64_t v = 0; v < vectors; v++)
                sums[v] = add_tap(kind, sums[v], load_stored(x, at + v * LANES, count), tap,
                                  channel + v * LANES, count);
        }
}

INLINE void slide_window(window_kind kind, window_run run, const float *weights, float *y) {
    for (int64_t pixel = 0; pixel < run.pixels; pixel++) {
        const stored_floats x = stored_at(run.x, pixel * run.x_step);
        float *out = y + pixel * run.y_step;
        vector sums[WINDOW_VECTORS];
        int64_t at = 0;
        for (; at + WINDOW_CHANNELS <= run.channels; at += WINDOW_CHANNELS) {
            reduce_window(kind, &run, x, weights, at, WINDOW_VECTORS, LANES, sums);
            UNROLLED
            for (int64_t v = 0; v < WINDOW_VECTORS; v++)
                store(out + at + v * LANES, sums[v]);
        }
        for (; at < run.channels; at += LANES) {
            reduce_window(kind, &run, x, weights, at, 1, run.channels - at, sums);
            store_up_to(out + at, sums[0], run.channels - at);
        }
    }
}

static void window_sum(const window_run *run, const float *weights, float *y) {
    slide_window(WINDOW_SUM, *run, weights, y);
}

static void window_maximum(const window_run *run, const float *weights, float *y) {
    slide_window(WINDOW_MAXIMUM, *run, weights, y);
}

static void window_by_channel(const window_run *run, const float *weights, float *y) {
    slide_window(WINDOW_BY_CHANNEL, *run, weights, y);
}

static void window_by_tap(const window_run *run, const float *weights, float *y) {
    slide_window(WINDOW_BY_TAP, *run, weights, y);
}

/* Adds x times d_y, over the pixels, to `vectors` of `count` channels each. */
INLINE void add_pixel_products(const window_run *run, stored_floats x, stored_floats d_y, float *sum,
                               int vectors, int64_t count) {
    vector sums[WINDOW_VECTORS];
    UNROLLED
    for (int64_t v = 0; v < vectors; v++)
        sums[v] = splat(0);
    for (int64_t pixel = 0; pixel < run->pixels; pixel++) {
        UNROLLED
        for (int64_t v = 0; v < vectors; v++)
            sums[v] = multiply_add(load_stored(x, pixel * run->x_step + v * LANES, count),
                                   load_stored(d_y, pixel * run->y_step + v * LANES, count), sums[v]);
    }
    UNROLLED
    for (int64_t v = 0; v < vectors; v++)
        store_up_to(sum + v * LANES, load_up_to(sum + v * LANES, count) + sums[v], count);
}

static void weight_gradient(const window_run *run, stored_floats d_y, float *d_weights) {
    for (int64_t at = 0, taken = 0; at < run->channels; at += taken) {
        taken = at + WINDOW_CHANNELS <= run->channels ? WINDOW_CHANNELS : min64(LANES, run->channels - at);
        for (int64_t i = 0; i < run->taps[0]; i++)
            for (int64_t j = 0; j < run->taps[1]; j++) {
                const stored_floats x = stored_at(run->x, i * run->x_strides[0] + j * run->x_strides[1] + at);
                float *sum = d_weights + i * run->weight_strides[0] + j * run->weight_strides[1] + at;
                if (taken == WINDOW_CHANNELS)
                    add_pixel_products(run, x, stored_at(d_y, at), sum, WINDOW_VECTORS, LANES);
                else
                    add_pixel_products(run, x, stored_at(d_y, at), sum, 1, taken);
            }
    }
}

/* The first tap that equals the maximum takes the gradient, and leaves none for the others. */
INLINE void route_gradient(const window_run *run, stored_floats x, vector d, float *d_x, int64_t first,
                           int64_t end, int64_t count) {
    vector largest;
    reduce_window(WINDOW_MAXIMUM, run, x, NULL, 0, 1, count, &largest);
    for (int64_t i = 0; i < end; i++)
        for (int64_t j = 0; j < run->taps[1]; j++) {
            const int64_t across = j * run->x_strides[1];
            const vector_mask takes =
                is_equal(load_stored(x, i * run->x_strides[0] + across, count), largest);
            if (i >= first) {
                float *to = d_x + (i - first) * run->x_strides[0] + across;
                store_up_to(to, load_up_to(to, count) + choose(takes, d, splat(0)), count);
            }
            d = choose(takes, splat(0), d);
        }
}

static void maximum_gradient(const window_run *given, stored_floats d_y, float *d_x, int64_t first,
                             int64_t end) {
    const window_run run = *given;
    for (int64_t pixel = 0; pixel < run.pixels; pixel++)
        for (int64_t at = 0; at < run.channels; at += LANES) {
            const int64_t place = pixel * run.x_step + at, count = run.channels - at;
            const vector d = load_stored(d_y, pixel * run.y_step + at, count);
            if (count >= LANES)
                route_gradient(&run, stored_at(run.x, place), d, d_x + place, first, end, LANES);
            else
                route_gradient(&run, stored_at(run.x, place), d, d_x + place, first, end, count);
        }
}

#endif
