/* Vectorizers to and from configs, and from a Tokenizer's JSON. */
#include "formats/vectorizer_config.h"

#include "base/config_json.h"
#include "base/options.h"
#include "data/text_stream.h"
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
    tpk_config_set(builder, settings, "output_mode",
                   tpk_config_string(builder, tpk_output_mode_names[self->mode]));
    tpk_config_set(builder, settings, "output_sequence_length",
                   number_or_null(builder, self->padding.length, 0));
    tpk_config_set(builder, settings, "pad_to_max_tokens", tpk_config_bool(builder, self->pad_to_max_tokens));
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
    tpk_config_set(builder, settings, "filters", tpk_config_string(builder, self->filters));
    tpk_config_set(builder, settings, "split", tpk_config_string(builder, self->separator));
    tpk_config_set(builder, settings, "lower", tpk_config_bool(builder, self->standardize == LOWER_ONLY));
    tpk_config_set(builder, settings, "char_level",
                   tpk_config_bool(builder, self->split == SPLIT_CHARACTERS));
    tpk_config_set(builder, settings, "start_char", number_or_null(builder, self->start_id, NO_ID));
    tpk_config_set(builder, settings, "oov_char", number_or_null(builder, self->unknown_id, NO_ID));
    tpk_config_set(builder, settings, "maxlen", number_or_null(builder, self->padding.length, 0));
    tpk_config_set(builder, settings, "padding",
                   tpk_config_string(builder, self->padding.pads_end ? "post" : "pre"));
    tpk_config_set(builder, settings, "truncating",
                   tpk_config_string(builder, self->padding.cuts_end ? "post" : "pre"));
    tpk_config_set(builder, settings, "value", tpk_config_integer(builder, self->padding.value));
    config *words = tpk_config_set(builder, settings, "word_index", tpk_config_new(builder, CONFIG_OBJECT));
    for (int32_t i = 0; i < self->index.words.count; i++) {
        /* The words are distinct, and tpk_config_set would search them all for each. */
        config *id = tpk_config_append(words, tpk_config_integer(builder, self->index.ids[i]));
        if (id)
            id->key = self->index.words.words[i];
    }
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
    if (encoding && strcasecmp(encoding, "utf-8") != 0 && strcasecmp(encoding, "utf8") != 0)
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

/* Fills in what the options leave open from the keys of Keras's Tokenizer. */
static void take_arguments(const config *settings, tpk_tokenizer_options *options) {
    options->num_words = options->num_words ? options->num_words : get_integer(settings, "num_words").value;
    options->filters = options->filters ? options->filters : tpk_config_get_string(settings, "filters");
    options->split = options->split ? options->split : tpk_config_get_string(settings, "split");
    if (!options->lower.is_set && !options->lower.value)
        options->lower = get_bool(settings, "lower");
    if (!options->char_level.is_set && !options->char_level.value)
        options->char_level = get_bool(settings, "char_level");
    const config *unknown = tpk_config_get(settings, "oov_token");
    if (!unknown || unknown->kind == CONFIG_NULL || options->oov_token || options->oov_char.is_set ||
        options->oov_char.value)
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
    take_arguments(settings, &options);
    return tpk_tokenizer_new(tpk_config_get(settings, "word_index"), &options, vectorizer);
}

/* An argument of another kind would be passed over, and its default would silently give other ids. */
static tpk_status check_arguments(const config *settings) {
    static const struct {
        const char *key, *what;
        config_kind first, last;
    } arguments[] = {{"num_words", "a number", CONFIG_INTEGER, CONFIG_REAL},
                     {"filters", "a string", CONFIG_STRING, CONFIG_STRING},
                     {"split", "a string", CONFIG_STRING, CONFIG_STRING},
                     {"lower", "true or false", CONFIG_BOOL, CONFIG_INTEGER},
                     {"char_level", "true or false", CONFIG_BOOL, CONFIG_INTEGER}};
    for (size_t i = 0; i < TPK_COUNT(arguments); i++) {
        const config *value = tpk_config_get(settings, arguments[i].key);
        if (value && value->kind != CONFIG_NULL &&
            (value->kind < arguments[i].first || value->kind > arguments[i].last))
            return TPK_FAIL(TPK_ERROR_FORMAT, "its %s must be %s", arguments[i].key, arguments[i].what);
    }
    return TPK_OK;
}

static tpk_status read_json(arena *memory, const char *text, tpk_tokenizer_options *options,
                            tpk_vectorizer **vectorizer) {
    config *root = NULL;
    TPK_TRY(tpk_config_from_json(memory, text, "it", &root));
    /* Keras's to_json gives a string, which many programs pass to json.dump once more. */
    if (root->string)
        TPK_TRY(tpk_config_from_json(memory, root->string, "the string that it holds", &root));
    const char *class_name = tpk_config_get_string(root, "class_name");
    if (class_name && !text_is(class_name, "Tokenizer"))
        return TPK_FAIL(TPK_ERROR_FORMAT, "it holds a %s, not a Tokenizer", class_name);
    config *settings = class_name ? tpk_config_find(root, "config") : root;
    config *word_index = tpk_config_find(settings, "word_index");
    if (!class_name && (!word_index || config_is_number(word_index)))
        return tpk_tokenizer_new(root, options, vectorizer);
    if (word_index && word_index->string)
        TPK_TRY(tpk_config_from_json(memory, word_index->string, "its word_index", &word_index));
    TPK_TRY(check_arguments(settings));
    take_arguments(settings, options);
    return tpk_tokenizer_new(word_index, options, vectorizer);
}

static tpk_status read_text(const char *path, byte_buffer *text) {
    stream *input = NULL;
    tpk_status status = tpk_text_open(path, NULL, &input);
    for (size_t before = SIZE_MAX;
         status == TPK_OK && text->size != before && text->size <= MAX_JSON_BYTES;) {
        before = text->size;
        status = tpk_stream_read_line(input, MAX_JSON_BYTES, text);
    }
    tpk_stream_close(input);
    return status;
}

tpk_status tpk_tokenizer_load(const char *path, const tpk_tokenizer_options *options,
                              tpk_vectorizer **vectorizer) {
    tpk_tokenizer_options given;
    if (!path || !vectorizer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_tokenizer_load needs %s",
                        path ? "a place for the vectorizer" : "a path");
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_tokenizer_options"));
    if (ends_with(path, ".pickle") || ends_with(path, ".pkl"))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s is a Python pickle; save tokenizer.to_json() instead",
                        path);
    byte_buffer text = {0};
    arena memory = {0};
    tpk_status status = read_text(path, &text);
    if (status == TPK_OK) {
        status = read_json(&memory, text.size ? text.bytes : "", &given, vectorizer);
        if (status != TPK_OK)
            tpk_set_error("cannot load %s: %s", path, tpk_last_error());
    }
    tpk_release(text.bytes);
    tpk_arena_clear(&memory);
    return status;
}
