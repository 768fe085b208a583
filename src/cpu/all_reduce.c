/* The all_reduce, and the stack that any sum over replicas keeps between waves and hands to a pod. */
#include "cpu/replica_sums.h"

static int depth_after(const schedule *plan, int64_t replicas, replica_range subtrees[MAX_SUBTREES]) {
    return tpk_subtrees_of((replica_range){plan->own.first, replicas}, subtrees);
}

/* The slots that remain after the last wave: the result, and in a pod its other planes. The op's temporary
 * has any more. */
static int lasting_slots(const schedule *plan) {
    replica_range subtrees[MAX_SUBTREES];
    return plan->host.pod ? depth_after(plan, plan->own.count, subtrees) : 1;
}

void tpk_add_replica_sum(lowering *lower, step added, size_t scratch_bytes) {
    const schedule *plan = lower->schedule;
    replica_range subtrees[MAX_SUBTREES];
    int64_t slots = 0;
    for (int64_t done = WAVE_REPLICAS; done < plan->own.count; done += WAVE_REPLICAS)
        slots = max64(slots, depth_after(plan, done, subtrees) - lasting_slots(plan));
    lower->temporary_bytes = (size_t)slots * byte_count(&lower->op->results[0].type);
    tpk_add_step(lower, added, scratch_bytes);
}

float *tpk_stack_slot(const task *t, int slot) {
    const schedule *plan = t->frame->schedule;
    const int lasting = slot == 0 ? 1 : lasting_slots(plan);
    return slot < lasting
               ? (float *)task_result(t, 0) + slot * plan->exchange.plane_floats
               : (float *)task_temporary(t) + (slot - lasting) * element_count(&t->step->op->results[0].type);
}

void tpk_resume_sum(const task *t, sum_tree *tree) {
    tree->depth = depth_after(t->frame->schedule, t->wave.first, tree->subtrees);
}

void tpk_pause_sum(const task *t, sum_tree *tree) {
    if (is_last_wave(t) && !t->frame->schedule->host.pod)
        tpk_tree_finish(tree);
}

static void run_all_reduce(const task *t) {
    const ir_value *operand = t->step->op->operands[0];
    const ir_type type = live_type(t, &operand->type);
    const range columns = piece_of(element_count(&type), SUM_COLUMNS, t->index);
    if (columns.count == 0)
        return;
    column_sum sum;
    tpk_columns_begin(&sum, task_kernels(t), (float *)t->scratch, columns.count);
    tpk_resume_sum(t, &sum.tree);
    for (int slot = 0; slot < sum.tree.depth; slot++)
        sum.slots[slot] = tpk_stack_slot(t, slot) + columns.first;
    for (int64_t replica = t->wave.first; replica < t->wave.first + t->wave.count; replica++)
        tpk_columns_push(&sum, (replica_range){t->frame->schedule->own.first + replica, 1},
                         (const float *)address_of(t->frame, operand, replica) + columns.first);
    tpk_pause_sum(t, &sum.tree);
    for (int slot = 0; slot < sum.tree.depth; slot++) {
        float *kept = tpk_stack_slot(t, slot) + columns.first;
        if (kept != sum.slots[slot])
            copy_floats(kept, sum.slots[slot], columns.count);
    }
}

void tpk_lower_all_reduce(lowering *lower) {
    const int64_t elements = element_count(operand_type(lower->op, 0)), replicas = lower->schedule->own.count;
    tpk_add_replica_sum(lower,
                        (step){.run = run_all_reduce,
                               .tasks = ceil_div(elements, SUM_COLUMNS),
                               .cost = 0.4 * (double)(elements * min64(replicas, WAVE_REPLICAS))},
                        (size_t)tpk_tree_slots(replicas) * SUM_COLUMNS * sizeof(float));
}
