/* Many threads on one servable, and on a server whose servable is being replaced. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_29_sixteen_threads_make_their_first_call_at_once),
        cmocka_unit_test(the_servable_is_replaced_while_calls_are_in_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
