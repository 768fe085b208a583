/* Reading a file's vectorizer and class names. */
#include "base/config_json.h"
#include "formats/dialect.h"
#include "formats/text_parts.h"

/* Counts the references to a layer's outputs, which are lists of its name and two numbers, and renames them
 * unless `new_name` is NULL. */
static int find_references(config *tree, const char *name, const char *new_name) {
    if (!tree)
        return 0;
    if (tree->kind == CONFIG_LIST && tree->first && text_is(tree->first->string, name) &&
        config_is(tree->first->next, CONFIG_INTEGER)) {
        tree->first->string = new_name ? new_name : name;
        return 1;
    }
    int count = 0;
    for (config *item = tree->first; item; item = item->next)
        count += find_references(item, name, new_name);
    return count;
}

static bool alone_reads_input(config *settings, config *input, config *layer) {
    const char *name = has_class(input, "InputLayer") ? string_setting_of(input, "name") : NULL;
    config *own_calls = tpk_config_find(layer, "inbound_nodes");
    if (!name || config_count(own_calls) != 1 || find_references(own_calls, name, NULL) != 1)
        return false;
    for (config *other = layer->next; other; other = other->next)
        if (has_class(other, "InputLayer") ||
            find_references(tpk_config_find(other, "inbound_nodes"), name, NULL))
            return false;
    return !find_references(tpk_config_find(settings, "output_layers"), name, NULL);
}

/* Keras's vocabulary.txt has a token on each line, the reserved ones too. Windows ends each with "\r\n". */
static config *split_lines(config_builder *builder, const char *text) {
    const char *unknown = strstr(text, UNKNOWN_TOKEN);
    const char *ending = unknown && unknown[strlen(UNKNOWN_TOKEN)] == '\r' ? "\r\n" : "\n";
    config *list = tpk_config_new(builder, CONFIG_LIST);
    for (char *line = tpk_arena_format(builder->memory, "%s", text), *end = NULL; line;
         line = end ? end + strlen(ending) : NULL) {
        end = strstr(line, ending);
        if (end)
            *end = '\0';
        tpk_config_append(list, tpk_config_string(builder, line));
    }
    builder->failed |= list && !list->first;
    return list;
}

/* They may be padded to max_tokens. */
static config *list_idf_weights(config_builder *builder, const keras_file *file, int count) {
    config *list = tpk_config_new(builder, CONFIG_LIST);
    for (size_t index = 0; index < file->layer_count; index++) {
        const stored_layer *group = &file->layers[index];
        const stored_weight *own = group->weights;
        if (group->weight_count != 1 || !text_is(own->name, IDF_WEIGHTS) || !own->values ||
            own->shape.rank != 1)
            continue;
        for (int i = 0; i < count && i < own->shape.dims[0]; i++)
            tpk_config_append(list, tpk_config_real(builder, own->values[i]));
        break;
    }
    return list;
}

/* A layer that was adapted has its vocabulary beside the config. */
static tpk_status take_vocabulary(config_builder *builder, const keras_file *file, config *settings) {
    if (config_is(tpk_config_get(settings, "vocabulary"), CONFIG_LIST) || !file->vocabulary_text)
        return TPK_OK;
    const int count = config_count(
        tpk_config_set(builder, settings, "vocabulary", split_lines(builder, file->vocabulary_text)));
    const config *size = tpk_config_get(settings, "vocabulary_size");
    if (text_is(tpk_config_get_string(settings, "output_mode"), "tf_idf"))
        tpk_config_set(builder, settings, IDF_WEIGHTS, list_idf_weights(builder, file, count));
    if (builder->failed)
        return TPK_OUT_OF_MEMORY();
    if (config_is(size, CONFIG_INTEGER) && size->integer != count)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "its vocabulary.txt has %d lines for %lld tokens; Keras cannot store a token with a "
                        "line break there",
                        count, (long long)size->integer);
    return TPK_OK;
}

/* The config of an InputLayer for the vectorizer's rows. It keeps any batch size that `old` has. */
static config *describe_rows(config_builder *builder, const tpk_vectorizer *vectorizer, const config *old,
                             const char *name) {
    const config *old_shape =
        tpk_config_get(old, tpk_config_get(old, "batch_shape") ? "batch_shape" : "batch_input_shape");
    const int64_t width = tpk_vectorizer_width(vectorizer);
    config *settings = tpk_config_new(builder, CONFIG_OBJECT);
    config *shape =
        tpk_config_set(builder, settings, "batch_input_shape", tpk_config_new(builder, CONFIG_LIST));
    tpk_config_append(shape, old_shape && old_shape->first ? tpk_config_copy(builder, old_shape->first)
                                                           : tpk_config_new(builder, CONFIG_NULL));
    tpk_config_append(shape, width == TPK_ANY ? tpk_config_new(builder, CONFIG_NULL)
                                              : tpk_config_integer(builder, width));
    tpk_config_set_string(builder, settings, "dtype", vectorizer->mode == OUTPUT_INT ? "int32" : "float32");
    tpk_config_set_string(builder, settings, "name", name);
    return settings;
}

tpk_status tpk_lift_text_layer(config_builder *builder, config *model, keras_file *file, notes *unsupported) {
    config *settings = tpk_config_find(model, "config"), *layers = tpk_config_find(settings, "layers");
    config *input = layers ? layers->first : NULL;
    config *layer = input && has_class(input, "InputLayer") ? input->next : input;
    const char *name = string_setting_of(layer, "name");
    const bool is_stack = has_class(model, "Sequential");
    if (!layer || !name || !has_class(layer, TEXT_VECTORIZATION) || tpk_is_custom_object(layer))
        return TPK_OK;
    if (!is_stack && !alone_reads_input(settings, input, layer))
        return TPK_OK;
    config *own = tpk_config_find(layer, "config");
    tpk_vectorizer *vectorizer = NULL;
    tpk_status status = take_vocabulary(builder, file, own);
    if (status == TPK_OK)
        status = tpk_vectorizer_from_config(builder->memory, TEXT_VECTORIZATION, own, &vectorizer);
    if (status == TPK_ERROR_MEMORY)
        return status;
    if (status != TPK_OK)
        tpk_note(unsupported, "layer \"%s\" (%s): %s", name, TEXT_VECTORIZATION, tpk_last_error());
    /* Even a layer that is refused is replaced, so that the rest of the model is checked without false
     * alarms. */
    config *rows = describe_rows(builder, vectorizer ? vectorizer : &(tpk_vectorizer){0},
                                 tpk_config_get(input, "config"), name);
    tpk_vectorizer_free(vectorizer);
    file->text_layer = own;
    if (!is_stack)
        find_references(tpk_config_find(settings, "input_layers"), string_setting_of(input, "name"), name);
    tpk_config_set(builder, layer, "config", rows);
    tpk_config_set_string(builder, layer, "class_name", "InputLayer");
    tpk_config_set(builder, layer, "inbound_nodes", tpk_config_new(builder, CONFIG_LIST));
    layers->first = layer;
    return builder->failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}

tpk_status tpk_read_text_parts(keras_file *file, tpk_names *class_names, tpk_vectorizer **vectorizer) {
    config *record = NULL;
    if (file->text_record) {
        TPK_TRY(tpk_config_from_json(&file->memory, file->text_record, "the record of its text and classes",
                                     &record));
        const config *version = tpk_config_get(record, "version");
        if (!config_is(version, CONFIG_INTEGER) || version->integer != TEXT_RECORD_VERSION)
            return TPK_FAIL(
                TPK_ERROR_UNSUPPORTED,
                "the record of its text and classes has version %lld, and libtpukeras %s reads version %d",
                version ? (long long)version->integer : 0, TPK_VERSION, TEXT_RECORD_VERSION);
    }
    TPK_TRY(tpk_names_from_config(&file->memory, tpk_config_get(record, "class_names"), "class_names",
                                  class_names));
    if (file->text_layer)
        return tpk_vectorizer_from_config(&file->memory, TEXT_VECTORIZATION, file->text_layer, vectorizer);
    const config *stored = tpk_config_get(record, "vectorizer");
    return stored ? tpk_vectorizer_from_config(&file->memory, class_name_of(stored),
                                               tpk_config_get(stored, "config"), vectorizer)
                  : TPK_OK;
}
