/* Running the ops that put elements in another order. */
#include <string.h>

#include "cpu/step.h"

/* The result's dimensions, with neighbours that stay together joined, and each one's stride in
 * the operand. */
typedef struct {
    int rank;
    int64_t dims[TPK_MAX_RANK], strides[TPK_MAX_RANK];
    int64_t origin; /* Where the first element comes from. */
} walk;

static void add_dimension(walk *plan, int64_t size, int64_t stride) {
    if (plan->rank > 0 && (size == 1 || plan->strides[plan->rank - 1] == size * stride)) {
        plan->dims[plan->rank - 1] *= size;
        plan->strides[plan->rank - 1] = size == 1 ? plan->strides[plan->rank - 1] : stride;
    } else {
        plan->dims[plan->rank] = size;
        plan->strides[plan->rank++] = stride;
    }
}

static void run_walk(const task *t) {
    const walk *plan = t->step->plan;
    const int64_t width = plan->dims[plan->rank - 1], stride = plan->strides[plan->rank - 1];
    const range elements = tpk_task_elements(t);
    float *to = task_result(t, 0);
    const float *x = task_operand(t, 0);
    for (int64_t at = elements.first, end = at + elements.count, run = 0; at < end; at += run) {
        int64_t from = plan->origin;
        int64_t rest = at;
        for (int axis = plan->rank - 1; axis >= 0; rest /= plan->dims[axis--])
            from += rest % plan->dims[axis] * plan->strides[axis];
        run = min64(end - at, width - at % width);
        if (stride == 1)
            memcpy(to + at, x + from, (size_t)run * sizeof *to);
        for (int64_t i = 0; stride != 1 && i < run; i++)
            memcpy(to + at + i, x + from + i * stride, sizeof *to);
    }
}

void tpk_lower_reordering(lowering *lower) {
    const ir_op *op = lower->op;
    const ir_type *x = operand_type(op, 0);
    walk *plan = tpk_ir_allocate(op->graph->module, 1, sizeof *plan);
    if (!plan)
        return;
    for (int i = 0; i < x->rank; i++) {
        const int64_t axis = op->def == &tpk_op_transpose ? op->attributes.type.dims[i] : i;
        const int64_t stride = span(x, axis + 1, x->rank);
        const bool reversed = op->def == &tpk_op_reverse && axis == op->attributes.axis;
        add_dimension(plan, x->dims[axis], reversed ? -stride : stride);
        plan->origin += reversed ? (x->dims[axis] - 1) * stride : 0;
    }
    tpk_add_element_step(lower, run_walk, plan);
}
