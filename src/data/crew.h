/* Threads that work through a queue of jobs in the background. The thread pool, in contrast, runs one job at
 * a time while its caller waits. */
#ifndef TPK_DATA_CREW_H
#define TPK_DATA_CREW_H

#include "base/error.h"

typedef struct crew crew;

/* The crew does not touch a job after its last task has begun. No task may wait for another. */
typedef struct crew_job {
    void (*run)(struct crew_job *job, int64_t task);
    int64_t tasks, begun;
    struct crew_job *next;
} crew_job;

/* The threads start as there is work for them. */
tpk_status tpk_crew_new(int threads, crew **workers);

/* No job may be left. */
void tpk_crew_free(crew *workers);

int tpk_crew_threads(const crew *workers);

/* Tasks begin in the order of their jobs. If no thread can be started, the caller runs them. */
void tpk_crew_submit(crew *workers, crew_job *job);

#endif
