/* Vectorizers to and from configs. */
#include "formats/vectorizer_config.h"

#include "base/options.h"
#include "formats/dialect.h"

config *tpk_names_to_config(config_builder *builder, tpk_names names) {
    config *list = tpk_config_new(builder, CONFIG_LIST);
    for (size_t i = 0; i < names.count; i++)
        tpk_config_append(list, tpk_config_string(builder, names.items[i]));
    return list;
}

tpk_status tpk_names_from_config(arena *memory, const config *list, const char *what, tpk_names *names) {
    const char **items = tpk_arena_allocate(memory, (size_t)config_count(list), sizeof *items);
    if (!items)
        return TPK_OUT_OF_MEMORY();
    *names = (tpk_names){items, 0};
    for (const config *item = config_is(list, CONFIG_LIST) ? list->first : NULL; item; item = item->next) {
        if (!item->string)
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s has an item that is not a string", what);
        items[names->count++] = item->string;
    }
    return TPK_OK;
}

static config *name_or_null(config_builder *builder, const char *name) {
    return text_is(name, "none") ? tpk_config_new(builder, CONFIG_NULL) : tpk_config_string(builder, name);
}

static config *number_or_null(config_builder *builder, int64_t number, int64_t none) {
    return number == none ? tpk_config_new(builder, CONFIG_NULL) : tpk_config_integer(builder, number);
}

static config *write_ngrams(config_builder *builder, const tpk_vectorizer *self) {
    config *widths = tpk_config_new(builder, CONFIG_LIST);
    bool counts_up = true;
    for (int i = 0; i < self->ngram_count; i++) {
        tpk_config_append(widths, tpk_config_integer(builder, self->ngram_widths[i]));
        counts_up &= self->ngram_widths[i] == i + 1;
    }
    return counts_up ? number_or_null(builder, self->ngram_count, 1) : widths;
}

static config *write_layer(config_builder *builder, const tpk_vectorizer *self) {
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set(builder, settings, "max_tokens", number_or_null(builder, self->max_tokens, 0));
    tpk_config_set(builder, settings, "standardize",
                   name_or_null(builder, tpk_standardization_names[self->standardize]));
    tpk_config_set(builder, settings, "split", name_or_null(builder, tpk_splitting_names[self->split]));
    tpk_config_set(builder, settings, "ngrams", write_ngrams(builder, self));
    tpk_config_set_string(builder, settings, "output_mode", tpk_output_mode_names[self->mode]);
    tpk_config_set(builder, settings, "output_sequence_length",
                   number_or_null(builder, self->padding.length, 0));
    tpk_config_set_bool(builder, settings, "pad_to_max_tokens", self->pad_to_max_tokens);
    tpk_config_set(builder, settings, "vocabulary",
                   tpk_names_to_config(builder, tpk_vectorizer_vocabulary(self)));
    config *weights =
        tpk_config_set(builder, settings, "idf_weights",
                       tpk_config_new(builder, self->index.idf_weights ? CONFIG_LIST : CONFIG_NULL));
    for (int32_t id = 0; self->index.idf_weights && id < self->index.size; id++)
        tpk_config_append(weights, tpk_config_real(builder, self->index.idf_weights[id]));
    return settings;
}

static config *write_tokenizer(config_builder *builder, const tpk_vectorizer *self) {
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, settings, "filters", self->filters);
    tpk_config_set_string(builder, settings, "split", self->separator);
    tpk_config_set_bool(builder, settings, "lower", self->standardize == LOWER_ONLY);
    tpk_config_set_bool(builder, settings, "char_level", self->split == SPLIT_CHARACTERS);
    tpk_config_set(builder, settings, "start_char", number_or_null(builder, self->start_id, NO_ID));
    tpk_config_set(builder, settings, "oov_char", number_or_null(builder, self->unknown_id, NO_ID));
    tpk_config_set(builder, settings, "maxlen", number_or_null(builder, self->padding.length, 0));
    tpk_config_set_string(builder, settings, "padding", self->padding.pads_end ? "post" : "pre");
    tpk_config_set_string(builder, settings, "truncating", self->padding.cuts_end ? "post" : "pre");
    tpk_config_set_integer(builder, settings, "value", self->padding.value);
    config *words = tpk_config_set(builder, settings, "word_index", tpk_config_new(builder, CONFIG_OBJECT));
    for (int32_t i = 0; i < self->index.words.count; i++)
        tpk_config_add(builder, words, self->index.words.words[i],
                       tpk_config_integer(builder, self->index.ids[i]));
    return settings;
}

config *tpk_vectorizer_to_config(config_builder *builder, const tpk_vectorizer *vectorizer) {
    return (vectorizer->is_tokenizer ? write_tokenizer : write_layer)(builder, vectorizer);
}

static tpk_optional_int64 get_integer(const config *settings, const char *key) {
    const config *value = tpk_config_get(settings, key);
    const bool is_set = config_is_number(value) && value->real >= INT32_MIN && value->real <= INT32_MAX;
    return (tpk_optional_int64){is_set ? (int64_t)value->real : 0, is_set};
}

static tpk_optional_bool get_bool(const config *settings, const char *key) {
    const config *value = tpk_config_get(settings, key);
    return (tpk_optional_bool){!tpk_config_is_false(value), value != NULL};
}

static tpk_status get_numbers(arena *memory, const config *settings, const char *key, tpk_numbers *numbers) {
    const config *list = tpk_config_get(settings, key);
    double *items = tpk_arena_allocate(memory, (size_t)config_count(list), sizeof *items);
    if (!items)
        return TPK_OUT_OF_MEMORY();
    *numbers = (tpk_numbers){items, 0};
    for (const config *item = list ? list->first : NULL; item; item = item->next) {
        if (!config_is_number(item))
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s has an item that is not a number", key);
        items[numbers->count++] = item->real;
    }
    return TPK_OK;
}

static tpk_status get_step(const config *settings, const char *key, const char **name) {
    const config *value = tpk_config_get(settings, key);
    *name = config_is(value, CONFIG_NULL) ? "none" : tpk_config_get_string(settings, key);
    if (value && !*name)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "its %s is a Python function, %s", key,
                        tpk_object_name(value) ? tpk_object_name(value) : "without a name");
    return TPK_OK;
}

static tpk_status read_layer(arena *memory, const config *settings, tpk_vectorizer **vectorizer) {
    tpk_text_vectorization_options options = {
        .struct_size = sizeof options,
        .max_tokens = get_integer(settings, "max_tokens").value,
        .ngrams = get_integer(settings, "ngrams").value,
        .output_mode = tpk_config_get_string(settings, "output_mode"),
        .output_sequence_length = get_integer(settings, "output_sequence_length").value,
        .pad_to_max_tokens = get_bool(settings, "pad_to_max_tokens").value};
    const char *encoding = tpk_config_get_string(settings, "encoding");
    if (get_bool(settings, "ragged").value)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "its output is ragged");
    if (encoding && !same_ignoring_case(encoding, "utf-8") && !same_ignoring_case(encoding, "utf8"))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "its encoding is %s, not UTF-8", encoding);
    TPK_TRY(get_step(settings, "standardize", &options.standardize));
    TPK_TRY(get_step(settings, "split", &options.split));
    TPK_TRY(get_numbers(memory, settings, "ngrams", &options.ngram_widths));
    TPK_TRY(get_numbers(memory, settings, "idf_weights", &options.idf_weights));
    TPK_TRY(tpk_names_from_config(memory, tpk_config_get(settings, "vocabulary"), "the vocabulary",
                                  &options.vocabulary));
    if (options.vocabulary.count == 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "its vocabulary is not in the file; adapt it, and save a .keras");
    return tpk_text_vectorization_new(&options, vectorizer);
}

void tpk_take_tokenizer_arguments(const config *settings, tpk_tokenizer_options *options) {
    options->num_words = options->num_words ? options->num_words : get_integer(settings, "num_words").value;
    options->filters = options->filters ? options->filters : tpk_config_get_string(settings, "filters");
    options->split = options->split ? options->split : tpk_config_get_string(settings, "split");
    if (!bool_is_given(options->lower))
        options->lower = get_bool(settings, "lower");
    if (!bool_is_given(options->char_level))
        options->char_level = get_bool(settings, "char_level");
    const config *unknown = tpk_config_get(settings, "oov_token");
    if (!unknown || unknown->kind == CONFIG_NULL || options->oov_token || int64_is_given(options->oov_char))
        return;
    options->oov_token = unknown->string;
    if (!unknown->string) /* Such as True. Fitting gave it the first index. */
        options->oov_char.value = 1 + (int64_t)options->index_from;
}

tpk_status tpk_vectorizer_from_config(arena *memory, const char *class_name, const config *settings,
                                      tpk_vectorizer **vectorizer) {
    if (text_is(class_name, TEXT_VECTORIZATION))
        return read_layer(memory, settings, vectorizer);
    const tpk_pad_sequences_options padding = {.struct_size = sizeof padding,
                                               .maxlen = get_integer(settings, "maxlen").value,
                                               .padding = tpk_config_get_string(settings, "padding"),
                                               .truncating = tpk_config_get_string(settings, "truncating"),
                                               .value = (int32_t)get_integer(settings, "value").value};
    tpk_tokenizer_options options = {.pad_sequences = &padding,
                                     .start_char = get_integer(settings, "start_char"),
                                     .oov_char = get_integer(settings, "oov_char")};
    tpk_take_tokenizer_arguments(settings, &options);
    return tpk_tokenizer_new(tpk_config_get(settings, "word_index"), &options, vectorizer);
}
