/* Many threads on one servable, and on a server whose servable is being replaced. */
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "serving/served.h"

enum { THREADS = 16, ROWS = 24, VERSIONS = 2, REPLACEMENTS = 20 };

typedef struct {
    labelled_rows reviews;
    float expected[VERSIONS][ROWS];
    tpk_servable *servable;
    tpk_server *server;
    pthread_barrier_t start;
    _Atomic int numbered, faults, answers[VERSIONS];
    _Atomic bool stopping;
} scene;

static bool are_equal(const float *got, const float *expected, int count) {
    bool equal = true;
    for (int i = 0; i < count; i++)
        equal &= got[i] == expected[i];
    return equal;
}

/* Thread n takes n + 1 rows. */
static void *call_once(void *context) {
    scene *all = context;
    const int rows = ++all->numbered;
    float got[ROWS];
    tpk_serving_workspace *space = NULL;
    pthread_barrier_wait(&all->start);
    all->faults += tpk_serving_workspace_new(NULL, &space) != TPK_OK ||
                   score_rows(all->servable, space, &all->reviews, 0, rows, got) != TPK_OK ||
                   !(relative_error(got, all->expected[0], rows) < 1e-6);
    tpk_serving_workspace_free(space);
    return NULL;
}

static void start_threads(pthread_t *threads, int count, void *(*work)(void *), scene *all) {
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, all), 0);
}

static void join_threads(const pthread_t *threads, int count) {
    for (int i = 0; i < count; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

TEST(case_29_sixteen_threads_make_their_first_call_at_once) {
    scene all = {make_reviews(THREADED_SIZES, ROWS), .servable = NULL};
    pthread_t threads[THREADS];
    tpk_model *model = scrambled_sentiment_model(THREADED_SIZES);
    predict_into(model, &all.reviews.x, 0, all.expected[0], ROWS);
    all.servable = serve_and_free(model, NULL);
    pthread_barrier_init(&all.start, NULL, THREADS);
    start_threads(threads, THREADS, call_once, &all);
    join_threads(threads, THREADS);
    assert_int_equal(all.faults, 0);
    pthread_barrier_destroy(&all.start);
    tpk_servable_free(all.servable);
    free_reviews(&all.reviews);
}

/* The second is the larger, so the workspaces have to grow. */
static tpk_servable *make_version(int version) {
    sentiment_sizes sizes = SMALL_SIZES;
    sizes.units += (int64_t)version * 20;
    return serve_and_free(scrambled_sentiment_model(sizes),
                          TPK_OPTS(servable, .max_batch_size = 2 + version));
}

/* Every answer must be wholly one version's. */
static void *call_until_stopped(void *context) {
    scene *all = context;
    tpk_serving_workspace *space = NULL;
    all->faults += tpk_serving_workspace_new(NULL, &space) != TPK_OK;
    while (!all->stopping) {
        float got[ROWS] = {0};
        tpk_servable *servable = tpk_server_acquire(all->server);
        const tpk_status status = score_rows(servable, space, &all->reviews, 0, ROWS, got);
        tpk_servable_free(servable);
        const int version = are_equal(got, all->expected[1], ROWS);
        all->faults += status != TPK_OK || !are_equal(got, all->expected[version], ROWS);
        all->answers[version]++;
        sched_yield();
    }
    tpk_serving_workspace_free(space);
    return NULL;
}

TEST(the_servable_is_replaced_while_calls_are_in_flight) {
    enum { CALLERS = 4 };
    scene all = {make_reviews(SMALL_SIZES, ROWS), .servable = NULL};
    pthread_t threads[CALLERS];
    tpk_serving_workspace *space = new_workspace(1);
    for (int version = 0; version < VERSIONS; version++) {
        tpk_servable *servable = make_version(version);
        assert_ok(score_rows(servable, space, &all.reviews, 0, ROWS, all.expected[version]));
        assert_ok(version == 0 ? tpk_server_new(servable, &all.server)
                               : tpk_server_replace(all.server, servable));
        tpk_servable_free(servable);
    }
    assert_false(are_equal(all.expected[0], all.expected[1], ROWS));
    start_threads(threads, CALLERS, call_until_stopped, &all);
    for (int i = 0; i < REPLACEMENTS; i++) {
        tpk_servable *servable = make_version(i % VERSIONS);
        const int before = all.answers[i % VERSIONS];
        all.faults += tpk_server_replace(all.server, servable) != TPK_OK;
        tpk_servable_free(servable);
        while (all.answers[i % VERSIONS] == before && all.faults == 0)
            sched_yield();
    }
    all.stopping = true;
    join_threads(threads, CALLERS);
    assert_int_equal(all.faults, 0);
    tpk_server_free(all.server);
    tpk_serving_workspace_free(space);
    free_reviews(&all.reviews);
    assert_ok(tpk_set_allocator(NULL)); /* So every block has been freed. */
}

/* A protected page stops a thread between finding the servable and adding its hold. */
static struct {
    size_t page_size;
    void *page;
    _Atomic bool is_stopped, was_replaced, was_overtaken;
} trap;

static void *allocate_pages(size_t bytes, size_t alignment, void *user_data) {
    (void)user_data;
    const size_t unit = alignment > trap.page_size ? alignment : trap.page_size;
    return aligned_alloc(unit, (bytes + unit - 1) / unit * unit);
}

static void *reallocate_pages(void *block, size_t bytes, void *user_data) {
    (void)user_data;
    return realloc(block, bytes);
}

static void release_pages(void *block, void *user_data) {
    (void)user_data;
    free(block);
}

/* Gives the replacement a chance to finish, which it must not take. */
static void linger(int signal_number) {
    (void)signal_number;
    mprotect(trap.page, trap.page_size, PROT_READ | PROT_WRITE);
    trap.is_stopped = true;
    for (int i = 0; i < 100 && !trap.was_replaced; i++)
        poll(NULL, 0, 1);
    trap.was_overtaken = trap.was_replaced;
}

static void *acquire_once(void *server) {
    return tpk_server_acquire(server);
}

TEST(a_replacement_waits_for_a_thread_that_is_about_to_hold_the_old_servable) {
    trap.page_size = (size_t)sysconf(_SC_PAGESIZE);
    assert_ok(tpk_set_allocator(TPK_OPTS(allocator, .allocate = allocate_pages,
                                         .reallocate = reallocate_pages, .release = release_pages)));
    tpk_servable *old = serve_and_free(scalar_model(0, NULL, 1), NULL);
    tpk_servable *next = serve_and_free(scalar_model(0, NULL, 2), NULL);
    tpk_server *server = NULL;
    assert_ok(tpk_server_new(old, &server));
    struct sigaction usual;
    assert_int_equal(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = linger}, &usual), 0);
    trap.page = (char *)old - (uintptr_t)old % trap.page_size;
    assert_int_equal(mprotect(trap.page, trap.page_size, PROT_READ), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, acquire_once, server), 0);
    while (!trap.is_stopped)
        sched_yield();
    assert_ok(tpk_server_replace(server, next));
    trap.was_replaced = true;
    void *acquired = NULL;
    assert_int_equal(pthread_join(thread, &acquired), 0);
    assert_int_equal(sigaction(SIGSEGV, &usual, NULL), 0);
    assert_false(trap.was_overtaken);
    assert_ptr_equal(acquired, old);
    tpk_servable_free(acquired);
    tpk_servable_free(old);
    tpk_servable_free(next);
    tpk_server_free(server);
    assert_ok(tpk_set_allocator(NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_29_sixteen_threads_make_their_first_call_at_once),
        cmocka_unit_test(the_servable_is_replaced_while_calls_are_in_flight),
        cmocka_unit_test(a_replacement_waits_for_a_thread_that_is_about_to_hold_the_old_servable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
