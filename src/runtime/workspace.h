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

/* Allocates whatever one run of the schedule needs. In a pod, the ranks meet between this and the run. */
tpk_status tpk_workspace_prepare(workspace *space, const schedule *plan);

/* Runs the schedule that has just been prepared on this process's replicas, with arguments and results as for
 * a frame. It fails only if a pod is lost. `weights_version` must differ whenever the arguments of
 * SCOPE_STATE do, and is never 0. */
tpk_status tpk_workspace_run(workspace *space, const void *const *arguments, void *const *results,
                             uint64_t weights_version);

/* Frees what it keeps for schedules with this one's kept key. */
void tpk_workspace_forget(workspace *space, const schedule *plan);

/* The rest is for kept values that are the caller's, and that many workspaces may share. There is no pod. */

/* In bytes. The scratch is each thread's. */
typedef struct {
    size_t arena, scratch, counters;
    bool is_sparse;
} run_sizes;

/* Raises the sizes to what a run of the schedule needs. */
void tpk_cover_schedule(run_sizes *sizes, const schedule *plan);

/* Allocates only where the workspace is smaller. */
tpk_status tpk_workspace_reserve(workspace *space, run_sizes sizes);

/* Runs only the kept steps, into `kept`. They read only the arguments of SCOPE_STATE. */
tpk_status tpk_workspace_keep(workspace *space, const schedule *plan, const void *const *arguments,
                              char *kept);

/* Runs the other steps, which only read `kept`, in memory that has been reserved. */
void tpk_workspace_run_on_kept(const workspace *space, const schedule *plan, const void *const *arguments,
                               void *const *results, char *kept);

#endif
