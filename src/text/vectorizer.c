/* Making vectorizers from their options. */
#include "text/vectorizer.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "text/utf8.h"

const char *const tpk_standardization_names[] = {"lower_and_strip_punctuation", "lower", "strip_punctuation",
                                                 "none"};
const char *const tpk_splitting_names[] = {"whitespace", "character", "none"};
const char *const tpk_output_mode_names[] = {"int", "multi_hot", "count", "tf_idf"};

static const char DEFAULT_FILTERS[] = "!\"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n";

static tpk_status choose(const char *const *names, size_t count, const char *name, const char *option,
                         int *place) {
    const char *const *row = name ? tpk_find_row(names, count, sizeof *names, name, option) : names;
    *place = row ? (int)(row - names) : 0;
    return row ? TPK_OK : TPK_ERROR_ARGUMENT;
}

static tpk_status read_ngrams(const tpk_text_vectorization_options *given, tpk_vectorizer *self) {
    const tpk_numbers widths = given->ngram_widths;
    if (widths.count > 0 && (given->ngrams || !widths.items))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        widths.items ? "give ngrams or ngram_widths, not both" : "ngram_widths is NULL");
    const int64_t count = widths.count ? (int64_t)widths.count : given->ngrams ? given->ngrams : 1;
    TPK_TRY(tpk_check_between(count, 1, MAX_NGRAM, widths.count ? "the number of ngram_widths" : "ngrams"));
    for (; self->ngram_count < count; self->ngram_count++) {
        const double width = widths.count ? widths.items[self->ngram_count] : self->ngram_count + 1;
        if (!(width >= 1 && width <= MAX_NGRAM && width == floor(width)))
            return TPK_FAIL(TPK_ERROR_ARGUMENT,
                            "ngram_widths has %g; each must be a whole number from 1 to %d", width,
                            MAX_NGRAM);
        self->ngram_widths[self->ngram_count] = (int)width;
    }
    return TPK_OK;
}

static tpk_status read_layer_options(const tpk_text_vectorization_options *given, tpk_vectorizer *self) {
    int standardize = 0, split = 0, mode = 0;
    TPK_TRY(choose(tpk_standardization_names, TPK_COUNT(tpk_standardization_names), given->standardize,
                   "standardize", &standardize));
    TPK_TRY(choose(tpk_splitting_names, TPK_COUNT(tpk_splitting_names), given->split, "split", &split));
    TPK_TRY(choose(tpk_output_mode_names, TPK_COUNT(tpk_output_mode_names), given->output_mode, "output_mode",
                   &mode));
    *self = (tpk_vectorizer){.standardize = (standardization)standardize,
                             .split = (splitting)split,
                             .unknown_id = mode == OUTPUT_INT,
                             .start_id = NO_ID,
                             .max_tokens = given->max_tokens,
                             .pad_to_max_tokens = given->pad_to_max_tokens,
                             .mode = (output_mode)mode,
                             .padding = {given->output_sequence_length, true, true, 0}};
    TPK_TRY(read_ngrams(given, self));
    if (given->max_tokens)
        TPK_TRY(tpk_check_between(given->max_tokens, reserved_ids(self) + 1, INT32_MAX, "max_tokens"));
    else if (given->pad_to_max_tokens)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "pad_to_max_tokens needs max_tokens");
    if (given->output_sequence_length && mode != OUTPUT_INT)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "output_sequence_length is only for the output_mode \"int\"");
    if (given->output_sequence_length)
        TPK_TRY(tpk_check_between(given->output_sequence_length, 1, INT32_MAX, "output_sequence_length"));
    const bool is_given = given->vocabulary.count > 0 || given->idf_weights.count > 0;
    return is_given ? tpk_set_vocabulary(self, given->vocabulary, given->idf_weights) : TPK_OK;
}

/* Gives the caller what was made, or frees it. */
static tpk_status hand_over(tpk_status status, tpk_vectorizer *made, tpk_vectorizer **vectorizer) {
    if (status == TPK_OK)
        *vectorizer = made;
    else
        tpk_vectorizer_free(made);
    return status;
}

tpk_status tpk_text_vectorization_new(const tpk_text_vectorization_options *options,
                                      tpk_vectorizer **vectorizer) {
    tpk_text_vectorization_options given;
    if (!vectorizer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_text_vectorization_new needs a place for the vectorizer");
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_text_vectorization_options"));
    tpk_vectorizer *made = tpk_allocate(1, sizeof *made);
    return made ? hand_over(read_layer_options(&given, made), made, vectorizer) : TPK_OUT_OF_MEMORY();
}

static tpk_status read_id(tpk_optional_int64 option, const char *name, int32_t *id) {
    TPK_TRY(tpk_check_between(option.value, 0, MAX_WORDS, name));
    *id = (int32_t)int64_or(option, NO_ID);
    return TPK_OK;
}

/* Words from num_words up are left out, since Keras treats them just as it treats unknown ones. */
static tpk_status read_word_index(const config *word_index, const tpk_tokenizer_options *given,
                                  tpk_vectorizer *self) {
    const int64_t limit = given->num_words ? given->num_words : INT64_MAX;
    int64_t highest = max64(max64(self->unknown_id, self->start_id), self->padding.value);
    size_t count = 0;
    for (const config *word = word_index->first; word; word = word->next, count++) {
        if (word->kind != CONFIG_INTEGER || word->integer < 0 || word->integer > MAX_WORDS)
            return TPK_FAIL(TPK_ERROR_FORMAT,
                            "the index of the word \"%.80s\" is not a whole number from 0 to %d", word->key,
                            MAX_WORDS);
        const int64_t id = word->integer + given->index_from;
        if (given->oov_token && strcmp(word->key, given->oov_token) == 0)
            self->unknown_id = (int32_t)id;
        highest = id < limit || id == self->unknown_id ? max64(highest, id) : highest;
    }
    if (count == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the word index is empty; was the Tokenizer fitted?");
    if (given->oov_token && self->unknown_id == NO_ID)
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "the oov_token \"%s\" is not in the word index",
                        given->oov_token);
    TPK_TRY(tpk_token_index_open(&self->index, (int32_t)highest + 1, count));
    for (const config *word = word_index->first; word; word = word->next) {
        TPK_TRY(tpk_check_utf8(word->key));
        if (word->integer + given->index_from < limit)
            TPK_TRY(tpk_token_index_add(&self->index, word->key, (int32_t)word->integer + given->index_from));
    }
    return TPK_OK;
}

static tpk_status read_tokenizer(const config *word_index, const tpk_tokenizer_options *given,
                                 tpk_vectorizer *self) {
    *self = (tpk_vectorizer){.is_tokenizer = true,
                             .standardize = bool_or(given->lower, true) ? LOWER_ONLY : UNCHANGED,
                             .split = bool_or(given->char_level, false) ? SPLIT_CHARACTERS : SPLIT_WORDS,
                             .filters = tpk_copy_string(given->filters ? given->filters : DEFAULT_FILTERS),
                             .separator = tpk_copy_string(given->split ? given->split : " ")};
    if (!self->filters || !self->separator)
        return TPK_OUT_OF_MEMORY();
    if (tpk_check_utf8(self->filters) != TPK_OK || tpk_check_utf8(self->separator) != TPK_OK)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "filters or split: %s", tpk_last_error());
    if (!*self->separator && self->split == SPLIT_WORDS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "split is empty; for single characters, set char_level");
    TPK_TRY(tpk_read_padding(given->pad_sequences, &self->padding));
    TPK_TRY(tpk_check_between(self->padding.value, 0, MAX_WORDS, "the padding's value"));
    TPK_TRY(tpk_check_between(given->num_words, 0, INT64_MAX, "num_words"));
    TPK_TRY(tpk_check_between(given->index_from, 0, MAX_WORDS, "index_from"));
    TPK_TRY(read_id(given->start_char, "start_char", &self->start_id));
    TPK_TRY(read_id(given->oov_char, "oov_char", &self->unknown_id));
    if (given->oov_token && self->unknown_id != NO_ID)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "give oov_token or oov_char, not both");
    return read_word_index(word_index, given, self);
}

tpk_status tpk_tokenizer_new(const config *word_index, const tpk_tokenizer_options *given,
                             tpk_vectorizer **vectorizer) {
    if (!config_is(word_index, CONFIG_OBJECT))
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "it has no word index, which is a JSON object from words to numbers");
    tpk_vectorizer *made = tpk_allocate(1, sizeof *made);
    return made ? hand_over(read_tokenizer(word_index, given, made), made, vectorizer) : TPK_OUT_OF_MEMORY();
}

static tpk_status copy_parts(const tpk_vectorizer *self, tpk_vectorizer *copy) {
    const token_index *index = &self->index;
    *copy = *self;
    copy->index = (token_index){0};
    copy->filters = self->is_tokenizer ? tpk_copy_string(self->filters) : NULL;
    copy->separator = self->is_tokenizer ? tpk_copy_string(self->separator) : NULL;
    if (self->is_tokenizer && (!copy->filters || !copy->separator))
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_token_index_open(&copy->index, index->size, (size_t)index->words.count));
    if (!self->is_tokenizer)
        copy->index.tokens[self->unknown_id] = UNKNOWN_TOKEN;
    for (int32_t i = 0; i < index->words.count; i++)
        TPK_TRY(tpk_token_index_add(&copy->index, index->words.words[i], index->ids[i]));
    if (!index->idf_weights)
        return TPK_OK;
    copy->index.idf_weights = tpk_allocate((size_t)index->size, sizeof(float));
    if (!copy->index.idf_weights)
        return TPK_OUT_OF_MEMORY();
    memcpy(copy->index.idf_weights, index->idf_weights, (size_t)index->size * sizeof(float));
    return TPK_OK;
}

tpk_status tpk_vectorizer_copy(const tpk_vectorizer *self, tpk_vectorizer **copy) {
    tpk_vectorizer *made = tpk_allocate(1, sizeof *made);
    return made ? hand_over(copy_parts(self, made), made, copy) : TPK_OUT_OF_MEMORY();
}

void tpk_vectorizer_free(tpk_vectorizer *vectorizer) {
    if (!vectorizer)
        return;
    tpk_token_index_clear(&vectorizer->index);
    tpk_release(vectorizer->filters);
    tpk_release(vectorizer->separator);
    tpk_release(vectorizer);
}
