/* Saving a model's weights, and matching a file's weights to a model's. */
#include "formats/weights_file.h"

#include <string.h>

#include "model/model.h"
#include "tpukeras/weights.h"

enum { FIRST_WORD_ID = 4 };

static tpk_status describe_layer(tpk_layer *layer, arena *memory, stored_layer *stored) {
    stored_weight *weights = tpk_arena_allocate(memory, (size_t)layer->weight_count, sizeof *weights);
    if (!weights)
        return TPK_OUT_OF_MEMORY();
    *stored = (stored_layer){layer->name, weights, (size_t)layer->weight_count};
    for (int i = 0; i < layer->weight_count; i++) {
        weight *own = &layer->weights[i];
        TPK_TRY(tpk_weight_initialize(own));
        weights[i] = (stored_weight){
            tpk_arena_format(memory, "%s/%s%s:0", layer->name, layer->class->weight_scope, own->name),
            own->shape, own->values};
        if (!weights[i].name)
            return TPK_OUT_OF_MEMORY();
    }
    return TPK_OK;
}

static tpk_status describe_model(const tpk_model *model, const tpk_vocabulary *vocabulary,
                                 weights_file *file) {
    file->layer_count = (size_t)model->layer_count;
    file->layers = tpk_arena_allocate(&file->memory, file->layer_count, sizeof(stored_layer));
    if (!file->layers)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->layer_count; i++)
        TPK_TRY(describe_layer(model->layers[i], &file->memory, &file->layers[i]));
    if (!vocabulary)
        return TPK_OK;
    file->word_count = (size_t)(tpk_vocabulary_size(vocabulary) - FIRST_WORD_ID);
    file->words = tpk_arena_allocate(&file->memory, file->word_count, sizeof(char *));
    if (!file->words)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < file->word_count; i++)
        file->words[i] = tpk_vocabulary_word(vocabulary, FIRST_WORD_ID + (int64_t)i);
    return TPK_OK;
}

static tpk_status check_path(const char *path) {
    return path && *path ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "the path of the weights file is empty");
}

tpk_status tpk_model_save_weights(tpk_model *model, const char *path,
                                  const tpk_save_weights_options *options) {
    tpk_save_weights_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(check_path(path));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_save_weights_options"));
    weights_file file = {0};
    tpk_status status = describe_model(model, given.vocabulary, &file);
    if (status == TPK_OK)
        status = tpk_write_keras_h5(path, &file);
    tpk_arena_clear(&file.memory);
    return status;
}

static tpk_status match_layer(const tpk_layer *layer, const stored_layer *stored, const char *path,
                              const float **sources) {
    if (stored->weight_count != (size_t)layer->weight_count)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "%s: layer \"%s\" has %d weights, but \"%s\", in its place in the file, has %zu",
                        path, layer->name, layer->weight_count, stored->name, stored->weight_count);
    for (int i = 0; i < layer->weight_count; i++) {
        const weight *own = &layer->weights[i];
        if (!tpk_shape_equal(&own->shape, &stored->weights[i].shape))
            return TPK_FAIL(TPK_ERROR_SHAPE,
                            "%s: the %s of layer \"%s\" has the shape %s, but \"%s\" in the file has %s",
                            path, own->name, layer->name, tpk_shape_text(&own->shape).text,
                            stored->weights[i].name, tpk_shape_text(&stored->weights[i].shape).text);
        sources[i] = stored->weights[i].values;
    }
    return TPK_OK;
}

/* Finds the values in the file for each of the model's weights. */
static tpk_status match_layers(const tpk_model *model, const weights_file *file, const char *path,
                               const float **sources) {
    size_t in_model = 0, in_file = 0;
    for (int i = 0; i < model->layer_count; i++)
        in_model += model->layers[i]->weight_count > 0;
    for (size_t i = 0; i < file->layer_count; i++)
        in_file += file->layers[i].weight_count > 0;
    if (in_model != in_file)
        return TPK_FAIL(TPK_ERROR_SHAPE, "%s has %zu layers with weights, but the model has %zu", path,
                        in_file, in_model);
    const stored_layer *stored = file->layers;
    for (int i = 0; i < model->layer_count; i++) {
        const tpk_layer *layer = model->layers[i];
        if (layer->weight_count == 0)
            continue;
        while (stored->weight_count == 0)
            stored++;
        TPK_TRY(match_layer(layer, stored++, path, sources));
        sources += layer->weight_count;
    }
    return TPK_OK;
}

static tpk_status assign_weights(tpk_model *model, weights_file *file, const char *path) {
    const float **sources = tpk_arena_allocate(&file->memory, (size_t)model->weight_count, sizeof(float *));
    if (!sources)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(match_layers(model, file, path, sources));
    for (int i = 0; i < model->weight_count; i++)
        TPK_TRY(tpk_weight_allocate(model->weights[i].weight));
    /* Nothing can fail from here on. */
    for (int i = 0; i < model->weight_count; i++) {
        weight *own = model->weights[i].weight;
        memcpy(own->values, sources[i], (size_t)tpk_shape_elements(&own->shape) * sizeof(float));
        own->has_values = true;
    }
    model->graph->weights_version++;
    return TPK_OK;
}

tpk_status tpk_model_load_weights(tpk_model *model, const char *path,
                                  const tpk_load_weights_options *options) {
    tpk_load_weights_options given;
    weights_file file;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(check_path(path));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_load_weights_options"));
    TPK_TRY(tpk_read_keras_h5(path, &file));
    const tpk_status status = assign_weights(model, &file, path);
    tpk_arena_clear(&file.memory);
    return status;
}

tpk_status tpk_vocabulary_load(const char *path, tpk_vocabulary **vocabulary) {
    weights_file file;
    TPK_TRY(check_path(path));
    if (!vocabulary)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_vocabulary_load needs a place for the vocabulary");
    TPK_TRY(tpk_read_keras_h5(path, &file));
    const tpk_status status = file.words ? tpk_vocabulary_new(file.words, file.word_count, vocabulary)
                                         : TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s holds no vocabulary", path);
    tpk_arena_clear(&file.memory);
    return status;
}
