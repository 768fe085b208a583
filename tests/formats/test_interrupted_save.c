/* Case 28: whatever stops a save, the old file stays whole. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/samples.h"

enum { OLD_SEED = 1, NEW_SEED = 2 };

/* Less than the sample's embedding alone, so a save reaches it part of the way through. */
enum { SIZE_LIMIT = 30000 };

static int rename_error, fsync_error;

/* These two take the place of the C library's in this program, so that they can be made to fail. */
int rename(const char *old, const char *new) {
    errno = rename_error;
    return rename_error ? -1 : renameat(AT_FDCWD, old, AT_FDCWD, new);
}

int fsync(int fd) {
    errno = fsync_error;
    return fsync_error ? -1 : fdatasync(fd);
}

static tpk_status save(const char *path, uint64_t seed) {
    keras_file sample = sample_weights(seed);
    const tpk_status status = tpk_write_keras_file(path, &sample);
    tpk_arena_clear(&sample.memory);
    return status;
}

static void assert_saved(const char *path, uint64_t seed) {
    keras_file sample = sample_weights(seed);
    assert_file_holds(path, &sample);
    tpk_arena_clear(&sample.memory);
}

static void assert_old_file_stays_until_a_save_works(const char *path, int files) {
    assert_saved(path, OLD_SEED);
    assert_int_equal(files_beside(path), files);
    assert_ok(save(path, NEW_SEED));
    assert_saved(path, NEW_SEED);
}

static tpk_status save_within_limit(const char *path, void (*at_limit)(int)) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, at_limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){SIZE_LIMIT, usual.rlim_max});
    const tpk_status status = save(path, NEW_SEED);
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_DFL);
    return status;
}

static void kill_self(int signal_number) {
    (void)signal_number;
    raise(SIGKILL);
}

static void case_28_a_kill_in_the_middle_of_writing(void **state) {
    assert_ok(save(*state, OLD_SEED));
    const pid_t child = fork();
    if (child == 0)
        _exit((int)save_within_limit(*state, kill_self));
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);
    assert_old_file_stays_until_a_save_works(*state, 2); /* Nothing could remove the temporary file. */
}

static void case_28_a_disk_that_fills_during_a_write(void **state) {
    const char *path = *state;
    assert_ok(save(path, OLD_SEED));
    assert_fails(save_within_limit(path, SIG_IGN), TPK_ERROR_IO, "cannot write", "weights.h5");
    assert_old_file_stays_until_a_save_works(path, 1);
}

static void case_28_a_disk_that_is_found_full_at_the_sync(void **state) {
    assert_ok(save(*state, OLD_SEED));
    fsync_error = ENOSPC;
    const tpk_status status = save(*state, NEW_SEED);
    fsync_error = 0;
    assert_fails(status, TPK_ERROR_IO, "weights.h5", "No space left");
    assert_old_file_stays_until_a_save_works(*state, 1);
}

static void case_28_a_failed_rename(void **state) {
    assert_ok(save(*state, OLD_SEED));
    rename_error = EBUSY;
    const tpk_status status = save(*state, NEW_SEED);
    rename_error = 0;
    assert_fails(status, TPK_ERROR_IO, "cannot replace", "weights.h5", "busy");
    assert_old_file_stays_until_a_save_works(*state, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(case_28_a_kill_in_the_middle_of_writing),
        FILE_TEST(case_28_a_disk_that_fills_during_a_write),
        FILE_TEST(case_28_a_disk_that_is_found_full_at_the_sync),
        FILE_TEST(case_28_a_failed_rename),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
