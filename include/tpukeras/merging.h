/* Layers that merge several inputs. layers.h has the conventions. */
#ifndef TPUKERAS_MERGING_H
#define TPUKERAS_MERGING_H

#include "tpukeras/graph.h"

typedef struct tpk_merge_options {
    size_t struct_size;
    const char *name;
} tpk_merge_options;

/* Element by element. An input of lower rank gains axes after its batch, and sizes of 1 are repeated.
 *
 * If every input has a mask, the output is masked where all of them are. Multiply, Maximum and Minimum leave
 * out an input where it is masked. Subtract takes exactly two inputs. */
TPK_API tpk_node *tpk_add(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options);
TPK_API tpk_node *tpk_subtract(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options);
TPK_API tpk_node *tpk_multiply(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options);
TPK_API tpk_node *tpk_average(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options);
TPK_API tpk_node *tpk_maximum(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options);
TPK_API tpk_node *tpk_minimum(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options);

typedef struct tpk_concatenate_options {
    size_t struct_size;
    const char *name;
    int64_t axis; /* -1 */
} tpk_concatenate_options;

/* Joins inputs that differ only in the size of that axis. Their masks are joined along it too, or along the
 * last axis a step is masked where all inputs are. */
TPK_API tpk_node *tpk_concatenate(tpk_graph *graph, tpk_nodes inputs, const tpk_concatenate_options *options);

typedef struct tpk_dot_options {
    size_t struct_size;
    const char *name;
    tpk_shape axes; /* Required: one axis for both inputs, or one for each, such as TPK_SHAPE(2, 1). */
    bool normalize; /* Scales both to length 1 along their axes first, which gives the cosine. */
    uint8_t reserved[7];
} tpk_dot_options;

/* Row by row, the sum of products along those axes. The output has the first input's other axes and then the
 * second's, or is (batch, 1) if there are none. It has no mask. */
TPK_API tpk_node *tpk_dot(tpk_graph *graph, tpk_nodes inputs, const tpk_dot_options *options);

#endif
