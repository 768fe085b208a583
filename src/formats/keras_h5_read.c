/* Reading an HDF5 file of Keras's: what every one may hold, and Keras 2's layout. */
#include <string.h>

#include "formats/hdf5_read.h"
#include "formats/keras_h5.h"

static tpk_status read_names(hdf5_image *image, hid_t group, const char *list, arena *memory,
                             string_list *names) {
    if (tpk_hdf5_has_attribute(group, list))
        return tpk_hdf5_read_strings(image, group, list, memory, names);
    const int mark = image->handle_count;
    for (size_t part = 0; tpk_hdf5_has_attribute(group, name_of_part(list, part).text); part++) {
        TPK_TRY(tpk_hdf5_read_strings(image, group, name_of_part(list, part).text, memory, names));
        tpk_hdf5_close_since(image, mark);
    }
    return TPK_OK;
}

tpk_status tpk_read_weights(hdf5_image *image, hid_t group, const string_list *names, arena *memory,
                            stored_layer *layer) {
    layer->weights = tpk_arena_allocate(memory, names->count, sizeof *layer->weights);
    if (!layer->weights)
        return TPK_OUT_OF_MEMORY();
    layer->weight_count = names->count;
    const int mark = image->handle_count;
    for (size_t i = 0; i < names->count; i++) {
        layer->weights[i].name = names->items[i];
        TPK_TRY(tpk_hdf5_read_tensor(image, group, memory, &layer->weights[i]));
        tpk_hdf5_close_since(image, mark);
    }
    return TPK_OK;
}

static tpk_status read_layer(hdf5_image *image, hid_t parent, arena *memory, stored_layer *layer) {
    hid_t group = -1;
    string_list names = {0};
    TPK_TRY(tpk_hdf5_open_group(image, parent, layer->name, &group));
    TPK_TRY(read_names(image, group, WEIGHT_NAMES, memory, &names));
    return tpk_read_weights(image, group, &names, memory, layer);
}

static tpk_status read_layers(hdf5_image *image, hid_t parent, keras_file *file) {
    string_list names = {0};
    TPK_TRY(read_names(image, parent, LAYER_NAMES, &file->memory, &names));
    file->layers = tpk_arena_allocate(&file->memory, names.count, sizeof *file->layers);
    if (!file->layers)
        return TPK_OUT_OF_MEMORY();
    file->layer_count = names.count;
    const int mark = image->handle_count;
    for (size_t i = 0; i < names.count; i++) {
        file->layers[i].name = names.items[i];
        const tpk_status status = read_layer(image, parent, &file->memory, &file->layers[i]);
        if (status != TPK_OK)
            return TPK_FAIL(status, "layer \"%s\": %s", names.items[i], tpk_last_error());
        tpk_hdf5_close_since(image, mark);
    }
    return TPK_OK;
}

/* A subclassed model can own weights outside its layers. Dropping them would load a different model. */
static tpk_status refuse_top_level_weights(hdf5_image *image, hid_t parent, arena *memory) {
    if (!tpk_hdf5_has_member(parent, TOP_LEVEL_WEIGHTS))
        return TPK_OK;
    hid_t group = -1;
    string_list names = {0};
    TPK_TRY(tpk_hdf5_open_group(image, parent, TOP_LEVEL_WEIGHTS, &group));
    TPK_TRY(read_names(image, group, WEIGHT_NAMES, memory, &names));
    if (names.count > 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "the weight \"%s\" belongs to the model itself, not to a layer", names.items[0]);
    return TPK_OK;
}

static tpk_status read_vocabulary(hdf5_image *image, keras_file *file) {
    const char *text = NULL;
    size_t size = 0;
    TPK_TRY(tpk_hdf5_read_bytes(image, image->root, VOCABULARY, &file->memory, &text, &size));
    if (size > 0 && text[size - 1] != '\0')
        return TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" ends in the middle of a word", VOCABULARY);
    for (size_t i = 0; i < size; i++)
        file->word_count += text[i] == '\0';
    file->words = tpk_arena_allocate(&file->memory, file->word_count, sizeof *file->words);
    if (!file->words)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < file->word_count; i++) {
        file->words[i] = text;
        text += strlen(text) + 1;
    }
    return TPK_OK;
}

static tpk_status check_version(hdf5_image *image) {
    int64_t version = 0;
    TPK_TRY(tpk_hdf5_read_integer(image, image->root, FORMAT_VERSION_NAME, &version));
    return tpk_check_format_version(version);
}

/* Leaves `text` as it is if there is no such attribute. */
static tpk_status read_text(hdf5_image *image, hid_t object, const char *name, arena *memory,
                            const char **text) {
    if (!tpk_hdf5_has_attribute(object, name))
        return TPK_OK;
    string_list strings = {0};
    TPK_TRY(tpk_hdf5_read_strings(image, object, name, memory, &strings));
    if (strings.count != 1)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the attribute \"%s\" is not one string", name);
    *text = strings.items[0];
    return TPK_OK;
}

static tpk_status read_optimizer(hdf5_image *image, keras_file *file) {
    file->optimizer.name = OPTIMIZER_WEIGHTS;
    const tpk_status status = read_layer(image, image->root, &file->memory, &file->optimizer);
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "the optimizer: %s", tpk_last_error());
}

/* `group` lists the layers: it is the root in a file of weights, and model_weights in a whole model. */
static tpk_status read_listed_layout(hdf5_image *image, hid_t group, keras_file *file) {
    file->container = CONTAINER_H5;
    if (!file->keras_version)
        TPK_TRY(read_text(image, group, KERAS_VERSION, &file->memory, &file->keras_version));
    TPK_TRY(read_text(image, group, "backend", &file->memory, &file->backend));
    TPK_TRY(read_text(image, image->root, MODEL_CONFIG, &file->memory, &file->model_config));
    TPK_TRY(read_text(image, image->root, TRAINING_CONFIG, &file->memory, &file->training_config));
    TPK_TRY(refuse_top_level_weights(image, group, &file->memory));
    TPK_TRY(read_layers(image, group, file));
    const bool has_optimizer = group != image->root && tpk_hdf5_has_member(image->root, OPTIMIZER_WEIGHTS);
    return has_optimizer ? read_optimizer(image, file) : TPK_OK;
}

static tpk_status read_either_layout(hdf5_image *image, keras_file *file) {
    hid_t group = image->root;
    if (!has_names(group, LAYER_NAMES) && tpk_hdf5_has_member(group, MODEL_WEIGHTS))
        TPK_TRY(tpk_hdf5_open_group(image, image->root, MODEL_WEIGHTS, &group));
    if (has_names(group, LAYER_NAMES))
        return read_listed_layout(image, group, file);
    if (tpk_has_vars_layout(image->root))
        return tpk_read_vars_layout(image, file);
    return TPK_FAIL(TPK_ERROR_FORMAT, "it is an HDF5 file, but not one of Keras's: it has no %s and no %s",
                    LAYER_NAMES, VARS);
}

static tpk_status read_contents(hdf5_image *image, void *result) {
    parsed_file *parsed = result;
    keras_file *file = &parsed->file;
    parsed->is_ours = tpk_hdf5_has_attribute(image->root, FORMAT_VERSION_NAME);
    if (parsed->is_ours)
        TPK_TRY(check_version(image));
    TPK_TRY(read_text(image, image->root, KERAS_VERSION, &file->memory, &file->keras_version));
    TPK_TRY(read_text(image, image->root, TEXT_RECORD, &file->memory, &file->text_record));
    TPK_TRY(read_either_layout(image, file));
    return tpk_hdf5_has_member(image->root, VOCABULARY) ? read_vocabulary(image, file) : TPK_OK;
}

tpk_status tpk_parse_keras_h5(const uint8_t *bytes, size_t size, parsed_file *parsed) {
    return tpk_hdf5_load(bytes, size, read_contents, parsed);
}
