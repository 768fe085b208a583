/* Packing the weights of a recurrence, for its walks in both directions. */
#include "cpu/recurrent_walk.h"

static const char *infer_pack(const ir_op *op, ir_type *results) {
    const cell_shape shape = shape_of(op);
    results[0] = (ir_type){.rank = 1, .dims = {cell_packed_floats(&shape)}};
    return NULL;
}

static ir_scope pack_scope(const ir_op *op) {
    const ir_scope kernel = tpk_packing_scope(op);
    return op->operands[1] && op->operands[1]->scope > kernel ? op->operands[1]->scope : kernel;
}

const ir_op_def tpk_op_recurrent_pack = {.name = "recurrent_pack",
                                         .flag_names = {"bf16", "", "", "per_replica"},
                                         .infer = infer_pack,
                                         .scope = pack_scope};

static void run_pack(const task *t) {
    const cell_shape shape = shape_of(t->step->op);
    task_kernels(t)->recurrent.pack(&shape, task_result(t, 0), task_operand(t, 0), task_operand(t, 1));
}

void tpk_lower_recurrent_pack(lowering *lower) {
    tpk_add_step(
        lower,
        (step){.run = run_pack, .tasks = 1, .cost = (double)element_count(&lower->op->results[0].type)}, 0);
}
