/* imdb_predict and serve as a user runs them, on text as people save it. */
#include "examples/examples.h"
#include "support/models.h"

/* A file of weights and a vocabulary, and the library's scores for two lines. */
static struct {
    char *folder;
    path_text weights, without_vocabulary;
    char expected[128];
} saved;

static int save_model(void **state) {
    (void)state;
    saved.folder = make_folder_without_data();
    saved.weights = join_path(saved.folder, "weights.h5");
    saved.without_vocabulary = join_path(saved.folder, "bare.h5");
    tpk_vocabulary *vocabulary = NULL;
    tpk_model *model = sentiment_model(IMDB_SIZES, TPK_ANY, 0);
    scramble_weights(model);
    assert_ok(tpk_vocabulary_new(TPK_NAMES("good", "bad", "film"), &vocabulary));
    assert_ok(
        tpk_model_save_weights(model, saved.weights.text, TPK_OPTS(save_weights, .vocabulary = vocabulary)));
    assert_ok(tpk_model_save_weights(model, saved.without_vocabulary.text, NULL));
    const int32_t ids[2][500] = {{[497] = 1, 4, 6}, {[496] = 1, 2, 6, 5}};
    float scores[2];
    predict_into(model, &TPK_ARRAY(ids, TPK_INT32, 2, 500), 0, scores, 2);
    snprintf(saved.expected, sizeof saved.expected, "%.4f\tGood film!\n\n%.4f\tThis film: bad\n",
             (double)scores[0], (double)scores[1]);
    tpk_vocabulary_free(vocabulary);
    tpk_model_free(model);
    return 0;
}

static int remove_model(void **state) {
    (void)state;
    remove_folder(saved.folder);
    return 0;
}

/* `literal` is a string literal, which may hold NULs. */
#define SCORE(literal)                                                                              \
    RUN_PROGRAM(write_bytes(saved.folder, "text", literal, sizeof(literal) - 1).text, IMDB_PREDICT, \
                saved.weights.text)

static void assert_scored(child_result run) {
    assert_string_equal(run.errors, "");
    assert_string_equal(run.output, saved.expected);
    assert_int_equal(run.status, 0);
}

static void assert_stopped(child_result run, int status, const char *reason) {
    assert_contains(run.errors, reason);
    assert_int_equal(run.status, status);
}

TEST(case_18_a_new_process_scores_text_from_the_file_alone) {
    assert_scored(SCORE("Good film!\n\nThis film: bad\n"));
}

TEST(line_ends_and_a_byte_order_mark_change_nothing) {
    assert_scored(SCORE("Good film!\n \t\nThis film: bad"));
    assert_scored(SCORE("Good film!\r\n\r\nThis film: bad\r\n"));
    assert_scored(SCORE("Good film!\r\rThis film: bad\r"));
    assert_scored(SCORE("Good film!\r\r\n\r\r\nThis film: bad\r\r\n"));
    assert_scored(SCORE("\357\273\277Good film!\n\357\273\277\nThis film: bad\n"));
}

TEST(other_encodings_are_refused_with_the_line) {
    assert_stopped(SCORE("good\ncaf\351\n"), 1, "line 2: ");
    assert_stopped(SCORE("good\rgood\rcaf\351\r"), 1, "line 3: ");
    assert_stopped(SCORE("\377\376g\0o\0\n\0"), 1, "line 1: a NUL byte, as in UTF-16");
}

TEST(input_that_cannot_be_read_is_an_error) {
    assert_stopped(RUN_PROGRAM(saved.folder, IMDB_PREDICT, saved.weights.text), 1, "Is a directory");
}

TEST(scores_that_cannot_be_written_are_an_error) {
    const path_text text = write_text(saved.folder, "text", "good\n");
    assert_stopped(
        RUN_PROGRAM(text.text, "sh", "-c", "\"$0\" \"$1\" >/dev/full", IMDB_PREDICT, saved.weights.text), 1,
        "No space left");
}

TEST(it_needs_a_file_of_weights_and_a_vocabulary) {
    assert_stopped(RUN_PROGRAM(NULL, IMDB_PREDICT), 2, "usage: imdb_predict");
    assert_stopped(RUN_PROGRAM(NULL, IMDB_PREDICT, "--fast"), 2, "usage: imdb_predict");
    assert_stopped(RUN_PROGRAM(NULL, IMDB_PREDICT, join_path(saved.folder, "a.h5").text), 1,
                   "a.h5 does not exist");
    assert_stopped(RUN_PROGRAM(NULL, IMDB_PREDICT, saved.without_vocabulary.text), 1, "holds no vocabulary");
}

TEST(serve_gives_the_same_score_on_each_thread_and_as_a_stream) {
    char line[96], expected[512];
    snprintf(line, sizeof line, "1000 calls gave %.6s, with 0 allocations after the first\n", saved.expected);
    snprintf(expected, sizeof expected, "%s%s%s%sA word a call gave %.6s\n", line, line, line, line,
             saved.expected);
    const child_result run = RUN_PROGRAM(NULL, SERVE, saved.weights.text, "Good film!");
    assert_string_equal(run.errors, "");
    assert_string_equal(run.output, expected);
    assert_int_equal(run.status, 0);
    assert_int_equal(RUN_PROGRAM(NULL, SERVE).status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serve_gives_the_same_score_on_each_thread_and_as_a_stream),
        cmocka_unit_test(case_18_a_new_process_scores_text_from_the_file_alone),
        cmocka_unit_test(line_ends_and_a_byte_order_mark_change_nothing),
        cmocka_unit_test(other_encodings_are_refused_with_the_line),
        cmocka_unit_test(input_that_cannot_be_read_is_an_error),
        cmocka_unit_test(scores_that_cannot_be_written_are_an_error),
        cmocka_unit_test(it_needs_a_file_of_weights_and_a_vocabulary),
    };
    return cmocka_run_group_tests(tests, save_model, remove_model);
}
