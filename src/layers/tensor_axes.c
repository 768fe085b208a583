/* The public tensor ops that work along axes: reductions, products and changes of shape. */
#include "layers/axes.h"
#include "layers/layer.h"
#include "layers/tensor.h"

static shape_text text_of(const tpk_tensor *x) {
    const tpk_shape shape = tpk_tensor_shape(x);
    return tpk_shape_text(&shape);
}

/* The axis counted from the front; -1 if the tensor or the axis cannot be used. */
static int64_t find_axis(const char *op, const tpk_tensor *x, int64_t axis) {
    if (!tpk_tensors_are_usable(x, x))
        return -1;
    const tpk_shape shape = tpk_tensor_shape(x);
    const int64_t place = axis_within(axis, shape.rank);
    if (place == 0 && shape.rank > 0 && !is_batched(&x->value->type))
        return 0;
    const tpk_status status = tpk_check_axis(axis, &shape);
    if (status != TPK_OK)
        tpk_tensor_refuse(x, status, op);
    return status == TPK_OK ? place : -1;
}

static tpk_tensor *along_last(const char *op, ir_activation function, const tpk_tensor *x, int axis) {
    const int64_t place = find_axis(op, x, axis);
    if (place < 0)
        return NULL;
    const int last = x->value->type.rank - 1;
    return tensor_like(
        x, tpk_trace_move_axis(function(tpk_trace_move_axis(x->value, place, last)), last, place));
}

tpk_tensor *tpk_tensor_softmax(const tpk_tensor *x, int axis) {
    return along_last("softmax", tpk_ir_softmax, x, axis);
}

tpk_tensor *tpk_tensor_log_softmax(const tpk_tensor *x, int axis) {
    return along_last("log_softmax", tpk_ir_log_softmax, x, axis);
}

static ir_value *sum_along(ir_value *x, int64_t axis) {
    return tpk_ir_reduce_sum(x, axis, 1);
}

static ir_value *mean_along(ir_value *x, int64_t axis) {
    ir_value *sum = sum_along(x, axis);
    return tpk_ir_divide(sum, tpk_ir_constant_like(sum, (double)x->type.dims[axis]));
}

static ir_value *least_along(ir_value *x, int64_t axis) {
    return tpk_ir_unary(MAP_NEGATE, tpk_ir_reduce_max(tpk_ir_unary(MAP_NEGATE, x), axis));
}

static tpk_tensor *reduce(const char *op, ir_value *(*function)(ir_value *, int64_t), const tpk_tensor *x,
                          int axis, bool keepdims) {
    const int64_t place = find_axis(op, x, axis);
    if (place < 0)
        return NULL;
    ir_value *reduced = function(x->value, place);
    return tensor_like(x, keepdims ? tpk_ir_reshape(reduced, with_dim(x->value->type, place, 1)) : reduced);
}

tpk_tensor *tpk_tensor_sum(const tpk_tensor *x, int axis, bool keepdims) {
    return reduce("sum", sum_along, x, axis, keepdims);
}

tpk_tensor *tpk_tensor_mean(const tpk_tensor *x, int axis, bool keepdims) {
    return reduce("mean", mean_along, x, axis, keepdims);
}

tpk_tensor *tpk_tensor_max(const tpk_tensor *x, int axis, bool keepdims) {
    return reduce("max", tpk_ir_reduce_max, x, axis, keepdims);
}

tpk_tensor *tpk_tensor_min(const tpk_tensor *x, int axis, bool keepdims) {
    return reduce("min", least_along, x, axis, keepdims);
}

static bool is_stack_of_matrices(const ir_type *type) {
    return type->rank >= 2 + is_batched(type);
}

/* The leading dimensions, followed by those of x's matrices. */
static ir_value *expand_stack(ir_value *x, ir_type leading) {
    leading.dims[leading.rank++] = x->type.dims[x->type.rank - 2];
    leading.dims[leading.rank++] = last_dim(&x->type);
    return tpk_ir_expand(x, leading);
}

/* NULL if the shapes do not suit. */
static ir_value *multiply_matrices(ir_value *a, ir_value *b, unsigned precision) {
    if (a->type.rank <= is_batched(&a->type) || !is_stack_of_matrices(&b->type) ||
        last_dim(&a->type) != b->type.dims[b->type.rank - 2])
        return NULL;
    if (b->type.rank == 2 && a->type.rank == 1)
        return tpk_ir_reshape(tpk_ir_dot(tpk_ir_reshape(a, matrix_type(1, last_dim(&a->type))), b, precision),
                              tpk_type_remove(b->type, 0, 1));
    if (b->type.rank == 2)
        return tpk_ir_dot(a, b, precision);
    if (!is_stack_of_matrices(&a->type))
        return NULL;
    ir_type leading = tpk_type_remove(a->type, a->type.rank - 2, 2);
    const ir_type other = tpk_type_remove(b->type, b->type.rank - 2, 2);
    if (!tpk_widen_type(&leading, &other))
        return NULL;
    a = expand_stack(a, leading);
    return tpk_ir_batched_dot(a, expand_stack(b, leading), precision);
}

tpk_tensor *tpk_tensor_matmul(const tpk_tensor *a, const tpk_tensor *b) {
    if (!tpk_tensors_are_usable(a, b))
        return NULL;
    ir_value *product = multiply_matrices(a->value, b->value, a->precision);
    return product ? tensor_like(a, product)
                   : tpk_tensor_refuse(a,
                                       TPK_FAIL(TPK_ERROR_SHAPE, "the shapes %s and %s cannot be multiplied",
                                                text_of(a).text, text_of(b).text),
                                       "matmul");
}

static tpk_status check_rank(const tpk_shape *shape) {
    return shape->rank >= 0 && shape->rank <= TPK_MAX_RANK
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_SHAPE, "the rank would be %d, and may be up to %d", shape->rank,
                          TPK_MAX_RANK);
}

static tpk_status find_reshaped_type(const tpk_tensor *x, tpk_shape shape, ir_type *type) {
    const ir_type *old = &x->value->type;
    const int first = is_batched(old);
    TPK_TRY(check_rank(&shape));
    if (first == 1 && (shape.rank == 0 || shape.dims[0] != TPK_ANY))
        return TPK_FAIL(TPK_ERROR_SHAPE, "the shape of a batch must start with TPK_ANY, and %s does not",
                        tpk_shape_text(&shape).text);
    const tpk_shape given = shape;
    if (!tpk_fit_sizes(shape.dims + first, shape.rank - first, span(old, first, old->rank)))
        return TPK_FAIL(TPK_ERROR_SHAPE, "the shape %s cannot become %s", text_of(x).text,
                        tpk_shape_text(&given).text);
    *type = is_batched(old) ? tpk_type_with_rows_of(old, &shape) : tpk_fixed_type(&shape);
    return TPK_OK;
}

tpk_tensor *tpk_tensor_reshape(const tpk_tensor *x, tpk_shape shape) {
    if (!tpk_tensors_are_usable(x, x))
        return NULL;
    ir_type type;
    const tpk_status status = find_reshaped_type(x, shape, &type);
    return status == TPK_OK ? tensor_like(x, tpk_ir_reshape(x->value, type))
                            : tpk_tensor_refuse(x, status, "reshape");
}

tpk_tensor *tpk_tensor_expand_dims(const tpk_tensor *x, int axis) {
    if (!tpk_tensors_are_usable(x, x))
        return NULL;
    const ir_type *type = &x->value->type;
    const int64_t place = axis_within(axis, type->rank + 1);
    if (place < is_batched(type) || place > type->rank || type->rank == TPK_MAX_RANK)
        return tpk_tensor_refuse(
            x, TPK_FAIL(TPK_ERROR_SHAPE, "the shape %s cannot gain an axis %d", text_of(x).text, axis),
            "expand_dims");
    return tensor_like(x, tpk_ir_reshape(x->value, tpk_type_insert(*type, place, 1)));
}

static tpk_status check_order(const tpk_tensor *x, const tpk_shape *order) {
    TPK_TRY(check_rank(order));
    const ir_type *type = &x->value->type;
    if (order->rank == type->rank && tpk_is_permutation(order, 0) &&
        (!is_batched(type) || order->dims[0] == 0))
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE,
                    "the order %s must name each axis of the shape %s once, and keep a batch first",
                    tpk_shape_text(order).text, text_of(x).text);
}

tpk_tensor *tpk_tensor_transpose(const tpk_tensor *x, tpk_shape order) {
    if (!tpk_tensors_are_usable(x, x))
        return NULL;
    const tpk_status status = check_order(x, &order);
    return status == TPK_OK ? tensor_like(x, tpk_ir_transpose(x->value, order.dims))
                            : tpk_tensor_refuse(x, status, "transpose");
}

tpk_tensor *tpk_tensor_slice(const tpk_tensor *x, int axis, int64_t start, int64_t size) {
    const int64_t place = find_axis("slice", x, axis);
    if (place < 0)
        return NULL;
    const int64_t length = x->value->type.dims[place], first = start < 0 ? start + length : start;
    if (first < 0 || size < 1 || size > length - first)
        return tpk_tensor_refuse(x,
                                 TPK_FAIL(TPK_ERROR_SHAPE,
                                          "axis %d of the shape %s has no %lld places from %lld", axis,
                                          text_of(x).text, (long long)size, (long long)start),
                                 "slice");
    return tensor_like(x, tpk_ir_slice(x->value, place, first, size));
}

tpk_tensor *tpk_tensor_concatenate(const tpk_tensor *a, const tpk_tensor *b, int axis) {
    const int64_t place = tpk_tensors_are_usable(a, b) ? find_axis("concatenate", a, axis) : -1;
    if (place < 0)
        return NULL;
    const ir_type rest = with_dim(b->value->type, place, a->value->type.dims[place]);
    if (!tpk_type_same_shape(&a->value->type, &rest))
        return tpk_tensor_refuse(a,
                                 TPK_FAIL(TPK_ERROR_SHAPE, "the shapes %s and %s may differ only in axis %d",
                                          text_of(a).text, text_of(b).text, axis),
                                 "concatenate");
    return tensor_like(a, tpk_ir_concatenate((ir_value *[]){a->value, b->value}, 2, place));
}

tpk_tensor *tpk_tensor_one_hot(const tpk_tensor *x, int64_t depth) {
    if (!tpk_tensors_are_usable(x, x))
        return NULL;
    const tpk_status status = tpk_check_size(depth, "the depth");
    if (status != TPK_OK)
        return tpk_tensor_refuse(x, status, "one_hot");
    const tpk_tensor *places = tpk_tensor_arange(x, depth);
    return tpk_tensor_equal(tpk_tensor_expand_dims(x, -1), places);
}
