/* The thread pool. Waits here are bounded only so that a fault fails instead of hanging. */
#include <fenv.h>
#include <float.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/pool.h"
#include "base/sizes.h"
#include "support/testing.h"

enum { MAX_THREADS = 32, MAX_TASKS = 200, PATIENCE_SECONDS = 60, POLL_MICROSECONDS = 1000 };
enum { MAX_POLLS = PATIENCE_SECONDS * (1000000 / POLL_MICROSECONDS) };

static const double COSTLY = 1e9;

static thread_pool *new_pool(int threads) {
    thread_pool *pool = NULL;
    assert_ok(tpk_pool_new(threads, &pool));
    return pool;
}

typedef struct {
    int threads;
    int runs[MAX_TASKS]; /* Not atomic: the pool itself must publish what its tasks wrote. */
    _Atomic int busy[MAX_THREADS], faults;
} tally;

static void count_run(void *context, int64_t task, int thread) {
    tally *job = context;
    if (thread < 0 || thread >= job->threads || job->busy[thread]++ != 0) {
        job->faults++;
        return;
    }
    job->runs[task]++;
    if (task % 64 == 1)
        usleep(1); /* Lets other threads in, even on one CPU. */
    job->busy[thread]--;
}

static bool runs_each_task_once(thread_pool *pool, int count) {
    tally job = {.threads = tpk_pool_threads(pool)};
    tpk_pool_run(pool, count_run, &job, count, COSTLY);
    for (int task = 0; task < MAX_TASKS; task++)
        job.faults += job.runs[task] != (task < count);
    return job.faults == 0;
}

TEST(each_task_of_many_jobs_runs_once_on_any_number_of_threads) {
    const int sizes[] = {1, 2, 3, MAX_THREADS};
    for (size_t i = 0; i < TPK_COUNT(sizes); i++) {
        thread_pool *pool = new_pool(sizes[i]);
        for (int job = 0; job <= MAX_TASKS; job++)
            assert_true(runs_each_task_once(pool, job));
        tpk_pool_free(pool);
    }
}

/* A job of one task for each thread, in which every task waits for all the others to start. */
typedef struct {
    int threads;
    _Atomic int arrived, gave_up;
    struct {
        long id;
        bool flushes, rounds_to_nearest, blocks_signals;
    } seen[MAX_THREADS];
} meeting;

static bool flushes_subnormals(void) {
    volatile float smallest = FLT_MIN, half = smallest / 2;
    return half == 0;
}

static bool rounds_to_nearest(void) {
    volatile float one = 1, above = one + FLT_EPSILON / 8, below = one - FLT_EPSILON / 8;
    return above == 1 && below == 1;
}

static bool blocks_signals(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    return sigismember(&blocked, SIGINT);
}

static void attend(void *context, int64_t task, int thread) {
    (void)task;
    meeting *job = context;
    job->seen[thread].id = syscall(SYS_gettid);
    job->seen[thread].flushes = flushes_subnormals();
    job->seen[thread].rounds_to_nearest = rounds_to_nearest();
    job->seen[thread].blocks_signals = blocks_signals();
    job->arrived++;
    for (int polls = 0; job->arrived < job->threads && !job->gave_up; polls++) {
        job->gave_up += polls == MAX_POLLS;
        usleep(POLL_MICROSECONDS);
    }
}

static void meet(thread_pool *pool, meeting *job) {
    job->threads = tpk_pool_threads(pool);
    tpk_pool_run(pool, attend, job, job->threads, COSTLY);
    assert_int_equal(job->gave_up, 0);
}

TEST(tasks_run_in_the_tpu_float_mode_and_the_callers_comes_back) {
    for (int threads = 1; threads <= 4; threads += 3) {
        thread_pool *pool = new_pool(threads);
        meeting job = {0};
        fesetround(FE_UPWARD);
        meet(pool, &job);
        const bool restored = !rounds_to_nearest() && !flushes_subnormals();
        fesetround(FE_TONEAREST);
        assert_true(restored);
        for (int i = 0; i < threads; i++)
            assert_true(job.seen[i].flushes && job.seen[i].rounds_to_nearest);
        tpk_pool_free(pool);
    }
}

TEST(signals_go_to_the_hosts_threads) {
    thread_pool *pool = new_pool(2);
    meeting job = {0};
    meet(pool, &job);
    assert_true(job.seen[1].blocks_signals);
    assert_false(job.seen[0].blocks_signals);
    tpk_pool_free(pool);
}

static bool is_asleep(long thread) {
    char path[64], line[512] = "";
    snprintf(path, sizeof path, "/proc/self/task/%ld/stat", thread);
    FILE *file = fopen(path, "re");
    if (!file)
        skip_without("/proc");
    const bool asleep = fgets(line, sizeof line, file) && strstr(line, ") S ");
    fclose(file);
    return asleep;
}

TEST(idle_workers_fall_asleep_and_wake_for_the_next_job) {
    thread_pool *pool = new_pool(3);
    for (int round = 0; round < 2; round++) {
        meeting job = {0};
        meet(pool, &job);
        for (int polls = 0; !is_asleep(job.seen[1].id) || !is_asleep(job.seen[2].id); polls++) {
            assert_true(polls < MAX_POLLS);
            usleep(POLL_MICROSECONDS);
        }
    }
    tpk_pool_free(pool);
}

static void note_thread(void *context, int64_t task, int thread) {
    ((int *)context)[task] = thread;
    usleep(POLL_MICROSECONDS);
}

TEST(little_work_stays_on_the_callers_thread) {
    thread_pool *pool = new_pool(4);
    int threads[20] = {0};
    tpk_pool_run(pool, note_thread, threads, TPK_COUNT(threads), 100);
    for (size_t i = 0; i < TPK_COUNT(threads); i++)
        assert_int_equal(threads[i], 0);
    tpk_pool_free(pool);
}

TEST(a_forked_child_can_use_and_free_its_parents_pool) {
    thread_pool *pool = new_pool(4);
    meet(pool, &(meeting){0});
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        const bool works = runs_each_task_once(pool, MAX_TASKS);
        tpk_pool_free(pool);
        _exit(works ? 0 : 1);
    }
    int ending = -1;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_int_equal(ending, 0);
    meet(pool, &(meeting){0});
    tpk_pool_free(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_of_many_jobs_runs_once_on_any_number_of_threads),
        cmocka_unit_test(tasks_run_in_the_tpu_float_mode_and_the_callers_comes_back),
        cmocka_unit_test(signals_go_to_the_hosts_threads),
        cmocka_unit_test(idle_workers_fall_asleep_and_wake_for_the_next_job),
        cmocka_unit_test(little_work_stays_on_the_callers_thread),
        cmocka_unit_test(a_forked_child_can_use_and_free_its_parents_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
