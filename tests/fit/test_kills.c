/* Training that is killed, or whose disk fails. The linker sends the library's calls that change files
 * through this file, so a moment is a count of those calls and of steps, and no clock has a part in it. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "fit/resumable.h"
#include "support/model_process.h"

enum { KILLS = 200 };

/* A letter for each moment: Step, Write, fsYnc, Rename, Unlink, and the Flush of a log. */
static char moments[4096];
static int64_t moment_count, fatal_moment = -1, failing_moment = -1;

static bool is_fatal(void) {
    return moment_count == fatal_moment;
}

/* Says whether the call is to fail. */
static bool pass_moment(char letter) {
    if (is_fatal()) {
        dprintf(STDOUT_FILENO, "%c", letter);
        raise(SIGKILL);
    }
    if (moment_count < (int64_t)sizeof moments - 1)
        memcpy(moments + moment_count, (char[]){letter, '\0'}, 2);
    if (moment_count++ != failing_moment)
        return false;
    errno = ENOSPC;
    return true;
}

ssize_t real_write(int descriptor, const void *bytes, size_t size) __asm__("__real_write");
int real_rename(const char *from, const char *to) __asm__("__real_rename");
int real_unlink(const char *path) __asm__("__real_unlink");
int real_fflush(FILE *file) __asm__("__real_fflush");
ssize_t watched_write(int descriptor, const void *bytes, size_t size) __asm__("__wrap_write");
int watched_fsync(int descriptor) __asm__("__wrap_fsync");
int watched_rename(const char *from, const char *to) __asm__("__wrap_rename");
int watched_unlink(const char *path) __asm__("__wrap_unlink");
int watched_fflush(FILE *file) __asm__("__wrap_fflush");

/* The plot is drawn by the clock, so its write is no moment, nor are the rename and two syncs that follow. */
static int syncs_of_plot;

/* A fatal write gets halfway. */
ssize_t watched_write(int descriptor, const void *bytes, size_t size) {
    if (size < 8 || memcmp(bytes, "TPKSTATE", 8) != 0) {
        syncs_of_plot = 2;
        return real_write(descriptor, bytes, size);
    }
    if (is_fatal())
        real_write(descriptor, bytes, size / 2);
    return pass_moment('W') ? -1 : real_write(descriptor, bytes, size);
}

/* What a killed process has written needs no sync to last, so the disk is spared. */
int watched_fsync(int descriptor __attribute__((unused))) {
    if (syncs_of_plot == 0)
        return pass_moment('Y') ? -1 : 0;
    syncs_of_plot--;
    return 0;
}

int watched_rename(const char *from, const char *to) {
    return strstr(to, ".ckpt") && pass_moment('R') ? -1 : real_rename(from, to);
}

int watched_unlink(const char *path) {
    return strstr(path, ".ckpt") && pass_moment('U') ? -1 : real_unlink(path);
}

int watched_fflush(FILE *file) {
    return file && file != stdout && file != stderr && pass_moment('F') ? EOF : real_fflush(file);
}

static void note_step(void) {
    pass_moment('S');
}

typedef struct {
    const char *folder;
    run_settings settings;
    int64_t moment;
} doomed_run;

static int run_until_killed(void *context) {
    const doomed_run *run = context;
    moment_count = 0;
    fatal_moment = run->moment;
    return (int)run_resumable(run->folder, run->settings).status;
}

static const run_settings VARIANTS[] = {
    {.epochs = 4, .on_step = note_step, .save_freq = 3},
    {.epochs = 4, .on_step = note_step, .appends = true},
    {.epochs = 4,
     .on_step = note_step,
     .save_freq = 7,
     .appends = true,
     .feed = FEED_UNKNOWN_LENGTH,
     .steps_per_epoch = 4},
    {.epochs = 4, .on_step = note_step, .save_freq = 1, .patience = 1, .feed = FEED_DATASET}};
enum { VARIANT_COUNT = sizeof VARIANTS / sizeof *VARIANTS };

/* Kills it once or twice, and counts the kills by their letters. */
static void kill_and_resume(run_settings settings, uint64_t *draws, int64_t span, int kills[128],
                            char **folder) {
    *folder = make_folder();
    doomed_run run = {*folder, settings, next_between(draws, 0, span - 1)};
    const child_result first = run_in_child(run_until_killed, &run, 0);
    assert_int_equal(first.status, 128 + SIGKILL);
    kills[first.output[0] & 127]++;
    if (first.output[0] == 'W' || first.output[0] == 'R')
        assert_contains(checkpoint_names(*folder).text, ".partial");
    if (next_between(draws, 0, 3) > 0)
        return;
    run.moment = next_between(draws, 0, 20);
    const int second = run_in_child(run_until_killed, &run, 0).status;
    assert_true(second == 128 + SIGKILL || second == TPK_OK);
}

TEST(a_run_that_is_killed_at_any_moment_resumes_to_the_same_bits) {
    int kills[128] = {0};
    int64_t steps_saved = 0;
    uint64_t draws = 9;
    for (int variant = 0; variant < VARIANT_COUNT; variant++) {
        run_settings settings = VARIANTS[variant];
        char *folder = make_folder();
        settings.without_checkpoints = true;
        const run_result expected = run_resumable(folder, settings);
        const run_files files = read_run_files(folder);
        settings.without_checkpoints = false;
        moment_count = 0;
        assert_ok(run_resumable(folder, settings).status);
        const int64_t span = moment_count;
        remove_folder(folder);
        for (int i = 0; i < KILLS / VARIANT_COUNT; i++) {
            kill_and_resume(settings, &draws, span, kills, &folder);
            const char *warnings = capture_warnings();
            const run_result got = run_resumable(folder, settings);
            expect_same_run(got, folder, expected, files);
            assert_null(strstr(warnings, "damaged"));
            assert_null(strstr(checkpoint_names(folder).text, ".partial"));
            steps_saved += expected.steps - got.steps;
            remove_folder(folder);
        }
    }
    print_message(
        "killed in %d steps, %d writes, %d renames and %d removals of checkpoints, %d syncs, and %d "
        "writes of logs; %lld steps were not taken again\n",
        kills['S'], kills['W'], kills['R'], kills['U'], kills['Y'], kills['F'], (long long)steps_saved);
    for (const char *letter = "SWRUYF"; *letter; letter++)
        assert_true(kills[(int)*letter] > 0);
    assert_true(steps_saved > 5 * (int64_t)KILLS);
}

TEST(a_checkpoint_is_synced_before_its_rename_and_that_before_a_removal) {
    char *folder = make_folder();
    moment_count = 0;
    assert_ok(RUN(folder, .epochs = 4).status);
    int writes = 0;
    for (const char *at = strchr(moments, 'W'); at; at = strchr(at + 1, 'W'))
        assert_memory_equal(at, "WYRYU", ++writes > 3 ? 5 : 4);
    assert_int_equal(writes, 5);
    remove_folder(folder);
}

TEST(a_save_that_fails_ends_fit_and_costs_no_checkpoint) {
    char *folder = make_folder();
    const run_result expected = RUN(folder, .without_checkpoints = true);
    const run_files files = read_run_files(folder);
    remove_folder(folder);
    for (int call = 0; call < 3; call++) {
        char *trial = make_folder();
        folder = make_folder();
        assert_ok(RUN(trial, .epochs = 3).status);
        assert_ok(RUN(folder, .epochs = 3).status);
        moment_count = 0;
        assert_int_equal(RUN(trial, .stop_after = 1).status, TPK_ERROR_INTERRUPTED);
        failing_moment = strchr(moments, 'W') - moments + call;
        moment_count = 0;
        assert_fails(RUN(folder, .stop_after = 1).status, TPK_ERROR_IO, "cannot save a checkpoint",
                     "No space left");
        failing_moment = -1;
        assert_string_equal(checkpoint_names(folder).text,
                            ".lock step-000000005.ckpt step-000000010.ckpt step-000000015.ckpt");
        expect_same_run(RUN(folder, 0), folder, expected, files);
        remove_folder(folder);
        remove_folder(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_is_killed_at_any_moment_resumes_to_the_same_bits),
        cmocka_unit_test(a_checkpoint_is_synced_before_its_rename_and_that_before_a_removal),
        cmocka_unit_test(a_save_that_fails_ends_fit_and_costs_no_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
