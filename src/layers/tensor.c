/* The public tensors, their constants and their element-wise ops. */
#include "layers/tensor.h"

#include <math.h>

#include "layers/activations.h"
#include "layers/axes.h"
#include "layers/layer.h"

tpk_tensor *tpk_tensor_of(ir_value *value, unsigned precision) {
    if (!value)
        return NULL;
    value = tpk_ir_convert(value, IR_F32);
    tpk_tensor *tensor = tpk_ir_allocate(graph_of(value)->module, 1, sizeof *tensor);
    if (tensor)
        *tensor = (tpk_tensor){value, precision};
    return tensor;
}

ir_value *tpk_tensor_value(ir_graph *graph, const tpk_tensor *tensor, const char *what) {
    if (tensor && graph_of(tensor->value) == graph)
        return tensor->value;
    tpk_ir_fail(graph->module, TPK_ERROR_ARGUMENT, "%s is %s", what,
                tensor ? "a tensor of another trace" : "NULL");
    return &graph->module->no_value;
}

tpk_tensor *tpk_tensor_refuse(const tpk_tensor *like, tpk_status status, const char *op) {
    tpk_ir_fail(graph_of(like->value)->module, status, "%s: %s", op, tpk_last_error());
    return NULL;
}

bool tpk_tensors_are_usable(const tpk_tensor *a, const tpk_tensor *b) {
    if (!a || !b)
        return false;
    ir_graph *graph = graph_of(a->value);
    tpk_tensor_value(graph, b, "an operand");
    return graph->module->status == TPK_OK;
}

tpk_shape tpk_tensor_shape(const tpk_tensor *x) {
    return x ? tpk_shape_of_type(&x->value->type) : (tpk_shape){0};
}

tpk_tensor *tpk_tensor_fail(const tpk_tensor *any, const char *message) {
    if (any)
        tpk_ir_fail(graph_of(any->value)->module, TPK_ERROR_ARGUMENT, "%s", message ? message : "it failed");
    return NULL;
}

tpk_tensor *tpk_tensor_scalar(const tpk_tensor *any, double value) {
    return any ? tensor_like(any, tpk_ir_constant(graph_of(any->value), (ir_type){.rank = 0}, value)) : NULL;
}

/* Each number is an op of its own, so a constant has to be small. */
enum { MAX_CONSTANT_VALUES = 1024 };

static ir_value *trace_values(ir_graph *graph, const tpk_array *values) {
    const ir_type type = tpk_fixed_type(&values->shape), one = {.rank = 1, .dims = {1}};
    const int count = (int)element_count(&type);
    ir_value **parts = tpk_ir_value_list(graph->module, count);
    if (!parts)
        return &graph->module->no_value;
    for (int i = 0; i < count; i++)
        parts[i] = tpk_ir_constant(graph, one, tpk_element(values->data, values->dtype, i));
    return tpk_ir_reshape(count == 1 ? parts[0] : tpk_ir_concatenate(parts, count, 0), type);
}

static tpk_status check_constant(const tpk_array *values) {
    TPK_TRY(tpk_check_array(values, "the array"));
    const int64_t count = tpk_shape_elements(&values->shape);
    if (count < 1 || count > MAX_CONSTANT_VALUES)
        return TPK_FAIL(
            TPK_ERROR_ARGUMENT,
            "it has %lld values, and may have 1 to %d; keep more in a weight that is not trainable",
            (long long)count, MAX_CONSTANT_VALUES);
    return TPK_OK;
}

tpk_tensor *tpk_tensor_constant(const tpk_tensor *any, const tpk_array *values) {
    if (!tpk_tensors_are_usable(any, any))
        return NULL;
    const tpk_status status =
        values ? check_constant(values) : TPK_FAIL(TPK_ERROR_ARGUMENT, "the array is NULL");
    return status == TPK_OK ? tensor_like(any, trace_values(graph_of(any->value), values))
                            : tpk_tensor_refuse(any, status, "constant");
}

tpk_tensor *tpk_tensor_arange(const tpk_tensor *any, int64_t count) {
    if (!tpk_tensors_are_usable(any, any))
        return NULL;
    const tpk_status status = tpk_check_size(count, "the count");
    return status == TPK_OK
               ? tensor_like(any, tpk_ir_iota(graph_of(any->value), (ir_type){.rank = 1, .dims = {count}}, 0))
               : tpk_tensor_refuse(any, status, "arange");
}

bool tpk_widen_type(ir_type *type, const ir_type *other) {
    const bool swapped = other->rank > type->rank || (other->rank == type->rank && is_batched(other));
    ir_type wide = swapped ? *other : *type;
    const ir_type narrow = swapped ? *type : *other;
    const int added = wide.rank - narrow.rank;
    if (is_batched(&narrow) && (added > 0 || narrow.rows != wide.rows))
        return false;
    for (int i = is_batched(&narrow); i < narrow.rank; i++) {
        int64_t *size = &wide.dims[added + i];
        const bool meets_batch = added + i == 0 && is_batched(&wide);
        if (narrow.dims[i] != 1 && (meets_batch || (*size != 1 && *size != narrow.dims[i])))
            return false;
        *size = max64(*size, narrow.dims[i]);
    }
    *type = wide;
    return true;
}

/* Gives the operands in one shape; false if they cannot have one. */
static bool broadcast(const char *op, const tpk_tensor *const *operands, int count, ir_value **values) {
    for (int i = 0; i < count; i++)
        if (!tpk_tensors_are_usable(operands[0], operands[i]))
            return false;
    ir_type type = operands[0]->value->type;
    for (int i = 1; i < count; i++)
        if (!tpk_widen_type(&type, &operands[i]->value->type)) {
            const tpk_shape first = tpk_shape_of_type(&type), second = tpk_tensor_shape(operands[i]);
            return tpk_tensor_refuse(operands[0],
                                     TPK_FAIL(TPK_ERROR_SHAPE, "the shapes %s and %s do not broadcast",
                                              tpk_shape_text(&first).text, tpk_shape_text(&second).text),
                                     op);
        }
    for (int i = 0; i < count; i++)
        values[i] = tpk_ir_expand(operands[i]->value, type);
    return true;
}

typedef enum { IN_ORDER, SWAPPED } operand_order;

static tpk_tensor *binary(const char *op, map_function function, operand_order order, const tpk_tensor *a,
                          const tpk_tensor *b) {
    ir_value *values[2];
    if (!broadcast(op, (const tpk_tensor *[]){a, b}, 2, values))
        return NULL;
    return tensor_like(a, tpk_ir_binary(function, values[order == SWAPPED], values[order == IN_ORDER]));
}

tpk_tensor *tpk_tensor_add(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("add", MAP_ADD, IN_ORDER, a, b);
}

tpk_tensor *tpk_tensor_subtract(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("subtract", MAP_SUBTRACT, IN_ORDER, a, b);
}

tpk_tensor *tpk_tensor_multiply(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("multiply", MAP_MULTIPLY, IN_ORDER, a, b);
}

tpk_tensor *tpk_tensor_divide(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("divide", MAP_DIVIDE, IN_ORDER, a, b);
}

tpk_tensor *tpk_tensor_maximum(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("maximum", MAP_MAXIMUM, SWAPPED, a, b);
}

tpk_tensor *tpk_tensor_minimum(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("minimum", MAP_MINIMUM, SWAPPED, a, b);
}

tpk_tensor *tpk_tensor_equal(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("equal", MAP_EQUAL, IN_ORDER, a, b);
}

tpk_tensor *tpk_tensor_greater(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("greater", MAP_GREATER, IN_ORDER, a, b);
}

tpk_tensor *tpk_tensor_less(const tpk_tensor *a, const tpk_tensor *b) {
    return binary("less", MAP_GREATER, SWAPPED, a, b);
}

tpk_tensor *tpk_tensor_not_equal(const tpk_tensor *a, const tpk_tensor *b) {
    return tpk_tensor_shift(tpk_tensor_negative(binary("not_equal", MAP_EQUAL, IN_ORDER, a, b)), 1);
}

/* Not the negation of the opposite comparison, which would be true of NaN. */
tpk_tensor *tpk_tensor_greater_equal(const tpk_tensor *a, const tpk_tensor *b) {
    const tpk_tensor *greater = binary("greater_equal", MAP_GREATER, IN_ORDER, a, b);
    return tpk_tensor_add(greater, tpk_tensor_equal(a, b));
}

tpk_tensor *tpk_tensor_less_equal(const tpk_tensor *a, const tpk_tensor *b) {
    const tpk_tensor *less = binary("less_equal", MAP_GREATER, SWAPPED, a, b);
    return tpk_tensor_add(less, tpk_tensor_equal(a, b));
}

tpk_tensor *tpk_tensor_where(const tpk_tensor *condition, const tpk_tensor *a, const tpk_tensor *b) {
    ir_value *values[3];
    if (!broadcast("where", (const tpk_tensor *[]){condition, a, b}, 3, values))
        return NULL;
    return tensor_like(a, tpk_ir_select(tpk_trace_differs(values[0], 0), values[1], values[2]));
}

tpk_tensor *tpk_tensor_scale(const tpk_tensor *x, double factor) {
    return x ? tensor_like(x, tpk_ir_scale(x->value, factor)) : NULL;
}

tpk_tensor *tpk_tensor_shift(const tpk_tensor *x, double offset) {
    return x ? tensor_like(x, tpk_ir_shift(x->value, offset)) : NULL;
}

tpk_tensor *tpk_tensor_clip(const tpk_tensor *x, double low, double high) {
    if (!tpk_tensors_are_usable(x, x))
        return NULL;
    if (!(low <= high))
        return tpk_tensor_refuse(x, TPK_FAIL(TPK_ERROR_ARGUMENT, "no value lies from %g to %g", low, high),
                                 "clip");
    const tpk_tensor *raised = tpk_tensor_maximum(x, tpk_tensor_scalar(x, low));
    return tpk_tensor_minimum(raised, tpk_tensor_scalar(x, high));
}

static ir_value *whole_power(ir_value *x, uint32_t exponent) {
    if (exponent <= 1)
        return exponent == 1 ? x : tpk_ir_constant_like(x, 1);
    ir_value *half = whole_power(x, exponent / 2), *even = tpk_ir_multiply(half, half);
    return exponent % 2 ? tpk_ir_multiply(even, x) : even;
}

/* A zero is kept out of the logarithm, whose gradient there would be NaN. */
static ir_value *real_power(ir_value *x, double exponent) {
    ir_value *is_zero = tpk_ir_binary(MAP_EQUAL, x, tpk_ir_constant_like(x, 0));
    ir_value *logarithm = tpk_ir_unary(MAP_LOG, tpk_ir_select(is_zero, tpk_ir_constant_like(x, 1), x));
    ir_value *power = tpk_ir_unary(MAP_EXP, tpk_ir_scale(logarithm, exponent));
    return tpk_ir_select(is_zero, tpk_ir_constant_like(x, pow(0, exponent)), power);
}

tpk_tensor *tpk_tensor_power(const tpk_tensor *x, double exponent) {
    if (!x)
        return NULL;
    if (exponent != floor(exponent) || fabs(exponent) > UINT32_MAX)
        return tensor_like(x, real_power(x->value, exponent));
    ir_value *power = whole_power(x->value, (uint32_t)fabs(exponent));
    return tensor_like(x, exponent < 0 ? tpk_ir_divide(tpk_ir_constant_like(power, 1), power) : power);
}

static tpk_tensor *unary(map_function function, const tpk_tensor *x) {
    return x ? tensor_like(x, tpk_ir_unary(function, x->value)) : NULL;
}

tpk_tensor *tpk_tensor_negative(const tpk_tensor *x) {
    return unary(MAP_NEGATE, x);
}

tpk_tensor *tpk_tensor_abs(const tpk_tensor *x) {
    return unary(MAP_ABS, x);
}

tpk_tensor *tpk_tensor_sqrt(const tpk_tensor *x) {
    return unary(MAP_SQRT, x);
}

tpk_tensor *tpk_tensor_exp(const tpk_tensor *x) {
    return unary(MAP_EXP, x);
}

tpk_tensor *tpk_tensor_log(const tpk_tensor *x) {
    return unary(MAP_LOG, x);
}

tpk_tensor *tpk_tensor_log1p(const tpk_tensor *x) {
    return unary(MAP_LOG1P, x);
}

tpk_tensor *tpk_tensor_square(const tpk_tensor *x) {
    return tpk_tensor_multiply(x, x);
}

tpk_tensor *tpk_tensor_activation(const tpk_tensor *x, const char *name) {
    if (!tpk_tensors_are_usable(x, x))
        return NULL;
    const tpk_status status =
        name ? tpk_check_activation(name) : TPK_FAIL(TPK_ERROR_ARGUMENT, "the name is NULL");
    return status == TPK_OK ? tensor_like(x, tpk_activation_named(name)(x->value))
                            : tpk_tensor_refuse(x, status, "activation");
}

tpk_tensor *tpk_tensor_stop_gradient(const tpk_tensor *x) {
    return x ? tensor_like(x, tpk_ir_stop_gradient(x->value)) : NULL;
}
