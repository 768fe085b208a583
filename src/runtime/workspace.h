/* The replica runner: the threads and the memory with which one call at a time runs programs. */
#ifndef TPK_RUNTIME_WORKSPACE_H
#define TPK_RUNTIME_WORKSPACE_H

#include "base/pool.h"
#include "cpu/schedule.h"
#include "runtime/timeline.h"

typedef struct workspace workspace;

tpk_status tpk_workspace_new(int threads, workspace **made);
void tpk_workspace_free(workspace *space);

thread_pool *tpk_workspace_pool(const workspace *space);

/* From now on runs add their ops to the timeline, until it has MAX_SPANS. NULL ends that. */
void tpk_workspace_record(workspace *space, timeline *recorded);

/* Allocates whatever a run of the schedule would have to. */
tpk_status tpk_workspace_prepare(workspace *space, const schedule *plan);

/* Runs a schedule on this process's replicas, with arguments and results as for a frame. It can fail only as
 * that call does, before any step, or if a pod is lost. `weights_version` must differ whenever the arguments
 * of SCOPE_STATE do, and is never 0. */
tpk_status tpk_workspace_run(workspace *space, const schedule *plan, const void *const *arguments,
                             void *const *results, uint64_t weights_version);

#endif
