/* Getting the real reviews: from the cache, from an archive, or from their publisher. */
#include "loaders/imdb_source.h"

#include <fnmatch.h>
#include <stdio.h>

#include "base/sizes.h"
#include "files/folders.h"
#include "files/tarball.h"
#include "loaders/archive_file.h"
#include "loaders/corpus.h"
#include "loaders/review_cache.h"

#define ARCHIVE_NAME "aclImdb_v1.tar.gz"

imdb_source tpk_imdb_publisher(void) {
    return (imdb_source){
        .download = {.url = "https://ai.stanford.edu/~amaas/data/sentiment/" ARCHIVE_NAME,
                     .sha256 = "c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe",
                     .max_bytes = 100000000, /* It has 84,125,825. */
                     .stall_seconds = 30},
        .offline = tpk_is_offline(),
        .reviews_per_folder = 12500};
}

static const struct {
    const char *pattern;
    split_kind split;
    bool positive;
} folders[] = {
    {"aclImdb/train/neg/*.txt", SPLIT_TRAIN, false},
    {"aclImdb/train/pos/*.txt", SPLIT_TRAIN, true},
    {"aclImdb/test/neg/*.txt", SPLIT_TEST, false},
    {"aclImdb/test/pos/*.txt", SPLIT_TEST, true},
};

/* Adds the reviews to `texts`, and counts them by folder. */
static tpk_status collect_reviews(tarball *reader, const char *path, corpus *texts, size_t *counts) {
    for (;;) {
        const char *name = NULL, *text = NULL;
        TPK_TRY(tpk_tarball_next(reader, &name));
        if (!name)
            return TPK_OK;
        for (size_t i = 0; i < TPK_COUNT(folders); i++) {
            if (fnmatch(folders[i].pattern, name, 0) != 0)
                continue;
            TPK_TRY(tpk_tarball_text(reader, &text));
            const tpk_status status = tpk_corpus_add(texts, folders[i].split, folders[i].positive, text);
            if (status == TPK_ERROR_DATA)
                return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: in %s, %s", path, name, tpk_last_error());
            TPK_TRY(status);
            counts[i]++;
        }
    }
}

static tpk_status encode_archive(const imdb_source *source, const char *path, const tpk_imdb_options *options,
                                 packed_reviews *reviews) {
    tarball *reader = NULL;
    TPK_TRY(tpk_tarball_open(path, &reader));
    corpus texts = {0};
    size_t counts[TPK_COUNT(folders)] = {0};
    tpk_status status = collect_reviews(reader, path, &texts, counts);
    tpk_tarball_close(reader);
    for (size_t i = 0; i < TPK_COUNT(folders) && status == TPK_OK; i++)
        if (counts[i] != source->reviews_per_folder)
            status = TPK_FAIL(TPK_ERROR_FORMAT, "%s is not the IMDB data set: %s matches %zu files, not %zu",
                              path, folders[i].pattern, counts[i], source->reviews_per_folder);
    if (status == TPK_OK)
        status = tpk_corpus_encode(&texts, options, reviews);
    tpk_corpus_clear(&texts);
    return status;
}

typedef struct {
    char text[64];
} file_name;

static file_name cache_name(const tpk_imdb_options *options) {
    file_name name;
    snprintf(name.text, sizeof name.text, "imdb-%lldx%lld.cache", (long long)options->num_words,
             (long long)options->maxlen);
    return name;
}

/* TPK_ERROR_NOT_FOUND unless it works or memory runs out: whatever is wrong with a cache, it can be
 * remade. */
static tpk_status read_cache(const tpk_imdb_options *options, const gzip_identity *identity,
                             packed_reviews *reviews) {
    char path[PATH_MAX];
    if (tpk_cache_path(cache_name(options).text, path) != TPK_OK)
        return TPK_ERROR_NOT_FOUND;
    const tpk_status status = tpk_review_cache_read(path, options, identity, reviews);
    if (status != TPK_ERROR_FORMAT && status != TPK_ERROR_IO)
        return status;
    tpk_warn(false, "the cached reviews must be rebuilt: %s", tpk_last_error());
    return TPK_ERROR_NOT_FOUND;
}

static void write_cache(const tpk_imdb_options *options, const gzip_identity *identity,
                        const packed_reviews *reviews) {
    char path[PATH_MAX];
    if (tpk_prepare_cache_path(cache_name(options).text, path) != TPK_OK ||
        tpk_review_cache_write(path, options, identity, reviews) != TPK_OK)
        tpk_warn(false, "the encoded reviews were not cached: %s", tpk_last_error());
}

tpk_status tpk_imdb_source_read(const imdb_source *source, const tpk_imdb_options *options,
                                packed_reviews *reviews) {
    archive_file archive;
    const tpk_status found = tpk_find_archive(ARCHIVE_NAME, &archive);
    if (found != TPK_OK && found != TPK_ERROR_NOT_FOUND)
        return found;
    const tpk_status cached = read_cache(options, found == TPK_OK ? &archive.identity : NULL, reviews);
    if (cached != TPK_ERROR_NOT_FOUND)
        return cached;
    if (found != TPK_OK)
        TPK_TRY(tpk_fetch_archive(ARCHIVE_NAME, &source->download, source->offline, &archive));
    TPK_TRY(encode_archive(source, archive.path, options, reviews));
    write_cache(options, &archive.identity, reviews);
    return TPK_OK;
}
