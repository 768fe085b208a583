/* Long sums that threads share: each task leaves a part in the op's temporary, and a further step
 * adds those. */
#include "base/floats.h"
#include "cpu/step.h"

enum { MIN_PART_TERMS = 4 * MXU_TILE, MAX_PARTS = 64 };

void tpk_sum_runs(const kernel_set *kernels, float *out, const float *first, int64_t stride, int64_t terms,
                  int64_t count) {
    kernels->fill(out, 0, count);
    kernels->add_rows(out, (stored_floats){first, false}, (stored_floats){NULL, false}, stride, terms, count);
}

void tpk_use_parts(lowering *lower, int64_t parts) {
    if (parts > 1)
        lower->temporary_bytes = (size_t)parts * byte_count(&lower->op->results[0].type);
}

int64_t tpk_split_sum(lowering *lower, int64_t terms, int64_t most, int64_t *terms_per_part) {
    *terms_per_part = max64(MIN_PART_TERMS, round_up(ceil_div(terms, min64(most, MAX_PARTS)), MXU_TILE));
    const int64_t parts = max64(1, ceil_div(terms, *terms_per_part));
    tpk_use_parts(lower, parts);
    return parts;
}

float *tpk_part(const task *t, int64_t part) {
    float *parts = task_temporary(t);
    return parts ? parts + part * element_count(&t->step->op->results[0].type) : task_result(t, 0);
}

static void run_sum_of_parts(const task *t) {
    const int64_t elements = element_count(&t->step->op->results[0].type);
    const range columns = piece_of(elements, SUM_COLUMNS, t->index);
    tpk_sum_runs(task_kernels(t), (float *)task_result(t, 0) + columns.first, tpk_part(t, 0) + columns.first,
                 elements, *(const int64_t *)t->step->plan, columns.count);
}

void tpk_add_sum_of_parts(lowering *lower) {
    const ir_type *type = &lower->op->results[0].type;
    int64_t *parts =
        lower->temporary_bytes ? tpk_ir_allocate(lower->op->graph->module, 1, sizeof *parts) : NULL;
    if (!parts)
        return;
    *parts = (int64_t)(lower->temporary_bytes / byte_count(type));
    tpk_add_step(lower,
                 (step){.run = run_sum_of_parts,
                        .tasks = ceil_div(element_count(type), SUM_COLUMNS),
                        .cost = 0.1 * (double)lower->temporary_bytes,
                        .plan = parts},
                 0);
}
