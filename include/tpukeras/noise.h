/* Layers that add noise in training, and Masking. The noise comes from the graph's seed, is new at each step,
 * and does not depend on the number of cores. layers.h has the conventions. */
#ifndef TPUKERAS_NOISE_H
#define TPUKERAS_NOISE_H

#include "tpukeras/graph.h"

typedef struct tpk_dropout_options {
    size_t struct_size;
    const char *name;
    double rate; /* From 0 to 1. */
    /* Of the draws, batch first, which broadcast to the input. TPK_ANY is the input's size, and 1 shares a
     * draw along that axis. The default is the input's shape. */
    tpk_shape noise_shape;
} tpk_dropout_options;

/* Zeroes each element with probability `rate`, and divides the others by 1 - rate. */
TPK_API tpk_node *tpk_dropout(tpk_graph *graph, tpk_node *x, const tpk_dropout_options *options);

typedef struct tpk_spatial_dropout_1d_options {
    size_t struct_size;
    const char *name;
    double rate;
} tpk_spatial_dropout_1d_options;

/* Dropout on (batch, steps, features) that drops a feature at all steps or none. */
TPK_API tpk_node *tpk_spatial_dropout_1d(tpk_graph *graph, tpk_node *x,
                                         const tpk_spatial_dropout_1d_options *options);

typedef struct tpk_spatial_dropout_2d_options {
    size_t struct_size;
    const char *name;
    double rate;
    const char *data_format; /* "channels_last" */
} tpk_spatial_dropout_2d_options;

/* Likewise on an image: it drops whole channels. */
TPK_API tpk_node *tpk_spatial_dropout_2d(tpk_graph *graph, tpk_node *x,
                                         const tpk_spatial_dropout_2d_options *options);

typedef struct tpk_gaussian_noise_options {
    size_t struct_size;
    const char *name;
    double stddev;
} tpk_gaussian_noise_options;

/* Adds normal noise of mean 0. */
TPK_API tpk_node *tpk_gaussian_noise(tpk_graph *graph, tpk_node *x,
                                     const tpk_gaussian_noise_options *options);

typedef struct tpk_masking_options {
    size_t struct_size;
    const char *name;
    double mask_value;
} tpk_masking_options;

/* Masks each step whose features all equal mask_value, and sets them to zero. */
TPK_API tpk_node *tpk_masking(tpk_graph *graph, tpk_node *x, const tpk_masking_options *options);

#endif
