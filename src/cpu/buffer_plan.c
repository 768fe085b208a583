/* The buffer plan. A value takes the lowest gap in the arena that is free from its op to its last reader. */
#include "cpu/buffer_plan.h"

#include <string.h>

#include "cpu/step.h"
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

static void find_lifetimes(planner *self) {
    const ir_graph *graph = self->plan->graph;
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        for (int j = 0; j < op->operand_count; j++)
            if (op->operands[j]) {
                lifetime *life = &self->lifetimes[owner_of(op->operands[j])->id];
                life->last_reader = i;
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
    if (last_reader != op->id)
        return last_reader < op->id;
    for (int i = 0; i < op->operand_count; i++)
        if (op->operands[i] && owner_of(op->operands[i]) == parameter &&
            !(op->def == &tpk_op_fused && tpk_fused_may_overwrite(op, (int)(value - op->results), i)))
            return false;
    return true;
}

static buffer bound_buffer(buffer_space space, int number, const ir_value *value) {
    return (buffer){space, (size_t)number, value->scope == SCOPE_REPLICA ? byte_count(&value->type) : 0};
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

static buffer place_in_arena(planner *self, size_t bytes_each, bool per_replica, int last_reader) {
    schedule *plan = self->plan;
    const size_t stride = aligned_bytes(bytes_each);
    size_t bytes = 0, offset = 0;
    if (__builtin_mul_overflow(stride, per_replica ? plan->host.replicas : 1, &bytes) || bytes > MAX_BYTES ||
        plan->arena_bytes > MAX_BYTES) {
        tpk_ir_fail(plan->graph->module, TPK_ERROR_MEMORY, "a step would need more than 256 TiB of memory");
        return (buffer){SPACE_NONE, 0, 0};
    }
    int at = 0;
    for (; at < self->block_count && self->blocks[at].offset < offset + bytes; at++)
        offset = self->blocks[at].offset + self->blocks[at].bytes;
    memmove(self->blocks + at + 1, self->blocks + at, (size_t)(self->block_count++ - at) * sizeof(block));
    self->blocks[at] = (block){offset, bytes, last_reader};
    if (offset + bytes > plan->arena_bytes)
        plan->arena_bytes = offset + bytes;
    return (buffer){SPACE_ARENA, offset, per_replica ? stride : 0};
}

static void place_value(planner *self, const ir_value *value, const uint64_t *fingerprints) {
    schedule *plan = self->plan;
    buffer *place = &plan->buffers[value->id];
    const lifetime *life = &self->lifetimes[value->id];
    if (owner_of(value) != value) {
        *place = plan->buffers[owner_of(value)->id];
    } else if (place->space != SPACE_NONE || life->last_reader == 0) {
        return;
    } else if (is_kept(&plan->host, value->op) && life->outlives_kept_steps) {
        *place = (buffer){SPACE_KEPT, plan->kept_bytes, 0};
        plan->kept_bytes += aligned_bytes(byte_count(&value->type));
        plan->kept_key = mix_bits(plan->kept_key, fingerprints[value->id]);
    } else {
        *place =
            place_in_arena(self, byte_count(&value->type), value->scope == SCOPE_REPLICA, life->last_reader);
    }
}

void tpk_plan_buffers(schedule *plan, const size_t *temporary_bytes) {
    const ir_graph *graph = plan->graph;
    ir_module *module = graph->module;
    planner self = {plan, tpk_ir_allocate(module, graph->value_count, sizeof(lifetime)),
                    tpk_ir_allocate(module, graph->value_count + 1, sizeof(block)), 0};
    plan->buffers = tpk_ir_allocate(module, graph->value_count, sizeof(buffer));
    plan->temporaries = tpk_ir_allocate(module, graph->op_count, sizeof(buffer));
    const uint64_t *fingerprints = tpk_ir_fingerprints(graph);
    if (!self.lifetimes || !self.blocks || !plan->buffers || !plan->temporaries || !fingerprints)
        return;
    find_lifetimes(&self);
    bind_arguments_and_results(&self);
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        release_blocks_before(&self, i);
        for (int j = 0; j < op->result_count; j++)
            place_value(&self, &op->results[j], fingerprints);
        if (temporary_bytes[i] > 0)
            plan->temporaries[i] = place_in_arena(&self, temporary_bytes[i], is_per_replica(op), i);
    }
}
