/* Pooling layers. They pass on no mask. layers.h has the conventions, and convolution.h those for images. */
#ifndef TPUKERAS_POOLING_H
#define TPUKERAS_POOLING_H

#include "tpukeras/graph.h"

typedef struct tpk_global_average_pooling_1d_options {
    size_t struct_size;
    const char *name;
    const char *data_format; /* "channels_last", or "channels_first" for (batch, features, steps). */
    bool keepdims;           /* The steps stay as an axis of size 1. */
    uint8_t reserved[7];
} tpk_global_average_pooling_1d_options;

/* (batch, steps, features) to (batch, features): the mean over the steps that are not masked, or 0 if all
 * are. */
TPK_API tpk_node *tpk_global_average_pooling_1d(tpk_graph *graph, tpk_node *x,
                                                const tpk_global_average_pooling_1d_options *options);

typedef struct tpk_global_max_pooling_1d_options {
    size_t struct_size;
    const char *name;
    const char *data_format; /* "channels_last", or "channels_first" for (batch, features, steps). */
    bool keepdims;
    uint8_t reserved[7];
} tpk_global_max_pooling_1d_options;

/* Likewise the maximum, but over all steps: as in Keras, it ignores a mask. */
TPK_API tpk_node *tpk_global_max_pooling_1d(tpk_graph *graph, tpk_node *x,
                                            const tpk_global_max_pooling_1d_options *options);

typedef tpk_global_average_pooling_1d_options tpk_global_average_pooling_2d_options;
typedef tpk_global_max_pooling_1d_options tpk_global_max_pooling_2d_options;

/* (batch, height, width, channels) to (batch, channels). */
TPK_API tpk_node *tpk_global_average_pooling_2d(tpk_graph *graph, tpk_node *x,
                                                const tpk_global_average_pooling_2d_options *options);
TPK_API tpk_node *tpk_global_max_pooling_2d(tpk_graph *graph, tpk_node *x,
                                            const tpk_global_max_pooling_2d_options *options);

typedef struct tpk_max_pooling_2d_options {
    size_t struct_size;
    const char *name;
    tpk_shape pool_size; /* 2 */
    tpk_shape strides;   /* The pool_size. */
    const char *padding; /* "valid" */
    const char *data_format;
} tpk_max_pooling_2d_options;

typedef tpk_max_pooling_2d_options tpk_max_pooling_1d_options;
typedef tpk_max_pooling_2d_options tpk_average_pooling_1d_options;
typedef tpk_max_pooling_2d_options tpk_average_pooling_2d_options;

/* The largest, or the mean, of each window of each channel. Padding counts for neither. */
TPK_API tpk_node *tpk_max_pooling_1d(tpk_graph *graph, tpk_node *x,
                                     const tpk_max_pooling_1d_options *options);
TPK_API tpk_node *tpk_max_pooling_2d(tpk_graph *graph, tpk_node *x,
                                     const tpk_max_pooling_2d_options *options);
TPK_API tpk_node *tpk_average_pooling_1d(tpk_graph *graph, tpk_node *x,
                                         const tpk_average_pooling_1d_options *options);
TPK_API tpk_node *tpk_average_pooling_2d(tpk_graph *graph, tpk_node *x,
                                         const tpk_average_pooling_2d_options *options);

#endif
