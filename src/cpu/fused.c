/* Running a fused op: its chain of kernels goes over one small block at a time, which stays in the L1
 * cache. */
#include "cpu/fused.h"

enum { BLOCK = 512, NO_RESULT = -1 };

/* How each value of the body is found for the block at hand. */
typedef enum {
    UNREAD,    /* By the blocks, that is: a broadcast or the product may read it whole. */
    OPERAND,   /* Where it is stored, */
    WIDENED,   /* or from there in a slot. */
    PRODUCT,   /* In the caller's tile. */
    CONSTANT,  /* In a slot that is filled once for each task. */
    PERIODIC,  /* A broadcast that repeats a short run many times. Two slots hold that, from any start. */
    BROADCAST, /* In a slot. */
    MAPPED     /* In a slot or, unless that is narrow, in its result. */
} origin;

typedef struct {
    origin origin;
    int operand; /* Of the fused op: the one that it is, or broadcasts. */
    int result, slot;
    int last_use; /* The last op of the body that reads it. */
    int in[3];
    map_kernel map;
    int64_t period, stretch; /* Of a broadcast: the run, and the elements over which it repeats. */
} home;

struct fused_plan {
    const ir_graph *body;
    home *homes; /* By op id: each op of the body has one result. */
    int slots;
};

struct fused_place {
    stored_floats operand;
    void *result;
    bool narrow_result;
    float *slot;
    const float *block;
    range repeated; /* The elements whose pattern the slots hold. */
};

static void run_map(const fused_run *run, int id, int64_t first, int64_t count) {
    const home *at = &run->plan->homes[id];
    struct fused_place *places = run->places, *place = &places[id];
    float *out = place->result && !place->narrow_result ? (float *)place->result + first : place->slot;
    at->map(out, places[at->in[0]].block, places[at->in[1]].block, places[at->in[2]].block, count);
    if (place->narrow_result)
        run->kernels->narrow((uint16_t *)place->result + first, out, count);
    place->block = out;
}

static void find_pattern(const fused_run *run, int id, int64_t first, int64_t count) {
    const home *at = &run->plan->homes[id];
    const ir_op *op = run->plan->body->ops[id];
    struct fused_place *place = &run->places[id];
    if (first < place->repeated.first || first + count > place->repeated.first + place->repeated.count) {
        const int64_t start = first - first % at->stretch;
        if (first + count > start + at->stretch) {
            tpk_fill_broadcast(run->kernels, op, place->operand.data, place->slot, first, count);
            place->repeated = (range){0, 0};
            place->block = place->slot;
            return;
        }
        tpk_fill_broadcast(run->kernels, op, place->operand.data, place->slot, start,
                           min64(at->period - 1 + run->longest, at->stretch));
        place->repeated = (range){start, at->stretch};
    }
    place->block = place->slot + first % at->period;
}

static void run_block(const fused_run *run, int64_t first, int64_t count, const float *product) {
    const ir_graph *body = run->plan->body;
    for (int i = 0; i < body->op_count; i++) {
        const home *at = &run->plan->homes[i];
        struct fused_place *place = &run->places[i];
        switch (at->origin) {
        case OPERAND:
            place->block = (const float *)place->operand.data + first;
            break;
        case WIDENED:
            read_floats(run->kernels, place->slot, stored_at(place->operand, first), count);
            break;
        case PRODUCT:
            place->block = product;
            break;
        case PERIODIC:
            find_pattern(run, i, first, count);
            break;
        case BROADCAST:
            tpk_fill_broadcast(run->kernels, body->ops[i], place->operand.data, place->slot, first, count);
            break;
        case MAPPED:
            run_map(run, i, first, count);
            break;
        default:
            break;
        }
    }
}

void tpk_run_fused(const fused_run *run, range elements, const float *product) {
    for (int64_t done = 0; done < elements.count; done += BLOCK)
        run_block(run, elements.first + done, min64(BLOCK, elements.count - done),
                  product ? product + done : NULL);
}

static struct fused_place *carve_places(const fused_plan *plan, carver *scratch, float **slots) {
    *slots = tpk_carve(scratch, (int64_t)plan->slots * BLOCK, sizeof(float));
    return tpk_carve(scratch, plan->body->op_count, sizeof(struct fused_place));
}

fused_run tpk_begin_fused(const task *t, const fused_plan *plan, carver *scratch, int64_t longest) {
    float *slots = NULL;
    const fused_run run = {plan, task_kernels(t), carve_places(plan, scratch, &slots), min64(BLOCK, longest)};
    for (int i = 0; i < plan->body->op_count; i++) {
        const home *at = &plan->homes[i];
        struct fused_place *place = &run.places[i];
        *place = (struct fused_place){.slot = slots + (ptrdiff_t)at->slot * BLOCK};
        place->block = place->slot;
        if (at->operand >= 0)
            place->operand = task_floats(t, at->operand);
        if (at->result != NO_RESULT) {
            place->result = task_result(t, at->result);
            place->narrow_result = place->result && t->step->op->results[at->result].type.element == IR_BF16;
        }
        if (at->origin == CONSTANT)
            tpk_fill_constant(run.kernels, plan->body->ops[i], place->slot, run.longest);
    }
    return run;
}

static void run_fused(const task *t) {
    const range elements = tpk_task_elements(t);
    const fused_run run = tpk_begin_fused(t, t->step->plan, &(carver){.base = t->scratch}, elements.count);
    tpk_run_fused(&run, elements, NULL);
}

static home home_of(const ir_op *fused, const ir_op *op, const kernel_set *kernels) {
    home made = {.operand = -1, .result = NO_RESULT};
    if (op->def == &tpk_op_parameter) {
        made.operand = (int)op->attributes.start;
        made.origin = operand_type(fused, made.operand)->element == IR_BF16 ? WIDENED : OPERAND;
    } else if (op->def == &tpk_op_broadcast) {
        made.operand = (int)op->operands[0]->op->attributes.start;
        const ir_attributes *a = &op->attributes;
        made.period = span(&a->type, a->axis + a->count, a->type.rank);
        made.stretch = span(&a->type, a->axis, a->type.rank);
        const bool repeats = a->axis == 0 || made.stretch >= (int64_t)2 * BLOCK;
        made.origin = repeats && made.period >= 1 && made.period <= BLOCK ? PERIODIC : BROADCAST;
    } else if (is_elementwise(op)) {
        made.origin = MAPPED;
        made.map = kernels->map[function_of(op)];
        for (int j = 0; j < 3; j++)
            made.in[j] = op->operands[min64(j, op->operand_count - 1)]->op->id;
    } else {
        made.origin = op->def == &tpk_op_constant ? CONSTANT : PRODUCT;
    }
    return made;
}

static bool keeps_slot(const home *at) {
    return at->origin == CONSTANT || at->origin == PERIODIC;
}

static bool needs_slot(const home *at) {
    return at->origin != UNREAD && at->origin != OPERAND && at->origin != PRODUCT;
}

static bool slot_is_free(const home *homes, int slot, int at) {
    for (int i = 0; i < at; i++)
        if (needs_slot(&homes[i]) && slot >= homes[i].slot &&
            slot <= homes[i].slot + (homes[i].origin == PERIODIC) &&
            (homes[i].last_use > at || keeps_slot(&homes[i])))
            return false;
    return true;
}

static void assign_homes(const ir_op *fused, const kernel_set *kernels, fused_plan *plan) {
    const ir_graph *body = plan->body;
    home *homes = plan->homes;
    for (int i = 0; i < body->op_count; i++) {
        homes[i] = home_of(fused, body->ops[i], kernels);
        for (int j = 0; homes[i].origin == MAPPED && j < body->ops[i]->operand_count; j++)
            homes[homes[i].in[j]].last_use = i;
    }
    for (int i = 0; i < body->output_count; i++)
        homes[body->outputs[i].value->op->id].result = i;
    for (int i = 0; i < body->op_count; i++) {
        if (body->ops[i]->def == &tpk_op_parameter && homes[i].last_use == 0)
            homes[i].origin = UNREAD;
        if (!needs_slot(&homes[i]))
            continue;
        int slot = keeps_slot(&homes[i]) ? plan->slots : 0;
        while (!slot_is_free(homes, slot, i))
            slot++;
        homes[i].slot = slot;
        plan->slots = (int)max64(plan->slots, slot + 1 + (homes[i].origin == PERIODIC));
    }
}

const fused_plan *tpk_plan_fused(const lowering *lower, size_t *scratch_bytes, double *cost) {
    const ir_graph *body = lower->op->attributes.body;
    fused_plan *plan = tpk_ir_allocate(body->module, 1, sizeof *plan);
    home *homes = tpk_ir_allocate(body->module, body->op_count, sizeof *homes);
    if (!plan || !homes)
        return NULL;
    *plan = (fused_plan){body, homes, 0};
    assign_homes(lower->op, lower->schedule->host.kernels, plan);
    carver scratch = {.only_counts = true};
    float *slots = NULL;
    carve_places(plan, &scratch, &slots);
    *scratch_bytes = scratch.used;
    *cost = 0.2 * (double)element_count(&lower->op->results[0].type) * body->op_count;
    return plan;
}

void tpk_lower_fused(lowering *lower) {
    step added = {.run = run_fused,
                  .tasks = ceil_div(element_count(&lower->op->results[0].type), TASK_ELEMENTS)};
    size_t scratch_bytes = 0;
    added.plan = tpk_plan_fused(lower, &scratch_bytes, &added.cost);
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
