/* Joining a pod, waiting for it, and leaving it. */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "pod/launcher.h"
#include "pod/state.h"

static const double DEFAULT_TIMEOUT_SECONDS = 300;

/* A wait within a step only yields, since sleeping would add to each round of a collective. */
static const double EAGER_SECONDS = 0.05;
static const struct timespec NAP = {0, 200000};

static pthread_mutex_t joining = PTHREAD_MUTEX_INITIALIZER;
static pod *pods;

tpk_ranks tpk_pod_ranks(const pod *self) {
    return self ? self->ranks : (tpk_ranks){0, 1};
}

tpk_status tpk_pod_status(const pod *self) {
    return !self || self->broken == TPK_OK ? TPK_OK : TPK_FAIL(self->broken, "%s", self->cause);
}

tpk_status tpk_pod_break(pod *self, tpk_status status, int mended_at) {
    if (status != TPK_OK && self->broken == TPK_OK) {
        self->broken = status;
        self->mended_at = mended_at;
        snprintf(self->cause, sizeof self->cause, "%s", tpk_last_error());
    }
    return status;
}

tpk_status tpk_pod_lose(pod *self, tpk_status status) {
    self->is_lost |= status != TPK_OK;
    return tpk_pod_break(self, status, 0);
}

tpk_status tpk_pod_rest(pod *self, double since, const char *activity) {
    const double waited = monotonic_seconds() - since;
    if (waited > self->timeout_seconds)
        return tpk_pod_lose(
            self,
            TPK_FAIL(TPK_ERROR_IO,
                     "rank %d waited %g s for the others at %s: one has died, hangs, or did not make this "
                     "call; if it is only slow, raise timeout_seconds or TPUKERAS_MPI_TIMEOUT",
                     self->ranks.rank, self->timeout_seconds, activity));
    if (waited < EAGER_SECONDS)
        sched_yield();
    else
        nanosleep(&NAP, NULL);
    return TPK_OK;
}

tpk_status tpk_pod_wait(pod *self, tpk_status started, const char *activity) {
    TPK_TRY(tpk_pod_lose(self, started));
    for (const double since = monotonic_seconds();;) {
        bool done = false;
        TPK_TRY(tpk_pod_lose(self, self->mpi->test(&self->request, &done)));
        if (done)
            return TPK_OK;
        TPK_TRY(tpk_pod_rest(self, since, activity));
    }
}

/* MPI_Finalize would wait for ever on a rank that is lost, and for this rank's half-done step. A process that
 * exits without it has the launcher end the job. */
static bool may_end(void) {
    for (const pod *each = pods; each; each = each->next)
        if (each->is_lost || each->depth > 0)
            return false;
    return true;
}

/* There is no timeout, since the others may have work of their own left. */
static void farewell(void) {
    for (pod *each = pods; each; each = each->next)
        if (each->broken == TPK_OK)
            tpk_pod_lose(each, tpk_pod_start_leaving(each));
    for (pod *each = pods; each; each = each->next) {
        each->timeout_seconds = (double)INFINITY;
        if (each->broken == TPK_OK && tpk_pod_wait(each, TPK_OK, "its end") == TPK_OK)
            tpk_pod_break(each, TPK_FAIL(TPK_ERROR_STATE, "the program has called MPI_Finalize"), 0);
    }
}

static tpk_status open_channels(pod *self, const void *communicator) {
    for (mpi_handle *channel = self->channels; channel < self->channels + CHANNELS; channel++) {
        TPK_TRY(
            tpk_pod_wait(self, self->mpi->open(communicator, channel, &self->request), "tpk_strategy_new"));
        TPK_TRY(tpk_pod_lose(self, self->mpi->return_errors(channel)));
    }
    return TPK_OK;
}

static tpk_status add_pod(const transport *mpi, tpk_ranks ranks, pod **added) {
    pod *made = tpk_allocate(1, sizeof *made);
    void *relay = tpk_allocate_aligned(RELAY_BYTES, 1);
    int *lists = tpk_allocate((size_t)ranks.count, 2 * sizeof *lists);
    if (!made || !relay || !lists) {
        tpk_release(made);
        tpk_release(relay);
        tpk_release(lists);
        return TPK_OUT_OF_MEMORY();
    }
    *made = (pod){mpi,         .ranks = ranks, .relay = relay, .counts = lists, .places = lists + ranks.count,
                  .next = pods};
    *added = pods = made;
    return TPK_OK;
}

static tpk_status find_pod(const void *communicator, double timeout_seconds, pod **found) {
    const transport *mpi = NULL;
    int rank = 0, ranks = 1;
    TPK_TRY(tpk_load_transport(&mpi));
    TPK_TRY(mpi->start(farewell, may_end));
    TPK_TRY(mpi->locate(communicator, &rank, &ranks));
    if (ranks == 1)
        return communicator
                   ? TPK_OK
                   : TPK_FAIL(TPK_ERROR_STATE,
                              "the launcher started %d ranks, but MPI finds one: it is of another MPI "
                              "than the one that libtpukeras was built with",
                              tpk_launched_ranks().count);
    pod *self = pods;
    while (self && (self->is_lost || !mpi->has_same_ranks(communicator, self->channels)))
        self = self->next;
    const bool is_new = !self;
    TPK_TRY(is_new ? add_pod(mpi, (tpk_ranks){rank, ranks}, &self) : tpk_pod_status(self));
    self->timeout_seconds = timeout_seconds;
    TPK_TRY(is_new ? open_channels(self, communicator) : TPK_OK);
    *found = self;
    return TPK_OK;
}

static tpk_status choose_timeout(double *seconds) {
    static const char name[] = "TPUKERAS_MPI_TIMEOUT";
    const char *text = getenv(name);
    if (*seconds == 0)
        *seconds = text && *text ? tpk_count_in_variable(name) : DEFAULT_TIMEOUT_SECONDS;
    return *seconds > 0 ? TPK_OK
                        : TPK_FAIL(TPK_ERROR_ARGUMENT,
                                   "%s is \"%s\"; it must be a whole number of seconds above 0", name, text);
}

tpk_status tpk_pod_join(const void *communicator, double timeout_seconds, pod **joined) {
    *joined = NULL;
    if (!(timeout_seconds >= 0))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "timeout_seconds is %g; it must be above 0, or 0 for the default",
                        timeout_seconds);
    if (!communicator && tpk_launched_ranks().count == 1)
        return TPK_OK;
    TPK_TRY(choose_timeout(&timeout_seconds));
    pthread_mutex_lock(&joining);
    const tpk_status status = find_pod(communicator, timeout_seconds, joined);
    pthread_mutex_unlock(&joining);
    return status;
}
