/* Setting, saving and loading a model's weights. */
#include "base/file.h"
#include "base/memory.h"
#include "support/model_process.h"
#include "support/models.h"

enum { ROWS = 24 };

static void check_round_trip(void) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "weights.h5");
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *trained = sentiment_model(SMALL_SIZES, 2, 1),
              *served = sentiment_model(SMALL_SIZES, TPK_ANY, 2);
    scramble_weights(trained);
    COMPILE(trained, 8, .loss = "binary_crossentropy", .precision = TPK_PRECISION_F32);
    assert_ok(tpk_model_fit(trained, DATA_OF(reviews), TPK_OPTS(fit, .batch_size = 16), NULL));
    assert_ok(tpk_model_save_weights(trained, path.text, NULL));
    assert_ok(tpk_model_load_weights(served, path.text, NULL));
    assert_true(same_weights(served, trained));
    assert_string_equal(
        weight_names(served).text,
        "Embedding/embeddings LSTM/kernel LSTM/recurrent_kernel LSTM/bias Output/kernel Output/bias");
    float expected[ROWS], scores[ROWS];
    predict_into(trained, &reviews.x, 16, expected, ROWS);
    predict_into(served, &reviews.x, 5, scores, ROWS);
    assert_near(relative_error(scores, expected, ROWS), 0, 1e-6);
    tpk_model_free(trained);
    tpk_model_free(served);
    free_reviews(&reviews);
    remove_folder(folder);
}

TEST(weights_trained_on_eight_cores_serve_a_variable_batch) {
    on_each_kernel_set(check_round_trip);
}

/* Compares with a new model, which has kept nothing from earlier weights. One row and many run as different
 * programs, which may keep the same tables. */
static void assert_predictions_are_fresh(tpk_model *model, const labelled_rows *reviews, float *previous) {
    tpk_model *fresh = sentiment_model(SMALL_SIZES, TPK_ANY, 0);
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        set_weight_values(fresh, i, weight_values(model, i));
    float expected[ROWS];
    predict_into(fresh, &reviews->x, ROWS, expected, ROWS);
    assert_true(relative_error(previous, expected, ROWS) > 1e-4);
    for (int64_t batch_size = 1; batch_size <= ROWS; batch_size += ROWS - 1) {
        predict_into(model, &reviews->x, batch_size, previous, ROWS);
        assert_near(relative_error(previous, expected, ROWS), 0, 0);
    }
    tpk_model_free(fresh);
}

TEST(predictions_follow_every_change_of_the_weights) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "weights.h5");
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    float scores[ROWS] = {0};
    COMPILE(model, 0, .optimizer = SGD(1), .loss = "binary_crossentropy");
    assert_ok(tpk_model_save_weights(model, path.text, NULL));
    assert_predictions_are_fresh(model, &reviews, scores);
    scramble_weights(model);
    assert_predictions_are_fresh(model, &reviews, scores);
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), NULL, NULL));
    assert_predictions_are_fresh(model, &reviews, scores);
    assert_ok(tpk_model_load_weights(model, path.text, NULL));
    assert_predictions_are_fresh(model, &reviews, scores);
    tpk_model_free(model);
    free_reviews(&reviews);
    remove_folder(folder);
}

TEST(a_view_shows_values_that_are_set_later_from_any_type) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    const float *view = weight_values(model, 0);
    assert_ok(tpk_model_set_weight(model, 0, &TPK_ARRAY(&(double){0.1}, TPK_FLOAT64, 1, 1)));
    assert_near(*view, 0.1F, 0);
    assert_ok(tpk_model_set_weight(model, 0, &TPK_ARRAY(&(int64_t){-3}, TPK_INT64, 1, 1)));
    assert_near(*view, -3, 0);
    tpk_model_free(model);
}

static tpk_model *two_layers(int64_t batch, const tpk_dense_options *last) {
    const started_graph started = start_graph(batch, TPK_SHAPE(3));
    tpk_node *hidden = tpk_dense(started.graph, started.input, TPK_OPTS(dense, .units = 4));
    return finish_model(started, last ? tpk_dense(started.graph, hidden, last) : hidden);
}

static void assert_mismatch(const char *path, const tpk_dense_options *last, const char *ours,
                            const char *theirs) {
    for (int64_t batch = 0; batch <= 8; batch += 8) {
        tpk_model *model = two_layers(batch, last), *twin = two_layers(batch, last);
        assert_true(batch == 0 || same_weights(model, twin)); /* With and without weights already drawn. */
        assert_fails(tpk_model_load_weights(model, path, NULL), TPK_ERROR_SHAPE, path, ours, theirs);
        assert_true(same_weights(model, twin));
        tpk_model_free(model);
        tpk_model_free(twin);
    }
}

TEST(case_25_a_mismatch_in_the_last_layer_changes_no_weight) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "weights.h5");
    tpk_model *source = two_layers(TPK_ANY, TPK_OPTS(dense, .units = 1));
    scramble_weights(source);
    assert_ok(tpk_model_save_weights(source, path.text, NULL));
    assert_mismatch(path.text, TPK_OPTS(dense, .name = "head", .units = 2),
                    "\"head\": its kernel has shape (4, 2)", "has (4, 1)");
    assert_mismatch(path.text, TPK_OPTS(dense, .units = 1, .use_bias = TPK_SET(false)), "has 1 weight",
                    "has 2");
    assert_mismatch(path.text, NULL, "the model has 1", "the file has 2");
    tpk_model *renamed = two_layers(TPK_ANY, TPK_OPTS(dense, .name = "head", .units = 1));
    assert_ok(tpk_model_load_weights(renamed, path.text, NULL));
    assert_true(same_weights(renamed, source));
    tpk_model_free(renamed);
    tpk_model_free(source);
    remove_folder(folder);
}

TEST(case_27_each_wrong_kind_of_file_has_its_own_message) {
    char *folder = make_folder();
    const path_text whole = join_path(folder, "whole.h5");
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 1),
              *twin = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_model_save_weights(twin, whole.text, NULL));
    assert_ok(tpk_read_file(whole.text, &bytes, &size));
    assert_fails(tpk_model_load_weights(model, folder, NULL), TPK_ERROR_IO, folder, "a directory");
    assert_fails(tpk_model_load_weights(model, join_path(folder, "a.h5").text, NULL), TPK_ERROR_NOT_FOUND,
                 "a.h5 does not exist");
    assert_fails(tpk_model_load_weights(model, write_text(folder, "a.h5", "").text, NULL), TPK_ERROR_FORMAT,
                 "a.h5 is empty");
    assert_fails(
        tpk_model_load_weights(model, write_text(folder, "a.h5", "\n<!DOCTYPE html>\n<html>").text, NULL),
        TPK_ERROR_FORMAT, "a.h5 is an HTML page");
    const path_text pointer =
        write_text(folder, "a.h5", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
    assert_fails(tpk_model_load_weights(model, pointer.text, NULL), TPK_ERROR_FORMAT,
                 "a.h5 is a Git LFS pointer");
    assert_fails(tpk_model_load_weights(model, write_bytes(folder, "a.h5", bytes, size / 2).text, NULL),
                 TPK_ERROR_FORMAT, "a.h5 is truncated");
    assert_true(same_weights(model, twin));
    tpk_release(bytes);
    tpk_model_free(model);
    tpk_model_free(twin);
    remove_folder(folder);
}

TEST(the_file_keeps_a_vocabulary_only_if_given_one) {
    static const char *const words[] = {"the", "caf\303\251", "isn't"};
    char *folder = make_folder();
    const path_text path = join_path(folder, "weights.h5");
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    tpk_vocabulary *given = NULL, *stored = NULL;
    assert_ok(tpk_model_save_weights(model, path.text, NULL));
    assert_fails(tpk_vocabulary_load(path.text, NULL, &stored), TPK_ERROR_NOT_FOUND, "holds no vocabulary");
    for (size_t count = 0; count <= 3; count += 3) {
        assert_ok(tpk_vocabulary_new((tpk_names){words, count}, &given));
        assert_ok(tpk_model_save_weights(model, path.text, TPK_OPTS(save_weights, .vocabulary = given)));
        assert_ok(tpk_model_load_weights(model, path.text, TPK_OPTS(load_weights, .vocabulary = &stored)));
        assert_int_equal(tpk_vocabulary_size(stored), 4 + count);
        tpk_vocabulary_free(stored);
        assert_fails(tpk_vocabulary_load(path.text, NULL, NULL), TPK_ERROR_ARGUMENT,
                     "tpk_vocabulary_load needs a place");
        assert_ok(tpk_vocabulary_load(path.text, NULL, &stored));
        assert_int_equal(tpk_vocabulary_size(stored), 4 + count);
        for (size_t i = 0; i < count; i++)
            assert_string_equal(tpk_vocabulary_word(stored, 4 + (int64_t)i), words[i]);
        tpk_vocabulary_free(given);
        tpk_vocabulary_free(stored);
    }
    tpk_model_free(model);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_trained_on_eight_cores_serve_a_variable_batch),
        cmocka_unit_test(predictions_follow_every_change_of_the_weights),
        cmocka_unit_test(a_view_shows_values_that_are_set_later_from_any_type),
        cmocka_unit_test(case_25_a_mismatch_in_the_last_layer_changes_no_weight),
        cmocka_unit_test(case_27_each_wrong_kind_of_file_has_its_own_message),
        cmocka_unit_test(the_file_keeps_a_vocabulary_only_if_given_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
