/* The accuracy that each example reaches in a full run. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "examples/examples.h"

static void require_data(const char *name) {
    const char *data = getenv("TPUKERAS_DATA_DIR");
    if (!data || access(join_path(data, name).text, R_OK) != 0)
        skip_without("aclImdb_v1.tar.gz, flowers/ and mnist/ in $TPUKERAS_DATA_DIR");
}

/* TensorFlow reaches about 0.80. */
TEST(imdb_lstm_reaches_77_percent_in_the_median_of_three_seeds) {
    require_data("aclImdb_v1.tar.gz");
    const char *const seeds[] = {"1", "2", "3"};
    char *folder = make_folder();
    int above = 0, below = 0;
    for (int i = 0; above < 2 && below < 2; i++) { /* Two on one side settle the median. */
        const child_result run = RUN_PROGRAM(NULL, IMDB_LSTM, "--seed", seeds[i], "--weights",
                                             join_path(folder, "weights.h5").text);
        const double found = final_figure(&run, "test accuracy");
        assert_null(strstr(run.output, "GENERATED"));
        print_message("seed %s: %.4f\n", seeds[i], found);
        ++*(found >= 0.77 ? &above : &below);
    }
    remove_folder(folder);
    assert_int_equal(above, 2);
}

TEST(imdb_best_reaches_89_percent) {
    require_data("aclImdb_v1.tar.gz");
    const child_result run = RUN_PROGRAM(NULL, IMDB_BEST);
    assert_reaches(&run, "test accuracy", 0.89);
}

/* TensorFlow reaches 0.980 and 0.982 on two seeds. */
TEST(mnist_mlp_reaches_97_and_a_half_percent) {
    require_data("mnist");
    char *folder = make_folder();
    const path_text weights = join_path(folder, "weights.h5");
    const child_result run = RUN_PROGRAM(NULL, MNIST_MLP, "--weights", weights.text);
    assert_reaches(&run, "test accuracy", 0.975);
    assert_contains(run.output, "/device:TPU:7 ", "575,050", "Epoch 20/20\n50/50 - ");
    assert_int_equal(access(weights.text, R_OK), 0);
    remove_folder(folder);
}

TEST(seq2seq_translates_99_percent_of_unseen_dates) {
    const child_result run = RUN_PROGRAM(NULL, SEQ2SEQ);
    assert_reaches(&run, "exact translations", 0.99);
    assert_contains(run.output, "of which 0 are in the training set");
}

/* Chance is 0.2, with a standard error of 0.05 on 60 photographs. A quarter of the side keeps the run short.
 */
TEST(flowers_learns_from_its_records) {
    require_data("flowers");
    char *folder = make_folder();
    const path_text records = join_path(folder, "records");
    const child_result run =
        RUN_PROGRAM(NULL, FLOWERS, "--records", records.text, "--size", "128", "--cores", "2");
    assert_reaches(&run, "validation accuracy", 0.4);
    assert_contains(run.output, "240 photographs of 5 classes", "60 photographs", "Epoch 8/8\n10/10 - ");
    assert_int_equal(access(join_path(records.text, "training-07-of-08.tfrecord").text, R_OK), 0);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imdb_lstm_reaches_77_percent_in_the_median_of_three_seeds),
        cmocka_unit_test(imdb_best_reaches_89_percent),
        cmocka_unit_test(mnist_mlp_reaches_97_and_a_half_percent),
        cmocka_unit_test(flowers_learns_from_its_records),
        cmocka_unit_test(seq2seq_translates_99_percent_of_unseen_dates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
