/* The thread pool. Workers spin briefly between jobs, to bridge the gaps within a step, and then sleep. */
#include "base/pool.h"

#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/floats.h"
#include "base/memory.h"
#include "base/thread.h"
#include "base/unused.h"

static const double SPIN_SECONDS = 200e-6;

/* Below this many cycles, waking another thread costs more than it saves. */
static const double MIN_SHARED_COST = 40e3;

typedef struct {
    thread_pool *pool;
    pthread_t handle;
    int number;
} worker;

struct thread_pool {
    int threads, started;
    pid_t owner; /* The process in which the workers run; 0 until they are started. */
    worker *workers;
    pthread_mutex_t lock;
    pthread_cond_t job_opened, workers_left;

    /* The job. The caller writes these only while no job is open and no worker is inside. */
    pool_task run;
    void *context;
    int64_t count;
    uint64_t jobs;

    _Atomic int64_t next_task;
    _Atomic uint64_t open_job; /* The job's number while workers may join it, or else 0. */
    _Atomic int inside, sleepers;
    _Atomic bool stopping;
};

typedef bool (*condition)(const thread_pool *pool, uint64_t last_job);

static bool has_news(const thread_pool *pool, uint64_t last_job) {
    const uint64_t job = pool->open_job;
    return (job != 0 && job != last_job) || pool->stopping;
}

static bool is_empty(const thread_pool *pool, uint64_t last_job UNUSED) {
    return pool->inside == 0;
}

static void relax(void) {
#if defined(__x86_64__)
    _mm_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static void wait_until(thread_pool *pool, condition holds, uint64_t last_job, pthread_cond_t *signal) {
    const double deadline = monotonic_seconds() + SPIN_SECONDS;
    do {
        for (int i = 0; i < 32; i++) {
            if (holds(pool, last_job))
                return;
            relax();
        }
    } while (monotonic_seconds() < deadline);
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!holds(pool, last_job))
        pthread_cond_wait(signal, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

/* A sleeper is counted before it tests its condition, so a change made before this call is never missed. */
static void wake(thread_pool *pool, pthread_cond_t *signal) {
    if (pool->sleepers == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(signal);
    pthread_mutex_unlock(&pool->lock);
}

static void take_tasks(thread_pool *pool, int thread) {
    for (int64_t task = pool->next_task++; task < pool->count; task = pool->next_task++)
        pool->run(pool->context, task, thread);
}

static void *work(void *argument) {
    const worker *self = argument;
    thread_pool *pool = self->pool;
    enter_float_mode();
    for (uint64_t last_job = 0;;) {
        wait_until(pool, has_news, last_job, &pool->job_opened);
        if (pool->stopping)
            return NULL;
        pool->inside++;
        const uint64_t job = pool->open_job; /* Read again: the job may have closed before we were inside. */
        if (job != 0) {
            take_tasks(pool, self->number);
            last_job = job;
        }
        if (--pool->inside == 0)
            wake(pool, &pool->workers_left);
    }
}

static void start_workers(thread_pool *pool) {
    pool->owner = getpid();
    for (; pool->started < pool->threads - 1; pool->started++) {
        worker *next = &pool->workers[pool->started];
        next->pool = pool;
        next->number = pool->started + 1;
        if (tpk_start_thread(&next->handle, work, next) != TPK_OK)
            break;
    }
}

static bool has_workers(thread_pool *pool) {
    if (pool->owner == 0)
        start_workers(pool);
    return pool->started > 0 && pool->owner == getpid();
}

void tpk_pool_run(thread_pool *pool, pool_task run, void *context, int64_t count, double cost) {
    const uint64_t mode = enter_float_mode();
    if (count > 1 && cost >= MIN_SHARED_COST && has_workers(pool)) {
        pool->run = run;
        pool->context = context;
        pool->count = count;
        pool->next_task = 0;
        pool->open_job = ++pool->jobs;
        wake(pool, &pool->job_opened);
        take_tasks(pool, 0);
        pool->open_job = 0;
        wait_until(pool, is_empty, 0, &pool->workers_left);
    } else {
        for (int64_t task = 0; task < count; task++)
            run(context, task, 0);
    }
    restore_float_mode(mode);
}

tpk_status tpk_pool_new(int threads, thread_pool **pool) {
    thread_pool *made = tpk_allocate(1, sizeof *made);
    worker *workers = tpk_allocate((size_t)threads, sizeof *workers);
    if (!made || !workers) {
        tpk_release(made);
        tpk_release(workers);
        return TPK_OUT_OF_MEMORY();
    }
    made->threads = threads;
    made->workers = workers;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->job_opened, NULL);
    pthread_cond_init(&made->workers_left, NULL);
    *pool = made;
    return TPK_OK;
}

void tpk_pool_free(thread_pool *pool) {
    if (!pool)
        return;
    /* After a fork the workers are gone, and may have left the lock held. */
    if (pool->owner == 0 || pool->owner == getpid()) {
        pool->stopping = true;
        wake(pool, &pool->job_opened);
        for (int i = 0; i < pool->started; i++)
            pthread_join(pool->workers[i].handle, NULL);
        pthread_cond_destroy(&pool->workers_left);
        pthread_cond_destroy(&pool->job_opened);
        pthread_mutex_destroy(&pool->lock);
    }
    tpk_release(pool->workers);
    tpk_release(pool);
}

int tpk_pool_threads(const thread_pool *pool) {
    return pool->threads;
}
