/* Rewriting: a pass copies a graph op by op, putting other ops in place of some. Dead ops are left behind. */
#ifndef TPK_IR_REWRITE_H
#define TPK_IR_REWRITE_H

#include "ir/ir.h"

/* How the outputs, and the ops that they need, use a value. */
typedef struct {
    int count;
    const ir_op *only_user; /* Set if there is one use, and it is by an op. */
} ir_uses;

/* By value id. NULL if the module fails. */
ir_uses *tpk_ir_find_uses(const ir_graph *graph);

bool tpk_ir_is_live(const ir_uses *uses, const ir_op *op);

typedef struct {
    const ir_graph *source;
    ir_graph *target;
    ir_uses *uses;  /* Of the source's values. */
    ir_value **map; /* From the id of a value in the source to what stands for it in the target. */
    void *context;  /* The pass's own. */
} ir_rewriter;

/* Starts a target that has the source's parameters. Returns false if the module fails. */
bool tpk_ir_rewrite_begin(ir_rewriter *rewriter, const ir_graph *source, void *context);

/* Gives the target the source's outputs, and returns it. */
ir_graph *tpk_ir_rewrite_end(ir_rewriter *rewriter);

/* What stands for a value of the source. NULL for NULL. */
ir_value *tpk_ir_mapped(const ir_rewriter *rewriter, const ir_value *value);

/* The same for all the operands of an op. NULL if the module fails. */
ir_value **tpk_ir_mapped_operands(const ir_rewriter *rewriter, const ir_op *op);

/* Copies an op, with other attributes if they are not NULL. */
void tpk_ir_copy(ir_rewriter *rewriter, const ir_op *op, const ir_attributes *attributes);

/* The same on other operands. */
void tpk_ir_remake(ir_rewriter *rewriter, const ir_op *op, const ir_attributes *attributes,
                   ir_value *const *operands);

/* Maps the op's only result to `value` and returns true, or returns false if `value` is NULL. */
bool tpk_ir_replace(ir_rewriter *rewriter, const ir_op *op, ir_value *value);

/* Maps each of the op's results to the same one of an op in the target. */
void tpk_ir_replace_all(ir_rewriter *rewriter, const ir_op *op, const ir_op *replacement);

/* Maps the live op's results and returns true, or returns false to have it copied. */
typedef bool (*ir_rule)(ir_rewriter *rewriter, const ir_op *op);

/* The usual pass. With a NULL rule it only drops dead ops. */
ir_graph *tpk_ir_rewrite(const ir_graph *source, ir_rule rule, void *context);

/* Copies the ops of `body` into `graph`, with `arguments` for its parameters, and gives its outputs. */
void tpk_ir_inline(ir_graph *graph, const ir_graph *body, ir_value *const *arguments, ir_value **results);

/* A composite op's decomposition as a graph, with a parameter for each operand that is present. */
const ir_graph *tpk_ir_decomposition(const ir_op *op);

/* Copies a graph with every batch, in its bodies too, of `rows` rows. `after`, unless NULL, is shown each
 * op of the graph itself once it is copied. */
const ir_graph *tpk_ir_resize(const ir_graph *source, int64_t rows,
                              void (*after)(ir_rewriter *, const ir_op *));

/* Copies a graph, its bodies and its bands into another module, so that its own, with all that the passes
 * left there, can be freed. The ops lose their origins. If either module fails, so does `module`. */
const ir_graph *tpk_ir_transplant(const ir_graph *source, ir_module *module);

#endif
