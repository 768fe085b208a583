/* Background threads. They sleep when idle, since the training step wants the same CPUs. */
#include "data/crew.h"

#include "base/memory.h"
#include "base/thread.h"

struct crew {
    int threads, started, idle;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    crew_job *first, *last;
    bool stopping;
    pthread_t handles[];
};

tpk_status tpk_crew_new(int threads, crew **workers) {
    crew *made = tpk_allocate(1, sizeof *made + (size_t)threads * sizeof(pthread_t));
    if (!made)
        return TPK_OUT_OF_MEMORY();
    *made = (crew){threads, .lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};
    *workers = made;
    return TPK_OK;
}

void tpk_crew_free(crew *workers) {
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->started; i++)
        pthread_join(workers->handles[i], NULL);
    pthread_cond_destroy(&workers->has_work);
    pthread_mutex_destroy(&workers->lock);
    tpk_release(workers);
}

int tpk_crew_threads(const crew *workers) {
    return workers->threads;
}

/* Called with the lock, which it lets go of meanwhile. */
static void run_first_task(crew *workers) {
    crew_job *job = workers->first;
    const int64_t task = job->begun++;
    if (job->begun == job->tasks)
        workers->first = job->next;
    pthread_mutex_unlock(&workers->lock);
    job->run(job, task);
    pthread_mutex_lock(&workers->lock);
}

static void *work(void *argument) {
    crew *workers = argument;
    pthread_mutex_lock(&workers->lock);
    while (!workers->stopping)
        if (workers->first) {
            run_first_task(workers);
        } else {
            workers->idle++;
            pthread_cond_wait(&workers->has_work, &workers->lock);
            workers->idle--;
        }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

void tpk_crew_submit(crew *workers, crew_job *job) {
    job->begun = 0;
    job->next = NULL;
    pthread_mutex_lock(&workers->lock);
    /* With jobs in the queue, any idle thread has been woken for those. */
    int64_t wanted = job->tasks - (workers->first ? 0 : workers->idle);
    *(workers->first ? &workers->last->next : &workers->first) = job;
    workers->last = job;
    while (wanted-- > 0 && workers->started < workers->threads &&
           tpk_start_thread(&workers->handles[workers->started], work, workers) == TPK_OK)
        workers->started++;
    if (job->tasks > 1)
        pthread_cond_broadcast(&workers->has_work);
    else
        pthread_cond_signal(&workers->has_work);
    while (workers->started == 0 && workers->first)
        run_first_task(workers);
    pthread_mutex_unlock(&workers->lock);
}
