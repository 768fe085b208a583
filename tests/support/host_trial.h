/* Compiling a trial for the host, and running it there. */
#ifndef TESTS_SUPPORT_HOST_TRIAL_H
#define TESTS_SUPPORT_HOST_TRIAL_H

#include "runtime/program.h"
#include "runtime/workspace.h"
#include "support/trial.h"

/* An output that updates a parameter has that argument's memory, as in a training step. */
typedef struct {
    const trial *trial;
    program program;
    float *arguments[MAX_TRIAL_VALUES], *results[MAX_TRIAL_VALUES];
    uint64_t allocations; /* The blocks that the last run asked for. */
} host_trial;

/* Divides the trial's batch among the host's replicas. Every step is marked as costly, so that a pool shares
 * out its tasks however small they are. */
host_trial compile_trial(const trial *t, host_target host);

/* Runs on the trial's data as it now is, and checks that nothing is written past an argument or a result. */
outcome run_in(workspace *space, host_trial *compiled, uint64_t weights_version);

/* The same in a new workspace. */
outcome run_on_threads(host_trial *compiled, int threads);

/* Compiles, and runs on one thread. */
outcome run_on_host(const trial *t, host_target host);

#endif
