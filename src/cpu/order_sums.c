/* The order of ops around the sums over replicas. */
#include "cpu/buffer_plan.h"
#include "cpu/replica_sums.h"
#include "ir/rewrite.h"

typedef struct {
    ir_rewriter rewriter;
    const ir_op **sum_of; /* By value id. */
    int *round_of;        /* By op id: the round whose sums it is or needs; 0 for none. */
    const ir_op **put_off;
    int put_off_count, round;
} ordering;

static bool needs_open_sums(const ordering *self, const ir_op *op) {
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && self->round_of[op->operands[i]->op->id] == self->round)
            return true;
    return false;
}

static void end_round(ordering *self) {
    for (int i = 0; i < self->put_off_count; i++)
        tpk_ir_copy(&self->rewriter, self->put_off[i], NULL);
    self->put_off_count = 0;
    self->round++;
}

static void emit_with_sums(ordering *self, const ir_op *op) {
    tpk_ir_copy(&self->rewriter, op, NULL);
    if (sums_replicas(op))
        self->round_of[op->id] = self->round;
    for (int i = 0; is_per_replica(op) && i < op->result_count; i++)
        if (self->sum_of[op->results[i].id])
            emit_with_sums(self, self->sum_of[op->results[i].id]);
}

const ir_graph *tpk_order_sums(const ir_graph *graph) {
    ir_module *module = graph->module;
    ordering self = {.sum_of = tpk_ir_allocate(module, graph->value_count, sizeof(ir_op *)),
                     .round_of = tpk_ir_allocate(module, graph->op_count, sizeof(int)),
                     .put_off = tpk_ir_allocate(module, graph->op_count, sizeof(ir_op *)),
                     .round = 1};
    if (!self.sum_of || !self.round_of || !self.put_off || !tpk_ir_rewrite_begin(&self.rewriter, graph, NULL))
        return &module->empty_graph;
    for (int i = 0; i < graph->op_count; i++)
        if (sums_replicas(graph->ops[i]))
            self.sum_of[graph->ops[i]->operands[0]->id] = graph->ops[i];
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        if (op->def == &tpk_op_parameter || self.round_of[i] != 0)
            continue;
        if (needs_open_sums(&self, op) && !is_per_replica(op) && !sums_replicas(op)) {
            self.round_of[i] = self.round;
            self.put_off[self.put_off_count++] = op;
            continue;
        }
        if (needs_open_sums(&self, op))
            end_round(&self);
        emit_with_sums(&self, op);
    }
    end_round(&self);
    return tpk_ir_rewrite_end(&self.rewriter);
}
