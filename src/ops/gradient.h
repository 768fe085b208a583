/* Reverse-mode differentiation, which is here because ops with a body need it for their own gradients. */
#ifndef TPK_OPS_GRADIENT_H
#define TPK_OPS_GRADIENT_H

#include "ir/ir.h"

typedef struct {
    ir_value *const *values;
    ir_value **gradients;
    int count;
} gradient_list;

/* Given the gradients of `outputs` (NULL for zero), adds those of `inputs` to the graph. An input that no
 * output depends on gets float zeros of its shape. */
void tpk_ir_pull_back(ir_graph *graph, gradient_list outputs, gradient_list inputs);

#endif
