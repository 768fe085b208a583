/* Finding the phases that the sums over replicas cut a host program into. */
#include "cpu/buffer_plan.h"
#include "cpu/replica_sums.h"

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
