/* Loading the JSON of Keras's Tokenizer, or a bare word index. */
#include "base/config_json.h"
#include "base/options.h"
#include "formats/dialect.h"
#include "formats/vectorizer_config.h"
#include "text/text_stream.h"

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
    const char *class_name = class_name_of(root);
    if (class_name && !text_is(class_name, "Tokenizer"))
        return TPK_FAIL(TPK_ERROR_FORMAT, "it holds a %s, not a Tokenizer", class_name);
    config *settings = class_name ? tpk_config_find(root, "config") : root;
    config *word_index = tpk_config_find(settings, "word_index");
    if (!class_name && (!word_index || config_is_number(word_index)))
        return tpk_tokenizer_new(root, options, vectorizer);
    if (word_index && word_index->string)
        TPK_TRY(tpk_config_from_json(memory, word_index->string, "its word_index", &word_index));
    TPK_TRY(check_arguments(settings));
    tpk_take_tokenizer_arguments(settings, options);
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
