/* Layers that rearrange each row's elements. They pass on no mask. layers.h has the conventions. */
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

#endif
