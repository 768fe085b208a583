/* Invented reviews, for machines that lack the real ones. */
#ifndef TPK_LOADERS_IMDB_SAMPLE_H
#define TPK_LOADERS_IMDB_SAMPLE_H

#include "loaders/reviews.h"

/* Fills the empty `reviews`, and leaves it empty on failure. `options` has its defaults filled in. */
tpk_status tpk_imdb_sample(const tpk_imdb_options *options, packed_reviews *reviews);

#endif
