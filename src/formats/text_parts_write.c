/* Adding a vectorizer and class names to a file. */
#include "base/config_json.h"
#include "formats/dialect.h"
#include "formats/text_parts.h"

/* The %s are the name of the input of strings, twice, and its shape; then its shape and its name. */
#define STRING_INPUT                                                                             \
    "{\"module\": \"keras.layers\", \"class_name\": \"InputLayer\", \"registered_name\": null, " \
    "\"inbound_nodes\": [], \"name\": \"%s\", "                                                  \
    "\"config\": {\"name\": \"%s\", \"dtype\": \"string\", \"batch_shape\": %s}}"
#define CALL_ON_STRINGS                                                    \
    "[{\"kwargs\": {}, \"args\": [{\"class_name\": \"__keras_tensor__\", " \
    "\"config\": {\"shape\": %s, \"dtype\": \"string\", \"keras_history\": [\"%s\", 0, 0]}}]}]"

static tpk_status parse_part(arena *memory, const char *text, config **part) {
    return text ? tpk_config_from_json(memory, text, "a part of the config", part) : TPK_OUT_OF_MEMORY();
}

/* "text", unless a layer has that name. NULL if out of memory. */
static const char *unused_name(arena *memory, const config *layers) {
    const char *name = "text";
    for (const config *entry = layers->first; entry && name;) {
        const bool taken = text_is(string_setting_of(entry, "name"), name);
        name = taken ? tpk_arena_format(memory, "raw_%s", name) : name;
        entry = taken ? layers->first : entry->next;
    }
    return name;
}

/* The layer takes the place and the name of the InputLayer, so the calls that read that need no change. */
static tpk_status insert_layer(config_builder *builder, config *model, const tpk_vectorizer *vectorizer) {
    arena *memory = builder->memory;
    config *settings = tpk_config_find(model, "config"), *layers = tpk_config_find(settings, "layers");
    config *layer = layers->first, *input = NULL, *calls = NULL;
    const char *name = unused_name(memory, layers);
    /* With the other shape, Keras would give the rows of counts another rank. It takes data of both. */
    const char *rows = vectorizer->split == SPLIT_NOTHING ? "[null, 1]" : "[null]";
    TPK_TRY(
        parse_part(memory, name ? tpk_arena_format(memory, STRING_INPUT, name, name, rows) : NULL, &input));
    TPK_TRY(parse_part(memory, tpk_arena_format(memory, CALL_ON_STRINGS, rows, name), &calls));
    const config *old = tpk_config_get(layer, "config"), *batch = tpk_config_get(old, "batch_shape")->first;
    config *shape = tpk_config_find(tpk_config_find(input, "config"), "batch_shape");
    shape->first->kind = batch->kind;
    shape->first->integer = batch->integer;
    config *own = tpk_vectorizer_to_config(builder, vectorizer);
    tpk_config_set(builder, own, "name", tpk_config_copy(builder, tpk_config_get(old, "name")));
    tpk_config_set(builder, layer, "config", own);
    tpk_config_set_string(builder, layer, "class_name", TEXT_VECTORIZATION);
    input->next = layer;
    layers->first = input;
    if (has_class(model, "Sequential")) {
        tpk_config_remove(input, "name");
        tpk_config_remove(input, "inbound_nodes");
        tpk_config_set(builder, tpk_config_find(model, "build_config"), "input_shape",
                       tpk_config_copy(builder, shape));
    } else {
        tpk_config_set(builder, layer, "inbound_nodes", calls);
        tpk_config_find(settings, "input_layers")->first->string = name;
    }
    return TPK_OK;
}

/* Keras looks for the idf weights in the groups of both the layer and its lookup, padded as a row is. */
static tpk_status add_groups(keras_file *file, const tpk_vectorizer *vectorizer) {
    const bool has_weights = vectorizer->mode == OUTPUT_TF_IDF;
    const int64_t width = has_weights ? tpk_vectorizer_width(vectorizer) : 0;
    stored_layer *groups = tpk_arena_allocate(&file->memory, file->layer_count + 2, sizeof *groups);
    stored_weight *weight = tpk_arena_allocate(&file->memory, 1, sizeof *weight);
    float *values = tpk_arena_allocate(&file->memory, (size_t)width, sizeof *values);
    if (!groups || !weight || !values)
        return TPK_OUT_OF_MEMORY();
    if (has_weights)
        memcpy(values, vectorizer->index.idf_weights, (size_t)vectorizer->index.size * sizeof *values);
    *weight = (stored_weight){.name = IDF_WEIGHTS, .shape = TPK_SHAPE(width), .values = values};
    file->layers = memcpy(groups, file->layers, file->layer_count * sizeof *groups);
    groups[file->layer_count++] = (stored_layer){"layers/text_vectorization", weight, has_weights};
    groups[file->layer_count++] =
        (stored_layer){"layers/text_vectorization/_lookup_layer", weight, has_weights};
    return TPK_OK;
}

static tpk_status add_layer(config_builder *builder, keras_file *file, const tpk_vectorizer *vectorizer) {
    config *model = NULL;
    TPK_TRY(parse_part(&file->memory, file->model_config, &model));
    TPK_TRY(insert_layer(builder, model, vectorizer));
    TPK_TRY(tpk_config_to_json(builder, model, &file->model_config));
    return add_groups(file, vectorizer);
}

tpk_status tpk_add_text_parts(keras_file *file, tpk_names class_names, const tpk_vectorizer *vectorizer) {
    config_builder builder = {.memory = &file->memory};
    if (vectorizer && !vectorizer->is_tokenizer && file->container == CONTAINER_KERAS) {
        TPK_TRY(add_layer(&builder, file, vectorizer));
        vectorizer = NULL;
    }
    if (!vectorizer && class_names.count == 0)
        return TPK_OK;
    config *record = tpk_config_new(&builder, CONFIG_OBJECT);
    tpk_config_set_integer(&builder, record, "version", TEXT_RECORD_VERSION);
    tpk_config_set(&builder, record, "class_names", tpk_names_to_config(&builder, class_names));
    if (vectorizer) {
        config *stored =
            tpk_config_set(&builder, record, "vectorizer", tpk_config_new(&builder, CONFIG_OBJECT));
        tpk_config_set_string(&builder, stored, "class_name",
                              vectorizer->is_tokenizer ? "Tokenizer" : TEXT_VECTORIZATION);
        tpk_config_set(&builder, stored, "config", tpk_vectorizer_to_config(&builder, vectorizer));
    }
    return tpk_config_to_json(&builder, record, &file->text_record);
}
