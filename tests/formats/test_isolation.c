/* Parsing in a child process: each way in which it can end, and what the host must not notice. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "formats/flat_file.h"
#include "formats/hdf5_image.h"
#include "formats/isolation.h"
#include "formats/samples.h"
#include "formats/seal.h"

/* By default AddressSanitizer aborts where malloc would fail. */
const char *__asan_default_options(void);  // NOLINT(bugprone-reserved-identifier)
const char *__asan_default_options(void) { // NOLINT(bugprone-reserved-identifier)
    return "allocator_may_return_null=1";
}

typedef enum { REPLY, REFUSE, CRASH, HANG, ALLOCATE } behaviour;

static tpk_status behave(const void *context, byte_block *reply) {
    const behaviour what = *(const behaviour *)context;
    if (what == REFUSE)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "the child's own words");
    if (what == CRASH)
        raise(SIGSEGV);
    if (what == HANG)
        pause();
    if (what == ALLOCATE && !tpk_allocate_aligned(1 << 30, 1))
        return TPK_OUT_OF_MEMORY();
    *reply = (byte_block){tpk_allocate(1 << 20, 1), 1 << 20}; /* More than a pipe holds. */
    return TPK_OK;
}

static tpk_status run(behaviour what) {
    arena memory = {0};
    byte_block reply = {0};
    const read_limits limits = {true, 256 << 20, what == HANG ? 0.05 : 600};
    const tpk_status status = tpk_run_isolated(behave, &what, limits, &memory, &reply);
    tpk_arena_clear(&memory);
    assert_true(status != TPK_OK || reply.size == 1 << 20);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    return status;
}

TEST(each_ending_has_its_own_error_and_leaves_no_child) {
    for (int ignored = 0; ignored < 2; ignored++) {
        signal(SIGCHLD, ignored ? SIG_IGN : SIG_DFL);
        assert_ok(run(REPLY));
        assert_fails(run(REFUSE), TPK_ERROR_UNSUPPORTED, "the child's own words");
        assert_fails(run(CRASH), TPK_ERROR_FORMAT, ignored ? "crashed" : "signal 11");
        assert_fails(run(HANG), TPK_ERROR_FORMAT, "time limit of 0.05 seconds");
        assert_fails(run(ALLOCATE), TPK_ERROR_MEMORY, "memory limit of 268435456 bytes");
    }
    signal(SIGCHLD, SIG_DFL);
}

TEST(the_hosts_buffers_are_not_flushed) {
    FILE *stream = tmpfile();
    if (!stream)
        fail_test("cannot make a file");
    fputs("once", stream);
    assert_ok(run(REPLY));
    fflush(stream);
    assert_int_equal(lseek(fileno(stream), 0, SEEK_END), 4);
    fclose(stream);
}

static void *linger_in_libhdf5(void *entered) {
    tpk_hdf5_lock();
    sem_post(entered);
    usleep(100000);
    tpk_hdf5_unlock();
    return NULL;
}

static void another_thread_may_be_in_libhdf5(void **state) {
    const keras_file saved = small_model(CONTAINER_H5);
    assert_ok(tpk_write_keras_file(*state, &saved));
    sem_t entered;
    pthread_t thread;
    sem_init(&entered, 0, 0);
    assert_int_equal(pthread_create(&thread, NULL, linger_in_libhdf5, &entered), 0);
    sem_wait(&entered);
    keras_file got;
    const tpk_status status =
        tpk_read_keras_file((file_source){.path = *state}, (read_limits){.isolate = true}, &got);
    pthread_join(thread, NULL);
    assert_ok(status);
    assert_same_file(&got, &saved);
    tpk_arena_clear(&got.memory);
}

/* Without its seal, the damage reaches libhdf5. */
static void corrupted_files_never_harm_the_host(void **state) {
    const keras_file saved = small_model(CONTAINER_H5);
    void *original = NULL;
    size_t size = 0;
    assert_ok(tpk_write_keras_file(*state, &saved));
    assert_ok(tpk_read_file(*state, &original, &size));
    size -= SEAL_BYTES;
    uint8_t *bytes = allocate((int64_t)size, 1);
    int refused = 0;
    for (uint64_t copy = 0, seed = 1; copy < 100; copy++) {
        memcpy(bytes, original, size);
        for (int flip = 0; flip < 8; flip++)
            bytes[next_between(&seed, 0, (int64_t)size - 1)] ^= (uint8_t)next_between(&seed, 1, 255);
        keras_file got;
        if (tpk_read_keras_file((file_source){"the copy", NULL, bytes, size},
                                (read_limits){true, 64 << 20, 0.5}, &got) != TPK_OK) {
            assert_contains(tpk_last_error(), "the copy");
            refused++;
        }
        tpk_arena_clear(&got.memory);
    }
    assert_true(refused > 0);
    free(bytes);
    tpk_release(original);
}

/* What is accepted must be readable throughout, which flattening it again puts to the sanitizer. */
static tpk_status unflatten_copy(const uint8_t *bytes, size_t size) {
    uint8_t *copy = memcpy(allocate((int64_t)size, 1), bytes, size);
    parsed_file parsed = {0};
    byte_block again = {0};
    const tpk_status status = tpk_unflatten_file(copy, size, &parsed);
    if (status == TPK_OK) {
        assert_ok(tpk_flatten_file(&parsed, &again));
        assert_true(again.size <= size);
    }
    tpk_release(again.bytes);
    tpk_arena_clear(&parsed.file.memory);
    free(copy);
    return status;
}

TEST(the_childs_reply_is_not_trusted) {
    byte_block flat = {0};
    assert_ok(tpk_flatten_file(&(parsed_file){.file = small_model(CONTAINER_H5)}, &flat));
    assert_ok(unflatten_copy(flat.bytes, flat.size));
    for (size_t size = 1; size < flat.size; size++)
        assert_fails(unflatten_copy(flat.bytes, size), TPK_ERROR_FORMAT, "nonsense");
    for (size_t bit = 0; bit < 8 * flat.size; bit++) {
        flat.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        const tpk_status status = unflatten_copy(flat.bytes, flat.size);
        assert_true(status == TPK_OK || status == TPK_ERROR_FORMAT);
        flat.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    tpk_release(flat.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_ending_has_its_own_error_and_leaves_no_child),
        cmocka_unit_test(the_hosts_buffers_are_not_flushed),
        FILE_TEST(another_thread_may_be_in_libhdf5),
        FILE_TEST(corrupted_files_never_harm_the_host),
        cmocka_unit_test(the_childs_reply_is_not_trusted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
