/* The buffer plan. A value takes the lowest gap in the arena that is free from its op to its last reader. */
#include "cpu/buffer_plan.h"

#include <string.h>

#include "cpu/replica_sums.h"
#include "ir/fingerprint.h"
#include "passes/passes.h"

/* Above any machine's memory, and far enough below SIZE_MAX that sums of such sizes cannot overflow. */
static const size_t MAX_BYTES = (size_t)1 << 48;

typedef struct {
    int last_reader; /* An op's id; the number of ops for an output; 0 if nothing reads it. */
    bool outlives_kept_steps;
} lifetime;

typedef struct {
    size_t offset, bytes;
    int last_reader;
} block;

typedef struct {
    schedule *plan;
    lifetime *lifetimes; /* By value id, for values that own memory. */
    block *blocks;       /* Those in use, by offset. */
    int block_count;
} planner;

/* Each wave runs its phase again, so what comes from outside must last to the end. */
static int reads_until(const schedule *plan, const ir_op *reader, const ir_value *value) {
    const op_phase *phase = &plan->phases[reader->id];
    return value->op->id < phase->first ? phase->last : reader->id;
}

static void find_lifetimes(planner *self) {
    const ir_graph *graph = self->plan->graph;
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        for (int j = 0; j < op->operand_count; j++)
            if (op->operands[j]) {
                lifetime *life = &self->lifetimes[owner_of(op->operands[j])->id];
                life->last_reader = reads_until(self->plan, op, owner_of(op->operands[j]));
                life->outlives_kept_steps |= !is_kept(&self->plan->host, op);
            }
    }
    for (int i = 0; i < graph->output_count; i++)
        self->lifetimes[owner_of(graph->outputs[i].value)->id] = (lifetime){graph->op_count, true};
}

/* Whether `value` can be written over `parameter` without spoiling it for any reader. */
static bool may_update_in_place(const planner *self, const ir_value *value, const ir_value *parameter) {
    const ir_op *op = value->op;
    const int last_reader = self->lifetimes[parameter->id].last_reader;
    if (last_reader != op->id || sums_replicas(op))
        return last_reader < op->id;
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && owner_of(op->operands[i]) == parameter &&
            !(op->def == &tpk_op_fused && tpk_fused_may_overwrite(op, (int)(value - op->results), i)))
            return false;
    return true;
}

static buffer bound_buffer(buffer_space space, int number, const ir_value *value) {
    return (buffer){space, (size_t)number, value->scope == SCOPE_REPLICA ? byte_count(&value->type) : 0,
                    false};
}

static void bind_arguments_and_results(planner *self) {
    const ir_graph *graph = self->plan->graph;
    buffer *buffers = self->plan->buffers;
    for (int i = 0; i < graph->parameter_count; i++)
        buffers[graph->parameters[i]->id] = bound_buffer(SPACE_ARGUMENT, i, graph->parameters[i]);
    for (int i = 0; i < graph->output_count; i++) {
        const ir_value *value = owner_of(graph->outputs[i].value);
        const int updates = graph->outputs[i].updates;
        if (buffers[value->id].space == SPACE_NONE && !is_kept(&self->plan->host, value->op) &&
            (updates == UPDATES_NOTHING || may_update_in_place(self, value, graph->parameters[updates])))
            buffers[value->id] = bound_buffer(SPACE_RESULT, i, value);
    }
}

static void release_blocks_before(planner *self, int op_id) {
    int kept = 0;
    for (int i = 0; i < self->block_count; i++)
        if (self->blocks[i].last_reader >= op_id)
            self->blocks[kept++] = self->blocks[i];
    self->block_count = kept;
}

static bool is_for_one_wave(const planner *self, const ir_op *op, int last_reader) {
    const op_phase *phase = &self->plan->phases[op->id];
    return phase->in_waves && is_per_replica(op) && last_reader <= phase->last;
}

static buffer place_in_arena(planner *self, const ir_op *op, size_t bytes_each, int last_reader) {
    schedule *plan = self->plan;
    const size_t stride = aligned_bytes(bytes_each);
    const bool per_replica = is_per_replica(op), for_one_wave = is_for_one_wave(self, op, last_reader);
    size_t bytes = 0, offset = 0;
    if (__builtin_mul_overflow(stride,
                               for_one_wave  ? WAVE_REPLICAS
                               : per_replica ? plan->own.count
                                             : 1,
                               &bytes) ||
        bytes > MAX_BYTES || plan->arena_bytes > MAX_BYTES) {
        tpk_ir_fail(plan->graph->module, TPK_ERROR_MEMORY, "a step would need more than 256 TiB of memory");
        return (buffer){.space = SPACE_NONE};
    }
    int at = 0;
    for (; at < self->block_count && self->blocks[at].offset < offset + bytes; at++)
        offset = self->blocks[at].offset + self->blocks[at].bytes;
    memmove(self->blocks + at + 1, self->blocks + at, (size_t)(self->block_count++ - at) * sizeof(block));
    self->blocks[at] = (block){offset, bytes, last_reader};
    if (offset + bytes > plan->arena_bytes)
        plan->arena_bytes = offset + bytes;
    return (buffer){SPACE_ARENA, offset, per_replica ? stride : 0, for_one_wave};
}

static void place_value(planner *self, const ir_value *value) {
    schedule *plan = self->plan;
    buffer *place = &plan->buffers[value->id];
    const lifetime *life = &self->lifetimes[value->id];
    if (owner_of(value) != value) {
        *place = plan->buffers[owner_of(value)->id];
    } else if (place->space != SPACE_NONE || life->last_reader == 0) {
        return;
    } else if (is_kept(&plan->host, value->op) && life->outlives_kept_steps) {
        *place = (buffer){SPACE_KEPT, .place = plan->kept_bytes};
        plan->kept_bytes += aligned_bytes(byte_count(&value->type));
        plan->kept_key = mix_bits(plan->kept_key, plan->fingerprints[value->id]);
    } else {
        *place = place_in_arena(self, value->op, byte_count(&value->type), life->last_reader);
    }
}

/* What one wave leaves for later must not share memory with anything that the next wave uses. */
static void place_what_outlasts_waves(planner *self, const op_phase *phase, const size_t *temporary_bytes) {
    for (int i = phase->first; i <= phase->last; i++) {
        const ir_op *op = self->plan->graph->ops[i];
        for (const ir_value *value = op->results; value < op->results + op->result_count; value++)
            if (owner_of(value) == value &&
                !is_for_one_wave(self, op, self->lifetimes[value->id].last_reader))
                place_value(self, value);
        if (temporary_bytes[i] > 0 && sums_replicas(op))
            self->plan->temporaries[i] = place_in_arena(self, op, temporary_bytes[i], phase->last);
    }
}

void tpk_plan_buffers(schedule *plan, const size_t *temporary_bytes) {
    const ir_graph *graph = plan->graph;
    ir_module *module = graph->module;
    planner self = {plan, tpk_ir_allocate(module, graph->value_count, sizeof(lifetime)),
                    tpk_ir_allocate(module, graph->value_count + graph->op_count, sizeof(block)), 0};
    plan->temporaries = tpk_ir_allocate(module, graph->op_count, sizeof(buffer));
    plan->fingerprints = tpk_ir_fingerprints(graph);
    if (!self.lifetimes || !self.blocks || !plan->buffers || !plan->temporaries || !plan->fingerprints)
        return;
    find_lifetimes(&self);
    bind_arguments_and_results(&self);
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        release_blocks_before(&self, i);
        if (plan->phases[i].in_waves && plan->phases[i].first == i)
            place_what_outlasts_waves(&self, &plan->phases[i], temporary_bytes);
        for (int j = 0; j < op->result_count; j++)
            place_value(&self, &op->results[j]);
        if (temporary_bytes[i] > 0 && plan->temporaries[i].space == SPACE_NONE)
            plan->temporaries[i] = place_in_arena(&self, op, temporary_bytes[i], i);
    }
}
