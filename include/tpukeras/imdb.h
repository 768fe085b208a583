/* The IMDB movie reviews (Maas et al., 2011), encoded for a sentiment model. */
#ifndef TPUKERAS_IMDB_H
#define TPUKERAS_IMDB_H

#include "tpukeras/array.h"
#include "tpukeras/text.h"

typedef struct tpk_imdb tpk_imdb;

typedef struct tpk_imdb_options {
    size_t struct_size;
    int64_t num_words; /* 10000: the number of ids, given to the most frequent words of the training set. */
    int64_t maxlen;    /* 500: each review is padded or cut, at the front, to this length. */
} tpk_imdb_options;

/* Loads the 25,000 training and 25,000 test reviews, each set in a fixed shuffled order.
 *
 * It looks for aclImdb_v1.tar.gz in $TPUKERAS_DATA_DIR, then in the cache folder ($TPUKERAS_CACHE_DIR, or
 * else tpukeras/ in $XDG_CACHE_HOME or ~/.cache). Failing that it downloads the publisher's copy into the
 * cache and checks its SHA-256, unless TPUKERAS_OFFLINE=1. The encoded reviews are cached too.
 * TPK_ERROR_NOT_FOUND means that there was no data to be had, and the message says why. */
TPK_API tpk_status tpk_imdb_load(const tpk_imdb_options *options, tpk_imdb **imdb);

/* Makes a small sample of invented reviews in the same form, for trying a program without the data.
 * Accuracy on it says nothing about real reviews. */
TPK_API tpk_status tpk_imdb_generate(const tpk_imdb_options *options, tpk_imdb **imdb);

TPK_API void tpk_imdb_free(tpk_imdb *imdb);

/* Views that last as long as `imdb`. x is int32 (rows, maxlen); y is float32 (rows), 1 for positive. */
TPK_API const tpk_array *tpk_imdb_x_train(const tpk_imdb *imdb);
TPK_API const tpk_array *tpk_imdb_y_train(const tpk_imdb *imdb);
TPK_API const tpk_array *tpk_imdb_x_test(const tpk_imdb *imdb);
TPK_API const tpk_array *tpk_imdb_y_test(const tpk_imdb *imdb);
TPK_API const tpk_vocabulary *tpk_imdb_vocabulary(const tpk_imdb *imdb);

#endif
