/* From raw text to a model's input, as Keras's TextVectorization or Tokenizer does it, and models that carry
 * such a vectorizer and the names of their classes. docs/text.md has the details. */
#ifndef TPUKERAS_VECTORIZER_H
#define TPUKERAS_VECTORIZER_H

#include "tpukeras/model.h"
#include "tpukeras/preprocessing.h"

/* Only tpk_vectorizer_adapt changes one, so threads may otherwise share it. */
typedef struct tpk_vectorizer tpk_vectorizer;

typedef struct tpk_text_vectorization_options {
    size_t struct_size;
    int64_t max_tokens;       /* With the reserved ones. By default there is no limit. */
    const char *standardize;  /* "lower_and_strip_punctuation", "lower", "strip_punctuation" or "none" */
    const char *split;        /* "whitespace", "character" or "none" */
    int64_t ngrams;           /* 1. Runs of up to this many tokens count as tokens too. */
    tpk_numbers ngram_widths; /* In its place, Keras's tuple: runs of just these widths. */
    const char *output_mode;  /* "int", "multi_hot", "count" or "tf_idf" */
    int64_t output_sequence_length; /* For "int". By default, that of each call's longest text. */
    tpk_names vocabulary;           /* In place of adapting; with or without the reserved tokens. */
    tpk_numbers idf_weights;        /* For "tf_idf", one for each of `vocabulary`. */
    bool pad_to_max_tokens;         /* For the modes other than "int": rows are max_tokens wide. */
    uint8_t reserved[7];
} tpk_text_vectorization_options;

TPK_API tpk_status tpk_text_vectorization_new(const tpk_text_vectorization_options *options,
                                              tpk_vectorizer **vectorizer);

typedef struct tpk_tokenizer_options {
    size_t struct_size;
    const tpk_pad_sequences_options *pad_sequences; /* What the Python program passed to pad_sequences. */
    /* These are Tokenizer's arguments. Each that is given replaces the file's, or else Keras's default. */
    int64_t num_words;
    const char *filters, *split, *oov_token;
    tpk_optional_bool lower, char_level;
    /* These are keras.datasets.imdb's, where they are 3, 1 and 2: what is added to each index, the id that
     * starts each text, and that of unknown words. By default there is none of them. */
    int32_t index_from;
    tpk_optional_int64 start_char, oov_char;
} tpk_tokenizer_options;

/* Reads what Tokenizer.to_json gave, or a word index: a JSON object from words to numbers. The vectorizer
 * does as texts_to_sequences and then pad_sequences. */
TPK_API tpk_status tpk_tokenizer_load(const char *path, const tpk_tokenizer_options *options,
                                      tpk_vectorizer **vectorizer);

TPK_API void tpk_vectorizer_free(tpk_vectorizer *vectorizer);

/* Replaces a TextVectorization's vocabulary with that of the texts: at most 10,000,000 distinct tokens. */
TPK_API tpk_status tpk_vectorizer_adapt(tpk_vectorizer *vectorizer, tpk_names texts);

/* The token of each id, with "" for an id that has none; so the count is an Embedding's input_dim. It lasts
 * until the vectorizer is adapted or freed, and is empty before there is a vocabulary. */
TPK_API tpk_names tpk_vectorizer_vocabulary(const tpk_vectorizer *vectorizer);

/* The width of a row; TPK_ANY if that depends on the texts, or on a vocabulary that is still to be learnt. */
TPK_API int64_t tpk_vectorizer_width(const tpk_vectorizer *vectorizer);

/* Gives a row for each text, for tpk_array_free: int32 ids, or float32 in the other modes. Text that is not
 * UTF-8 is TPK_ERROR_DATA. */
TPK_API tpk_status tpk_vectorizer_encode(const tpk_vectorizer *vectorizer, tpk_names texts, tpk_array **rows);

/* Gives a model of one input a copy of the vectorizer, which must fit that input; NULL takes it away. The
 * model still runs on the vectorizer's rows. tpk_model_save stores it, and tpk_model_load restores it. */
TPK_API tpk_status tpk_model_set_vectorizer(tpk_model *model, const tpk_vectorizer *vectorizer);

/* Likewise for a model of one output: a distinct name for each unit, or two for one unit, whose value is then
 * the probability of the second. An empty list takes them away. */
TPK_API tpk_status tpk_model_set_class_names(tpk_model *model, tpk_names names);

/* Each lasts until it is replaced or the model is freed, and is NULL or empty if the model has none. */
TPK_API const tpk_vectorizer *tpk_model_vectorizer(const tpk_model *model);
TPK_API tpk_names tpk_model_class_names(const tpk_model *model);

typedef struct tpk_classify_options {
    size_t struct_size;
    int64_t batch_size; /* As in tpk_fit_options. */
    /* The output is logits. This is known without being told if the model's loss has from_logits. */
    bool from_logits;
    uint8_t reserved[7];
} tpk_classify_options;

/* Runs a model that has a vectorizer on raw texts, a part at a time. Gives float32 of shape (texts, classes),
 * for tpk_array_free; one unit makes two classes. The model must end in a sigmoid or a softmax, or give
 * logits. */
TPK_API tpk_status tpk_model_classify(tpk_model *model, tpk_names texts, const tpk_classify_options *options,
                                      tpk_array **probabilities);

#endif
