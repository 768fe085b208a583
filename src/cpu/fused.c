/* Running a fused op: its chain of kernels goes over one small block at a time, which stays in the L1
 * cache. */
#include "cpu/step.h"

enum { BLOCK = 512, NO_RESULT = -1 };

/* Where each value of the body is, for the block at hand. */
typedef struct {
    int result;   /* The op's result that it is written to, or else */
    int slot;     /* its block of the scratch. A parameter has neither. */
    int last_use; /* The last op of the body that reads it. */
    bool uniform; /* It is the same in every block, and is filled in once for each task. */
} home;

struct fused_plan {
    home *homes; /* By op id: each op of the body has one result. */
    int slots;
};

/* A run of elements starts at a whole block or a whole row, so a row that divides the block repeats with it.
 */
static bool is_uniform(const ir_op *op) {
    if (op->def != &tpk_op_broadcast)
        return op->def == &tpk_op_constant;
    const ir_type *x = operand_type(op, 0);
    return element_count(x) == 1 ||
           (op->attributes.axis == 0 && x->rank == 1 && BLOCK % max64(1, x->dims[0]) == 0);
}

/* A task's way through its elements. */
typedef struct {
    const task *task;
    const fused_plan *plan;
    range elements;
    const float *product; /* Those elements of the parameter that is not stored, if there is one. */
    float *slots;
    const float **values;
} fused_run;

static const float *block_of(const fused_run *run, const ir_op *from, int64_t first) {
    const float *values = run->values[from->id];
    if (from->def != &tpk_op_parameter)
        return values;
    return values + (values == run->product ? first - run->elements.first : first);
}

static void run_block(const fused_run *run, int64_t first, int64_t count) {
    const ir_graph *body = run->task->step->op->attributes.body;
    const kernel_set *kernels = task_kernels(run->task);
    for (int i = 0; i < body->op_count; i++) {
        const ir_op *op = body->ops[i];
        const home *place = &run->plan->homes[i];
        float *out = run->slots + (ptrdiff_t)place->slot * BLOCK;
        if (is_elementwise(op)) {
            const float *in[3] = {NULL, NULL, NULL};
            for (int j = 0; j < op->operand_count; j++)
                in[j] = block_of(run, op->operands[j]->op, first);
            if (place->result != NO_RESULT)
                out = (float *)task_result(run->task, place->result) + first;
            kernels->map[function_of(op)](out, in[0], in[1], in[2], count);
            run->values[i] = out;
        } else if (op->def == &tpk_op_broadcast && !place->uniform) {
            tpk_fill_broadcast(kernels, op, run->values[op->operands[0]->op->id], out, first, count);
        }
    }
}

void tpk_run_fused(const task *t, const fused_plan *plan, range elements, const float *product) {
    const ir_op *fused = t->step->op;
    const ir_graph *body = fused->attributes.body;
    carver scratch = {.base = t->scratch};
    fused_run run = {
        t, plan, elements, product, carve(&scratch, (int64_t)plan->slots * BLOCK, sizeof(float)), NULL};
    run.values = carve(&scratch, body->op_count, sizeof(float *));
    const int64_t longest = min64(BLOCK, elements.count);
    for (int i = 0; i < body->op_count; i++) {
        const ir_op *op = body->ops[i];
        float *slot = run.slots + (ptrdiff_t)plan->homes[i].slot * BLOCK;
        run.values[i] = slot;
        if (op->def == &tpk_op_parameter)
            run.values[i] = product && op->attributes.start == fused->attributes.start
                                ? product
                                : task_operand(t, (int)op->attributes.start);
        else if (op->def == &tpk_op_constant)
            tpk_fill_constant(task_kernels(t), op, slot, longest);
        else if (plan->homes[i].uniform)
            tpk_fill_broadcast(task_kernels(t), op, run.values[op->operands[0]->op->id], slot, 0, longest);
    }
    for (int64_t done = 0; done < elements.count; done += BLOCK)
        run_block(&run, elements.first + done, min64(BLOCK, elements.count - done));
}

static void run_fused(const task *t) {
    tpk_run_fused(t, t->step->plan, tpk_task_elements(t), NULL);
}

static bool slot_is_free(const ir_graph *body, const home *homes, int slot, int at) {
    for (int i = 0; i < at; i++)
        if (body->ops[i]->def != &tpk_op_parameter && homes[i].result == NO_RESULT && homes[i].slot == slot &&
            (homes[i].last_use > at || homes[i].uniform))
            return false;
    return true;
}

static void assign_homes(const ir_graph *body, fused_plan *plan) {
    home *homes = plan->homes;
    for (int i = 0; i < body->op_count; i++) {
        homes[i].result = NO_RESULT;
        homes[i].uniform = is_uniform(body->ops[i]);
        for (int j = 0; j < body->ops[i]->operand_count; j++)
            homes[body->ops[i]->operands[j]->op->id].last_use = i;
    }
    for (int i = 0; i < body->output_count; i++)
        homes[body->outputs[i].value->op->id].result = i;
    for (int i = 0; i < body->op_count; i++) {
        if (body->ops[i]->def == &tpk_op_parameter || homes[i].result != NO_RESULT)
            continue;
        int slot = homes[i].uniform ? plan->slots : 0;
        while (!slot_is_free(body, homes, slot, i))
            slot++;
        homes[i].slot = slot;
        plan->slots = slot < plan->slots ? plan->slots : slot + 1;
    }
}

const fused_plan *tpk_plan_fused(const ir_op *op, size_t *scratch_bytes, double *cost) {
    const ir_graph *body = op->attributes.body;
    fused_plan *plan = tpk_ir_allocate(body->module, 1, sizeof *plan);
    home *homes = tpk_ir_allocate(body->module, body->op_count, sizeof *homes);
    if (!plan || !homes)
        return NULL;
    plan->homes = homes;
    assign_homes(body, plan);
    *scratch_bytes =
        aligned_bytes((size_t)plan->slots * BLOCK * sizeof(float) + (size_t)body->op_count * sizeof(float *));
    *cost = 0.2 * (double)element_count(&op->results[0].type) * body->op_count;
    return plan;
}

void tpk_lower_fused(lowering *lower) {
    step added = {.run = run_fused,
                  .tasks = ceil_div(element_count(&lower->op->results[0].type), TASK_ELEMENTS)};
    size_t scratch_bytes = 0;
    added.plan = tpk_plan_fused(lower->op, &scratch_bytes, &added.cost);
    if (added.plan)
        tpk_add_step(lower, added, scratch_bytes);
}

bool tpk_fused_may_overwrite(const ir_op *op, int result, int operand) {
    const ir_graph *body = op->attributes.body;
    const int writer = body->outputs[result].value->op->id;
    for (int i = 0; i < body->op_count; i++)
        for (int j = 0; j < body->ops[i]->operand_count; j++)
            if (body->ops[i]->operands[j] == body->parameters[operand] &&
                (i > writer || !is_elementwise(body->ops[i])))
                return false;
    return true;
}
