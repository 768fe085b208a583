/* Finding the archive, encoding it, and refusing one that is not whole. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "files/folders.h"
#include "loaders/numpy_shuffle.h"
#include "loaders/scene.h"

TEST(the_shuffle_is_numpys) {
    uint32_t order[10];
    tpk_numpy_permutation(113, order, 10);
    assert_memory_equal(order, ((uint32_t[]){6, 8, 7, 3, 0, 9, 5, 1, 2, 4}), sizeof order);
    tpk_numpy_permutation(0, order, 10);
    assert_memory_equal(order, ((uint32_t[]){4, 6, 2, 7, 3, 5, 9, 0, 8, 1}), sizeof order);
}

SCENE_TEST(only_the_labelled_reviews_are_encoded) {
    write_small_archive(here->archive.text);
    assert_loads_small_archive(here);
    assert_string_equal(here->warnings, "");
}

SCENE_TEST(ties_are_ranked_by_code_point_and_test_words_get_no_id) {
    write_small_archive(here->archive.text);
    tpk_imdb *imdb = NULL;
    assert_ok(tpk_imdb_load_from(&here->source, NULL, &imdb));
    assert_int_equal(tpk_vocabulary_size(tpk_imdb_vocabulary(imdb)), 10);
    assert_string_equal(tpk_vocabulary_word(tpk_imdb_vocabulary(imdb), 8), "zany");
    assert_string_equal(tpk_vocabulary_word(tpk_imdb_vocabulary(imdb), 9), "\u00e9t\u00e9");
    tpk_imdb_free(imdb);
}

SCENE_TEST(the_data_folder_comes_before_the_cache_folder) {
    char cached_archive[PATH_MAX];
    assert_ok(tpk_prepare_cache_path(ARCHIVE_NAME, cached_archive));
    write_small_archive(cached_archive);
    assert_loads_small_archive(here);
    write_archive(here->archive.text, small_archive, 3);
    assert_load_fails(here, TPK_ERROR_FORMAT, here->archive.text);
}

SCENE_TEST(a_missing_or_extra_review_is_an_error) {
    write_archive(here->archive.text, small_archive + 1, SMALL_ARCHIVE_MEMBERS - 1);
    assert_load_fails(here, TPK_ERROR_FORMAT, "test/neg/*.txt matches 0 files, not 1");
    const member *all = small_archive;
    write_archive(here->archive.text, (member[]){all[0], all[1], all[2], all[3], all[3]}, 5);
    assert_load_fails(here, TPK_ERROR_FORMAT, "train/pos/*.txt matches 2 files, not 1");
    assert_int_equal(count_files(here->cache.text), 0);
}

SCENE_TEST(an_archive_cut_anywhere_is_an_error) {
    write_small_archive(here->archive.text);
    const contents whole = read_contents(here->archive.text);
    const size_t sizes[] = {2, 12, 600, whole.size / 2, whole.size - 9, whole.size - 1};
    for (size_t i = 0; i < TPK_COUNT(sizes); i++) {
        assert_ok(tpk_write_file(here->archive.text, whole.bytes, sizes[i]));
        assert_load_fails(here, TPK_ERROR_FORMAT, "cut short");
    }
    tpk_release(whole.bytes);
}

SCENE_TEST(one_changed_letter_is_an_error) {
    write_small_archive(here->archive.text);
    /* Zeros after tar's end marker put gzip's checksum well past the last block that tar asks for. */
    static char tar[1 << 19];
    gzFile gzip = gzopen(here->archive.text, "rb");
    assert_true(gzread(gzip, tar, sizeof tar) > 0);
    gzclose(gzip);
    gzip = gzopen(here->archive.text, "wb0");
    assert_int_equal(gzwrite(gzip, tar, sizeof tar), sizeof tar);
    gzclose(gzip);
    assert_loads_small_archive(here);
    remove(here->cached_reviews.text);

    const contents file = read_contents(here->archive.text);
    char *review = memmem(file.bytes, file.size, "good film", 9);
    if (!review)
        fail_test("the archive is compressed");
    review[0] = 'w';
    assert_ok(tpk_write_file(here->archive.text, file.bytes, file.size));
    assert_load_fails(here, TPK_ERROR_FORMAT, "fail their check");
    tpk_release(file.bytes);
}

SCENE_TEST(a_review_that_is_not_text_is_named) {
    write_archive(here->archive.text, &(member){"aclImdb/test/pos/7_7.txt", "caf\xe9", 0}, 1);
    assert_load_fails(here, TPK_ERROR_FORMAT, "7_7.txt, the text is not UTF-8 at byte offset 3");
    write_archive(here->archive.text, &(member){"aclImdb/test/pos/7_7.txt", "a\0b", 3}, 1);
    assert_load_fails(here, TPK_ERROR_FORMAT, "7_7.txt holds a NUL");
    static char huge[(1 << 20) + 1];
    write_archive(here->archive.text, &(member){"aclImdb/test/pos/7_7.txt", huge, sizeof huge}, 1);
    assert_load_fails(here, TPK_ERROR_FORMAT, "7_7.txt has 1048577 bytes");
}

SCENE_TEST(other_kinds_of_file_are_refused_as_what_they_are) {
    static const char *const files[][2] = {
        {"", "is empty"},
        {"\n<!DOCTYPE html>", "HTML page"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"PK\3\4", "not a gzip archive"},
    };
    for (size_t i = 0; i < TPK_COUNT(files); i++) {
        assert_ok(tpk_write_file(here->archive.text, files[i][0], strlen(files[i][0])));
        assert_load_fails(here, TPK_ERROR_FORMAT, files[i][1]);
    }
    gzFile gzip = gzopen(here->archive.text, "wb");
    gzputs(gzip, "gzip, but not tar");
    gzclose(gzip);
    assert_load_fails(here, TPK_ERROR_FORMAT, "is damaged");
    remove(here->archive.text);
    assert_int_equal(mkdir(here->archive.text, 0700), 0);
    assert_load_fails(here, TPK_ERROR_IO, "a directory");
    remove(here->archive.text);
    assert_int_equal(mkfifo(here->archive.text, 0600), 0);
    assert_load_fails(here, TPK_ERROR_IO, "not a regular file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shuffle_is_numpys),
        scene_test(only_the_labelled_reviews_are_encoded),
        scene_test(ties_are_ranked_by_code_point_and_test_words_get_no_id),
        scene_test(the_data_folder_comes_before_the_cache_folder),
        scene_test(a_missing_or_extra_review_is_an_error),
        scene_test(an_archive_cut_anywhere_is_an_error),
        scene_test(one_changed_letter_is_an_error),
        scene_test(a_review_that_is_not_text_is_named),
        scene_test(other_kinds_of_file_are_refused_as_what_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
