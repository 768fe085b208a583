/* A vectorizer's vocabulary: setting it, and learning it from texts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "text/utf8.h"
#include "text/vectorizer.h"

tpk_status tpk_token_index_open(token_index *index, int32_t size, size_t words) {
    index->size = size;
    index->ids = tpk_allocate(words, sizeof *index->ids);
    index->tokens = tpk_allocate((size_t)size, sizeof *index->tokens);
    if (!index->ids || !index->tokens)
        return TPK_OUT_OF_MEMORY();
    for (int32_t id = 0; id < size; id++)
        index->tokens[id] = "";
    return TPK_OK;
}

tpk_status tpk_token_index_add(token_index *index, const char *word, int32_t id) {
    const int32_t next = index->words.count;
    int32_t number = 0;
    TPK_TRY(tpk_word_table_add(&index->words, word, &number));
    if (number != next)
        return TPK_FAIL(TPK_ERROR_DATA, "the vocabulary has \"%.80s\" twice", word);
    index->ids[number] = id;
    index->tokens[id] = index->words.words[number];
    return TPK_OK;
}

void tpk_token_index_clear(token_index *index) {
    tpk_word_table_clear(&index->words);
    tpk_release(index->ids);
    tpk_release(index->tokens);
    tpk_release(index->idf_weights);
    *index = (token_index){0};
}

tpk_names tpk_vectorizer_vocabulary(const tpk_vectorizer *vectorizer) {
    return vectorizer ? (tpk_names){vectorizer->index.tokens, (size_t)vectorizer->index.size}
                      : (tpk_names){NULL, 0};
}

tpk_status tpk_check_texts(tpk_names texts, const char *what) {
    if (!texts.items && texts.count > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has a count but no items", what);
    for (size_t i = 0; i < texts.count; i++) {
        if (!texts.items[i])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s[%zu] is NULL", what, i);
        if (tpk_check_utf8(texts.items[i]) != TPK_OK)
            return TPK_FAIL(TPK_ERROR_DATA, "%s[%zu]: %s", what, i, tpk_last_error());
    }
    return TPK_OK;
}

/* If `given` lacks the unknown token's weight, that is the mean of the others. */
static tpk_status fill_idf_weights(token_index *index, tpk_numbers given) {
    index->idf_weights = tpk_allocate((size_t)index->size, sizeof(float));
    if (!index->idf_weights)
        return TPK_OUT_OF_MEMORY();
    const size_t missing = (size_t)index->size - given.count;
    double sum = 0;
    for (size_t i = 0; i < given.count; i++) {
        if (!isfinite((float)given.items[i]))
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "idf_weights[%zu] is not a finite float32", i);
        index->idf_weights[missing + i] = (float)given.items[i];
        sum += given.items[i];
    }
    if (missing)
        index->idf_weights[0] = (float)(sum / (double)given.count);
    return TPK_OK;
}

static tpk_status fill_index(const tpk_vectorizer *self, tpk_names vocabulary, tpk_numbers idf_weights,
                             token_index *index) {
    const size_t reserved = (size_t)reserved_ids(self);
    const bool has_reserved = vocabulary.count >= reserved &&
                              strcmp(vocabulary.items[reserved - 1], UNKNOWN_TOKEN) == 0 &&
                              (reserved == 1 || !*vocabulary.items[0]);
    const size_t first = has_reserved ? reserved : 0, size = reserved + vocabulary.count - first;
    const size_t most = self->max_tokens ? (size_t)self->max_tokens : reserved + MAX_WORDS;
    if (size == reserved)
        return TPK_FAIL(TPK_ERROR_DATA, "the vocabulary has no tokens");
    if (size > most)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "the vocabulary has %zu tokens with the reserved ones, but max_tokens is %zu", size,
                        most);
    TPK_TRY(tpk_token_index_open(index, (int32_t)size, size));
    index->tokens[self->unknown_id] = UNKNOWN_TOKEN;
    for (size_t i = first; i < vocabulary.count; i++) {
        if (!*vocabulary.items[i])
            return TPK_FAIL(TPK_ERROR_DATA, "vocabulary[%zu] is empty, which stands for padding", i);
        TPK_TRY(tpk_token_index_add(index, vocabulary.items[i], (int32_t)(reserved + i - first)));
    }
    return self->mode == OUTPUT_TF_IDF ? fill_idf_weights(index, idf_weights) : TPK_OK;
}

tpk_status tpk_set_vocabulary(tpk_vectorizer *self, tpk_names vocabulary, tpk_numbers idf_weights) {
    TPK_TRY(tpk_check_texts(vocabulary, "vocabulary"));
    if (self->mode != OUTPUT_TF_IDF && idf_weights.count > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "idf_weights is only for the output_mode \"tf_idf\"");
    if (self->mode == OUTPUT_TF_IDF && (idf_weights.count != vocabulary.count || !idf_weights.items))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the vocabulary has %zu tokens, but there are %zu idf_weights",
                        vocabulary.count, idf_weights.items ? idf_weights.count : 0);
    token_index index = {0};
    const tpk_status status = fill_index(self, vocabulary, idf_weights, &index);
    tpk_token_index_clear(status == TPK_OK ? &self->index : &index);
    if (status == TPK_OK)
        self->index = index;
    return status;
}

typedef struct {
    const char *token;
    int64_t uses, texts;
    size_t last_text;
} tally;

typedef struct {
    word_table words;
    tally *tallies; /* By a word's number. */
    size_t capacity;
    size_t text; /* The one at hand, counted from 1. */
} census;

static tpk_status count_token(void *context, const char *token) {
    census *all = context;
    if (!*token || strcmp(token, UNKNOWN_TOKEN) == 0)
        return TPK_OK;
    const int32_t next = all->words.count;
    if ((size_t)next == all->capacity) {
        tally *tallies = tpk_reallocate(all->tallies, 2 * all->capacity + 256, sizeof *tallies);
        if (!tallies)
            return TPK_OUT_OF_MEMORY();
        all->tallies = tallies;
        all->capacity = 2 * all->capacity + 256;
    }
    int32_t number = 0;
    TPK_TRY(tpk_word_table_add(&all->words, token, &number));
    tally *own = &all->tallies[number];
    if (number == next)
        *own = (tally){.token = all->words.words[number]};
    own->uses++;
    own->texts += own->last_text != all->text;
    own->last_text = all->text;
    return TPK_OK;
}

/* Keras sorts by count and then by bytes, and reverses the whole. */
static int compare_tallies(const void *left, const void *right) {
    const tally *a = left, *b = right;
    return a->uses != b->uses ? (a->uses < b->uses ? 1 : -1) : strcmp(b->token, a->token);
}

static tpk_status keep_commonest(tpk_vectorizer *self, census *all, size_t text_count) {
    size_t count = (size_t)all->words.count;
    if (count == 0 || !all->tallies)
        return TPK_FAIL(TPK_ERROR_DATA, "the texts have no tokens to learn");
    qsort(all->tallies, count, sizeof *all->tallies, compare_tallies);
    if (self->max_tokens && count > (size_t)(self->max_tokens - reserved_ids(self)))
        count = (size_t)(self->max_tokens - reserved_ids(self));
    const char **tokens = tpk_allocate(count, sizeof *tokens);
    double *weights = tpk_allocate(count, sizeof *weights);
    for (size_t i = 0; tokens && weights && i < count; i++) {
        tokens[i] = all->tallies[i].token;
        weights[i] = log(1 + (double)text_count / (double)(1 + all->tallies[i].texts));
    }
    const tpk_numbers idf_weights = {weights, self->mode == OUTPUT_TF_IDF ? count : 0};
    const tpk_status status = tokens && weights
                                  ? tpk_set_vocabulary(self, (tpk_names){tokens, count}, idf_weights)
                                  : TPK_OUT_OF_MEMORY();
    tpk_release(tokens);
    tpk_release(weights);
    return status;
}

tpk_status tpk_vectorizer_adapt(tpk_vectorizer *vectorizer, tpk_names texts) {
    if (!vectorizer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_vectorizer_adapt was given a NULL vectorizer");
    if (vectorizer->is_tokenizer)
        return TPK_FAIL(TPK_ERROR_STATE,
                        "a Tokenizer keeps its file's word index; only a TextVectorization adapts");
    TPK_TRY(tpk_check_texts(texts, "texts"));
    census all = {0};
    tpk_status status = TPK_OK;
    while (status == TPK_OK && all.text < texts.count)
        status = tpk_visit_tokens(vectorizer, texts.items[all.text++], count_token, &all);
    if (status == TPK_OK)
        status = keep_commonest(vectorizer, &all, texts.count);
    tpk_word_table_clear(&all.words);
    tpk_release(all.tallies);
    return status;
}
