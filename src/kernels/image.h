/* The table of the kernels that work on images, whose channels lie side by side. */
#ifndef TPK_KERNELS_IMAGE_H
#define TPK_KERNELS_IMAGE_H

#include "kernels/stored.h"

/* A run of pixels whose windows have the same taps: taps[0] lines of taps[1], either of which may be 0. Tap
 * (i, j) of pixel p is at x[p * x_step + i * x_strides[0] + j * x_strides[1]]. Taps are taken in order. */
typedef struct {
    int64_t pixels, channels, taps[2];
    stored_floats x;
    int64_t x_step, x_strides[2];
    int64_t y_step; /* From one pixel of the result to the next. */
    int64_t weight_strides[2];
} window_run;

typedef enum {
    WINDOW_SUM,
    WINDOW_MAXIMUM,
    WINDOW_BY_CHANNEL, /* A sum, with a weight for each tap and channel. */
    WINDOW_BY_TAP,     /* A sum, with a weight for each tap. Those of weight 0 are not read. */
    WINDOW_KINDS
} window_kind;

/* Winograd's 3 x 3 convolution takes a tile of m x m outputs from (m + 2) x (m + 2) products, the points,
 * each of a transformed input and a transformed kernel. m is 2 or 4. */
typedef enum {
    WINOGRAD_INPUT,           /* m + 2 inputs a side, to the points. */
    WINOGRAD_KERNEL,          /* 3 taps, to the points. */
    WINOGRAD_OUTPUT,          /* The points, to m outputs. */
    WINOGRAD_OUTPUT_GRADIENT, /* These two are the transposes of those. */
    WINOGRAD_KERNEL_GRADIENT,
    WINOGRAD_TRANSFORMS
} winograd_transform;

/* Place (i, j) of tile t starts at t * tile + i * line + j * pixel. */
typedef struct {
    int64_t tile, line, pixel;
} tile_strides;

typedef struct {
    int64_t m, tiles, channels; /* The channels are whole vectors. */
    float *to;
    const float *from;
    tile_strides to_strides, from_strides;
} winograd_call;

/* For each point p, c (rows, columns) is a (rows, depth) times b (depth, columns), in float32. Columns are
 * whole vectors. Element (k, j) of b is at j / panel_columns * b_panel + k * b_row + j % panel_columns. */
typedef struct {
    int64_t points, rows, columns, depth;
    const float *a, *b;
    float *c;
    int64_t a_point, a_row, a_column, b_point, b_row, b_panel, c_point, c_row;
    bool accumulate;
} point_products;

typedef struct {
    void (*window[WINDOW_KINDS])(const window_run *run, const float *weights, float *y);
    /* Adds to the gradient of the weights of WINDOW_BY_CHANNEL. */
    void (*weight_gradient)(const window_run *run, stored_floats d_y, float *d_weights);
    /* Adds each pixel's gradient to its first largest tap, if that is in one of the tap lines from `first` to
     * before `end`. d_x is laid out like x, but starts at line `first`. */
    void (*maximum_gradient)(const window_run *run, stored_floats d_y, float *d_x, int64_t first,
                             int64_t end);
    void (*winograd[WINOGRAD_TRANSFORMS])(const winograd_call *call);
    void (*multiply_points)(const point_products *call);
} image_kernels;

#endif
