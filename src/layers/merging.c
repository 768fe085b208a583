/* Layers that merge several inputs. Each works out its output's shape twice: from the nodes when it is built,
 * and from the values when it is traced, which is when open sizes can turn out not to fit. */
#include "tpukeras/merging.h"

#include "layers/axes.h"
#include "layers/classes.h"

static const option_field merge_fields[] = {KERAS_2_MEANING_FIELD, {.key = NULL}};

/* Joins one more input's shape into `merged`. */
typedef tpk_status (*shape_rule)(const tpk_layer *layer, tpk_shape *merged, const tpk_shape *next);

static tpk_status merge_node_shapes(const graph_call *call, shape_rule rule) {
    tpk_shape *merged = &call->outputs->shape;
    for (int i = 1; i < call->own_inputs; i++) {
        const tpk_shape *next = &call->inputs[i]->shape;
        const int64_t rows = max64(merged->dims[0], next->dims[0]);
        if (!sizes_agree(merged->dims[0], next->dims[0]))
            return TPK_FAIL(TPK_ERROR_SHAPE, "the shapes %s and %s have different batch sizes",
                            tpk_shape_text(merged).text, tpk_shape_text(next).text);
        TPK_TRY(rule(call->layer, merged, next));
        merged->dims[0] = rows;
    }
    return TPK_OK;
}

/* False if the module has failed. */
static bool merge_value_shapes(const layer_call *call, shape_rule rule, ir_type *type) {
    ir_value *first = call->outputs[0] = call->inputs[0];
    tpk_shape merged = tpk_shape_of_type(&first->type);
    for (int i = 1; i < call->input_count; i++) {
        const tpk_shape next = tpk_shape_of_type(&call->inputs[i]->type);
        if (!tpk_trace_check(first, rule(call->layer, &merged, &next)))
            return false;
    }
    *type = tpk_type_with_rows_of(&first->type, &merged);
    return true;
}

static tpk_status broadcast_shapes(const tpk_layer *layer, tpk_shape *merged, const tpk_shape *next) {
    (void)layer;
    tpk_shape wide = merged->rank >= next->rank ? *merged : *next;
    const tpk_shape narrow = merged->rank >= next->rank ? *next : *merged;
    for (int i = 1; i < narrow.rank; i++) {
        int64_t *size = &wide.dims[wide.rank - narrow.rank + i];
        if (*size != 1 && narrow.dims[i] != 1 && !sizes_agree(*size, narrow.dims[i]))
            return TPK_FAIL(TPK_ERROR_SHAPE, "the shapes %s and %s do not broadcast",
                            tpk_shape_text(merged).text, tpk_shape_text(next).text);
        if (narrow.dims[i] != 1)
            *size = *size == 1 ? narrow.dims[i] : max64(*size, narrow.dims[i]);
    }
    *merged = wide;
    return TPK_OK;
}

static tpk_status build_elementwise(const graph_call *call) {
    return merge_node_shapes(call, broadcast_shapes);
}

/* An input and its mask, which may be NULL, in the output's shape. */
typedef struct {
    ir_value *value, *mask;
} operand;

static ir_value *widen(ir_value *x, ir_type type) {
    ir_type same_rank = x->type;
    while (same_rank.rank < type.rank)
        same_rank = tpk_type_insert(same_rank, 1, 1);
    return tpk_ir_expand(tpk_ir_reshape(x, same_rank), type);
}

static operand operand_of(const layer_call *call, int index, ir_type type) {
    ir_value *x = call->inputs[index], *mask = call->masks[index];
    if (mask)
        mask = widen(tpk_trace_spread(mask, without_features(x->type)), without_features(type));
    return (operand){widen(x, type), mask};
}

/* Keras 3 keeps a step that any input has, and one without a mask has all. Keras 2 needs it in
 * every input. */
static ir_value *merge_masks(const layer_call *call, ir_value *a, ir_value *b) {
    if (!has_keras2_meaning(call->layer))
        return a && b ? tpk_trace_either(a, b) : NULL;
    return tpk_ir_both(a, b);
}

typedef ir_value *(*combination)(operand a, operand b);

static void trace_elementwise(const layer_call *call, combination combine) {
    ir_type type;
    if (!merge_value_shapes(call, broadcast_shapes, &type))
        return;
    operand merged = operand_of(call, 0, type);
    for (int i = 1; i < call->input_count; i++) {
        operand next = operand_of(call, i, type);
        ir_value *mask = merge_masks(call, merged.mask, next.mask);
        /* Only Keras 3 leaves masked values out, and only those of inputs that it need not reshape. */
        if (has_keras2_meaning(call->layer) || (i == 1 && call->inputs[0]->type.rank < type.rank))
            merged.mask = NULL;
        if (has_keras2_meaning(call->layer) || call->inputs[i]->type.rank < type.rank)
            next.mask = NULL;
        merged = (operand){combine(merged, next), mask};
    }
    call->outputs[0] = merged.value;
    call->output_masks[0] = merged.mask;
}

static ir_value *sum_of(operand a, operand b) {
    return tpk_ir_add(a.value, b.value);
}

static ir_value *difference_of(operand a, operand b) {
    return tpk_ir_subtract(a.value, b.value);
}

static ir_value *product_of(operand a, operand b) {
    ir_value *first = tpk_trace_fill_masked(a.value, a.mask, 1);
    ir_value *product = tpk_ir_multiply(first, tpk_trace_fill_masked(b.value, b.mask, 1));
    return tpk_trace_fill_masked(product, a.mask && b.mask ? tpk_trace_either(a.mask, b.mask) : NULL, 0);
}

static ir_value *value_or(operand x, ir_value *other) {
    return x.mask ? tpk_ir_select(tpk_trace_spread(x.mask, other->type), x.value, other) : x.value;
}

/* In a tie the gradient goes to a, as in TensorFlow. */
static ir_value *extreme_of(map_function function, operand a, operand b) {
    ir_value *second = value_or(b, a.value);
    return tpk_ir_binary(function, second, value_or(a, second));
}

static ir_value *greater_of(operand a, operand b) {
    return extreme_of(MAP_MAXIMUM, a, b);
}

static ir_value *lesser_of(operand a, operand b) {
    return extreme_of(MAP_MINIMUM, a, b);
}

static void trace_add(const layer_call *call) {
    trace_elementwise(call, sum_of);
}

static void trace_subtract(const layer_call *call) {
    trace_elementwise(call, difference_of);
}

static void trace_multiply(const layer_call *call) {
    trace_elementwise(call, product_of);
}

static void trace_average(const layer_call *call) {
    trace_elementwise(call, sum_of);
    call->outputs[0] = tpk_ir_scale(call->outputs[0], 1.0 / call->input_count);
}

static void trace_maximum(const layer_call *call) {
    trace_elementwise(call, greater_of);
}

static void trace_minimum(const layer_call *call) {
    trace_elementwise(call, lesser_of);
}

#define ELEMENTWISE(keras_name, kind, least, most)                                                       \
    {                                                                                                    \
        .class_name = (keras_name), .default_name = #kind, LAYER_OPTIONS(merge), .fields = merge_fields, \
        .min_inputs = (least), .max_inputs = (most), .build = build_elementwise, .trace = trace_##kind   \
    }

static const layer_class add_class = ELEMENTWISE("Add", add, 1, MAX_CALL_INPUTS);
static const layer_class subtract_class = ELEMENTWISE("Subtract", subtract, 2, 2);
static const layer_class multiply_class = ELEMENTWISE("Multiply", multiply, 1, MAX_CALL_INPUTS);
static const layer_class average_class = ELEMENTWISE("Average", average, 1, MAX_CALL_INPUTS);
static const layer_class maximum_class = ELEMENTWISE("Maximum", maximum, 1, MAX_CALL_INPUTS);
static const layer_class minimum_class = ELEMENTWISE("Minimum", minimum, 1, MAX_CALL_INPUTS);

static const option_field concatenate_fields[] = {
    FIELD(concatenate, axis, FIELD_INTEGER, .number = -1), KERAS_2_MEANING_FIELD, {.key = NULL}};

static tpk_status join_shapes(const tpk_layer *layer, tpk_shape *merged, const tpk_shape *next) {
    const tpk_concatenate_options *self = layer->given;
    const int64_t axis = axis_within(self->axis, merged->rank);
    bool fits = merged->rank == next->rank;
    for (int i = 1; fits && i < merged->rank; i++)
        fits = i == axis || sizes_agree(merged->dims[i], next->dims[i]);
    if (!fits)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the shapes %s and %s may differ only in axis %lld",
                        tpk_shape_text(merged).text, tpk_shape_text(next).text, (long long)self->axis);
    for (int i = 1; i < merged->rank; i++)
        if (i != axis)
            merged->dims[i] = max64(merged->dims[i], next->dims[i]);
        else
            merged->dims[i] =
                min64(merged->dims[i], next->dims[i]) == TPK_ANY ? TPK_ANY : merged->dims[i] + next->dims[i];
    return merged->dims[axis] == TPK_ANY ? TPK_OK : tpk_check_size(merged->dims[axis], "the joined size");
}

static tpk_status build_concatenate(const graph_call *call) {
    const tpk_concatenate_options *self = call->layer->given;
    TPK_TRY(tpk_check_axis(self->axis, &call->inputs[0]->shape));
    return merge_node_shapes(call, join_shapes);
}

/* Unlike the other merges it gives a mask if any input has one. */
static ir_value *join_masks(const layer_call *call, int64_t axis) {
    ir_graph *graph = graph_of(call->inputs[0]);
    ir_value **masks = tpk_ir_value_list(graph->module, call->input_count);
    bool any = false;
    for (int i = 0; i < call->input_count; i++)
        any |= call->masks[i] != NULL;
    if (!any || !masks)
        return NULL;
    for (int i = 0; i < call->input_count; i++) {
        const ir_type type = with_element(without_features(call->inputs[i]->type), IR_BOOL);
        masks[i] = call->masks[i] ? tpk_trace_spread(call->masks[i], type) : tpk_ir_constant(graph, type, 1);
    }
    if (axis < masks[0]->type.rank)
        return tpk_ir_concatenate(masks, call->input_count, axis);
    for (int i = 1; i < call->input_count; i++)
        masks[0] = merge_masks(call, masks[0], masks[i]);
    return masks[0];
}

static void trace_concatenate(const layer_call *call) {
    const tpk_concatenate_options *self = call->layer->given;
    ir_type type;
    if (!merge_value_shapes(call, join_shapes, &type))
        return;
    const int64_t axis = axis_within(self->axis, type.rank);
    call->outputs[0] = tpk_ir_concatenate(call->inputs, call->input_count, axis);
    call->output_masks[0] = join_masks(call, axis);
}

static const layer_class concatenate_class = {.class_name = "Concatenate",
                                              .default_name = "concatenate",
                                              LAYER_OPTIONS(concatenate),
                                              .fields = concatenate_fields,
                                              .min_inputs = 1,
                                              .max_inputs = MAX_CALL_INPUTS,
                                              .build = build_concatenate,
                                              .trace = trace_concatenate};

static const option_field dot_fields[] = {
    FIELD(dot, axes, FIELD_AXES), FIELD(dot, normalize, FIELD_FALSE), KERAS_2_MEANING_FIELD, {.key = NULL}};

static int64_t dot_axis(const tpk_layer *layer, int input) {
    const tpk_shape *axes = &((const tpk_dot_options *)layer->given)->axes;
    return axes->dims[axes->rank == 2 ? input : 0];
}

static tpk_status contract_shapes(const tpk_layer *layer, tpk_shape *merged, const tpk_shape *next) {
    const tpk_shape shapes[2] = {*merged, *next};
    int64_t axes[2];
    for (int i = 0; i < 2; i++) {
        TPK_TRY(tpk_check_axis(dot_axis(layer, i), &shapes[i]));
        axes[i] = axis_within(dot_axis(layer, i), shapes[i].rank);
    }
    if (!sizes_agree(merged->dims[axes[0]], next->dims[axes[1]]))
        return TPK_FAIL(TPK_ERROR_SHAPE, "axis %lld of the shape %s and axis %lld of %s differ in size",
                        (long long)axes[0], tpk_shape_text(merged).text, (long long)axes[1],
                        tpk_shape_text(next).text);
    if (merged->rank + next->rank - 3 > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its output would have more than %d dimensions", TPK_MAX_RANK);
    *merged = (tpk_shape){1, {merged->dims[0]}};
    for (int i = 0; i < 2; i++)
        for (int axis = 1; axis < shapes[i].rank; axis++)
            if (axis != axes[i])
                merged->dims[merged->rank++] = shapes[i].dims[axis];
    if (merged->rank == 1)
        merged->dims[merged->rank++] = 1;
    return TPK_OK;
}

static tpk_status build_dot(const graph_call *call) {
    const tpk_dot_options *self = call->layer->given;
    if (self->axes.rank < 1 || self->axes.rank > 2)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "axes has %d items; it needs one, or one for each input",
                        self->axes.rank);
    return merge_node_shapes(call, contract_shapes);
}

/* An input as (batch, its other axes, the contracted one). */
static ir_value *dot_operand(const layer_call *call, int index) {
    ir_value *x = call->inputs[index];
    const int last = x->type.rank - 1;
    x = tpk_trace_move_axis(x, axis_within(dot_axis(call->layer, index), x->type.rank), last);
    x = tpk_ir_reshape(
        x, tpk_type_with_rows_of(&x->type, &TPK_SHAPE(0, span(&x->type, 1, last), last_dim(&x->type))));
    if (!((const tpk_dot_options *)call->layer->given)->normalize)
        return x;
    ir_value *squares = tpk_ir_reduce_sum(tpk_ir_multiply(x, x), 2, 1);
    squares = tpk_ir_at_least(squares, has_keras2_meaning(call->layer) ? 1e-12 : 1e-14);
    return tpk_ir_divide(x, tpk_trace_spread(tpk_ir_unary(MAP_SQRT, squares), x->type));
}

static void trace_dot(const layer_call *call) {
    ir_type type;
    if (!merge_value_shapes(call, contract_shapes, &type))
        return;
    ir_value *first = dot_operand(call, 0);
    call->outputs[0] =
        tpk_ir_reshape(tpk_ir_batched_dot(first, dot_operand(call, 1), call->precision | TRANSPOSE_B), type);
}

static const layer_class dot_class = {.class_name = "Dot",
                                      .default_name = "dot",
                                      LAYER_OPTIONS(dot),
                                      .fields = dot_fields,
                                      .min_inputs = 2,
                                      .max_inputs = 2,
                                      .build = build_dot,
                                      .trace = trace_dot};

const layer_class *const tpk_merging_classes[] = {&add_class,         &subtract_class, &multiply_class,
                                                  &average_class,     &maximum_class,  &minimum_class,
                                                  &concatenate_class, &dot_class,      NULL};

tpk_node *tpk_add(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options) {
    return tpk_add_layer(graph, &add_class, options, inputs);
}

tpk_node *tpk_subtract(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options) {
    return tpk_add_layer(graph, &subtract_class, options, inputs);
}

tpk_node *tpk_multiply(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options) {
    return tpk_add_layer(graph, &multiply_class, options, inputs);
}

tpk_node *tpk_average(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options) {
    return tpk_add_layer(graph, &average_class, options, inputs);
}

tpk_node *tpk_maximum(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options) {
    return tpk_add_layer(graph, &maximum_class, options, inputs);
}

tpk_node *tpk_minimum(tpk_graph *graph, tpk_nodes inputs, const tpk_merge_options *options) {
    return tpk_add_layer(graph, &minimum_class, options, inputs);
}

tpk_node *tpk_concatenate(tpk_graph *graph, tpk_nodes inputs, const tpk_concatenate_options *options) {
    return tpk_add_layer(graph, &concatenate_class, options, inputs);
}

tpk_node *tpk_dot(tpk_graph *graph, tpk_nodes inputs, const tpk_dot_options *options) {
    return tpk_add_layer(graph, &dot_class, options, inputs);
}
