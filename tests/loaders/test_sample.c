/* The invented reviews, and the options and views that they share with the real ones. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "support/testing.h"
#include "tpukeras/imdb.h"

static tpk_imdb *generate(const tpk_imdb_options *options) {
    tpk_imdb *imdb = NULL;
    assert_ok(tpk_imdb_generate(options, &imdb));
    return imdb;
}

static void assert_array(const tpk_array *array, tpk_dtype dtype, const char *shape) {
    assert_int_equal(array->dtype, dtype);
    assert_string_equal(tpk_shape_text(&array->shape).text, shape);
}

TEST(the_sample_has_the_form_of_the_real_reviews) {
    tpk_imdb *imdb = generate(NULL);
    assert_array(tpk_imdb_x_train(imdb), TPK_INT32, "(7680, 500)");
    assert_array(tpk_imdb_y_train(imdb), TPK_FLOAT32, "(7680,)");
    assert_array(tpk_imdb_x_test(imdb), TPK_INT32, "(2048, 500)");
    assert_array(tpk_imdb_y_test(imdb), TPK_FLOAT32, "(2048,)");
    int32_t ids[5];
    assert_ok(tpk_vocabulary_encode(tpk_imdb_vocabulary(imdb), "great wonderful awful boring", ids, 5));
    for (int i = 1; i < 5; i++)
        assert_true(ids[i] >= 4);
    tpk_imdb_free(imdb);
}

TEST(small_options_bound_the_ids) {
    tpk_imdb *imdb = generate(TPK_OPTS(imdb, .num_words = 5, .maxlen = 1));
    const int32_t *x = tpk_imdb_x_train(imdb)->data;
    int known = 0;
    for (int row = 0; row < 7680; row++) {
        assert_true(x[row] == 2 || x[row] == 4);
        known += x[row] == 4;
    }
    assert_true(known > 0);
    tpk_imdb_free(imdb);
}

TEST(word_counts_from_the_training_set_classify_the_test_set) {
    enum { LENGTH = 64, IDS = 200 };
    tpk_imdb *imdb = generate(TPK_OPTS(imdb, .num_words = IDS, .maxlen = LENGTH));
    const int32_t *x = tpk_imdb_x_train(imdb)->data;
    const float *y = tpk_imdb_y_train(imdb)->data;
    int counts[IDS][2] = {{0}}, right = 0;
    for (int i = 0; i < 7680 * LENGTH; i++)
        counts[x[i]][y[i / LENGTH] == 1]++;
    x = tpk_imdb_x_test(imdb)->data;
    y = tpk_imdb_y_test(imdb)->data;
    for (int row = 0; row < 2048; row++) {
        int votes = 0;
        for (int i = 0; i < LENGTH; i++) {
            const int *seen = counts[x[row * LENGTH + i]];
            votes += (seen[1] > 2 * seen[0]) - (seen[0] > 2 * seen[1]);
        }
        right += y[row] == 1 ? votes > 0 : votes < 0;
    }
    assert_in_range(right, 2048 * 95 / 100, 2048);
    tpk_imdb_free(imdb);
}

enum { TRAIN_BYTES = 7680 * 500 * sizeof(int32_t) };

static void *copy_x_train(void *imdb) {
    return memcpy(allocate(TRAIN_BYTES, 1), tpk_imdb_x_train(imdb)->data, TRAIN_BYTES);
}

TEST(every_call_and_every_thread_sees_the_same_sample) {
    tpk_imdb *first = generate(NULL), *second = generate(NULL);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, copy_x_train, second), 0);
    for (int i = 0; i < 4; i++) {
        void *copy = NULL;
        pthread_join(threads[i], &copy);
        assert_int_equal(memcmp(copy, tpk_imdb_x_train(first)->data, TRAIN_BYTES), 0);
        free(copy);
    }
    tpk_imdb_free(first);
    tpk_imdb_free(second);
}

TEST(bad_arguments_are_refused) {
    tpk_imdb *imdb = NULL;
    assert_fails(tpk_imdb_generate(NULL, NULL), TPK_ERROR_ARGUMENT, "imdb is NULL");
    assert_fails(tpk_imdb_generate(TPK_OPTS(imdb, .num_words = 4), &imdb), TPK_ERROR_ARGUMENT, "num_words",
                 "not 4");
    assert_fails(tpk_imdb_generate(TPK_OPTS(imdb, .num_words = INT64_MAX), &imdb), TPK_ERROR_ARGUMENT,
                 "num_words");
    assert_fails(tpk_imdb_generate(TPK_OPTS(imdb, .maxlen = -1), &imdb), TPK_ERROR_ARGUMENT, "maxlen",
                 "is -1");
    assert_fails(tpk_imdb_generate(TPK_OPTS(imdb, .maxlen = 10001), &imdb), TPK_ERROR_ARGUMENT, "maxlen");
    assert_fails(tpk_imdb_generate(&(tpk_imdb_options){.maxlen = 5}, &imdb), TPK_ERROR_ARGUMENT,
                 "struct_size");
    assert_null(imdb);
    assert_true(!tpk_imdb_x_train(NULL) && !tpk_imdb_y_train(NULL) && !tpk_imdb_x_test(NULL) &&
                !tpk_imdb_y_test(NULL) && !tpk_imdb_vocabulary(NULL));
    tpk_imdb_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_has_the_form_of_the_real_reviews),
        cmocka_unit_test(small_options_bound_the_ids),
        cmocka_unit_test(word_counts_from_the_training_set_classify_the_test_set),
        cmocka_unit_test(every_call_and_every_thread_sees_the_same_sample),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
