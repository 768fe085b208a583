/* The time of a step. A kernel takes as long as its busiest unit, kernels run one after another, and the host
 * feeds the next step meanwhile. */
#include "tpu/timing.h"

#include <math.h>

/* As tests/tpu/fit prints them. */
const double tpk_fitted_constants[TPU_CONSTANTS] = {
    [MXU_SHARE] = 0.971,         [UPDATE_SHARE] = 0.318,      [INFEED_SHARE] = 0.0456,
    [KERNEL_SECONDS] = 4.87e-06, [DISPATCH_SECONDS] = 0.0023, [OVERLAP] = 4.79,
};

static const double HOP_SECONDS = 1e-6;

/* An all-reduce takes 0.10 ns a float on a v2-8, where its links would allow 0.065. The measured steps cannot
 * tell this from UPDATE_SHARE, so it is not fitted. */
static const double LINK_SHARE = 0.65;

enum { CUBE_CHIPS = 64 };

static int64_t chips_of(const tpu_generation *generation, int64_t cores) {
    return ceil_div(cores, generation->cores_per_chip);
}

/* There and back along each axis. */
static double all_reduce_latency(const tpu_generation *generation, int64_t cores) {
    const double chips = (double)chips_of(generation, cores), axes = generation->torus_axes;
    return chips > 1 ? HOP_SECONDS * fmin(chips, axes * pow(chips, 1 / axes)) : 0;
}

/* Each axis is a ring only where its links wrap around: in a whole pod, or in cubes of a 3D torus. Any other
 * slice counts as one ring. The cores of one chip meet in its HBM. */
static double all_reduce_seconds(const tpu_generation *generation, int64_t cores, double bytes) {
    const int64_t chips = chips_of(generation, cores);
    const bool wraps = chips >= (generation->torus_axes == 3 ? CUBE_CHIPS : generation->pod_chips);
    const double two_way_rate =
        2e9 * generation->link_rate * LINK_SHARE * (wraps ? generation->torus_axes : 1);
    return chips > 1 ? 2 * bytes / two_way_rate : 0;
}

double tpk_time_kernel(const tpu_plan *plan, const tpu_kernel *kernel, const tpu_slice *slice,
                       double spent[SPENDINGS]) {
    const tpu_generation *generation = plan->target.generation;
    const double *constants = slice->constants;
    const bool reduces = kernel->reduced_bytes > 0;
    if (reduces && slice->cores == 1)
        return 0;
    const double busy[SPENT_LAUNCHING] = {
        [SPENT_MXU] = kernel->work.issued_flops / (peak_flops(generation) * constants[MXU_SHARE]),
        [SPENT_VECTOR] = kernel->work.vector_ops / peak_vector_ops(generation) +
                         kernel->work.indices * generation->index_nanoseconds * 1e-9,
        [SPENT_HBM] =
            kernel->hbm_bytes / (peak_hbm_rate(generation) * (kernel->updates ? constants[UPDATE_SHARE] : 1)),
        [SPENT_LINKS] = reduces ? all_reduce_seconds(generation, slice->cores, kernel->reduced_bytes) : 0};
    int busiest = 0;
    for (int unit = 1; unit < SPENT_LAUNCHING; unit++)
        if (busy[unit] > busy[busiest])
            busiest = unit;
    const double latency = kernel->is_awaited ? all_reduce_latency(generation, slice->cores) : 0;
    spent[busiest] += kernel->repeats * busy[busiest];
    spent[SPENT_LINKS] += kernel->repeats * latency;
    spent[SPENT_LAUNCHING] += kernel->repeats * constants[KERNEL_SECONDS];
    return kernel->repeats * (busy[busiest] + latency + constants[KERNEL_SECONDS]);
}

step_time tpk_time_step(const tpu_plan *plan, const tpu_slice *slice) {
    const tpu_generation *generation = plan->target.generation;
    const double *constants = slice->constants;
    step_time time = {.core = 0};
    double combined_latency = 0;
    for (const tpu_kernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++) {
        time.core += tpk_time_kernel(plan, kernel, slice, time.spent);
        time.mxu_busy += kernel->repeats * kernel->work.issued_flops / peak_flops(generation);
        if (kernel->reduced_bytes > 0 && combined_latency == 0)
            combined_latency = all_reduce_latency(generation, slice->cores);
    }
    time.spent[SPENT_LINKS] += combined_latency;
    time.core += combined_latency;
    const double infeed_rate =
        generation->host_rate * 1e9 / generation->cores_per_chip * constants[INFEED_SHARE];
    time.spent[SPENT_INPUT] = plan->infeed_bytes / infeed_rate;
    time.spent[SPENT_DISPATCH] = constants[DISPATCH_SECONDS] / (double)slice->steps_per_execution;
    time.host = time.spent[SPENT_INPUT] + time.spent[SPENT_DISPATCH];
    const double longer = fmax(time.core, time.host), norm = constants[OVERLAP];
    time.step = longer * pow(1 + pow(fmin(time.core, time.host) / longer, norm), 1 / norm);
    const bool host_is_slower = time.host > time.core;
    time.bound = host_is_slower ? SPENT_INPUT : SPENT_MXU;
    for (int i = (int)time.bound; i < (host_is_slower ? SPENDINGS : SPENT_INPUT); i++)
        if (time.spent[i] > time.spent[time.bound])
            time.bound = (spending)i;
    return time;
}
