/* Programs under mpirun, on this machine alone: the tests in inside/, and tpukeras. */
#include <unistd.h>

#include "pod/launching.h"
#include "support/models.h"

static void run_inside(const char *network, const char *tests) {
    const child_result run = LAUNCH(network, "4", INSIDE, tests, ".");
    expect_success(&run);
    assert_contains(run.errors, "PASSED");
}

TEST(the_bits_are_the_same_over_shared_memory) {
    run_inside(SHARED_MEMORY, "bits");
}

TEST(the_bits_are_the_same_over_tcp) {
    run_inside(TCP, "bits");
}

TEST(faults_reach_every_rank) {
    run_inside(TCP, "faults");
}

TEST(the_loss_of_a_rank_ends_the_job) {
    child_result run = LAUNCH(TCP, "2", INSIDE, "lose", "return");
    assert_int_equal(run.status, 1);
    assert_contains(run.output, "rank 1 has ended its program, while rank 0 is at the start of fit");
    run = LAUNCH(TCP, "2", INSIDE, "lose", "stop");
    assert_int_equal(run.status, 1);
    assert_contains(run.output, "rank 0 waited 1 s for the others");
    assert_int_equal(access("rescued.h5", F_OK), 0);
    run = LAUNCH(SHARED_MEMORY, "2", INSIDE, "lose", "kill");
    assert_int_equal(run.status, 128 + 9);
    assert_contains(run.errors, "rank 1", "signal 9");
}

static void expect_same_weights(const char *a, const char *b) {
    tpk_model *first = NULL, *second = NULL;
    assert_ok(tpk_model_load(a, NULL, &first));
    assert_ok(tpk_model_load(b, NULL, &second));
    assert_true(same_weights(first, second));
    tpk_model_free(first);
    tpk_model_free(second);
}

static void write_model_and_data(void) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 150);
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    COMPILE(model, 0, .loss = "binary_crossentropy");
    assert_ok(tpk_model_save(model, "model.keras", NULL));
    assert_ok(tpk_npy_save("x.npy", &reviews.x));
    assert_ok(tpk_npy_save("y.npy", &reviews.y));
    tpk_model_free(model);
    free_reviews(&reviews);
}

#define FIT PROGRAM_PATH, "fit", "model.keras", "--x", "x.npy", "--y", "y.npy", "--validation-split", "0.2"
#define PREDICT PROGRAM_PATH, "predict", "one.keras", "--x", "x.npy", "--cores", "16", "--out"

TEST(the_program_gives_the_same_files_and_prints_once) {
    write_model_and_data();
    child_result run = RUN_PROGRAM(NULL, FIT, "--cores", "16", "--epochs", "2", "--out", "one.keras");
    expect_success(&run);
    run = LAUNCH(SHARED_MEMORY, "2", FIT, "--cores", "16", "--epochs", "2", "--out", "two.keras", "--plot",
                 "curves.svg");
    expect_success(&run);
    assert_int_equal(count_of(run.output, "Epoch 2/2"), 1);
    assert_int_equal(count_of(run.output, "\033"), 0);
    expect_same_weights("one.keras", "two.keras");

    run = RUN_PROGRAM(NULL, PREDICT, "one.npy");
    expect_success(&run);
    run = LAUNCH(SHARED_MEMORY, "2", PREDICT, "two.npy");
    expect_success(&run);
    expect_same_files("one.npy", "two.npy");

    run = LAUNCH(SHARED_MEMORY, "2", PROGRAM_PATH, "summary", "model.keras");
    assert_int_equal(count_of(run.output, "Total params"), 1);
    run = LAUNCH(SHARED_MEMORY, "2", FIT, "--out", "none.keras");
    assert_int_equal(run.status, 2);
    assert_contains(run.errors, "on 2 ranks needs --cores");
}

TEST(a_run_resumes_on_another_number_of_ranks) {
    write_model_and_data();
    child_result run = RUN_PROGRAM(NULL, FIT, "--cores", "8", "--epochs", "3", "--out", "whole.keras");
    expect_success(&run);
    const char *const ranks[] = {"2", "1", "4"}, *const epochs[] = {"1", "2", "3"};
    for (int i = 0; i < 3; i++) {
        run = LAUNCH(SHARED_MEMORY, ranks[i], FIT, "--cores", "8", "--epochs", epochs[i], "--checkpoint-dir",
                     "parts", "--out", "parts.keras");
        expect_success(&run);
        assert_int_equal(count_of(run.output, "Resuming"), i > 0);
    }
    expect_same_weights("whole.keras", "parts.keras");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_are_the_same_over_shared_memory),
        cmocka_unit_test(the_bits_are_the_same_over_tcp),
        cmocka_unit_test(faults_reach_every_rank),
        cmocka_unit_test(the_loss_of_a_rank_ends_the_job),
        cmocka_unit_test(the_program_gives_the_same_files_and_prints_once),
        cmocka_unit_test(a_run_resumes_on_another_number_of_ranks),
    };
    return cmocka_run_group_tests(tests, enter_job_folder, leave_job_folder);
}
