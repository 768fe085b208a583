/* Outlining: moving some ops of a graph that is being rewritten into the body of a new op. */
#ifndef TPK_IR_OUTLINE_H
#define TPK_IR_OUTLINE_H

#include "ir/rewrite.h"

typedef struct {
    const ir_graph *body;
    ir_value **arguments;     /* In the target: one for each of the body's parameters. */
    const ir_value **leaving; /* In the source: the value that each of the body's outputs stands for. */
} ir_outline;

/* Makes a body of `count` ops of the rewriter's source, given in order. Its outputs are the results that
 * anything else uses. An operand for which `repeats` (unless NULL) is true is made again inside the body
 * rather than passed in. Returns false if the module fails. */
bool tpk_ir_outline(const ir_rewriter *rewriter, const ir_op *const *ops, int count,
                    bool (*repeats)(const ir_op *op), ir_outline *outline);

#endif
