/* The files of the data sets: MNIST's idx, the archive of IMDB reviews, and the cache of those reviews. The
 * compression and the checksums are added here. */
#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>
#include <zlib.h>

#include "fuzz/harness.h"
#include "loaders/imdb_source.h"
#include "loaders/mnist_source.h"

static const char ARCHIVE[] = "aclImdb_v1.tar.gz", CACHE[] = "imdb-8x4.cache";

static void write_gzip(const char *name, slice content) {
    gzFile file = gzopen(scratch_path(name).text, "wb0");
    assert_non_null(file);
    assert_int_equal(gzwrite(file, content.bytes, (unsigned)content.size), content.size);
    assert_int_equal(gzclose(file), Z_OK);
}

static bool read_idx(slice input) {
    mnist_source source = {.offline = true};
    for (int i = 0; i < MNIST_FILES; i++) {
        source.files[i].name = i % 2 ? "labels.gz" : "images.gz";
        source.files[i].shape = i % 2 ? TPK_SHAPE(2) : TPK_SHAPE(2, 2, 2);
    }
    write_gzip("images.gz", take_part(&input));
    write_gzip("labels.gz", input);
    tpk_mnist *mnist = NULL;
    if (!succeeded(tpk_mnist_load_from(&source, &mnist)))
        return false;
    read_array(tpk_mnist_x_test(mnist));
    read_array(tpk_mnist_y_test(mnist));
    tpk_mnist_free(mnist);
    return true;
}

/* An Embedding or a loss would refuse any other id or label, long after the load. */
static void check_reviews(const tpk_array *x, const tpk_array *y, const tpk_vocabulary *vocabulary) {
    for (int64_t i = 0; i < x->shape.dims[0] * x->shape.dims[1]; i++)
        assert_in_range(((const int32_t *)x->data)[i], 0, tpk_vocabulary_size(vocabulary) - 1);
    for (int64_t i = 0; i < y->shape.dims[0]; i++)
        assert_true(((const float *)y->data)[i] == 0 || ((const float *)y->data)[i] == 1);
}

static bool load_reviews(void) {
    const imdb_source source = {.offline = true, .reviews_per_folder = 1};
    tpk_imdb *imdb = NULL;
    if (!succeeded(tpk_imdb_load_from(&source, TPK_OPTS(imdb, .num_words = 8, .maxlen = 4), &imdb)))
        return false;
    assert_true(tpk_vocabulary_size(tpk_imdb_vocabulary(imdb)) <= 8);
    check_reviews(tpk_imdb_x_train(imdb), tpk_imdb_y_train(imdb), tpk_imdb_vocabulary(imdb));
    check_reviews(tpk_imdb_x_test(imdb), tpk_imdb_y_test(imdb), tpk_imdb_vocabulary(imdb));
    tpk_imdb_free(imdb);
    return true;
}

static bool read_archive(slice input) {
    unlink(scratch_path(CACHE).text);
    scratch_file(ARCHIVE, input);
    return load_reviews();
}

/* Each member is its name, a colon, its text and a line break. */
static bool read_members(slice input) {
    unlink(scratch_path(CACHE).text);
    struct archive *tar = archive_write_new();
    assert_int_equal(archive_write_set_format_gnutar(tar), ARCHIVE_OK);
    assert_int_equal(archive_write_add_filter_gzip(tar), ARCHIVE_OK);
    assert_int_equal(archive_write_open_filename(tar, scratch_path(ARCHIVE).text), ARCHIVE_OK);
    while (input.size > 0) {
        slice text = take_until(&input, '\n');
        const slice given = take_until(&text, ':');
        char *name = strndup(given.bytes, given.size);
        struct archive_entry *member = archive_entry_new();
        archive_entry_set_pathname(member, name);
        archive_entry_set_mode(member, AE_IFREG | 0644);
        archive_entry_set_size(member, (int64_t)text.size);
        if (archive_write_header(tar, member) == ARCHIVE_OK)
            archive_write_data(tar, text.bytes, text.size);
        archive_entry_free(member);
        free(name);
    }
    archive_write_free(tar);
    return load_reviews();
}

static bool read_cache(slice input) {
    pile file = {0};
    append(&file, input.bytes, input.size);
    append(&file, &(uint32_t){(uint32_t)crc32_z(0, (const Bytef *)input.bytes, input.size)},
           sizeof(uint32_t));
    unlink(scratch_path(ARCHIVE).text);
    scratch_file(CACHE, slice_over(file));
    free(file.bytes);
    return load_reviews();
}

static void seed(void) {
    add_seed(read_idx, SLICE("\x18\0"
                             "\0\0\x08\3\0\0\0\2\0\0\0\2\0\0\0\2pixelsss"
                             "\0\0\x08\1\0\0\0\2\1\x09"));
    const slice members = SLICE("aclImdb/train/neg/0.txt:Bad, bad film.<br />It's long\naclImdb/README:\n"
                                "aclImdb/train/pos/0.txt:Good film\naclImdb/test/neg/0.txt:\n"
                                "aclImdb/test/pos/0.txt:Tr\u00e8s good\n");
    assert_true(read_members(members));
    pile archive = {0}, cache = {0};
    append_file(&archive, scratch_path(ARCHIVE).text);
    append_file(&cache, scratch_path(CACHE).text);
    add_seed(read_members, members);
    add_seed(read_archive, slice_over(archive));
    add_seed(read_cache, (slice){cache.bytes, cache.size - sizeof(uint32_t)});
    free(archive.bytes);
    free(cache.bytes);
}

const fuzz_target loaders_target = {"loaders",
                                    {read_idx, read_archive, read_members, read_cache},
                                    seed,
                                    .dictionary = "aclImdb/test/pos/ .txt: <html> \u03a3 \u0130"};
