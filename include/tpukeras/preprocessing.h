/* Making arrays for a model: padded sequences, one-hot classes, and an Embedding's weights from a file of
 * word vectors. Each array is for tpk_array_free. */
#ifndef TPUKERAS_PREPROCESSING_H
#define TPUKERAS_PREPROCESSING_H

#include "tpukeras/array.h"
#include "tpukeras/status.h"

typedef struct tpk_sequence {
    const int32_t *ids;
    size_t length;
} tpk_sequence;

typedef struct tpk_pad_sequences_options {
    size_t struct_size;
    int64_t maxlen;                   /* That of the longest sequence. */
    const char *padding, *truncating; /* "pre", or "post" */
    int32_t value;
    uint8_t reserved[4];
} tpk_pad_sequences_options;

/* Gives int32 of shape (count, maxlen). */
TPK_API tpk_status tpk_pad_sequences(const tpk_sequence *sequences, size_t count,
                                     const tpk_pad_sequences_options *options, tpk_array **padded);

/* Gives float32 with a further dimension of `num_classes`, which replaces a last one of 1 unless that is the
 * rows. Zero stands for the highest class plus 1. A class that is negative, too high or not whole is
 * TPK_ERROR_DATA. */
TPK_API tpk_status tpk_to_categorical(const tpk_array *classes, int64_t num_classes, tpk_array **one_hot);

typedef struct tpk_word_vectors_options {
    size_t struct_size;
    /* Required: the word of each id, as from tpk_vectorizer_vocabulary. NULL or "" is none. */
    tpk_names words;
    int64_t input_dim; /* The Embedding's, if that is more than the number of words. */
} tpk_word_vectors_options;

/* Reads GloVe's, word2vec's or fastText's text format, plain or gzip, a line at a time. Gives float32 of
 * shape (input_dim, the file's dimension) for tpk_model_set_weight. A word that the file lacks gets zeros,
 * and one that it repeats gets its first vector. `found`, unless NULL, receives the number of rows that got
 * one; it is TPK_ERROR_NOT_FOUND if none does. */
TPK_API tpk_status tpk_word_vectors_load(const char *path, const tpk_word_vectors_options *options,
                                         tpk_array **embeddings, int64_t *found);

#endif
