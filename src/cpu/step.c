/* Adding steps to a schedule, and cutting their work and their scratch into pieces. */
#include "cpu/step.h"

#include "cpu/buffer_plan.h"

void tpk_add_step(lowering *lower, step added, size_t scratch_bytes) {
    schedule *plan = lower->schedule;
    step *steps = tpk_ir_grow(plan->graph->module, plan->steps, plan->step_count, sizeof *steps);
    if (!steps)
        return;
    added.op = lower->op;
    added.phase = lower->phase;
    added.per_replica = lower->per_replica;
    added.kept = is_kept(&plan->host, lower->op);
    plan->steps = steps;
    steps[plan->step_count++] = added;
    plan->cost += added.cost;
    if (scratch_bytes > plan->scratch_bytes)
        plan->scratch_bytes = aligned_bytes(scratch_bytes);
}

void *tpk_carve(carver *scratch, int64_t count, size_t size) {
    void *piece = scratch->only_counts ? NULL : scratch->base + scratch->used;
    scratch->used += aligned_bytes((size_t)count * size);
    return piece;
}

void tpk_add_element_step(lowering *lower, void (*run)(const task *), const void *plan) {
    const int64_t elements = element_count(&lower->op->results[0].type);
    tpk_add_step(lower,
                 (step){.run = run,
                        .tasks = ceil_div(elements, TASK_ELEMENTS),
                        .cost = 0.5 * (double)elements,
                        .plan = plan},
                 0);
}

range tpk_task_elements(const task *t) {
    const ir_type type = live_type(t, &t->step->op->results[0].type);
    return piece_of(element_count(&type), TASK_ELEMENTS, t->index);
}
