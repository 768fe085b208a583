/* Making, joining and applying masks. */
#include "layers/masks.h"

ir_value *tpk_trace_differs(ir_value *x, double number) {
    x = tpk_ir_convert(x, IR_F32);
    ir_value *same = tpk_ir_binary(MAP_EQUAL, x, tpk_ir_constant_like(x, number));
    return tpk_ir_select(same, tpk_ir_constant_like(same, 0), tpk_ir_constant_like(same, 1));
}

ir_value *tpk_trace_spread(ir_value *mask, ir_type type) {
    return tpk_ir_broadcast(mask, mask->type.rank, type);
}

ir_value *tpk_trace_either(ir_value *a, ir_value *b) {
    return a == b ? a : tpk_ir_select(a, a, b);
}

ir_value *tpk_trace_fill_masked(ir_value *x, ir_value *mask, double filler) {
    return mask ? tpk_ir_select(tpk_trace_spread(mask, x->type), x, tpk_ir_constant_like(x, filler)) : x;
}

ir_value *tpk_trace_joint_mask(ir_value *a, ir_value *b) {
    if (!a || !b)
        return a ? a : b;
    const bool a_leads =
        a->type.rank > b->type.rank || (a->type.rank == b->type.rank && is_batched(&a->type));
    ir_type type = a_leads ? a->type : b->type;
    const ir_type *other = a_leads ? &b->type : &a->type;
    for (int i = 1; i <= other->rank; i++)
        type.dims[type.rank - i] = max64(type.dims[type.rank - i], other->dims[other->rank - i]);
    return tpk_ir_both(tpk_ir_expand(a, type), tpk_ir_expand(b, type));
}

ir_value *tpk_trace_mask_bias(ir_value *mask) {
    const ir_type type = with_element(mask->type, IR_F32);
    return tpk_ir_select(mask, tpk_ir_constant(graph_of(mask), type, 0),
                         tpk_ir_constant(graph_of(mask), type, MASKED_SCORE));
}
