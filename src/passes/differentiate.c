/* Differentiation of a loss. */
#include "ops/gradient.h"
#include "ops/ops.h"
#include "passes/passes.h"

void tpk_differentiate(ir_value *loss, ir_value *const *values, int count, ir_value **gradients) {
    ir_value *one = tpk_ir_constant_like(loss, 1);
    tpk_ir_pull_back(graph_of(loss), (gradient_list){&loss, &one, 1},
                     (gradient_list){values, gradients, count});
}
