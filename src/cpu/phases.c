/* The order of ops around the sums over replicas, and the phases that it makes. */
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

static bool reads_sum_since(const ir_op *op, int first) {
    for (int i = 0; i < op->operand_count; i++) {
        const ir_op *source = op->operands[i] ? owner_of(op->operands[i])->op : NULL;
        if (source && source->id >= first && sums_replicas(source))
            return true;
    }
    return false;
}

const op_phase *tpk_find_phases(const schedule *plan) {
    const ir_graph *graph = plan->graph;
    op_phase *phases = tpk_ir_allocate(graph->module, graph->op_count, sizeof *phases);
    int awaited = 0, open = NO_PHASE;
    for (int i = 0; phases && i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        const bool only_names = op->def == &tpk_op_parameter || op->def == &tpk_op_reshape;
        const bool awaits = !only_names && reads_sum_since(op, awaited);
        if (awaits)
            awaited = i;
        if (!only_names && plan->own.count > WAVE_REPLICAS)
            open = !is_per_replica(op) && !sums_replicas(op) ? NO_PHASE
                   : open == NO_PHASE || awaits              ? i
                                                             : open;
        phases[i] = (op_phase){open == NO_PHASE ? i : open, i, open != NO_PHASE, awaits};
    }
    for (int i = graph->op_count - 2; phases && i >= 0; i--)
        if (phases[i].first == phases[i + 1].first)
            phases[i].last = phases[i + 1].last;
    return phases;
}
