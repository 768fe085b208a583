/* Getting the real reviews: from the cache, from an archive, or from their publisher. */
#ifndef TPK_LOADERS_IMDB_SOURCE_H
#define TPK_LOADERS_IMDB_SOURCE_H

#include "files/download.h"
#include "loaders/reviews.h"

typedef struct {
    download_request download;
    bool offline;
    size_t reviews_per_folder; /* What each of {train,test}/{neg,pos} must hold. */
} imdb_source;

/* The publisher's archive, offline if the environment says so. */
imdb_source tpk_imdb_publisher(void);

/* Fills the empty `reviews`, and leaves it empty on failure. `options` has its defaults filled in. */
tpk_status tpk_imdb_source_read(const imdb_source *source, const tpk_imdb_options *options,
                                packed_reviews *reviews);

/* tpk_imdb_load, from any source. */
tpk_status tpk_imdb_load_from(const imdb_source *source, const tpk_imdb_options *options, tpk_imdb **imdb);

#endif
