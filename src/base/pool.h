/* A pool of threads that runs numbered tasks. */
#ifndef TPK_BASE_POOL_H
#define TPK_BASE_POOL_H

#include "base/error.h"

typedef struct thread_pool thread_pool;

/* `thread` is below the pool's size, and no two tasks have the same one at once. */
typedef void (*pool_task)(void *context, int64_t task, int thread);

/* `threads` counts the caller's. The others start when there is first work for them. */
tpk_status tpk_pool_new(int threads, thread_pool **pool);
void tpk_pool_free(thread_pool *pool);

int tpk_pool_threads(const thread_pool *pool);

/* Runs tasks 0 to count - 1 in the mode of enter_float_mode, and returns when all are done. `cost` is a rough
 * count of the cycles that they take together: little work stays on the caller's thread. It cannot fail,
 * since the caller does the work of any thread that did not start or was lost in a fork. */
void tpk_pool_run(thread_pool *pool, pool_task run, void *context, int64_t count, double cost);

#endif
