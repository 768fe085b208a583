/* The examples for an epoch at most, with no data sets to be had. */
#include <string.h>

#include "examples/examples.h"

TEST(imdb_best_learns_a_sample_and_a_candidate_leaves_the_test_set_alone) {
    char *folder = make_folder_without_data();
    child_result run =
        RUN_PROGRAM(NULL, IMDB_BEST, "--epochs", "1", "--cores", "1", "--candidate", "words-dropout");
    assert_true(final_figure(&run, "validation accuracy") > 0.7);
    assert_contains(run.output, "GENERATED sample, not for the IMDB reviews.\nvalidation accuracy");
    assert_null(strstr(run.output, "test set"));
    run = RUN_PROGRAM(NULL, IMDB_BEST, "--candidate", "oracle");
    assert_int_equal(run.status, 2);
    assert_contains(run.errors, "no candidate \"oracle\"", "pairs");
    remove_folder(folder);
}

TEST(mnist_mlp_says_that_it_needs_its_files) {
    char *folder = make_folder_without_data();
    const child_result run = RUN_PROGRAM(NULL, MNIST_MLP, "--weights", join_path(folder, "weights.h5").text);
    assert_int_equal(run.status, 1);
    assert_contains(run.output, "trains nothing without them");
    assert_contains(run.errors, "mnist/train-images-idx3-ubyte.gz", "TPUKERAS_DATA_DIR");
    assert_string_equal(RUN_PROGRAM(NULL, "ls", "-A", folder).output, "");
    remove_folder(folder);
}

TEST(flowers_says_that_it_needs_photographs) {
    char *folder = make_folder_without_data();
    const child_result run = RUN_PROGRAM(NULL, FLOWERS, "--records", join_path(folder, "records").text);
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "there is no folder", "--photos");
    assert_string_equal(RUN_PROGRAM(NULL, "ls", "-A", folder).output, "");
    remove_folder(folder);
}

TEST(seq2seq_translates_dates_that_it_has_not_seen) {
    child_result run = RUN_PROGRAM(NULL, SEQ2SEQ, "--epochs", "1", "--cores", "1");
    assert_true(final_figure(&run, "exact translations") > 0.01); /* Chance is one in 36,525. */
    assert_contains(run.output, "of which 0 are in the training set");
    run = RUN_PROGRAM(NULL, SEQ2SEQ, "--weights", "a.h5");
    assert_int_equal(run.status, 2);
    assert_contains(run.errors, "usage: seq2seq");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imdb_best_learns_a_sample_and_a_candidate_leaves_the_test_set_alone),
        cmocka_unit_test(mnist_mlp_says_that_it_needs_its_files),
        cmocka_unit_test(flowers_says_that_it_needs_photographs),
        cmocka_unit_test(seq2seq_translates_dates_that_it_has_not_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
