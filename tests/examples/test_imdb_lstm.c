/* imdb_lstm as a user runs it, with no reviews to be had. */
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "examples/examples.h"
#include "support/models.h"

TEST(without_the_reviews_it_trains_on_a_sample_and_says_so) {
    char *folder = make_folder_without_data();
    const path_text weights = join_path(folder, "weights.h5");
    const child_result run = RUN_PROGRAM(NULL, IMDB_LSTM, "--epochs", "1", "--weights", weights.text);
    const double accuracy = final_figure(&run, "test accuracy");
    assert_contains(run.output, "Running on a small GENERATED sample", "/device:TPU:7 ", "Epoch 1/1\n6/6 - ",
                    "val_accuracy", "1,280,000",
                    "GENERATED sample, not for the IMDB reviews.\ntest accuracy: 0.");
    assert_null(strchr(run.output, '\r'));
    assert_string_equal(run.errors, "");
    assert_string_equal(RUN_PROGRAM(NULL, "ls", "-A", folder).output, "weights.h5\n");

    tpk_imdb *sample = NULL;
    tpk_model *model = sentiment_model(IMDB_SIZES, TPK_ANY, 0);
    assert_ok(tpk_imdb_generate(NULL, &sample));
    assert_ok(tpk_model_load_weights(model, weights.text, NULL));
    COMPILE(model, 0, .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"));
    const tpk_data *test_set = TPK_DATA(.x = tpk_imdb_x_test(sample), .y = tpk_imdb_y_test(sample));
    assert_near(accuracy, evaluated(model, test_set, 1000, "accuracy"), 0.5001e-4);

    /* imdb_predict needs only the file to repeat the score of the sentence that ends the run. */
    const char *sentence = "I expected very little, but it is excellent, funny and beautiful.\n";
    child_result scored = RUN_PROGRAM(write_text(folder, "text", sentence).text, IMDB_PREDICT, weights.text);
    assert_int_equal(scored.status, 0);
    char line[128];
    snprintf(line, sizeof line, "\n%.6s  %s", scored.output, sentence);
    assert_contains(run.output, line);
    tpk_imdb_free(sample);
    tpk_model_free(model);
    remove_folder(folder);
}

TEST(it_resumes_from_a_checkpoint_to_the_same_weights) {
    char *folder = make_folder_without_data();
    const path_text files[] = {join_path(folder, "whole.h5"), join_path(folder, "resumed.h5")};
    for (int i = 0; i < 2; i++) {
        const child_result run =
            RUN_PROGRAM(NULL, IMDB_LSTM, "--epochs", "1", "--weights", files[i].text, "--checkpoint-dir",
                        folder, "--checkpoint-steps", "5", "--threads", i ? "1" : "2");
        assert_int_equal(run.status, 0);
        assert_int_equal(strstr(run.output, "at step 6 of epoch 1") != NULL, i);
        assert_int_equal(unlink(join_path(folder, "step-000000006.ckpt").text), 0);
    }
    assert_int_equal(RUN_PROGRAM(NULL, "cmp", files[0].text, files[1].text).status, 0);
    remove_folder(folder);
}

TEST(bad_flags_exit_with_2_and_are_named) {
    static const char *const mistakes[][3] = {
        {"--epochs", "0", "--epochs takes"},     {"--epochs", "2x", "\"2x\""},
        {"--seed", "-1", "--seed takes"},        {"--cores", "", "--cores takes"},
        {"--threads", "1e3", "--threads takes"}, {"--precision", "f16", "f32, bf16 or"},
        {"--weights", NULL, "--weights"},        {"--fast", NULL, "--fast"},
        {"--weights", "", "--weights takes"},    {"model.h5", NULL, "\"model.h5\""}};
    char *folder = make_folder_without_data();
    for (size_t i = 0; i < TPK_COUNT(mistakes); i++) {
        const child_result run = RUN_PROGRAM(NULL, IMDB_LSTM, mistakes[i][0], mistakes[i][1]);
        assert_int_equal(run.status, 2);
        assert_contains(run.errors, mistakes[i][2]);
        assert_string_equal(run.output, "");
    }
    const child_result help = RUN_PROGRAM(NULL, IMDB_LSTM, "--help");
    assert_int_equal(help.status, 0);
    assert_contains(help.output, "usage: imdb_lstm");
    remove_folder(folder);
}

TEST(weights_that_cannot_be_saved_stop_it_before_the_training) {
    char *folder = make_folder_without_data();
    write_text(folder, "file", "");
    const char *const places[][2] = {{"missing/weights.h5", "No such file"},
                                     {"missing/", "No such file"},
                                     {"file/weights.h5", "Not a directory"},
                                     {"model.keras", "a whole model"},
                                     {".", "not a regular file"}};
    for (size_t i = 0; i < TPK_COUNT(places); i++) {
        const path_text path = join_path(folder, places[i][0]);
        const child_result run = RUN_PROGRAM(NULL, IMDB_LSTM, "--epochs", "1", "--weights", path.text);
        assert_int_equal(run.status, 1);
        assert_null(strstr(run.output, "Epoch"));
        assert_contains(run.errors, path.text, places[i][1]);
    }
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_the_reviews_it_trains_on_a_sample_and_says_so),
        cmocka_unit_test(it_resumes_from_a_checkpoint_to_the_same_weights),
        cmocka_unit_test(bad_flags_exit_with_2_and_are_named),
        cmocka_unit_test(weights_that_cannot_be_saved_stop_it_before_the_training),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
