/* The weights of a resize. Input i covers [i, i + 1). Positions are worked out in float32, in TensorFlow's
 * order, because their rounding decides which inputs an output takes. */
#include "base/resize_band.h"

#include <math.h>

#include "base/options.h"
#include "base/unused.h"

typedef enum {
    SAMPLE_NEAREST,
    SAMPLE_AREA,
    SAMPLE_FILTER,
    SAMPLE_DIRECT, /* A filter that, without antialias, is an op of its own and rounds its step otherwise. */
    SAMPLE_TABULATED /* The same, and that op knows the filter only at TABLE_STEPS points to a pixel. */
} sampling;

enum { TABLE_STEPS = 1024 };

struct interpolation {
    const char *name;
    sampling sampling;
    float radius;
    double (*filter)(double distance, double radius); /* For distances from 0 to below the radius. */
};

static double triangle(double distance, double radius) {
    return 1 - distance / radius;
}

/* The cubics of Mitchell and Netravali (1988). */
static double cubic(double x, double b, double c) {
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * x * x * x + (12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
    return (2 - x) * (2 - x) * (2 * b + 6 * c - (b + 6 * c) * x) / 6;
}

static double keys(double distance, double radius UNUSED) {
    return cubic(distance, 0, 0.5);
}

static double mitchell(double distance, double radius UNUSED) {
    return cubic(distance, 1.0 / 3, 1.0 / 3);
}

static double lanczos(double distance, double radius) {
    const double angle = M_PI * distance;
    return distance > 1e-3 ? radius * sin(angle) * sin(angle / radius) / (angle * angle) : 1;
}

static double gaussian(double distance, double radius) {
    const double deviations = 3 * distance / radius;
    return exp(-deviations * deviations / 2);
}

static const interpolation methods[] = {
    {"bilinear", SAMPLE_DIRECT, 1, triangle},    {"nearest", SAMPLE_NEAREST, 0, NULL},
    {"bicubic", SAMPLE_TABULATED, 2, keys},      {"area", SAMPLE_AREA, 0, NULL},
    {"lanczos3", SAMPLE_FILTER, 3, lanczos},     {"lanczos5", SAMPLE_FILTER, 5, lanczos},
    {"gaussian", SAMPLE_FILTER, 1.5F, gaussian}, {"mitchellcubic", SAMPLE_FILTER, 2, mitchell},
};

const interpolation *tpk_find_interpolation(const char *name) {
    return name ? TPK_FIND_ROW(methods, name, "interpolation") : methods;
}

typedef struct {
    const interpolation *method;
    sampling sampling;
    int64_t inputs;
    float step;    /* Inputs to an output. */
    float stretch; /* Of the filter. */
} axis;

static float centre_of(const axis *along, int64_t output) {
    const float centre = ((float)output + 0.5F) * along->step;
    return along->sampling == SAMPLE_TABULATED ? rintf(centre * TABLE_STEPS) / TABLE_STEPS : centre;
}

/* Before the weights of a filter are scaled to sum to 1. */
static double weight_of(const axis *along, int64_t output, int64_t input) {
    if (along->sampling == SAMPLE_NEAREST)
        return 1;
    if (along->sampling == SAMPLE_AREA) {
        /* The last input stands for whatever rounding puts beyond it. */
        const double from = (float)output * along->step, to = (float)(output + 1) * along->step;
        const double low = (double)input, high = input == along->inputs - 1 ? fmax(to, low + 1) : low + 1;
        return low < from && high > to ? 1 : fmax(fmin(high, to) - fmax(low, from), 0) / (double)along->step;
    }
    const float distance = fabsf(((float)input + 0.5F - centre_of(along, output)) * (1 / along->stretch));
    return distance < along->method->radius ? along->method->filter(distance, along->method->radius) : 0;
}

static int64_t input_at(const axis *along, float position) {
    return min64(max64((int64_t)floorf(position), 0), along->inputs - 1);
}

/* The inputs from the first to the last that have any weight. */
static axis_part reach_of(const axis *along, int64_t output) {
    const float centre = centre_of(along, output), reach = along->method->radius * along->stretch;
    const bool is_area = along->sampling == SAMPLE_AREA;
    int64_t first = input_at(along, is_area ? (float)output * along->step : centre - reach);
    int64_t last = input_at(along, is_area ? (float)(output + 1) * along->step : centre + reach);
    while (first < last && weight_of(along, output, first) == 0)
        first++;
    while (first < last && weight_of(along, output, last) == 0)
        last--;
    return (axis_part){first, last - first + 1};
}

static void fill_weights(const axis *along, int64_t output, axis_part reach, float *weights) {
    double sum = 0;
    for (int64_t j = 0; j < reach.length; j++) {
        weights[j] = (float)weight_of(along, output, reach.first + j);
        sum += (double)weights[j];
    }
    if (along->sampling != SAMPLE_AREA && sum != 0)
        for (int64_t j = 0; j < reach.length; j++)
            weights[j] = (float)((double)weights[j] / sum);
}

tpk_status tpk_resize_band(arena *memory, const interpolation *method, bool antialias, int64_t inputs,
                           int64_t outputs, band *made) {
    axis along = {method, antialias && method->filter ? SAMPLE_FILTER : method->sampling, inputs,
                  (float)inputs / (float)outputs, 1};
    if (along.sampling == SAMPLE_FILTER) {
        along.step = 1 / ((float)outputs / (float)inputs);
        along.stretch = antialias ? fmaxf(along.step, 1) : 1;
    }
    int64_t taps = 1;
    for (int64_t i = 0; i < outputs; i++)
        taps = max64(taps, reach_of(&along, i).length);
    int32_t *first = tpk_arena_allocate(memory, (size_t)outputs, sizeof *first);
    float *weights = tpk_arena_allocate(memory, (size_t)(outputs * taps), sizeof *weights);
    if (!first || !weights)
        return TPK_OUT_OF_MEMORY();
    for (int64_t i = 0; i < outputs; i++) {
        const axis_part reach = reach_of(&along, i);
        first[i] = (int32_t)min64(reach.first, inputs - taps);
        fill_weights(&along, i, reach, weights + i * taps + (reach.first - first[i]));
    }
    *made = (band){.inputs = inputs, .outputs = outputs, .taps = taps, .first = first, .weights = weights};
    return TPK_OK;
}

axis_part tpk_aspect_crop(int64_t length, int64_t other_length, int64_t target, int64_t other_target) {
    const float wanted = (float)(other_length * target) / (float)other_target;
    const int64_t kept = max64(min64(length, (int64_t)wanted), 1);
    return (axis_part){(length - kept) / 2, kept};
}
