/* What a vectorizer is made of: a way to cut text into tokens, their ids, and the form of a row. */
#ifndef TPK_TEXT_VECTORIZER_H
#define TPK_TEXT_VECTORIZER_H

#include "base/config.h"
#include "base/word_table.h"
#include "text/padding.h"
#include "text/words.h"
#include "tpukeras/vectorizer.h"

enum { MAX_NGRAM = 64, NO_ID = -1 };

/* Each is in the order of its names below. The first is the default. */
typedef enum { LOWER_AND_STRIP, LOWER_ONLY, STRIP_ONLY, UNCHANGED } standardization;
typedef enum { SPLIT_WORDS, SPLIT_CHARACTERS, SPLIT_NOTHING } splitting;
typedef enum { OUTPUT_INT, OUTPUT_MULTI_HOT, OUTPUT_COUNT, OUTPUT_TF_IDF } output_mode;

extern const char *const tpk_standardization_names[4], *const tpk_splitting_names[3],
                                                           *const tpk_output_mode_names[4];

#define UNKNOWN_TOKEN "[UNK]"

/* A zeroed one is empty and ready. */
typedef struct {
    word_table words;
    int32_t *ids;        /* By a word's number in the table. */
    const char **tokens; /* By id. */
    float *idf_weights;  /* By id; NULL unless the mode is tf_idf. */
    int32_t size;        /* The number of ids. */
} token_index;

struct tpk_vectorizer {
    bool is_tokenizer;           /* Otherwise it is a TextVectorization. */
    standardization standardize; /* A Tokenizer's is LOWER_ONLY or UNCHANGED. */
    splitting split;
    int ngram_widths[MAX_NGRAM], ngram_count;
    char *filters, *separator; /* A Tokenizer's. */
    token_index index;
    int32_t unknown_id, start_id; /* Either may be NO_ID. */
    int64_t max_tokens;
    bool pad_to_max_tokens;
    output_mode mode;
    padding_rule padding;
};

/* The ids before a TextVectorization's words: padding, if the mode has it, and the unknown. */
static inline int32_t reserved_ids(const tpk_vectorizer *self) {
    return self->unknown_id + 1;
}

/* Gives an empty index `size` ids, all without a token, and room for that many `words`. */
tpk_status tpk_token_index_open(token_index *index, int32_t size, size_t words);

/* A word that the index already has is TPK_ERROR_DATA. */
tpk_status tpk_token_index_add(token_index *index, const char *word, int32_t id);

void tpk_token_index_clear(token_index *index);

/* Replaces a TextVectorization's vocabulary, or on failure leaves it. The arguments are as in its options. */
tpk_status tpk_set_vocabulary(tpk_vectorizer *self, tpk_names vocabulary, tpk_numbers idf_weights);

/* Refuses a NULL list, a NULL text, and one that is not UTF-8. `what` names the list. */
tpk_status tpk_check_texts(tpk_names texts, const char *what);

/* Visits the tokens of a text that has passed that check, n-grams included, in Keras's order. */
tpk_status tpk_visit_tokens(const tpk_vectorizer *self, const char *text, word_visitor visit, void *context);

/* Makes a Tokenizer's vectorizer from an object of words and their numbers. */
tpk_status tpk_tokenizer_new(const config *word_index, const tpk_tokenizer_options *given,
                             tpk_vectorizer **vectorizer);

tpk_status tpk_vectorizer_copy(const tpk_vectorizer *self, tpk_vectorizer **copy);

#endif
