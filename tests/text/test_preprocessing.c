/* pad_sequences, to_categorical, word vectors, and what vectorizers refuse. parity/text compares with Keras.
 */
#include <string.h>

#include "base/array.h"
#include "base/sizes.h"
#include "files/output_stream.h"
#include "support/testing.h"
#include "tpukeras/vectorizer.h"

static char *folder;

static path_text write_text(const char *name, const char *text) {
    const path_text path = join_path(folder, name);
    output_stream *output = NULL;
    assert_ok(tpk_output_open(path.text, strstr(name, ".gz") != NULL, &output));
    assert_ok(tpk_output_finish(output, tpk_output_write(output, text, strlen(text))));
    return path;
}

static void expect_and_free(tpk_array *array, const char *shape, tpk_numbers values) {
    assert_string_equal(tpk_shape_text(&array->shape).text, shape);
    assert_int_equal(tpk_shape_elements(&array->shape), values.count);
    for (size_t i = 0; i < values.count; i++)
        assert_near(tpk_element(array->data, array->dtype, (int64_t)i), values.items[i], 0);
    tpk_array_free(array);
}

TEST(sequences_are_padded_and_cut_at_either_end) {
    const tpk_sequence sequences[] = {{(const int32_t[]){1}, 1}, {NULL, 0}, {(const int32_t[]){4, 5, 6}, 3}};
    tpk_array *rows = NULL;
    assert_ok(tpk_pad_sequences(sequences, 3, NULL, &rows));
    expect_and_free(rows, "(3, 3)", TPK_NUMBERS(0, 0, 1, 0, 0, 0, 4, 5, 6));
    assert_ok(tpk_pad_sequences(sequences, 3,
                                TPK_OPTS(pad_sequences, .maxlen = 2, .padding = "post", .value = -1), &rows));
    expect_and_free(rows, "(3, 2)", TPK_NUMBERS(1, -1, -1, -1, 5, 6));
    assert_ok(
        tpk_pad_sequences(sequences, 3, TPK_OPTS(pad_sequences, .maxlen = 2, .truncating = "post"), &rows));
    expect_and_free(rows, "(3, 2)", TPK_NUMBERS(0, 1, 0, 0, 4, 5));
    assert_fails(tpk_pad_sequences(sequences, 3, TPK_OPTS(pad_sequences, .padding = "end"), &rows),
                 TPK_ERROR_ARGUMENT, "padding is \"end\"");
}

TEST(classes_become_one_hot) {
    const float classes[] = {2, 0, -1, 0.5F};
    tpk_array *rows = NULL;
    assert_ok(tpk_to_categorical(&TPK_ARRAY(classes, TPK_FLOAT32, 2, 1), 0, &rows));
    expect_and_free(rows, "(2, 3)", TPK_NUMBERS(0, 0, 1, 1, 0, 0));
    assert_ok(tpk_to_categorical(&TPK_ARRAY(classes, TPK_FLOAT32, 1, 2), 4, &rows));
    expect_and_free(rows, "(1, 2, 4)", TPK_NUMBERS(0, 0, 1, 0, 1, 0, 0, 0));
    assert_fails(tpk_to_categorical(&TPK_ARRAY(classes, TPK_FLOAT32, 2), 2, &rows), TPK_ERROR_DATA,
                 "element 0", "0 to 1");
    assert_fails(tpk_to_categorical(&TPK_ARRAY(classes, TPK_FLOAT32, 3), 0, &rows), TPK_ERROR_DATA,
                 "element 2 of classes is -1");
    assert_fails(tpk_to_categorical(&TPK_ARRAY(classes + 3, TPK_FLOAT32, 1), 0, &rows), TPK_ERROR_DATA,
                 "0.5");
}

static tpk_status load_vectors(const char *name, const char *text, tpk_array **rows, int64_t *found) {
    return tpk_word_vectors_load(
        write_text(name, text).text,
        TPK_OPTS(word_vectors, .words = TPK_NAMES("", "été", "absent", "7", ". . ."), .input_dim = 6), rows,
        found);
}

TEST(each_form_of_word_vectors_gives_the_same_rows) {
    static const char *const files[][2] = {
        {"glove.txt", "7 1 2\nother 9 9\n. . . 5 6\nété -0.5 2.5e-1\n7 8 8"},
        {"fasttext.vec.gz", "4 2\n7 1 2 \nother 9 9 \n. . . 5 6 \nété -0.5 0.25 \n"},
        {"windows.txt", "\xef\xbb\xbfété\t-0.5\t0.25\r\n\r\n7\t1\t2\r\n. . .  5  6\r\n"},
    };
    for (size_t i = 0; i < TPK_COUNT(files); i++) {
        tpk_array *rows = NULL;
        int64_t found = 0;
        assert_ok(load_vectors(files[i][0], files[i][1], &rows, &found));
        assert_int_equal(found, 3);
        expect_and_free(rows, "(6, 2)", TPK_NUMBERS(0, 0, -0.5, 0.25, 0, 0, 1, 2, 5, 6, 0, 0));
    }
}

TEST(damaged_word_vectors_are_refused) {
    static const char *const files[][2] = {
        {"\n", "is empty"},
        {"a,1,2\n", "line 1: it is neither"},
        {"a 0,5 1,5\n", "line 1: \"0,5\" is not"},
        {"a 1 2\n7 1 nan\n", "line 2: \"nan\" is not"},
        {"7 1 2\nb 1\n", "line 2: it has fewer than the 2"},
        {"7 1 2\nb 1 2 3\n", "line 2: it has more than the 2"},
        {"3 2\n7 1 2\n", "has 1 vectors, but its first line says 3"},
    };
    tpk_array *rows = NULL;
    for (size_t i = 0; i < TPK_COUNT(files); i++)
        assert_fails(load_vectors("bad.txt", files[i][0], &rows, NULL), TPK_ERROR_FORMAT, "bad.txt",
                     files[i][1]);
    assert_fails(load_vectors("bad.txt", "a 1 2\n", &rows, NULL), TPK_ERROR_NOT_FOUND, "none of the words");
    assert_null(rows);
}

TEST(a_word_index_can_be_numbered_as_kerass_imdb_is) {
    tpk_vectorizer *vectorizer = NULL;
    tpk_array *rows = NULL;
    const path_text path = write_text(
        "index.json", "{\"the\": 1, \"class_name\": 5, \"word_index\": 4, \"film\": 2, \"rare\": 3}");
    assert_ok(tpk_tokenizer_load(path.text,
                                 TPK_OPTS(tokenizer, .num_words = 6, .index_from = 3,
                                          .start_char = TPK_SET(1), .oov_char = TPK_SET(2)),
                                 &vectorizer));
    assert_ok(tpk_vectorizer_encode(vectorizer, TPK_NAMES("The rare, new film", ""), &rows));
    expect_and_free(rows, "(2, 5)", TPK_NUMBERS(1, 4, 2, 2, 5, 0, 0, 0, 0, 1));
    assert_int_equal(tpk_vectorizer_vocabulary(vectorizer).count, 6);
    assert_fails(tpk_vectorizer_adapt(vectorizer, TPK_NAMES("a")), TPK_ERROR_STATE, "Tokenizer");
    tpk_vectorizer_free(vectorizer);
}

TEST(files_that_are_no_word_index_are_refused) {
    static const char *const files[][2] = {
        {"", "not valid JSON"},
        {"[\"a\"]", "no word index"},
        {"{}", "is empty"},
        {"{\"1\": \"the\"}", "the word \"1\""},
        {"{\"a\": -1}", "the word \"a\""},
        {"{\"class_name\": \"Sequential\"}", "holds a Sequential"},
        {"{\"word_index\": {\"a\": 1}, \"num_words\": \"12\"}", "its num_words must be a number"},
        {"{\"word_index\": {\"a\": 1}, \"filters\": [\"!\"]}", "its filters must be a string"},
        {"{\"word_index\": {\"a\": 1}, \"lower\": \"False\"}", "its lower must be true or false"},
    };
    tpk_vectorizer *vectorizer = NULL;
    for (size_t i = 0; i < TPK_COUNT(files); i++)
        assert_fails(tpk_tokenizer_load(write_text("bad.json", files[i][0]).text, NULL, &vectorizer),
                     TPK_ERROR_FORMAT, "bad.json", files[i][1]);
    assert_fails(tpk_tokenizer_load(write_text("a.json", "{\"a\": 1}").text,
                                    TPK_OPTS(tokenizer, .oov_token = "?"), &vectorizer),
                 TPK_ERROR_NOT_FOUND, "oov_token \"?\"");
    assert_null(vectorizer);
}

TEST(options_that_conflict_are_refused) {
    const struct {
        const tpk_text_vectorization_options *options;
        const char *message;
    } rows[] = {
        {TPK_OPTS(text_vectorization, .split = "words"), "whitespace"},
        {TPK_OPTS(text_vectorization, .max_tokens = 2), "max_tokens is 2"},
        {TPK_OPTS(text_vectorization, .ngrams = -1), "ngrams is -1"},
        {TPK_OPTS(text_vectorization, .ngram_widths = TPK_NUMBERS(1.5)), "has 1.5"},
        {TPK_OPTS(text_vectorization, .pad_to_max_tokens = true), "needs max_tokens"},
        {TPK_OPTS(text_vectorization, .output_mode = "count", .output_sequence_length = 4), "only for"},
        {TPK_OPTS(text_vectorization, .output_mode = "tf_idf", .vocabulary = TPK_NAMES("a")),
         "0 idf_weights"},
        {TPK_OPTS(text_vectorization, .max_tokens = 3, .vocabulary = TPK_NAMES("a", "b")), "4 tokens"},
        {TPK_OPTS(text_vectorization, .vocabulary = TPK_NAMES("a", "a")), "\"a\" twice"},
        {TPK_OPTS(text_vectorization, .vocabulary = TPK_NAMES("a", "")), "vocabulary[1] is empty"},
    };
    for (size_t i = 0; i < TPK_COUNT(rows); i++) {
        tpk_vectorizer *vectorizer = NULL;
        assert_int_not_equal(tpk_text_vectorization_new(rows[i].options, &vectorizer), TPK_OK);
        assert_contains(tpk_last_error(), rows[i].message);
        assert_null(vectorizer);
    }
}

TEST(bad_texts_leave_the_vocabulary_as_it_was) {
    tpk_vectorizer *vectorizer = NULL;
    tpk_array *rows = NULL;
    assert_ok(tpk_text_vectorization_new(NULL, &vectorizer));
    assert_fails(tpk_vectorizer_encode(vectorizer, TPK_NAMES("a"), &rows), TPK_ERROR_STATE, "adapt");
    assert_ok(tpk_vectorizer_adapt(vectorizer, TPK_NAMES("a b b")));
    assert_fails(tpk_vectorizer_adapt(vectorizer, TPK_NAMES("c", "caf\xe9")), TPK_ERROR_DATA, "texts[1]",
                 "offset 3");
    assert_fails(tpk_vectorizer_adapt(vectorizer, TPK_NAMES("", "?!")), TPK_ERROR_DATA, "no tokens");
    assert_fails(tpk_vectorizer_encode(vectorizer, TPK_NAMES("a", NULL), &rows), TPK_ERROR_ARGUMENT,
                 "texts[1] is NULL");
    assert_ok(tpk_vectorizer_encode(vectorizer, TPK_NAMES("a b c"), &rows));
    expect_and_free(rows, "(1, 3)", TPK_NUMBERS(3, 2, 1));
    assert_ok(tpk_vectorizer_encode(vectorizer, TPK_NAMES(""), &rows));
    expect_and_free(rows, "(1, 1)", TPK_NUMBERS(0));
    tpk_vectorizer_free(vectorizer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sequences_are_padded_and_cut_at_either_end),
        cmocka_unit_test(classes_become_one_hot),
        cmocka_unit_test(each_form_of_word_vectors_gives_the_same_rows),
        cmocka_unit_test(damaged_word_vectors_are_refused),
        cmocka_unit_test(a_word_index_can_be_numbered_as_kerass_imdb_is),
        cmocka_unit_test(files_that_are_no_word_index_are_refused),
        cmocka_unit_test(options_that_conflict_are_refused),
        cmocka_unit_test(bad_texts_leave_the_vocabulary_as_it_was),
    };
    folder = make_folder();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    remove_folder(folder);
    return failed;
}
