/* Checks and tracing that several layers share: of axes, shapes and masks. */
#ifndef TPK_LAYERS_AXES_H
#define TPK_LAYERS_AXES_H

#include "layers/config_marks.h"
#include "layers/layer.h"

static inline bool has_keras2_meaning(const tpk_layer *layer) {
    return tpk_config_get(layer->options, KERAS_2_MEANING) != NULL;
}

/* A negative axis counts from the end. */
static inline int64_t axis_within(int64_t axis, int rank) {
    return axis < 0 ? axis + rank : axis;
}

/* The shape of a whole mask for a value of this type. */
static inline ir_type without_features(ir_type type) {
    return type.rank > 1 ? tpk_type_remove(type, type.rank - 1, 1) : type;
}

/* Refuses an axis that the shape lacks, or that is its batch. */
tpk_status tpk_check_axis(int64_t axis, const tpk_shape *shape);

/* Refuses an input of another rank. `meaning` is such as "(batch, steps, features)". */
tpk_status tpk_check_rank(const tpk_shape *shape, int rank, const char *meaning);

/* For the option data_format. */
tpk_status tpk_check_data_format(const char *name);
bool tpk_is_channels_first(const char *name);

/* Whether the sizes, of which one may be TPK_ANY, can hold `elements`. If so, that one is worked out. */
bool tpk_fit_sizes(int64_t *sizes, int count, int64_t elements);

/* Whether the list has each number from `first` on once. */
bool tpk_is_permutation(const tpk_shape *list, int64_t first);

/* With TPK_ANY for a batch. */
tpk_shape tpk_shape_of_type(const ir_type *type);

/* The reverse: floats in that shape, without a batch or with the first dimension of `batch`. */
ir_type tpk_fixed_type(const tpk_shape *shape);
ir_type tpk_type_with_rows_of(const ir_type *batch, const tpk_shape *shape);

/* Whether the status is TPK_OK. If not, it fails the module of `any` with this thread's message. */
bool tpk_trace_check(const ir_value *any, tpk_status status);

/* The other axes keep their order. */
ir_value *tpk_trace_move_axis(ir_value *x, int64_t from, int64_t to);

/* Repeats a mask along the dimensions that `type` has after the mask's own. */
ir_value *tpk_trace_spread(ir_value *mask, ir_type type);

/* Of truth values in one shape. */
ir_value *tpk_trace_either(ir_value *a, ir_value *b);

/* x where the mask, which may be NULL, is true, and `filler` elsewhere. */
ir_value *tpk_trace_fill_masked(ir_value *x, ir_value *mask, double filler);

/* Each number is an op of its own, so a vector of them has to be short. */
enum { MAX_LISTED_NUMBERS = 1024 };
ir_value *tpk_trace_numbers(ir_graph *graph, const double *numbers, int64_t count);

#endif
