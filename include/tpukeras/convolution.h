/* Convolutions. They pass on no mask. layers.h has the conventions, and these hold for every layer on images:
 *
 * A 2D layer takes (batch, height, width, channels), and a 1D layer (batch, steps, channels). Only the
 * channels need a fixed size. The two have the same options.
 *
 * data_format: "channels_last", or "channels_first" for (batch, channels, ...). The weights stay as they are.
 * sizes:       TPK_SHAPE(3, 5) is 3 high and 5 wide. TPK_SHAPE(3) is 3 along each axis.
 * padding:     "valid" for none, or "same" for an output of the input's size over the stride, rounded up.
 *              Where that takes an odd number of zeros, the extra one is at the end. */
#ifndef TPUKERAS_CONVOLUTION_H
#define TPUKERAS_CONVOLUTION_H

#include "tpukeras/graph.h"

typedef struct tpk_conv_2d_options {
    size_t struct_size;
    const char *name;
    int64_t filters;       /* Required. */
    tpk_shape kernel_size; /* Required. */
    tpk_shape strides;     /* 1 */
    const char *padding;   /* "valid". In 1D it may be "causal": no step sees a later one. */
    const char *data_format;
    tpk_shape dilation_rate;        /* 1. It and the strides cannot both be more. */
    int64_t groups;                 /* 1. It divides the channels and the filters. */
    const char *activation;         /* "linear" */
    tpk_optional_bool use_bias;     /* true */
    const char *kernel_initializer; /* "glorot_uniform" */
    const char *bias_initializer;   /* "zeros" */
    const char *kernel_regularizer, *bias_regularizer, *activity_regularizer;
    const char *kernel_constraint, *bias_constraint;
} tpk_conv_2d_options;

typedef tpk_conv_2d_options tpk_conv_1d_options;

/* Weights: kernel (kernel_size..., channels / groups, filters), bias (filters). */
TPK_API tpk_node *tpk_conv_1d(tpk_graph *graph, tpk_node *x, const tpk_conv_1d_options *options);
TPK_API tpk_node *tpk_conv_2d(tpk_graph *graph, tpk_node *x, const tpk_conv_2d_options *options);

typedef struct tpk_depthwise_conv_2d_options {
    size_t struct_size;
    const char *name;
    tpk_shape kernel_size;    /* Required. */
    tpk_shape strides;        /* 1 */
    const char *padding;      /* "valid" */
    int64_t depth_multiplier; /* 1 */
    const char *data_format;
    tpk_shape dilation_rate;           /* 1 */
    const char *activation;            /* "linear" */
    tpk_optional_bool use_bias;        /* true */
    const char *depthwise_initializer; /* "glorot_uniform" */
    const char *bias_initializer;      /* "zeros" */
    const char *depthwise_regularizer, *bias_regularizer, *activity_regularizer;
    const char *depthwise_constraint, *bias_constraint;
} tpk_depthwise_conv_2d_options;

typedef tpk_depthwise_conv_2d_options tpk_depthwise_conv_1d_options;

/* Each channel on its own gives depth_multiplier neighbouring ones. Weights: kernel (kernel_size...,
 * channels, depth_multiplier), bias (channels * depth_multiplier). */
TPK_API tpk_node *tpk_depthwise_conv_1d(tpk_graph *graph, tpk_node *x,
                                        const tpk_depthwise_conv_1d_options *options);
TPK_API tpk_node *tpk_depthwise_conv_2d(tpk_graph *graph, tpk_node *x,
                                        const tpk_depthwise_conv_2d_options *options);

typedef struct tpk_separable_conv_2d_options {
    size_t struct_size;
    const char *name;
    int64_t filters;       /* Required. */
    tpk_shape kernel_size; /* Required. */
    tpk_shape strides;     /* 1 */
    const char *padding;   /* "valid". In 1D it may be "causal". */
    const char *data_format;
    tpk_shape dilation_rate;                                   /* 1 */
    int64_t depth_multiplier;                                  /* 1 */
    const char *activation;                                    /* "linear" */
    tpk_optional_bool use_bias;                                /* true */
    const char *depthwise_initializer, *pointwise_initializer; /* "glorot_uniform" */
    const char *bias_initializer;                              /* "zeros" */
    const char *depthwise_regularizer, *pointwise_regularizer, *bias_regularizer, *activity_regularizer;
    const char *depthwise_constraint, *pointwise_constraint, *bias_constraint;
} tpk_separable_conv_2d_options;

typedef tpk_separable_conv_2d_options tpk_separable_conv_1d_options;

/* A depthwise convolution, then one of size 1. Weights: depthwise_kernel (kernel_size..., channels,
 * depth_multiplier), pointwise_kernel (1..., channels * depth_multiplier, filters), bias (filters). */
TPK_API tpk_node *tpk_separable_conv_1d(tpk_graph *graph, tpk_node *x,
                                        const tpk_separable_conv_1d_options *options);
TPK_API tpk_node *tpk_separable_conv_2d(tpk_graph *graph, tpk_node *x,
                                        const tpk_separable_conv_2d_options *options);

typedef struct tpk_conv_2d_transpose_options {
    size_t struct_size;
    const char *name;
    int64_t filters;       /* Required. */
    tpk_shape kernel_size; /* Required. */
    tpk_shape strides;     /* 1 */
    const char *padding;   /* "valid". With "same" the output is the input's size times the stride. */
    /* If given, it is below the stride, and the output's size is (input - 1) * stride + output_padding + the
     * dilated kernel's size; with "same", only that size modulo 2. */
    tpk_shape output_padding;
    const char *data_format;
    tpk_shape dilation_rate;        /* 1. It and the strides cannot both be more. */
    const char *activation;         /* "linear" */
    tpk_optional_bool use_bias;     /* true */
    const char *kernel_initializer; /* "glorot_uniform" */
    const char *bias_initializer;   /* "zeros" */
    const char *kernel_regularizer, *bias_regularizer, *activity_regularizer;
    const char *kernel_constraint, *bias_constraint;
} tpk_conv_2d_transpose_options;

typedef tpk_conv_2d_transpose_options tpk_conv_1d_transpose_options;

/* The gradient of a convolution with respect to its input. Weights: kernel (kernel_size..., filters,
 * channels), bias (filters). */
TPK_API tpk_node *tpk_conv_1d_transpose(tpk_graph *graph, tpk_node *x,
                                        const tpk_conv_1d_transpose_options *options);
TPK_API tpk_node *tpk_conv_2d_transpose(tpk_graph *graph, tpk_node *x,
                                        const tpk_conv_2d_transpose_options *options);

#endif
