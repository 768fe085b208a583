/* A pod: the MPI ranks over which a strategy spreads its cores. NULL stands for a process on its own, and
 * every call here accepts it. A pod lasts as long as the process, and one thread at a time may use it.
 *
 * The ranks make the same calls in the same order. They *meet* before each step and at the end of each public
 * call, which is where they find that they differ, or that one has failed. So a rank that fails need only
 * return, and the others hear of it at whichever meeting they reach next. No wait outlasts the timeout. */
#ifndef TPK_POD_POD_H
#define TPK_POD_POD_H

#include "base/error.h"
#include "pod/sum_tree.h"
#include "tpukeras/strategy.h"

typedef struct pod pod;

/* `communicator` points at an MPI_Comm, or is NULL for the ranks that the launcher started. A timeout of 0 is
 * the default. */
tpk_status tpk_pod_join(const void *communicator, double timeout_seconds, pod **joined);

tpk_ranks tpk_pod_ranks(const pod *self);

/* Once a rank is lost or has left, every call gives that failure. */
tpk_status tpk_pod_status(const pod *self);

static inline bool is_chief(const pod *self) {
    return tpk_pod_ranks(self).rank == 0;
}

/* A rank's share of the cores, which must divide among the ranks. */
static inline replica_range share_of_cores(tpk_ranks ranks, int64_t cores) {
    return (replica_range){cores / ranks.count * ranks.rank, cores / ranks.count};
}

/* ---- meeting.c ---- */

/* Something that must be the same on every rank. Its name follows "the ranks differ in". */
typedef struct {
    const char *name;
    int64_t value;
    bool is_hash; /* A message does not show it. */
} pod_fact;

enum { MAX_FACTS = 16 };

/* Meets at `activity`, which follows "is at" in a message. Unless it is NULL, `any` becomes true on all the
 * ranks if it is on one. */
tpk_status tpk_pod_meet(pod *self, const char *activity, const pod_fact *facts, size_t count, bool *any);

/* These two enclose a public call, and may nest. The second gives the call's status for all the ranks. */
void tpk_pod_begin_call(pod *self);
tpk_status tpk_pod_end_call(pod *self, const char *activity, tpk_status status);

/* Meets, and gives the other ranks a copy of the chief's block, which may be NULL. Each must release its own,
 * even after a failure. */
tpk_status tpk_pod_share(pod *self, const char *activity, void **block, size_t *bytes);

/* ---- relay.c. Each must follow a meeting, with nothing between that can fail on one rank alone. ---- */

/* Sets each bit that is set on any rank. */
tpk_status tpk_pod_unite(pod *self, void *bits, size_t bytes);

/* Puts `count` floats of each rank in turn in `all`, as far as its `total` goes. `own` may be in its place
 * there. */
tpk_status tpk_pod_gather(pod *self, const float *own, int64_t count, float *all, int64_t total);

#endif
