/* Forming kernels. Each stored value is computed, from the stored values behind it, either in a kernel of its
 * own or in that of the last of them: so a product takes its bias and activation along, and one pass over a
 * weight updates it and its slots. */
#include "tpu/plan.h"

#include <math.h>

#include "ops/ops.h"

enum { NO_KERNEL = -1 };

/* Work on the batch joins no kernel from longer ago than this many moments: its result would wait
 * in memory. */
enum { MAX_JOINED_AGE = 3 };

typedef struct {
    int kernel;       /* That gives it, if it is stored. */
    int counted_in;   /* The last kernel that read or computed it. */
    int last_moment;  /* At which another kernel reads it; -1 if none does. */
    bool may_be_read; /* By the rest of its kernel. */
} value_place;

typedef struct {
    tpu_plan *plan;
    const value_facts *facts;
    value_place *places;
    double repeats;
    int *moment; /* The latest. */
    bool in_loop;
} planner;

static tpk_status plan_graph(planner self, const ir_graph *graph);

static bool is_later(const tpu_plan *plan, int kernel, int other) {
    if (kernel == NO_KERNEL || other == NO_KERNEL)
        return kernel > other;
    const int difference = plan->kernels[kernel].moment - plan->kernels[other].moment;
    return difference != 0 ? difference > 0 : kernel > other;
}

/* The last kernel that an op waits for, and whether that has each element at hand when the op needs it. */
typedef struct {
    int kernel;
    bool is_joinable;
} producer;

static void find_producer(const planner *self, const ir_op *op, double elements, producer *found) {
    for (int i = 0; i < op->operand_count; i++) {
        const ir_value *operand = op->operands[i];
        if (!operand)
            continue;
        const value_place *place = &self->places[operand->id];
        if (!self->facts[operand->id].is_stored) {
            find_producer(self, operand->op, elements, found);
            continue;
        }
        if (is_later(self->plan, place->kernel, found->kernel))
            *found = (producer){place->kernel, true};
        if (place->kernel == found->kernel)
            found->is_joinable &= place->may_be_read && self->facts[operand->id].elements == elements;
    }
}

/* Charges a kernel with an op, the ops inlined into it, and what they read: at most `most` elements
 * of each. */
static void charge(const planner *self, const ir_op *op, int index, double most) {
    tpu_kernel *kernel = &self->plan->kernels[index];
    tpk_add_work(op, self->plan->target.rows, self->plan->target.generation, &kernel->work);
    if (op->def == &tpk_op_slice || op->def == &tpk_op_gather)
        most = fmin(most, self->facts[op->results[0].id].elements);
    for (int i = 0; i < op->operand_count; i++) {
        const ir_value *operand = op->operands[i];
        if (!operand || self->places[operand->id].counted_in == index)
            continue;
        const value_facts *facts = &self->facts[operand->id];
        value_place *place = &self->places[operand->id];
        if (!facts->is_stored || most >= facts->elements)
            place->counted_in = index;
        if (!facts->is_stored) {
            charge(self, operand->op, index, most);
        } else if (place->kernel != index) {
            kernel->hbm_bytes += facts->bytes * fmin(1, most / fmax(facts->elements, 1));
            place->last_moment = (int)max64(place->last_moment, kernel->moment);
        }
    }
}

static tpk_status choose_kernel(const planner *self, const ir_op *op, int *index) {
    tpu_plan *plan = self->plan;
    const op_role role = tpk_role_of(op);
    const ir_value *swept = role == ROLE_REDUCTION ? op->operands[0] : &op->results[0];
    producer last = {NO_KERNEL, false};
    find_producer(self, op, self->facts[swept->id].elements, &last);
    const bool on_batch = touches_batch(op);
    const int ready = last.kernel == NO_KERNEL ? *self->moment : plan->kernels[last.kernel].moment;
    *index = last.kernel;
    if (last.is_joinable && role != ROLE_HEAVY && role != ROLE_ALONE &&
        (!on_batch || *self->moment - ready <= MAX_JOINED_AGE))
        return TPK_OK;
    tpu_kernel *all = tpk_arena_grow(&plan->memory, plan->kernels, (size_t)plan->kernel_count, sizeof *all);
    if (!all)
        return TPK_OUT_OF_MEMORY();
    plan->kernels = all;
    *index = plan->kernel_count++;
    all[*index] = (tpu_kernel){.origin = op->origin,
                               .moment = on_batch && !self->in_loop ? ++*self->moment : ready,
                               .repeats = self->repeats};
    return TPK_OK;
}

/* The loop's own kernel moves its operands and results. Its body reads and writes HBM on each turn only if
 * what it stores is too much for VMEM. */
static tpk_status plan_loop(const planner *self, const ir_op *op) {
    tpu_plan *plan = self->plan;
    const int first_kernel = plan->kernel_count, first_buffer = plan->buffer_count;
    TPK_TRY(plan_graph((planner){.plan = plan,
                                 .repeats = self->repeats * (double)op->attributes.size,
                                 .moment = self->moment,
                                 .in_loop = true},
                       op->attributes.body));
    double bytes = 0;
    int kept = first_buffer;
    for (int i = first_buffer; i < plan->buffer_count; i++) {
        bytes += plan->buffers[i].padded_bytes;
        if (!made_by(plan->buffers[i].value, &tpk_op_parameter))
            plan->buffers[kept++] = plan->buffers[i];
    }
    const bool is_resident = bytes <= plan->target.generation->vmem_mib * 0x1p20;
    plan->buffer_count = is_resident ? first_buffer : kept;
    for (int i = first_kernel; i < plan->kernel_count; i++) {
        plan->kernels[i].origin = op->origin;
        if (is_resident)
            plan->kernels[i].hbm_bytes = 0;
    }
    return TPK_OK;
}

static tpk_status plan_op(const planner *self, const ir_op *op) {
    const op_role role = tpk_role_of(op);
    int index = NO_KERNEL;
    TPK_TRY(choose_kernel(self, op, &index));
    charge(self, op, index, INFINITY);
    for (int i = 0; i < op->result_count; i++) {
        value_place *place = &self->places[op->results[i].id];
        place->kernel = index;
        place->may_be_read = role != ROLE_REDUCTION && role != ROLE_ALONE;
    }
    if (op->def == &tpk_op_all_reduce) {
        const value_facts *sum = &self->facts[op->results[0].id];
        self->plan->kernels[index].reduced_bytes = sum->elements * sum->width;
        self->plan->kernels[index].is_awaited = sum->precedes_batch;
    }
    return op->def == &tpk_op_scan ? plan_loop(self, op) : TPK_OK;
}

/* Charges a stored value's kernel with writing it, if anything outside reads it, and gives it a buffer. */
static void place_value(const planner *self, const ir_value *value) {
    tpu_plan *plan = self->plan;
    const value_facts *facts = &self->facts[value->id];
    const value_place *place = &self->places[value->id];
    const bool is_parameter = place->kernel == NO_KERNEL;
    if (!is_parameter && place->last_moment < 0 && !facts->is_output)
        return;
    tpu_buffer buffer = {value, facts->width, facts->elements * facts->width, facts->bytes, 0, *self->moment};
    if (!is_parameter) {
        tpu_kernel *kernel = &plan->kernels[place->kernel];
        kernel->hbm_bytes += facts->bytes;
        kernel->updates |= facts->is_update;
        if (facts->is_update)
            return;
        buffer.first = kernel->moment;
        if (!facts->is_output)
            buffer.last = place->last_moment;
    }
    if (!self->in_loop && is_batched(&value->type) && (is_parameter || facts->is_output))
        plan->infeed_bytes += buffer.bytes;
    plan->buffers[plan->buffer_count++] = buffer;
}

static tpk_status plan_graph(planner self, const ir_graph *graph) {
    tpu_plan *plan = self.plan;
    self.facts = tpk_decide_storage(graph, &plan->target, &plan->memory);
    self.places = tpk_arena_allocate(&plan->memory, (size_t)graph->value_count, sizeof *self.places);
    if (!self.facts || !self.places)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < graph->value_count; i++)
        self.places[i] = (value_place){NO_KERNEL, NO_KERNEL, -1, false};
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        if (op->def != &tpk_op_parameter && tpk_op_is_used(self.facts, op) &&
            self.facts[op->results[0].id].is_stored)
            TPK_TRY(plan_op(&self, op));
    }
    for (int i = 0; i < graph->op_count; i++)
        for (int j = 0; j < graph->ops[i]->result_count; j++) {
            const ir_value *value = &graph->ops[i]->results[j];
            if (self.facts[value->id].is_stored && self.facts[value->id].uses > 0)
                place_value(&self, value);
        }
    return TPK_OK;
}

static size_t count_values(const ir_graph *graph) {
    size_t count = (size_t)graph->value_count;
    for (int i = 0; i < graph->op_count; i++)
        if (graph->ops[i]->def == &tpk_op_scan)
            count += count_values(graph->ops[i]->attributes.body);
    return count;
}

tpk_status tpk_plan_for_tpu(const ir_graph *graph, tpu_target target, tpu_plan *plan) {
    *plan = (tpu_plan){.target = target};
    int moment = 0;
    plan->buffers = tpk_arena_allocate(&plan->memory, count_values(graph), sizeof *plan->buffers);
    if (!plan->buffers)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(plan_graph((planner){.plan = plan, .repeats = 1, .moment = &moment}, graph));
    plan->moment_count = moment + 1;
    double *live = plan->live_bytes = tpk_arena_allocate(&plan->memory, (size_t)moment + 2, sizeof *live);
    if (!live)
        return TPK_OUT_OF_MEMORY();
    for (const tpu_buffer *buffer = plan->buffers; buffer < plan->buffers + plan->buffer_count; buffer++) {
        live[buffer->first] += buffer->padded_bytes;
        live[buffer->last + 1] -= buffer->padded_bytes;
    }
    for (int i = 1; i <= moment; i++) {
        live[i] += live[i - 1];
        if (live[i] > live[plan->peak_moment])
            plan->peak_moment = i;
    }
    return TPK_OK;
}

static tpk_status find_peak(const ir_graph *graph, tpu_target target, int64_t rows, double *bytes) {
    tpu_plan plan;
    target.rows = rows;
    const tpk_status status = tpk_plan_for_tpu(graph, target, &plan);
    *bytes = status == TPK_OK ? peak_bytes(&plan) : 0;
    tpk_arena_clear(&plan.memory);
    return status;
}

/* Memory is close to linear in the rows, so it tries the two tiles of rows around where a line puts the
 * limit, and halves what is left if that was a poor guess. */
tpk_status tpk_most_rows(const ir_graph *graph, tpu_target target, int64_t most, int64_t *rows) {
    const double limit = usable_hbm_bytes(target.generation);
    int64_t ends[2] = {1, most}; /* The first fits and the second does not. */
    double bytes[2] = {0, 0};
    TPK_TRY(find_peak(graph, target, 1, &bytes[0]));
    TPK_TRY(find_peak(graph, target, most, &bytes[1]));
    *rows = bytes[0] > limit ? 0 : most;
    if (bytes[0] > limit || bytes[1] <= limit)
        return TPK_OK;
    for (int turn = 0; ends[1] - ends[0] > 1; turn++) {
        const double span = (double)(ends[1] - ends[0]);
        const int64_t line = ends[0] + (int64_t)(span * (limit - bytes[0]) / (bytes[1] - bytes[0]));
        const int64_t guess = turn % 4 == 3 ? (int64_t)sqrt((double)ends[0] * (double)ends[1])
                                            : line / SUBLANES * SUBLANES + (int64_t)(turn % 2) * SUBLANES;
        const int64_t middle = min64(max64(guess, ends[0] + 1), ends[1] - 1);
        double needed = 0;
        TPK_TRY(find_peak(graph, target, middle, &needed));
        ends[needed > limit] = middle;
        bytes[needed > limit] = needed;
    }
    *rows = ends[0];
    return TPK_OK;
}
