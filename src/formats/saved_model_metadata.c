/* Reads keras_metadata.pb, and rewrites its JSON as an .h5 file would have it. */
#include "formats/saved_model_metadata.h"

#include <string.h>

#include "base/config_json.h"
#include "base/file.h"
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/protobuf.h"
#include "saved_model.pb-c.h"

/* NULL if `object` is no object, or its value for `key` is of another kind. */
static config *member(config *object, const char *key, config_kind kind) {
    config *value = tpk_config_find(object, key);
    return config_is(value, kind) ? value : NULL;
}

/* Throughout `value`, makes plain each string that is wrapped to keep its Python type, as an .h5 has it. */
static void simplify(config *value) {
    const char *bytes = has_class(value, "__bytes__") ? tpk_config_get_string(value, "value") : NULL;
    if (bytes)
        *value = (config){.kind = CONFIG_STRING, .string = bytes, .key = value->key, .next = value->next};
    if (value->kind == CONFIG_OBJECT)
        tpk_config_remove(value, "shared_object_id");
    for (config *item = value->first; item; item = item->next)
        simplify(item);
}

static tpk_status parse_object(arena *memory, const char *text, config **object) {
    const tpk_status status = tpk_config_from_json(memory, text, "a description", object);
    if (status == TPK_ERROR_MEMORY || (status == TPK_OK && config_is(*object, CONFIG_OBJECT)))
        return status;
    return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb is damaged: a description is not a JSON object");
}

static tpk_status copy_text(const char *text, keras_file *file, const char **copy) {
    *copy = tpk_arena_format(&file->memory, "%s", text);
    return *copy ? TPK_OK : TPK_OUT_OF_MEMORY();
}

/* A Sequential that was built by its first call may have its input shape only beside the config. An .h5 has
 * that within the config, under the same key. */
static void supply_input_shape(config_builder *builder, config *model, config *settings) {
    const config *shape = member(model, "build_input_shape", CONFIG_LIST);
    const config *layers = member(settings, "layers", CONFIG_LIST);
    if (!has_class(model, "Sequential") || !shape || !layers)
        return;
    config *first = member(layers->first, "config", CONFIG_OBJECT);
    if (!member(first, "batch_input_shape", CONFIG_LIST) &&
        !member(settings, "build_input_shape", CONFIG_LIST))
        tpk_config_set(builder, settings, "build_input_shape", tpk_config_copy(builder, shape));
}

static tpk_status read_model(config *model, keras_file *file) {
    simplify(model);
    const char *class_name = class_name_of(model);
    if (!class_name)
        return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb is damaged: the model has no class");
    /* "model_config" is made by the code that writes .h5 files, but not every version stores it. */
    config *settings = member(member(model, "model_config", CONFIG_OBJECT), "config", CONFIG_OBJECT);
    if (!settings)
        settings = member(model, "config", CONFIG_OBJECT);
    if (!settings || !settings->first)
        return TPK_FAIL(
            TPK_ERROR_UNSUPPORTED,
            "the model is of the subclass %s and has no config, so only its Python code can rebuild it",
            class_name);
    config_builder builder = {.memory = &file->memory};
    supply_input_shape(&builder, model, settings);
    config *whole = tpk_config_new(&builder, CONFIG_OBJECT);
    tpk_config_set_string(&builder, whole, "class_name", class_name);
    tpk_config_set(&builder, whole, "config", tpk_config_copy(&builder, settings));
    TPK_TRY(tpk_config_to_json(&builder, whole, &file->model_config));

    const config *training = member(model, "training_config", CONFIG_OBJECT);
    if (training)
        TPK_TRY(tpk_config_to_json(&builder, training, &file->training_config));
    const char *version = tpk_config_get_string(model, "keras_version");
    return version ? copy_text(version, file, &file->keras_version) : TPK_OK;
}

static tpk_status read_layer(config *description, described_layer *layer, keras_file *file) {
    const char *name = tpk_config_get_string(description, "name");
    if (!name)
        return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb is damaged: a layer has no name");
    const config *trainable = member(description, "trainable", CONFIG_BOOL);
    layer->trainable = !trainable || trainable->integer;
    TPK_TRY(copy_text(name, file, &layer->name));
    return layer->node_id == 0 ? read_model(description, file) : TPK_OK;
}

static tpk_status unpack_file(const char *directory, arena *scratch, void **message) {
    const char *path = tpk_arena_format(scratch, "%s/keras_metadata.pb", directory);
    if (!path)
        return TPK_OUT_OF_MEMORY();
    void *bytes = NULL;
    size_t size = 0;
    tpk_status status = tpk_read_file(path, &bytes, &size);
    if (status == TPK_ERROR_NOT_FOUND)
        return TPK_FAIL(
            TPK_ERROR_UNSUPPORTED,
            "it has no keras_metadata.pb, so it does not describe Keras layers. tf.keras writes that "
            "file in model.save(); tf.saved_model.save() and model.export() do not");
    TPK_TRY(status);
    status = tpk_unpack_message(&tpk_saved__metadata__descriptor, (byte_span){bytes, size},
                                "keras_metadata.pb", scratch, message);
    tpk_release(bytes);
    return status;
}

tpk_status tpk_read_keras_metadata(const char *directory, arena *scratch, keras_metadata *metadata,
                                   keras_file *file) {
    void *message = NULL;
    TPK_TRY(unpack_file(directory, scratch, &message));
    const TpkSaved__Metadata *saved = message;
    *metadata =
        (keras_metadata){.layers = tpk_arena_allocate(scratch, saved->n_nodes, sizeof(described_layer))};
    if (!metadata->layers)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < saved->n_nodes; i++) {
        if (strcmp(saved->nodes[i]->identifier, "_tf_keras_metric") == 0)
            continue;
        described_layer *layer = &metadata->layers[metadata->layer_count++];
        layer->node_id = saved->nodes[i]->node_id;
        config *description = NULL;
        TPK_TRY(parse_object(scratch, saved->nodes[i]->json, &description));
        TPK_TRY(read_layer(description, layer, file));
    }
    if (!file->model_config)
        return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb does not describe a model");
    return TPK_OK;
}
