/* What several kinds of layer trace alike. */
#include "layers/layer_call.h"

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

ir_value *tpk_trace_differs(ir_value *x, double number) {
    x = tpk_ir_convert(x, IR_F32);
    ir_value *same = tpk_ir_binary(MAP_EQUAL, x, tpk_ir_constant_like(x, number));
    return tpk_ir_select(same, tpk_ir_constant_like(same, 0), tpk_ir_constant_like(same, 1));
}
