/* A step on one core of a TPU: its kernels in order, and the buffers that pass between them. */
#ifndef TPK_TPU_PLAN_H
#define TPK_TPU_PLAN_H

#include "tpu/fusion.h"

/* A step is a row of moments. Each has one kernel that works on the batch, and then those that had only been
 * waiting for it, such as the update of a weight whose gradient it gave. */
typedef struct {
    const char *origin;
    int moment;
    double repeats; /* More than 1 inside a loop. The rest is for one time. */
    op_work work;
    double hbm_bytes;
    double reduced_bytes; /* If it is an all-reduce. */
    bool is_awaited;      /* That all-reduce cannot be combined with the gradients'. */
    bool updates;         /* It writes weights or the optimizer's state in place. */
} tpu_kernel;

typedef struct {
    const ir_value *value;
    int width;
    double bytes, padded_bytes;
    int first, last; /* The moments at which it lives. */
} tpu_buffer;

typedef struct {
    arena memory;
    tpu_kernel *kernels;
    tpu_buffer *buffers;
    tpu_target target;
    int kernel_count, buffer_count, moment_count, peak_moment;
    double infeed_bytes; /* To and from the host. */
    double *live_bytes;  /* By moment, and padded. */
} tpu_plan;

/* Plans what tpk_lower_for_tpu gave. The plan points into that graph. Whatever the outcome, it needs
 * tpk_arena_clear(&plan->memory). */
tpk_status tpk_plan_for_tpu(const ir_graph *graph, tpu_target target, tpu_plan *plan);

static inline double peak_bytes(const tpu_plan *plan) {
    return plan->live_bytes[plan->peak_moment];
}

static inline bool plan_fits(const tpu_plan *plan) {
    return peak_bytes(plan) <= usable_hbm_bytes(plan->target.generation);
}

static inline bool lives_at_peak(const tpu_plan *plan, const tpu_buffer *held) {
    return held->first <= plan->peak_moment && plan->peak_moment <= held->last;
}

/* The most rows on a core, up to `most`, with which the graph fits; 0 if not even one does. */
tpk_status tpk_most_rows(const ir_graph *graph, tpu_target target, int64_t most, int64_t *rows);

#endif
