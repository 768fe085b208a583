/* Building a schedule, and the parts of running one that need no threads. */
#include <string.h>

#include "cpu/buffer_plan.h"
#include "cpu/convolution.h"
#include "cpu/recurrent.h"
#include "cpu/replica_sums.h"
#include "ops/attention.h"
#include "passes/passes.h"

enum { MAKES_TILES = 1, READS_NARROW = 2 };

typedef struct {
    const ir_op_def *def;
    void (*lower)(lowering *lower); /* NULL if the op only names memory. */
    unsigned abilities;
} lowering_row;

static const lowering_row lowerings[] = {
    {&tpk_op_parameter, NULL, 0},
    {&tpk_op_reshape, NULL, 0},
    {&tpk_op_fused, tpk_lower_fused, READS_NARROW},
    {&tpk_op_constant, tpk_lower_constant, 0},
    {&tpk_op_broadcast, tpk_lower_broadcast, 0},
    {&tpk_op_slice, tpk_lower_row_parts, MAKES_TILES | READS_NARROW},
    {&tpk_op_concatenate, tpk_lower_row_parts, MAKES_TILES | READS_NARROW},
    {&tpk_op_gather, tpk_lower_gather, 0},
    {&tpk_op_gather_or_zero, tpk_lower_gather, 0},
    {&tpk_op_reduce_sum, tpk_lower_reduce_sum, READS_NARROW},
    {&tpk_op_sum_of_products, tpk_lower_reduce_sum, READS_NARROW},
    {&tpk_op_reduce_max, tpk_lower_reduce_max, 0},
    {&tpk_op_transpose, tpk_lower_reordering, 0},
    {&tpk_op_reverse, tpk_lower_reordering, 0},
    {&tpk_op_iota, tpk_lower_iota, 0},
    {&tpk_op_random_uniform, tpk_lower_random_uniform, 0},
    {&tpk_op_all_finite, tpk_lower_all_finite, 0},
    {&tpk_op_all_reduce, tpk_lower_all_reduce, 0},
    {&tpk_op_pack, tpk_lower_pack, 0},
    {&tpk_op_packed_dot, tpk_lower_packed_dot, MAKES_TILES | READS_NARROW},
    {&tpk_op_dot, tpk_lower_dot_over_rows, READS_NARROW},
    {&tpk_op_batched_dot, tpk_lower_batched_dot, 0},
    {&tpk_op_pack_kernel, tpk_lower_pack_kernel, 0},
    {&tpk_op_packed_convolution, tpk_lower_packed_convolution, MAKES_TILES | READS_NARROW},
    {&tpk_op_convolution, tpk_lower_convolution_over_rows, READS_NARROW},
    {&tpk_op_winograd, tpk_lower_winograd, MAKES_TILES | READS_NARROW},
    {&tpk_op_winograd_over_rows, tpk_lower_winograd_over_rows, READS_NARROW},
    {&tpk_op_depthwise, tpk_lower_window, MAKES_TILES | READS_NARROW},
    {&tpk_op_depthwise_over_rows, tpk_lower_depthwise_over_rows, READS_NARROW},
    {&tpk_op_window_sum, tpk_lower_window, MAKES_TILES | READS_NARROW},
    {&tpk_op_max_pool, tpk_lower_window, MAKES_TILES | READS_NARROW},
    {&tpk_op_max_pool_gradient, tpk_lower_max_pool_gradient, MAKES_TILES | READS_NARROW},
    {&tpk_op_resample, tpk_lower_resample, 0},
    {&tpk_op_attention, tpk_lower_attention, 0},
    {&tpk_op_attention_gradient, tpk_lower_attention, 0},
    {&tpk_op_softmax, tpk_lower_softmax, 0},
    {&tpk_op_layer_norm, tpk_lower_layer_norm, 0},
    {&tpk_op_layer_norm_gradient, tpk_lower_layer_norm_gradient, 0},
    {&tpk_op_distinct, tpk_lower_distinct, 0},
    {&tpk_op_sparse_sum, tpk_lower_sparse_sum, 0},
    {&tpk_op_merge, tpk_lower_merge, 0},
    {&tpk_op_recurrent_pack, tpk_lower_recurrent_pack, 0},
    {&tpk_op_recurrent_prefix, tpk_lower_recurrent_prefix, 0},
    {&tpk_op_recurrent_forward, tpk_lower_recurrent_forward, 0},
    {&tpk_op_recurrent_backward, tpk_lower_recurrent_backward, 0},
    {&tpk_op_scan, tpk_lower_scan, 0},
    {&tpk_op_row_loop, tpk_lower_row_loop, 0},
};

/* A row without a def if there is none. */
static lowering_row find_lowering(const ir_op_def *def) {
    for (size_t i = 0; i < TPK_COUNT(lowerings); i++)
        if (lowerings[i].def == def)
            return lowerings[i];
    return (lowering_row){NULL, NULL, 0};
}

bool tpk_can_lower(const ir_op_def *def) {
    return find_lowering(def).def != NULL;
}

bool tpk_makes_tiles(const ir_op_def *def) {
    return (find_lowering(def).abilities & MAKES_TILES) != 0;
}

bool tpk_reads_narrow(const ir_op_def *def) {
    return (find_lowering(def).abilities & READS_NARROW) != 0;
}

/* Returns the bytes of the op's temporary. */
static size_t lower_op(schedule *plan, const ir_op *op, open_bucket *bucket) {
    for (int i = 0; i < op->result_count; i++)
        if (op->results[i].type.rows >= plan->counter_count)
            plan->counter_count = op->results[i].type.rows + 1;
    const lowering_row row = find_lowering(tpk_producer_in(op)->def);
    const op_phase *phase = &plan->phases[op->id];
    lowering lower = {plan, op, is_per_replica(op), 0, phase->in_waves ? phase->first : NO_PHASE};
    if (phase->awaits_sums)
        tpk_await_buckets(plan, bucket);
    if (!row.def)
        tpk_ir_fail(op->graph->module, TPK_ERROR_INTERNAL, "the host cannot run %s", op->def->name);
    if (row.lower)
        row.lower(&lower);
    if (plan->host.pod && sums_replicas(op))
        tpk_add_to_bucket(&lower, bucket);
    return lower.temporary_bytes;
}

const schedule *tpk_schedule(const ir_graph *host_program, const host_target *host) {
    ir_module *module = host_program->module;
    schedule *plan = tpk_ir_allocate(module, 1, sizeof *plan);
    size_t *temporary_bytes = tpk_ir_allocate(module, host_program->op_count, sizeof *temporary_bytes);
    if (!plan || !temporary_bytes)
        return NULL;
    *plan = (schedule){host_program, *host, own_replicas(host),
                       .exchange = {host->kernels, .cores = host->replicas}};
    plan->phases = tpk_find_phases(plan);
    plan->steps = tpk_ir_allocate(module, 0, sizeof(step)); /* Even an empty list has an end to point at. */
    plan->buffers = tpk_ir_allocate(module, host_program->value_count, sizeof(buffer));
    open_bucket bucket = {0, NULL};
    for (int i = 0; i < host_program->op_count && module->status == TPK_OK; i++)
        temporary_bytes[i] = lower_op(plan, host_program->ops[i], &bucket);
    tpk_await_buckets(plan, &bucket);
    tpk_plan_buffers(plan, temporary_bytes);
    return module->status == TPK_OK ? plan : NULL;
}

void tpk_finish_run(const frame *run) {
    const ir_graph *graph = run->schedule->graph;
    for (int i = 0; i < graph->output_count; i++) {
        const ir_value *value = graph->outputs[i].value;
        const size_t bytes = byte_count(&value->type);
        if (address_of(run, value, 0) == run->results[i])
            continue;
        for (int64_t replica = 0; replica < (value->scope == SCOPE_REPLICA ? run->schedule->own.count : 1);
             replica++)
            memcpy((char *)run->results[i] + (size_t)replica * bytes, address_of(run, value, replica), bytes);
    }
}

void tpk_run_serially(const frame *run, char *scratch) {
    task next = {.frame = run, .wave = {0, 1}};
    next.scratch = scratch;
    for (int i = 0; i < run->schedule->step_count; i++) {
        next.step = &run->schedule->steps[i];
        for (next.index = 0; next.index < next.step->tasks; next.index++)
            next.step->run(&next);
    }
    tpk_finish_run(run);
}
