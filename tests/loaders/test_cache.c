/* The cache of encoded reviews: where it lies, when it is used, and when it is rebuilt. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "files/folders.h"
#include "loaders/review_cache.h"
#include "loaders/scene.h"

static struct stat status_of(const char *path) {
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    return info;
}

SCENE_TEST(the_cache_is_reused_even_without_the_archive) {
    write_small_archive(here->archive.text);
    assert_loads_small_archive(here);
    const ino_t first = status_of(here->cached_reviews.text).st_ino;
    assert_loads_small_archive(here);
    assert_int_equal(status_of(here->cached_reviews.text).st_ino, first);
    remove(here->archive.text);
    here->source.offline = false;
    assert_loads_small_archive(here);
    assert_int_equal(requests_served(here->host), 0);
    assert_int_equal(count_files(here->cache.text), 1);
    assert_string_equal(here->warnings, "");
}

SCENE_TEST(other_options_have_their_own_cache) {
    write_small_archive(here->archive.text);
    tpk_imdb *imdb = NULL;
    assert_ok(tpk_imdb_load_from(&here->source, TPK_OPTS(imdb, .num_words = 7, .maxlen = 5), &imdb));
    tpk_imdb_free(imdb);
    assert_ok(tpk_imdb_load_from(&here->source, TPK_OPTS(imdb, .num_words = 8, .maxlen = 6), &imdb));
    tpk_imdb_free(imdb);
    assert_loads_small_archive(here);
    assert_int_equal(count_files(here->cache.text), 3);
    assert_int_equal(rename(join_path(here->cache.text, "imdb-8x6.cache").text, here->cached_reviews.text),
                     0);
    assert_loads_small_archive(here);
    assert_contains(here->warnings, "other options");
}

SCENE_TEST(another_archive_of_the_same_size_and_date_is_noticed) {
    member members[SMALL_ARCHIVE_MEMBERS];
    memcpy(members, small_archive, sizeof members);
    members[3].text = "fine film";
    write_archive(here->archive.text, members, SMALL_ARCHIVE_MEMBERS);
    const struct stat old = status_of(here->archive.text);
    tpk_imdb *imdb = NULL;
    assert_ok(load(here, &imdb));
    tpk_imdb_free(imdb);
    write_small_archive(here->archive.text);
    assert_int_equal(status_of(here->archive.text).st_size, old.st_size);
    assert_int_equal(
        utimensat(AT_FDCWD, here->archive.text, (struct timespec[]){old.st_atim, old.st_mtim}, 0), 0);
    assert_loads_small_archive(here);
}

static void assert_rebuilt(scene *here, const char *reason) {
    here->warnings = capture_warnings();
    assert_loads_small_archive(here);
    assert_contains(here->warnings, "rebuilt", here->cached_reviews.text, reason);
    here->warnings = capture_warnings();
    assert_loads_small_archive(here);
    assert_string_equal(here->warnings, "");
}

SCENE_TEST(damage_to_any_byte_is_repaired_with_a_warning) {
    write_small_archive(here->archive.text);
    assert_loads_small_archive(here);
    const contents file = read_contents(here->cached_reviews.text);
    for (size_t i = 0; i < file.size; i++) {
        file.bytes[i] ^= 0x40;
        assert_ok(tpk_write_file(here->cached_reviews.text, file.bytes, file.size));
        assert_rebuilt(here, i / 8 == 1 ? "format version" : "damaged");
        file.bytes[i] ^= 0x40;
    }
    assert_ok(tpk_write_file(here->cached_reviews.text, file.bytes, file.size - 1));
    assert_rebuilt(here, "its size");
    assert_ok(tpk_write_file(here->cached_reviews.text, "", 0));
    assert_rebuilt(here, "cut short");
    tpk_release(file.bytes);
}

SCENE_TEST(bad_lengths_under_a_good_checksum_are_noticed) {
    write_small_archive(here->archive.text);
    assert_loads_small_archive(here);
    const tpk_imdb_options *options = TPK_OPTS(imdb, .num_words = 8, .maxlen = 5);
    gzip_identity identity;
    assert_ok(tpk_gzip_identify(here->archive.text, &identity));
    packed_reviews reviews = {0};
    assert_ok(tpk_review_cache_read(here->cached_reviews.text, options, &identity, &reviews));
    reviews.splits[SPLIT_TEST].lengths[0] = 5;
    assert_ok(tpk_review_cache_write(here->cached_reviews.text, options, &identity, &reviews));
    assert_rebuilt(here, "do not add up");
    reviews.splits[SPLIT_TEST].lengths[0] = 6;
    reviews.splits[SPLIT_TEST].lengths[1] = 0;
    assert_ok(tpk_review_cache_write(here->cached_reviews.text, options, &identity, &reviews));
    assert_rebuilt(here, "too long");
    tpk_packed_reviews_clear(&reviews);
}

SCENE_TEST(ids_beyond_16_bits_survive) {
    enum { WORDS = 65533, WORD_BYTES = 6 }; /* The last gets id 65536. */
    char *text = allocate(WORDS * WORD_BYTES + 1, 1);
    for (int i = 0; i < WORDS; i++)
        snprintf(text + i * WORD_BYTES, WORD_BYTES + 1, "%05u ", (unsigned)i % 100000);
    const member *all = small_archive;
    write_archive(here->archive.text,
                  (member[]){all[0], all[1], {all[2].name, text, 0}, {all[3].name, "", 0}}, 4);
    free(text);
    for (int cached = 0; cached < 2; cached++) {
        tpk_imdb *imdb = NULL;
        assert_ok(tpk_imdb_load_from(&here->source, TPK_OPTS(imdb, .num_words = 70000, .maxlen = 2), &imdb));
        assert_memory_equal(tpk_imdb_x_train(imdb)->data, ((int32_t[]){0, 1, 65535, 65536}),
                            4 * sizeof(int32_t));
        tpk_imdb_free(imdb);
        remove(here->archive.text);
    }
}

SCENE_TEST(an_unwritable_cache_is_only_a_warning) {
    write_small_archive(here->archive.text);
    /* A file in the folder's way stops even root, as permissions would not. */
    setenv("TPUKERAS_CACHE_DIR", join_path(here->archive.text, "cache").text, 1);
    assert_loads_small_archive(here);
    assert_contains(here->warnings, "not cached", here->archive.text);
}

SCENE_TEST(the_cache_folder_follows_the_environment) {
    char path[PATH_MAX];
    setenv("HOME", "/home", 1);
    setenv("XDG_CACHE_HOME", "/shared", 1);
    assert_ok(tpk_cache_path("a", path));
    assert_string_equal(path, join_path(here->cache.text, "a").text);
    setenv("TPUKERAS_CACHE_DIR", "", 1);
    assert_ok(tpk_cache_path("a", path));
    assert_string_equal(path, "/shared/tpukeras/a");
    setenv("XDG_CACHE_HOME", "relative", 1);
    assert_ok(tpk_cache_path("a", path));
    assert_string_equal(path, "/home/.cache/tpukeras/a");
    unsetenv("HOME");
    assert_fails(tpk_cache_path("a", path), TPK_ERROR_NOT_FOUND, "TPUKERAS_CACHE_DIR");
    write_small_archive(here->archive.text);
    assert_loads_small_archive(here);
    assert_contains(here->warnings, "no cache folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(the_cache_is_reused_even_without_the_archive),
        scene_test(other_options_have_their_own_cache),
        scene_test(another_archive_of_the_same_size_and_date_is_noticed),
        scene_test(damage_to_any_byte_is_repaired_with_a_warning),
        scene_test(bad_lengths_under_a_good_checksum_are_noticed),
        scene_test(ids_beyond_16_bits_survive),
        scene_test(an_unwritable_cache_is_only_a_warning),
        scene_test(the_cache_folder_follows_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
