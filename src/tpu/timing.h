/* How long a planned step takes. */
#ifndef TPK_TPU_TIMING_H
#define TPK_TPU_TIMING_H

#include "tpu/plan.h"

/* What is fitted to measurements. A share is of a published peak. */
enum {
    MXU_SHARE,
    UPDATE_SHARE, /* Of HBM's rate, for a kernel that updates in place. The others have all of it. */
    INFEED_SHARE,
    KERNEL_SECONDS,   /* To start one. */
    DISPATCH_SECONDS, /* For the host to start an execution. */
    OVERLAP,          /* The step is this norm of the host's time and the core's: 1 adds them. */
    TPU_CONSTANTS
};

extern const double tpk_fitted_constants[TPU_CONSTANTS];

/* What time goes to. The first are a core's, and those from SPENT_INPUT on the host's. */
typedef enum {
    SPENT_MXU,
    SPENT_VECTOR,
    SPENT_HBM,
    SPENT_LINKS,
    SPENT_LAUNCHING,
    SPENT_INPUT,
    SPENT_DISPATCH,
    SPENDINGS
} spending;

typedef struct {
    const double *constants;
    int64_t cores, steps_per_execution;
} tpu_slice;

/* Adds the kernel's seconds, with its repeats, to the units that bound it, and returns their sum. */
double tpk_time_kernel(const tpu_plan *plan, const tpu_kernel *kernel, const tpu_slice *slice,
                       double spent[SPENDINGS]);

typedef struct {
    double spent[SPENDINGS];
    double core, host, step; /* Seconds. The first two overlap. */
    double mxu_busy;         /* Likewise, with padding. */
    spending bound;
} step_time;

step_time tpk_time_step(const tpu_plan *plan, const tpu_slice *slice);

#endif
