/* What several kinds of layer trace alike. */
#include "layers/layer_call.h"

#include <math.h>

bool tpk_trace_check(const ir_value *any, tpk_status status) {
    if (status != TPK_OK)
        tpk_ir_fail(graph_of(any)->module, status, "%s", tpk_last_error());
    return status == TPK_OK;
}

ir_value *tpk_trace_affine(const layer_call *call, ir_value *x, ir_value *kernel, ir_value *bias) {
    ir_value *product = tpk_ir_dot(x, kernel, call->precision);
    return bias ? tpk_ir_add(product, tpk_ir_broadcast(bias, 0, product->type)) : product;
}

ir_value *tpk_trace_dropout_factors(const layer_call *call, ir_type type, double rate) {
    ir_value *draws = call->step->uniform(call, type);
    ir_value *dropped = tpk_ir_binary(MAP_GREATER, tpk_ir_constant_like(draws, rate), draws);
    return tpk_ir_select(dropped, tpk_ir_constant_like(draws, 0),
                         tpk_ir_constant_like(draws, 1 / (1 - rate)));
}

/* Rows that pad a batch have no variance, and must not make a gradient NaN even if epsilon is 0. */
static const double LEAST_EPSILON = 1e-20;

ir_value *tpk_trace_inverse_deviation(ir_value *variance, double epsilon) {
    ir_value *sum = tpk_ir_shift(variance, fmax(epsilon, LEAST_EPSILON));
    return tpk_ir_divide(tpk_ir_constant_like(sum, 1), tpk_ir_unary(MAP_SQRT, sum));
}
