/* What serving takes of memory and locks, and the bound on a model's programs. */
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "serving/served.h"

static _Atomic int64_t locks, held_bytes;
static _Atomic int64_t blocks_before_refusal = -1;

int real_lock(pthread_mutex_t *mutex) __asm__("__real_pthread_mutex_lock");
int counted_lock(pthread_mutex_t *mutex) __asm__("__wrap_pthread_mutex_lock");

int counted_lock(pthread_mutex_t *mutex) {
    locks++;
    return real_lock(mutex);
}

static void *counted(void *block) {
    held_bytes += (int64_t)malloc_usable_size(block);
    return block;
}

static void *give(size_t bytes, size_t alignment, void *user_data) {
    (void)user_data;
    void *block = NULL;
    if (blocks_before_refusal-- == 0)
        return NULL;
    return posix_memalign(&block, alignment, bytes) == 0 ? counted(block) : NULL;
}

static void *resize(void *block, size_t bytes, void *user_data) {
    (void)user_data;
    held_bytes -= (int64_t)malloc_usable_size(block);
    return counted(realloc(block, bytes));
}

static void take_back(void *block, void *user_data) {
    (void)user_data;
    held_bytes -= (int64_t)malloc_usable_size(block);
    free(block);
}

enum { ROWS = 70 };

TEST(after_one_call_no_batch_allocates_or_locks) {
    labelled_rows reviews = make_reviews(THREADED_SIZES, ROWS);
    tpk_servable *first = serve_and_free(scrambled_sentiment_model(THREADED_SIZES), NULL);
    tpk_serving_workspace *space = new_workspace(0);
    tpk_server *server = NULL;
    float got[ROWS];
    assert_ok(tpk_server_new(first, &server));
    assert_ok(score_rows(first, space, &reviews, 0, 1, got));
    const uint64_t allocations = tpk_allocation_count();
    locks = 0;
    for (int rows = 0; rows <= ROWS; rows++) {
        tpk_servable *servable = tpk_server_acquire(server);
        assert_ok(score_rows(servable, space, &reviews, 0, rows, got));
        tpk_servable_free(servable);
    }
    assert_int_equal(tpk_allocation_count(), allocations);
    assert_int_equal(locks, 0);
    tpk_set_warning_sink(NULL, NULL);
    assert_int_equal(locks, 1); /* So they are being counted. */
    tpk_server_free(server);
    tpk_servable_free(first);
    tpk_serving_workspace_free(space);
    free_reviews(&reviews);
}

TEST(a_million_calls_take_no_memory) {
    tpk_servable *servable = serve_and_free(scalar_model(TPK_ANY, "linear", 2), NULL);
    tpk_serving_workspace *space = new_workspace(1);
    assert_ok(tpk_serving_workspace_reserve(space, servable));
    const uint64_t allocations = tpk_allocation_count();
    float x = 0, y = 0;
    const tpk_data *data = TPK_DATA(.x = COLUMN(&x, 1));
    for (int call = 0; call < 1000000; call++) {
        x = (float)call;
        assert_ok(tpk_servable_predict(servable, space, data, &(tpk_buffer){&y, 1}, 1));
        assert_true(y == 2 * x);
    }
    assert_int_equal(tpk_allocation_count(), allocations);
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
}

TEST(a_replaced_servable_is_freed_with_its_last_hold) {
    tpk_servable *next = serve_and_free(scalar_model(TPK_ANY, "linear", 3), NULL);
    tpk_server *server = NULL;
    assert_ok(tpk_server_new(next, &server));
    const int64_t without_old = held_bytes;
    tpk_servable *old = serve_and_free(scalar_model(TPK_ANY, "linear", 2), NULL);
    const int64_t with_old = held_bytes;
    assert_ok(tpk_server_replace(server, old));
    tpk_servable_free(old);
    assert_ptr_equal(tpk_server_acquire(server), old);
    assert_ok(tpk_server_replace(server, next));
    assert_int_equal(held_bytes, with_old);
    tpk_servable_free(old);
    assert_int_equal(held_bytes, without_old);
    tpk_server_free(server);
    tpk_servable_free(next);
    assert_int_equal(held_bytes, 0);
}

static tpk_status serve_once(tpk_model *model, const labelled_rows *reviews) {
    tpk_servable *servable = NULL;
    tpk_serving_workspace *space = NULL;
    float got[2];
    tpk_status status = tpk_servable_new(model, TPK_OPTS(servable, .max_batch_size = 2), &servable);
    if (status == TPK_OK)
        status = tpk_serving_workspace_new(NULL, &space);
    if (status == TPK_OK)
        status = score_rows(servable, space, reviews, 0, 2, got);
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
    return status;
}

/* An arena takes a block for each object under AddressSanitizer, so there the refusals are spread out. */
TEST(a_refused_allocation_is_an_error_and_leaks_nothing) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 2);
    tpk_model *model = scrambled_sentiment_model(SMALL_SIZES);
    assert_ok(serve_once(model, &reviews));
    const uint64_t before = tpk_allocation_count();
    assert_ok(serve_once(model, &reviews));
    const int64_t blocks = (int64_t)(tpk_allocation_count() - before), bytes = held_bytes;
    for (int64_t refused = blocks - 1; refused >= 0; refused -= 1 + blocks / 100) {
        blocks_before_refusal = refused;
        assert_fails(serve_once(model, &reviews), TPK_ERROR_MEMORY, "memory");
        assert_int_equal(held_bytes, bytes);
    }
    tpk_model_free(model);
    free_reviews(&reviews);
}

/* Twice the table is still less than a huge page, to which malloc would round it. */
enum { WORDS = 800, UNITS = 32, TABLE_BYTES = WORDS * 4 * UNITS * 4, LONGEST = 2 * TPK_MAX_PROGRAMS };

static tpk_model *model_of_any_length(int64_t words) {
    return scrambled_sentiment_model((sentiment_sizes){words, TPK_ANY, 4, UNITS});
}

static float score_of_length(tpk_model *model, int64_t length) {
    int32_t ids[LONGEST];
    float score = 0;
    for (int i = 0; i < LONGEST; i++)
        ids[i] = i % 7;
    predict_into(model, &TPK_ARRAY(ids, TPK_INT32, 1, length), 0, &score, 1);
    return score;
}

TEST(the_programs_of_every_length_share_one_table) {
    int64_t bytes[2];
    for (int i = 0; i < 2; i++) {
        tpk_servable *servable =
            serve_and_free(model_of_any_length((int64_t)WORDS << i),
                           TPK_OPTS(servable, .max_batch_size = 2, .open_sizes = TPK_NUMBERS(8, 16, 32)));
        bytes[i] = held_bytes;
        tpk_servable_free(servable);
    }
    assert_near(bytes[1] - bytes[0], TABLE_BYTES, TABLE_BYTES / 50.0);
}

TEST(a_model_holds_a_bounded_number_of_programs) {
    tpk_model *model = model_of_any_length(200);
    const float first = score_of_length(model, 2);
    int64_t bytes_when_full = 0;
    for (int length = LONGEST; length > 2; length--) {
        score_of_length(model, length);
        score_of_length(model, 1);
        bytes_when_full = length == LONGEST - TPK_MAX_PROGRAMS ? held_bytes : bytes_when_full;
    }
    assert_int_equal(tpk_model_program_count(model), TPK_MAX_PROGRAMS);
    assert_true(held_bytes <= bytes_when_full);
    const uint64_t allocations = tpk_allocation_count();
    score_of_length(model, 1);
    assert_int_equal(tpk_allocation_count(), allocations);
    assert_near(score_of_length(model, 2), first, 0);
    assert_true(tpk_allocation_count() > allocations);
    tpk_model_free(model);
}

TEST(a_model_holds_a_bounded_number_of_shapes) {
    static const int32_t ids[LONGEST];
    tpk_model *model = model_of_any_length(7);
    tpk_shape shape;
    int64_t bytes_when_full = 0;
    for (int length = 1; length <= LONGEST; length++) {
        assert_ok(
            tpk_model_output_shape(model, TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, 1, length)), 0, &shape));
        bytes_when_full = length == TPK_MAX_PROGRAMS ? held_bytes : bytes_when_full;
    }
    assert_near(held_bytes, bytes_when_full, 32 * TPK_MAX_PROGRAMS); /* malloc may round a block up. */
    tpk_model_free(model);
}

TEST(gradients_that_wait_to_be_applied_outlast_other_programs) {
    const int32_t ids[] = {1, 2, 3};
    const float label = 1;
    tpk_model *models[2];
    for (int i = 0; i < 2; i++) {
        models[i] = model_of_any_length(7);
        COMPILE(models[i], 0, .optimizer = SGD(1), .loss = "mse");
        assert_ok(tpk_model_compute_gradients(
            models[i], TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, 1, 3), .y = COLUMN(&label, 1)), NULL));
        for (int length = 4; i == 1 && length < 8 + TPK_MAX_PROGRAMS; length++)
            score_of_length(models[i], length);
        assert_ok(tpk_model_reduce_gradients(models[i]));
        assert_ok(tpk_model_apply_gradients(models[i]));
    }
    assert_true(same_weights(models[0], models[1]));
    tpk_model_free(models[0]);
    tpk_model_free(models[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_one_call_no_batch_allocates_or_locks),
        cmocka_unit_test(a_million_calls_take_no_memory),
        cmocka_unit_test(a_replaced_servable_is_freed_with_its_last_hold),
        cmocka_unit_test(a_refused_allocation_is_an_error_and_leaks_nothing),
        cmocka_unit_test(the_programs_of_every_length_share_one_table),
        cmocka_unit_test(a_model_holds_a_bounded_number_of_programs),
        cmocka_unit_test(a_model_holds_a_bounded_number_of_shapes),
        cmocka_unit_test(gradients_that_wait_to_be_applied_outlast_other_programs),
    };
    return tpk_set_allocator(
               TPK_OPTS(allocator, .allocate = give, .reallocate = resize, .release = take_back)) ||
           cmocka_run_group_tests(tests, NULL, NULL);
}
