/* The files that each release wrote open whole in this one, and those of a later version are refused. */
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "formats/seal.h"
#include "stored/families.h"
#include "support/model_process.h"

static void (*check_in_hand)(void);

/* In a copy, since resuming a run changes its files. */
static void check_each_release(void) {
    glob_t releases;
    assert_int_equal(glob(SAMPLES_FOLDER "/[0-9]*", 0, NULL, &releases), 0);
    for (size_t i = 0; i < releases.gl_pathc; i++) {
        char *folder = make_folder();
        assert_int_equal(RUN_PROGRAM(NULL, "cp", "-R", "--no-preserve=mode",
                                     join_path(releases.gl_pathv[i], ".").text, folder)
                             .status,
                         0);
        assert_int_equal(chdir(folder), 0);
        check_in_hand();
        assert_int_equal(chdir("/"), 0);
        remove_folder(folder);
    }
    globfree(&releases);
}

TEST(models_predict_and_train_on_as_they_did) {
    check_in_hand = check_models;
    on_each_kernel_set(check_each_release);
}

TEST(runs_resume_to_their_result) {
    check_in_hand = check_runs;
    on_each_kernel_set(check_each_release);
}

TEST(data_is_read_and_datasets_go_on_from_their_positions) {
    check_in_hand = check_data;
    check_each_release();
}

TEST(reports_keep_their_fields) {
    check_in_hand = check_reports;
    check_each_release();
}

/* A sample whose byte after `landmark` has been raised by one. */
static void *raised_version(const char *name, const char *landmark, size_t *size) {
    void *bytes = NULL;
    assert_ok(tpk_read_file(join_path(SAMPLES_FOLDER "/0.1.0", name).text, &bytes, size));
    char *found = memmem(bytes, *size, landmark, strlen(landmark));
    if (!found)
        fail_test("%s has no %s", name, landmark);
    found[strlen(landmark)]++;
    return bytes;
}

/* The other versions are raised in formats/refusals, formats/zip, fit/checkpoints and loaders/cache. */
TEST(a_later_position_or_record_of_text_is_refused) {
    size_t size = 0;
    tpk_model *model = NULL;
    void *bytes = raised_version("keras2.h5", "{\"version\":", &size);
    tpk_write_seal(bytes, size);
    assert_fails(tpk_model_load_from_memory(bytes, size, NULL, &model), TPK_ERROR_UNSUPPORTED,
                 "has version 2");
    tpk_release(bytes);

    tpk_dataset *any = tpk_dataset_range(1);
    tpk_iterator *iterator = NULL;
    bytes = raised_version("positions/range", "TPKPLACE", &size);
    assert_fails(
        tpk_iterator_new(any, TPK_OPTS(iterator, .position = bytes, .position_size = size), &iterator),
        TPK_ERROR_UNSUPPORTED, "of version 2");
    tpk_release(bytes);
    tpk_dataset_free(any);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(models_predict_and_train_on_as_they_did),
                                       cmocka_unit_test(runs_resume_to_their_result),
                                       cmocka_unit_test(data_is_read_and_datasets_go_on_from_their_positions),
                                       cmocka_unit_test(reports_keep_their_fields),
                                       cmocka_unit_test(a_later_position_or_record_of_text_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
