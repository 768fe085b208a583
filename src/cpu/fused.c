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

typedef struct {
    home *homes; /* By op id: each op of the body has one result. */
    int slots;
} fused_plan;

static bool is_uniform(const ir_op *op) {
    return op->def == &tpk_op_constant ||
           (op->def == &tpk_op_broadcast && element_count(operand_type(op, 0)) == 1);
}

static void run_block(const task *t, const float **values, float *slots, int64_t first, int64_t count) {
    const ir_graph *body = t->step->op->attributes.body;
    const fused_plan *plan = t->step->plan;
    const kernel_set *kernels = task_kernels(t);
    for (int i = 0; i < body->op_count; i++) {
        const ir_op *op = body->ops[i];
        const home *place = &plan->homes[i];
        float *out = slots + (ptrdiff_t)place->slot * BLOCK;
        if (is_elementwise(op)) {
            const float *in[3] = {NULL, NULL, NULL};
            for (int j = 0; j < op->operand_count; j++) {
                const ir_op *from = op->operands[j]->op;
                in[j] = values[from->id] + (from->def == &tpk_op_parameter ? first : 0);
            }
            if (place->result != NO_RESULT)
                out = (float *)task_result(t, place->result) + first;
            kernels->map[function_of(op)](out, in[0], in[1], in[2], count);
            values[i] = out;
        } else if (op->def == &tpk_op_broadcast && !place->uniform) {
            tpk_fill_broadcast(kernels, op, values[op->operands[0]->op->id], out, first, count);
        }
    }
}

static void run_fused(const task *t) {
    const ir_op *fused = t->step->op;
    const ir_graph *body = fused->attributes.body;
    const fused_plan *plan = t->step->plan;
    const ir_type type = live_type(t, &fused->results[0].type);
    const range elements = piece_of(element_count(&type), TASK_ELEMENTS, t->index);
    carver scratch = {.base = t->scratch};
    float *slots = carve(&scratch, (int64_t)plan->slots * BLOCK, sizeof(float));
    const float **values = carve(&scratch, body->op_count, sizeof(float *));
    const int64_t longest = min64(BLOCK, elements.count);
    for (int i = 0; i < body->op_count; i++) {
        const ir_op *op = body->ops[i];
        float *slot = slots + (ptrdiff_t)plan->homes[i].slot * BLOCK;
        values[i] = op->def == &tpk_op_parameter ? task_operand(t, (int)op->attributes.start) : slot;
        if (op->def == &tpk_op_constant)
            tpk_fill_constant(task_kernels(t), op, slot, longest);
        else if (plan->homes[i].uniform)
            tpk_fill_broadcast(task_kernels(t), op, values[op->operands[0]->op->id], slot, 0, longest);
    }
    for (int64_t done = 0; done < elements.count; done += BLOCK)
        run_block(t, values, slots, elements.first + done, min64(BLOCK, elements.count - done));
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

void tpk_lower_fused(lowering *lower) {
    const ir_graph *body = lower->op->attributes.body;
    fused_plan *plan = tpk_ir_allocate(body->module, 1, sizeof *plan);
    home *homes = tpk_ir_allocate(body->module, body->op_count, sizeof *homes);
    if (!plan || !homes)
        return;
    plan->homes = homes;
    assign_homes(body, plan);
    const int64_t elements = element_count(&lower->op->results[0].type);
    const size_t scratch =
        (size_t)plan->slots * BLOCK * sizeof(float) + (size_t)body->op_count * sizeof(float *);
    tpk_add_step(lower,
                 (step){.run = run_fused,
                        .tasks = ceil_div(elements, TASK_ELEMENTS),
                        .cost = 0.2 * (double)elements * body->op_count,
                        .plan = plan},
                 scratch);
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
