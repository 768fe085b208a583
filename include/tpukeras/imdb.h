/* The IMDB movie reviews (Maas et al., 2011), encoded for a sentiment model. */
#ifndef TPUKERAS_IMDB_H
#define TPUKERAS_IMDB_H

#include "tpukeras/array.h"
#include "tpukeras/vocabulary.h"

typedef struct tpk_imdb tpk_imdb;

typedef struct tpk_imdb_options {
    size_t struct_size;
    /* 10000: the most ids there may be, from 5 to 10,000,000. Four are reserved, and the rest go to the most
     * frequent words of the training set. */
    int64_t num_words;
    /* 500: each review is padded or cut, at the front, to this length, from 1 to 10,000. */
    int64_t maxlen;
} tpk_imdb_options;

/* Loads the 25,000 training and 25,000 test reviews, each set in a fixed shuffled order.
 *
 * It looks for aclImdb_v1.tar.gz in $TPUKERAS_DATA_DIR, then in the cache folder ($TPUKERAS_CACHE_DIR, or
 * else tpukeras/ in $XDG_CACHE_HOME or ~/.cache). Failing that it downloads the publisher's copy into the
 * cache and checks its SHA-256, unless TPUKERAS_OFFLINE=1. The encoded reviews are cached too, and then
 * load with the same options even without the archive. A download, a damaged cache and an unwritable one
 * each give a warning.
 *
 * TPK_ERROR_NOT_FOUND means that there was no data to be had, a failed download included, and the message
 * says why. An archive that is there but damaged or incomplete is TPK_ERROR_FORMAT. */
TPK_API tpk_status tpk_imdb_load(const tpk_imdb_options *options, tpk_imdb **imdb);

/* Makes 7,680 training and 2,048 test reviews from word lists, always the same ones, for trying a program
 * without the data. Accuracy on them says nothing about real reviews. */
TPK_API tpk_status tpk_imdb_generate(const tpk_imdb_options *options, tpk_imdb **imdb);

TPK_API void tpk_imdb_free(tpk_imdb *imdb);

/* Views that last as long as `imdb`. x is int32 (rows, maxlen); y is float32 (rows), 1 for positive.
 * An x is filled in, and takes up its memory, when first asked for. Any thread may call these; they give
 * NULL only for a NULL `imdb`. */
TPK_API const tpk_array *tpk_imdb_x_train(const tpk_imdb *imdb);
TPK_API const tpk_array *tpk_imdb_y_train(const tpk_imdb *imdb);
TPK_API const tpk_array *tpk_imdb_x_test(const tpk_imdb *imdb);
TPK_API const tpk_array *tpk_imdb_y_test(const tpk_imdb *imdb);
TPK_API const tpk_vocabulary *tpk_imdb_vocabulary(const tpk_imdb *imdb);

#endif
