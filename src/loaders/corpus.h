/* Collecting labelled reviews, and encoding them once every word has been counted. */
#ifndef TPK_LOADERS_CORPUS_H
#define TPK_LOADERS_CORPUS_H

#include "base/word_table.h"
#include "loaders/reviews.h"
#include "text/ids.h"

typedef struct {
    id_list words;  /* Numbers in the corpus's table, review after review. */
    id_list ends;   /* Where each review ends in `words`. */
    id_list labels; /* 1 for positive. */
} corpus_split;

/* A zeroed corpus is empty and ready. It must be given fewer than 2^31 words a split. */
typedef struct {
    word_table table;
    corpus_split splits[SPLIT_COUNT];
} corpus;

/* After a failure the corpus is fit only to be cleared. */
tpk_status tpk_corpus_add(corpus *texts, split_kind split, bool positive, const char *text);

/* Gives ids to the training split's words, the most frequent first and ties in code point order, and
 * shuffles each split. `options` has its defaults filled in. `reviews` is empty before, and after a
 * failure. */
tpk_status tpk_corpus_encode(const corpus *texts, const tpk_imdb_options *options, packed_reviews *reviews);

void tpk_corpus_clear(corpus *texts);

#endif
