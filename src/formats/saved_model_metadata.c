/* Reads keras_metadata.pb, and rewrites its JSON as an .h5 file would have it. */
#include "formats/saved_model_metadata.h"

#include <json-c/json.h>
#include <limits.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "formats/saved_model_bytes.h"
#include "saved_model.pb-c.h"

enum { MOST_JSON_DEPTH = 200 };

/* NULL if `object` is no object, or its value for `key` is of another type. */
static json_object *member(const json_object *object, const char *key, json_type type) {
    json_object *value = NULL;
    return json_object_object_get_ex(object, key, &value) && json_object_is_type(value, type) ? value : NULL;
}

static const char *string_member(const json_object *object, const char *key) {
    return json_object_get_string(member(object, key, json_type_string));
}

static bool has_class(const json_object *object, const char *class_name) {
    const char *own = string_member(object, "class_name");
    return own && strcmp(own, class_name) == 0;
}

/* The plain value that stands in an .h5 for one that is wrapped to keep its Python type; else NULL. */
static json_object *wrapped_value(const json_object *value) {
    if (has_class(value, "__tuple__") || has_class(value, "TensorShape"))
        return member(value, "items", json_type_array);
    return has_class(value, "__bytes__") ? member(value, "value", json_type_string) : NULL;
}

/* Unwraps everything within `value`. It only replaces and removes, which cannot fail. */
static void simplify(json_object *value) {
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            json_object *item = json_object_array_get_idx(value, i);
            simplify(item);
            json_object *plain = wrapped_value(item);
            if (plain)
                json_object_array_put_idx(value, i, json_object_get(plain));
        }
    } else if (json_object_is_type(value, json_type_object)) {
        json_object_object_del(value, "shared_object_id");
        json_object_iter item;
        json_object_object_foreachC(value, item) {
            simplify(item.val);
            json_object *plain = wrapped_value(item.val);
            if (plain)
                json_object_object_add(value, item.key, json_object_get(plain));
        }
    }
}

static tpk_status parse_object(const char *text, json_object **object) {
    json_tokener *parser = json_tokener_new_ex(MOST_JSON_DEPTH);
    if (!parser)
        return TPK_OUT_OF_MEMORY();
    const size_t size = strlen(text) + 1;
    *object = size < INT_MAX ? json_tokener_parse_ex(parser, text, (int)size) : NULL;
    json_tokener_free(parser);
    if (json_object_is_type(*object, json_type_object))
        return TPK_OK;
    json_object_put(*object);
    return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb is damaged: a description is not a JSON object");
}

static tpk_status copy_text(const char *text, keras_file *file, const char **copy) {
    *copy = text ? tpk_arena_format(&file->memory, "%s", text) : NULL;
    return *copy ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static const char *json_text(json_object *value) {
    return json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}

/* A Sequential that was built by its first call may have its input shape only beside the config. An .h5 has
 * that within the config, under the same key. */
static tpk_status supply_input_shape(const json_object *model, json_object *config) {
    json_object *shape = member(model, "build_input_shape", json_type_array);
    const json_object *layers = member(config, "layers", json_type_array);
    if (!has_class(model, "Sequential") || !shape || !layers)
        return TPK_OK;
    const json_object *first = member(json_object_array_get_idx(layers, 0), "config", json_type_object);
    if (member(first, "batch_input_shape", json_type_array) ||
        member(config, "build_input_shape", json_type_array))
        return TPK_OK;
    if (json_object_object_add(config, "build_input_shape", shape) != 0)
        return TPK_OUT_OF_MEMORY();
    json_object_get(shape);
    return TPK_OK;
}

static tpk_status read_model(json_object *model, keras_file *file) {
    simplify(model);
    json_object *class_name = member(model, "class_name", json_type_string);
    if (!class_name)
        return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb is damaged: the model has no class");
    /* "model_config" is made by the code that writes .h5 files, but not every version stores it. */
    json_object *config = member(member(model, "model_config", json_type_object), "config", json_type_object);
    if (!config)
        config = member(model, "config", json_type_object);
    if (!config || json_object_object_length(config) == 0)
        return TPK_FAIL(
            TPK_ERROR_UNSUPPORTED,
            "the model is of the subclass %s and has no config, so only its Python code can rebuild it",
            json_object_get_string(class_name));
    TPK_TRY(supply_input_shape(model, config));
    const char *class_text = json_text(class_name), *config_text = json_text(config);
    if (class_text && config_text)
        file->model_config =
            tpk_arena_format(&file->memory, "{\"class_name\":%s,\"config\":%s}", class_text, config_text);
    if (!file->model_config)
        return TPK_OUT_OF_MEMORY();

    json_object *training = member(model, "training_config", json_type_object);
    if (training)
        TPK_TRY(copy_text(json_text(training), file, &file->training_config));
    const char *version = string_member(model, "keras_version");
    return version ? copy_text(version, file, &file->keras_version) : TPK_OK;
}

static tpk_status read_layer(json_object *description, described_layer *layer, keras_file *file) {
    const char *name = string_member(description, "name");
    if (!name)
        return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb is damaged: a layer has no name");
    const json_object *trainable = member(description, "trainable", json_type_boolean);
    layer->trainable = !trainable || json_object_get_boolean(trainable);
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
        json_object *description = NULL;
        TPK_TRY(parse_object(saved->nodes[i]->json, &description));
        const tpk_status status = read_layer(description, layer, file);
        json_object_put(description);
        TPK_TRY(status);
    }
    if (!file->model_config)
        return TPK_FAIL(TPK_ERROR_FORMAT, "keras_metadata.pb does not describe a model");
    return TPK_OK;
}
