/* The file in which encoded reviews are cached. */
#ifndef TPK_LOADERS_REVIEW_CACHE_H
#define TPK_LOADERS_REVIEW_CACHE_H

#include "files/gzip_file.h"
#include "loaders/reviews.h"

/* Replaces the file atomically. `options` has its defaults filled in. */
tpk_status tpk_review_cache_write(const char *path, const tpk_imdb_options *options,
                                  const gzip_identity *source, const packed_reviews *reviews);

/* Fills the empty `reviews`, and leaves it empty on failure. TPK_ERROR_NOT_FOUND if there is no file, or it
 * came from an archive other than `source`; a NULL `source` accepts any. TPK_ERROR_FORMAT if it is damaged,
 * of another version, or for other options. */
tpk_status tpk_review_cache_read(const char *path, const tpk_imdb_options *options,
                                 const gzip_identity *source, packed_reviews *reviews);

#endif
