/* Encoded reviews without their padding: the form in which they are cached, and kept until they are read. */
#ifndef TPK_LOADERS_REVIEWS_H
#define TPK_LOADERS_REVIEWS_H

#include "base/error.h"
#include "tpukeras/imdb.h"

typedef enum { SPLIT_TRAIN, SPLIT_TEST, SPLIT_COUNT } split_kind;

typedef struct {
    size_t rows, id_count;
    size_t id_bytes;   /* 2 if every id of the vocabulary fits, or else 4. */
    float *labels;     /* (rows) */
    uint32_t *lengths; /* (rows), each from 1 to maxlen; they add up to id_count. */
    void *ids;         /* Row after row. */
} packed_split;

/* Zeroed, it is empty. */
typedef struct {
    tpk_vocabulary *vocabulary;
    packed_split splits[SPLIT_COUNT];
} packed_reviews;

/* The bytes that an id takes when there are `vocabulary_size` of them. */
size_t tpk_packed_id_bytes(int64_t vocabulary_size);

/* Allocates the arrays of a split whose three sizes are set. Clear the reviews even if this fails. */
tpk_status tpk_packed_split_allocate(packed_split *split);

void tpk_packed_split_set(packed_split *split, size_t index, int32_t id);

/* A negative id counts as a large one. */
uint32_t tpk_packed_split_largest_id(const packed_split *split);

/* Writes each row at the end of its row of `x`, which is (rows, maxlen) and already all padding. */
void tpk_packed_split_unpack(const packed_split *split, size_t maxlen, int32_t *x);

void tpk_packed_reviews_clear(packed_reviews *reviews);

#endif
