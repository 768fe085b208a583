/* The real reviews, against the arrays of an encoder written in Python and NumPy. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "files/tarball.h"
#include "loaders/scene.h"

/* The user's folder, noted before a scene replaces it. */
static char *data_folder;

static void assert_digest(const tpk_array *array, const char *expected) {
    const size_t bytes = (size_t)tpk_shape_elements(&array->shape) * tpk_dtype_size(array->dtype);
    assert_string_equal(sha256_of(array->data, bytes).text, expected);
}

/* The digests are for an archive whose members are in order of name. */
static void assert_sorted_archives_rows(const tpk_imdb *imdb) {
    assert_digest(tpk_imdb_x_train(imdb), "f429a91942744120f284e5539ce7bc7ea1f4879c903e2cc5000a9db8d3139621");
    assert_digest(tpk_imdb_x_test(imdb), "d482c913d6e1668f18e3e0ccd9dd88dc25dd0f1d52e1371660435624f4674895");
    assert_digest(tpk_imdb_y_train(imdb), "476ccf368e0223e270845b9f274012674552c7643d5bd98ce2e42d4312e0b118");
    assert_digest(tpk_imdb_y_test(imdb), "476ccf368e0223e270845b9f274012674552c7643d5bd98ce2e42d4312e0b118");
}

static int by_digest(const void *a, const void *b) {
    return memcmp(a, b, sizeof(hex_digest));
}

/* This holds for members in any order: it hashes the sorted digests of the rows, each with its label. */
static void assert_rows_in_any_order(const tpk_array *x, const tpk_array *y, const char *expected) {
    enum { ROWS = 25000, LENGTH = 500 };
    assert_string_equal(tpk_shape_text(&x->shape).text, "(25000, 500)");
    hex_digest *rows = allocate(ROWS, sizeof *rows);
    for (size_t i = 0; i < ROWS; i++) {
        rows[i] = sha256_of((const int32_t *)x->data + i * LENGTH, LENGTH * sizeof(int32_t));
        rows[i].text[64] = ((const float *)y->data)[i] == 1 ? '+' : '-';
    }
    qsort(rows, ROWS, sizeof *rows, by_digest);
    assert_string_equal(sha256_of(rows, ROWS * sizeof *rows).text, expected);
    free(rows);
}

static bool is_sorted_by_name(const char *path) {
    tarball *reader = NULL;
    assert_ok(tpk_tarball_open(path, &reader));
    path_text previous = {""};
    const char *name = NULL;
    for (assert_ok(tpk_tarball_next(reader, &name)); name && strcmp(previous.text, name) < 0;
         assert_ok(tpk_tarball_next(reader, &name)))
        snprintf(previous.text, sizeof previous.text, "%s", name);
    tpk_tarball_close(reader);
    return name == NULL;
}

SCENE_TEST(the_arrays_are_pythons_from_the_archive_and_from_the_cache) {
    if (!data_folder || access(join_path(data_folder, ARCHIVE_NAME).text, R_OK) != 0)
        skip_without(ARCHIVE_NAME " in TPUKERAS_DATA_DIR");
    const bool sorted = is_sorted_by_name(join_path(data_folder, ARCHIVE_NAME).text);
    if (!sorted)
        print_message("the archive is not sorted by name, so the order of the rows goes unchecked\n");
    here->source.reviews_per_folder = tpk_imdb_publisher().reviews_per_folder;
    for (int cached = 0; cached < 2; cached++) {
        setenv("TPUKERAS_DATA_DIR", cached ? here->data.text : data_folder, 1);
        tpk_imdb *imdb = NULL;
        assert_ok(tpk_imdb_load_from(&here->source, NULL, &imdb));
        assert_rows_in_any_order(tpk_imdb_x_train(imdb), tpk_imdb_y_train(imdb),
                                 "505dd3ecfc00cd671eae4d6e9b24f4ca253af3c919491b46896340a41a91ea87");
        assert_rows_in_any_order(tpk_imdb_x_test(imdb), tpk_imdb_y_test(imdb),
                                 "1fd1db23191d2d1c2a0c64a679fb9e847bf4ff1c3ccabbab97948839d6aa960d");
        if (sorted)
            assert_sorted_archives_rows(imdb);
        assert_int_equal(tpk_vocabulary_size(tpk_imdb_vocabulary(imdb)), 10000);
        assert_string_equal(tpk_vocabulary_word(tpk_imdb_vocabulary(imdb), 4), "the");
        tpk_imdb_free(imdb);
    }
    assert_string_equal(here->warnings, "");
}

int main(void) {
    const char *folder = getenv("TPUKERAS_DATA_DIR");
    data_folder = folder ? strdup(folder) : NULL;
    const struct CMUnitTest tests[] = {
        scene_test(the_arrays_are_pythons_from_the_archive_and_from_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
