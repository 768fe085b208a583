/* What the code that runs an op needs: to add the op's steps, and to find a task's memory. */
#ifndef TPK_CPU_STEP_H
#define TPK_CPU_STEP_H

#include <string.h>

#include "base/memory.h"
#include "cpu/host_ops.h"
#include "cpu/schedule.h"

/* Work on elements is cut into tasks of about this many. */
enum { TASK_ELEMENTS = 16384 };

typedef struct {
    schedule *schedule;
    const ir_op *op;
    bool per_replica;       /* For the steps added next. It starts as the op's results have it. */
    size_t temporary_bytes; /* For each replica, if the op's results are. */
    int phase;              /* As for a step. */
} lowering;

/* Adds a step with the `run`, `tasks`, `cost` and `plan` given, whose tasks need that much scratch. */
void tpk_add_step(lowering *lower, step added, size_t scratch_bytes);

/* Splits a sum of `terms` terms into parts of `*terms_per_part`, so that threads can share it; there are at
 * most `most`. Returns their number. The op writes part i at tpk_part(task, i), then calls
 * tpk_add_sum_of_parts. */
int64_t tpk_split_sum(lowering *lower, int64_t terms, int64_t most, int64_t *terms_per_part);
void tpk_use_parts(lowering *lower, int64_t parts); /* For an op that splits its sum itself. */
float *tpk_part(const task *t, int64_t part);
void tpk_add_sum_of_parts(lowering *lower);

/* out = the sum, in order, of `terms` runs of `count` floats that lie `stride` apart. */
void tpk_sum_runs(const kernel_set *kernels, float *out, const float *first, int64_t stride, int64_t terms,
                  int64_t count);

/* Each of these adds the steps of one kind of op. */
void tpk_lower_fused(lowering *lower);
void tpk_lower_constant(lowering *lower);
void tpk_lower_broadcast(lowering *lower);
void tpk_lower_row_parts(lowering *lower);
void tpk_lower_gather(lowering *lower);
void tpk_lower_reduce_sum(lowering *lower);
void tpk_lower_reduce_max(lowering *lower);
void tpk_lower_reordering(lowering *lower);
void tpk_lower_resample(lowering *lower);
void tpk_lower_iota(lowering *lower);
void tpk_lower_random_uniform(lowering *lower);
void tpk_lower_all_finite(lowering *lower);
void tpk_lower_all_reduce(lowering *lower);
void tpk_lower_pack(lowering *lower);
void tpk_lower_packed_dot(lowering *lower);

void tpk_lower_dot_over_rows(lowering *lower);
void tpk_lower_batched_dot(lowering *lower);
void tpk_lower_attention(lowering *lower);
void tpk_lower_softmax(lowering *lower);
void tpk_lower_layer_norm(lowering *lower);
void tpk_lower_layer_norm_gradient(lowering *lower);
void tpk_lower_distinct(lowering *lower);
void tpk_lower_sparse_sum(lowering *lower);
void tpk_lower_merge(lowering *lower);
void tpk_lower_scan(lowering *lower);
void tpk_lower_row_loop(lowering *lower);

/* Whether a fused op may write a result over an operand. */
bool tpk_fused_may_overwrite(const ir_op *op, int result, int operand);

/* Writes `count` elements of a constant, or of a broadcast of `source` from element `first` on. */
void tpk_fill_constant(const kernel_set *kernels, const ir_op *constant, float *out, int64_t count);
void tpk_fill_broadcast(const kernel_set *kernels, const ir_op *broadcast, const float *source, float *out,
                        int64_t first, int64_t count);

static inline size_t aligned_bytes(size_t bytes) {
    return (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

/* Takes the next piece of a task's scratch. With `only_counts` it gives NULL, so that one function can both
 * size the scratch and lay it out. */
typedef struct {
    char *base;
    size_t used;
    bool only_counts;
} carver;

void *tpk_carve(carver *scratch, int64_t count, size_t size);

static inline void *writable_address(const frame *run, const buffer *place, int64_t replica) {
    const size_t offset = (size_t)(place->for_one_wave ? replica % WAVE_REPLICAS : replica) * place->stride;
    if (place->space == SPACE_NONE)
        return NULL;
    if (place->space == SPACE_EXCHANGE)
        return (char *)run->exchange + place->place;
    if (place->space == SPACE_RESULT)
        return (char *)run->results[place->place] + offset;
    return (place->space == SPACE_KEPT ? run->kept : run->arena) + place->place + offset;
}

static inline const void *address_of(const frame *run, const ir_value *value, int64_t replica) {
    const buffer *place = &run->schedule->buffers[value->id];
    if (place->space == SPACE_ARGUMENT)
        return (const char *)run->arguments[place->place] + (size_t)replica * place->stride;
    return writable_address(run, place, replica);
}

/* NULL if the operand is absent. */
static inline const void *task_operand(const task *t, int index) {
    const ir_value *value = t->step->op->operands[index];
    return value ? address_of(t->frame, value, t->replica) : NULL;
}

static inline stored_floats task_floats(const task *t, int index) {
    return (stored_floats){task_operand(t, index), operand_type(t->step->op, index)->element == IR_BF16};
}

/* NULL if nothing reads the result, which can only be so for an op with several. */
static inline void *task_result(const task *t, int index) {
    return writable_address(t->frame, &t->frame->schedule->buffers[t->step->op->results[index].id],
                            t->replica);
}

static inline void *task_temporary(const task *t) {
    return writable_address(t->frame, &t->frame->schedule->temporaries[t->step->op->id], t->replica);
}

static inline const kernel_set *task_kernels(const task *t) {
    return t->frame->schedule->host.kernels;
}

static inline bool is_last_wave(const task *t) {
    return t->wave.first + t->wave.count == t->frame->schedule->own.count;
}

/* The type with only the rows that hold anything in this run. */
static inline ir_type live_type(const task *t, const ir_type *type) {
    return type->rows > 0 ? with_dim(*type, 0, t->frame->counters[type->rows]) : *type;
}

typedef struct {
    int64_t first, count; /* The count is 0 past the end. */
} range;

/* Piece `index` of `total` things cut into pieces of `size`. */
static inline range piece_of(int64_t total, int64_t size, int64_t index) {
    return (range){index * size, max64(0, min64(size, total - index * size))};
}

/* Adds a step whose tasks each write the elements of the result that tpk_task_elements gives them. */
void tpk_add_element_step(lowering *lower, void (*run)(const task *), const void *plan);
range tpk_task_elements(const task *t);

static inline void read_floats(const kernel_set *kernels, float *to, stored_floats from, int64_t count) {
    kernels->copy_rows(&(row_copy){to, from, .rows = 1, .count = count});
}

static inline void add_floats(const kernel_set *kernels, float *sum, const float *addend, int64_t count) {
    kernels->map[MAP_ADD](sum, sum, addend, NULL, count);
}

static inline void copy_floats(float *to, const float *from, int64_t count) {
    memcpy(to, from, (size_t)count * sizeof *to);
}

#endif
