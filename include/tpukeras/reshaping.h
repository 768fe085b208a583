/* Layers that rearrange each row's elements. They pass on no mask. layers.h has the conventions, and
 * convolution.h those for images. */
#ifndef TPUKERAS_RESHAPING_H
#define TPUKERAS_RESHAPING_H

#include "tpukeras/graph.h"

typedef struct tpk_flatten_options {
    size_t struct_size;
    const char *name;
    const char *data_format; /* "channels_last"; "channels_first" moves axis 1 to the end beforehand. */
} tpk_flatten_options;

/* (batch, ...) to (batch, elements). */
TPK_API tpk_node *tpk_flatten(tpk_graph *graph, tpk_node *x, const tpk_flatten_options *options);

typedef struct tpk_reshape_options {
    size_t struct_size;
    const char *name;
    tpk_shape target_shape; /* Of one row. One size may be TPK_ANY, and is worked out. */
} tpk_reshape_options;

/* (batch, ...) to (batch, target_shape...). */
TPK_API tpk_node *tpk_reshape(tpk_graph *graph, tpk_node *x, const tpk_reshape_options *options);

typedef struct tpk_permute_options {
    size_t struct_size;
    const char *name;
    tpk_shape dims; /* The axes after the batch, in their new order: TPK_SHAPE(2, 1) exchanges two. */
} tpk_permute_options;

/* Axis i + 1 of the output is axis dims[i] of x. */
TPK_API tpk_node *tpk_permute(tpk_graph *graph, tpk_node *x, const tpk_permute_options *options);

typedef struct tpk_repeat_vector_options {
    size_t struct_size;
    const char *name;
    int64_t n; /* Required. */
} tpk_repeat_vector_options;

/* (batch, features) to (batch, n, features). */
TPK_API tpk_node *tpk_repeat_vector(tpk_graph *graph, tpk_node *x, const tpk_repeat_vector_options *options);

typedef struct tpk_zero_padding_2d_options {
    size_t struct_size;
    const char *name;
    /* 1. One size for every side; or in 1D (before, after); or in 2D (top and bottom, left and right) or
     * (top, bottom, left, right). */
    tpk_shape padding;
    const char *data_format;
} tpk_zero_padding_2d_options;

typedef tpk_zero_padding_2d_options tpk_zero_padding_1d_options;

TPK_API tpk_node *tpk_zero_padding_1d(tpk_graph *graph, tpk_node *x,
                                      const tpk_zero_padding_1d_options *options);
TPK_API tpk_node *tpk_zero_padding_2d(tpk_graph *graph, tpk_node *x,
                                      const tpk_zero_padding_2d_options *options);

typedef struct tpk_cropping_1d_options {
    size_t struct_size;
    const char *name;
    tpk_shape cropping; /* 1. Its sizes are as a padding's. */
} tpk_cropping_1d_options;

typedef struct tpk_cropping_2d_options {
    size_t struct_size;
    const char *name;
    tpk_shape cropping; /* 0. Likewise. */
    const char *data_format;
} tpk_cropping_2d_options;

TPK_API tpk_node *tpk_cropping_1d(tpk_graph *graph, tpk_node *x, const tpk_cropping_1d_options *options);
TPK_API tpk_node *tpk_cropping_2d(tpk_graph *graph, tpk_node *x, const tpk_cropping_2d_options *options);

typedef struct tpk_up_sampling_1d_options {
    size_t struct_size;
    const char *name;
    int64_t size; /* 2 */
} tpk_up_sampling_1d_options;

/* Repeats each step `size` times. */
TPK_API tpk_node *tpk_up_sampling_1d(tpk_graph *graph, tpk_node *x,
                                     const tpk_up_sampling_1d_options *options);

typedef struct tpk_up_sampling_2d_options {
    size_t struct_size;
    const char *name;
    tpk_shape size; /* 2 */
    const char *data_format;
    const char *interpolation; /* "nearest", or another of tpk_resizing_options. */
} tpk_up_sampling_2d_options;

/* Multiplies the height and the width by `size`. */
TPK_API tpk_node *tpk_up_sampling_2d(tpk_graph *graph, tpk_node *x,
                                     const tpk_up_sampling_2d_options *options);

typedef struct tpk_resizing_options {
    size_t struct_size;
    const char *name;
    int64_t height, width; /* Required. */
    /* "bilinear", "nearest", "bicubic", "lanczos3", "lanczos5", "area", "gaussian" or "mitchellcubic", as in
     * tf.image.resize. */
    const char *interpolation;
    bool crop_to_aspect_ratio; /* Resizes the largest middle part that has the output's proportions. */
    bool pad_to_aspect_ratio;  /* Resizes the image with borders that give it those proportions. */
    bool antialias;            /* Widens the filter when it shrinks the image. */
    double fill_value;         /* Of those borders. */
    const char *data_format;
} tpk_resizing_options;

/* An image of any size to (batch, height, width, channels). */
TPK_API tpk_node *tpk_resizing(tpk_graph *graph, tpk_node *x, const tpk_resizing_options *options);

typedef struct tpk_center_crop_options {
    size_t struct_size;
    const char *name;
    int64_t height, width; /* Required. */
    const char *data_format;
} tpk_center_crop_options;

/* The middle of an image. One that is too small is resized instead, with crop_to_aspect_ratio. */
TPK_API tpk_node *tpk_center_crop(tpk_graph *graph, tpk_node *x, const tpk_center_crop_options *options);

#endif
