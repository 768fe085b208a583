/* What the files of this folder share of a pod. */
#ifndef TPK_POD_STATE_H
#define TPK_POD_STATE_H

#include "pod/pod.h"
#include "pod/transport.h"

enum { RELAY_BYTES = 4 << 20, MEETING_WORDS = 6 };

/* MPI is given only memory of the pod's own, since it may still write there after a wait has timed out. */
struct pod {
    const transport *mpi;
    mpi_handle channels[CHANNELS], request;
    tpk_ranks ranks;
    double timeout_seconds;

    int depth; /* Of public calls. */
    int64_t words[MEETING_WORDS];

    /* While this is set the ranks do not meet, and calls fail with it and `cause`. It is cleared when the
     * call at `mended_at` ends, the innermost that all the ranks are in; never if that depth is 0. */
    tpk_status broken;
    char cause[MESSAGE_BYTES];
    int mended_at;
    bool is_lost; /* Some request may never finish. */

    void *relay;
    int *counts, *places; /* By rank. */
    struct exchange *exchange;
    pod *next;
};

/* Keeps a failure of the transport, with this thread's message, for all later calls. Returns `status`. */
tpk_status tpk_pod_lose(pod *self, tpk_status status);

/* The same for a failure that every rank knows of, until the call at that depth ends. */
tpk_status tpk_pod_break(pod *self, tpk_status status, int mended_at);

/* Rests between two tests of a wait that began at `since`. Fails once the timeout has passed. */
tpk_status tpk_pod_rest(pod *self, double since, const char *activity);

/* Waits for the pod's `request`, given the status of starting it. */
tpk_status tpk_pod_wait(pod *self, tpk_status started, const char *activity);

/* Gives the root's bytes to all. */
tpk_status tpk_pod_relay(pod *self, void *data, size_t bytes, int root);

/* Starts the meeting that tells the others that this rank's program has ended. */
tpk_status tpk_pod_start_leaving(pod *self);

#endif
