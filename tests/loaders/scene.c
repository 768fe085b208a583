/* The setting of a loader test. */
#include "loaders/scene.h"

#include <archive.h>
#include <archive_entry.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int set_scene(void **state) {
    scene *here = *state = allocate(1, sizeof *here);
    here->root = make_folder();
    here->data = join_path(here->root, "data");
    here->cache = join_path(here->root, "deep/cache");
    here->archive = join_path(here->data.text, ARCHIVE_NAME);
    here->cached_reviews = join_path(here->cache.text, "imdb-8x5.cache");
    setenv("TPUKERAS_DATA_DIR", here->data.text, 1);
    setenv("TPUKERAS_CACHE_DIR", here->cache.text, 1);
    setenv("TPUKERAS_OFFLINE", "1", 1);
    here->host = start_server();
    here->url = url_of(here->host, "file");
    here->source = tpk_imdb_publisher();
    here->source.download.url = here->url.text;
    here->source.reviews_per_folder = 1;
    here->warnings = capture_warnings();
    return mkdir(here->data.text, 0700);
}

int clear_scene(void **state) {
    scene *here = *state;
    stop_server(here->host);
    remove_folder(here->root);
    free(here);
    return 0;
}

const member small_archive[SMALL_ARCHIVE_MEMBERS] = {
    {"aclImdb/test/neg/0_1.txt", "unseen unseen unseen unseen bad", 0},
    {"aclImdb/test/pos/0_9.txt", "", 0},
    {"aclImdb/train/neg/0_2.txt", "Zany, BAD film.<br />Bad \xc3\x89t\xc3\xa9!", 0},
    {"aclImdb/train/pos/0_8.txt", "good film", 0},
    {"aclImdb/train/pos/", NULL, 0},
    {"aclImdb/train/pos/folder.txt/", NULL, 0},
    {"aclImdb/train/unsup/0_0.txt", "zany zany zany", 0},
    {"aclImdb/train/urls_pos.txt", "zany zany zany", 0},
    {"aclImdb/train/labeledBow.feat", "9 0:1 \xff", 0},
    {"aclImdb/README", "zany zany zany", 0},
};

void write_archive(const char *path, const member *members, size_t count) {
    struct archive *out = archive_write_new();
    archive_write_add_filter_gzip(out);
    archive_write_set_format_gnutar(out);
    archive_write_set_bytes_in_last_block(out, 1);
    assert_int_equal(archive_write_set_options(out, "gzip:compression-level=0"), ARCHIVE_OK);
    assert_int_equal(archive_write_open_filename(out, path), ARCHIVE_OK);
    for (const member *file = members; file < members + count; file++) {
        const size_t size = file->size || !file->text ? file->size : strlen(file->text);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, file->name);
        archive_entry_set_mode(entry, (file->text ? AE_IFREG : AE_IFDIR) | 0755);
        archive_entry_set_size(entry, (la_int64_t)size);
        assert_int_equal(archive_write_header(out, entry), ARCHIVE_OK);
        if (size > 0)
            assert_int_equal(archive_write_data(out, file->text, size), size);
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(out), ARCHIVE_OK);
}

void write_small_archive(const char *path) {
    write_archive(path, small_archive, SMALL_ARCHIVE_MEMBERS);
}

tpk_status load(scene *here, tpk_imdb **imdb) {
    return tpk_imdb_load_from(&here->source, TPK_OPTS(imdb, .num_words = 8, .maxlen = 5), imdb);
}

void assert_loads_small_archive(scene *here) {
    /* "bad" and "film" come twice. Of the words that come once, "br" and "good" sort first. */
    static const char *const words[] = {"bad", "film", "br", "good"};
    /* NumPy's permutation of two rows swaps them. */
    static const int32_t x_train[] = {0, 0, 1, 7, 5, 4, 5, 6, 4, 2},
                         x_test[] = {0, 0, 0, 0, 1, 2, 2, 2, 2, 4};
    static const float y[] = {1, 0};
    tpk_imdb *imdb = NULL;
    assert_ok(load(here, &imdb));
    assert_int_equal(tpk_vocabulary_size(tpk_imdb_vocabulary(imdb)), 8);
    for (int i = 0; i < 4; i++)
        assert_string_equal(tpk_vocabulary_word(tpk_imdb_vocabulary(imdb), 4 + i), words[i]);
    assert_int_equal(tpk_imdb_x_train(imdb)->shape.dims[0], 2);
    assert_memory_equal(tpk_imdb_x_train(imdb)->data, x_train, sizeof x_train);
    assert_memory_equal(tpk_imdb_x_test(imdb)->data, x_test, sizeof x_test);
    assert_memory_equal(tpk_imdb_y_train(imdb)->data, y, sizeof y);
    assert_memory_equal(tpk_imdb_y_test(imdb)->data, y, sizeof y);
    tpk_imdb_free(imdb);
}

void assert_load_fails(scene *here, tpk_status status, const char *reason) {
    tpk_imdb *const untouched = (tpk_imdb *)here, *imdb = untouched;
    assert_fails(load(here, &imdb), status, reason);
    assert_ptr_equal(imdb, untouched);
}

hex_digest sha256_of(const void *bytes, size_t size) {
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, size, bytes);
    sha256_digest(&hash, sizeof digest, digest);
    hex_digest hex;
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(hex.text + 2 * i, 3, "%02x", digest[i]);
    return hex;
}
