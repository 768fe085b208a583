/* Lays a model out as the contents of one of Keras's files. */
#include "base/config_json.h"
#include "formats/compose.h"
#include "formats/merged_masks.h"

/* Such as "LSTM/lstm_cell/kernel:0". Layers of different nested models may have the same name, and `copy`
 * then tells them apart. */
static const char *h5_name(composer *self, placed_weight place, size_t copy) {
    arena *memory = self->builder.memory;
    const char *cell = tpk_cell_name(place.layer);
    const char *owner =
        copy ? tpk_arena_format(memory, "%s/%zu", place.layer->name, copy) : place.layer->name;
    return owner ? tpk_arena_format(memory, "%s/%s%s%s%s", owner, cell ? cell : "", cell ? "/" : "",
                                    self->target.keras == 2 ? tpk_keras2_weight_name(place)
                                                            : place.weight->name,
                                    self->target.keras == 2 ? ":0" : "")
                 : NULL;
}

static tpk_status store_as_integer(arena *memory, stored_weight *count) {
    int64_t *integer = tpk_arena_allocate(memory, 1, sizeof *integer);
    if (!integer)
        return TPK_OUT_OF_MEMORY();
    *integer = *count->values > 0 && *count->values < 0x1p63F ? (int64_t)*count->values : 0;
    *count = (stored_weight){count->name, .integers = integer};
    return TPK_OK;
}

static tpk_status fill_group(composer *self, const layer_spec *layer, stored_layer *group) {
    arena *memory = self->builder.memory;
    weight_list list;
    TPK_TRY(tpk_list_group(memory, layer, &list));
    group->weights = tpk_arena_allocate(memory, list.count + 1, sizeof *group->weights);
    if (!group->weights)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < list.count; i++) {
        const placed_weight place = list.items[i];
        size_t copy = 0;
        for (size_t before = 0; before < i; before++)
            copy += text_is(list.items[before].layer->name, place.layer->name) &&
                    text_is(list.items[before].weight->name, place.weight->name);
        const char *name = self->target.container == CONTAINER_H5 ? h5_name(self, place, copy)
                                                                  : tpk_arena_format(memory, "%zu", i);
        if (!name)
            return TPK_OUT_OF_MEMORY();
        stored_weight *stored = &group->weights[group->weight_count++];
        *stored = (stored_weight){.name = name, .shape = place.weight->shape, .values = place.weight->values};
        if (is_count(place))
            TPK_TRY(store_as_integer(memory, stored));
    }
    return TPK_OK;
}

static tpk_status compose_h5_groups(composer *self, const model_spec *model, keras_file *file) {
    file->layers = tpk_arena_allocate(&file->memory, (size_t)model->layer_count + 1, sizeof *file->layers);
    if (!file->layers)
        return TPK_OUT_OF_MEMORY();
    const bool stack = tpk_is_stack(model);
    for (const layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        if (stack && is_input_layer(layer))
            continue;
        stored_layer *group = &file->layers[file->layer_count++];
        group->name = layer->name;
        TPK_TRY(fill_group(self, layer, group));
    }
    return TPK_OK;
}

static tpk_status compose_vars_groups(composer *self, const model_spec *model, keras_file *file) {
    vars_list list;
    TPK_TRY(tpk_list_vars(&file->memory, model, &list));
    file->layers = tpk_arena_allocate(&file->memory, list.count, sizeof *file->layers);
    if (!file->layers)
        return TPK_OUT_OF_MEMORY();
    file->layer_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        file->layers[i].name = list.items[i].path;
        if (!list.items[i].layer)
            continue;
        const layer_spec part = group_part(&list.items[i]);
        TPK_TRY(fill_group(self, &part, &file->layers[i]));
    }
    return TPK_OK;
}

/* Names the other Keras's file if that can hold the layers. */
static const char *other_choice(const composer *self, const model_spec *model) {
    const bool to_keras2 = self->target.keras == 3;
    composer other = {
        .builder = self->builder,
        .target = {.container = to_keras2 ? CONTAINER_H5 : CONTAINER_KERAS, .keras = to_keras2 ? 2 : 3}};
    tpk_check_merged_masks(&other.builder, model, other.target.keras, &other.refused);
    tpk_compose_model(&other, model);
    if (other.refused.count > 0 || other.builder.failed)
        return "";
    return to_keras2 ? " (save it as .h5, which is for Keras 2 by default)"
                     : " (save it as .keras, for Keras 3)";
}

static tpk_status compose_configs(composer *self, const model_spec *model, const training_spec *training,
                                  keras_file *file) {
    tpk_check_merged_masks(&self->builder, model, self->target.keras, &self->refused);
    config *architecture = tpk_compose_model(self, model);
    const char *advice = self->refused.count > 0 ? other_choice(self, model) : "";
    config *settings = training ? tpk_compose_training(self, model, training) : NULL;
    if (self->refused.count > 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "Keras %d would compute this model differently%s:%s",
                        self->target.keras, advice, self->refused.text);
    if (self->target.container == CONTAINER_KERAS)
        tpk_config_set(&self->builder, architecture, "compile_config", settings);
    else if (settings)
        TPK_TRY(tpk_config_to_json(&self->builder, settings, &file->training_config));
    return tpk_config_to_json(&self->builder, architecture, &file->model_config);
}

tpk_status tpk_compose_file(const model_spec *model, const training_spec *training, save_target target,
                            keras_file *file) {
    const bool h5 = target.container == CONTAINER_H5, vars_only = target.container == CONTAINER_WEIGHTS_H5;
    if (!h5 && !vars_only && target.container != CONTAINER_KERAS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "only an .h5, a .weights.h5 or a .keras can be saved");
    if (target.keras != 3 && !(h5 && target.keras == 2))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "an .h5 can be saved for Keras 2 or 3, and other files for Keras 3; "
                        "this one is for Keras %d",
                        target.keras);
    composer self = {.builder = {.memory = &file->memory}, .target = target};
    file->container = target.container;
    file->keras_version = target.keras == 2 ? "2.19.0" : "3.15.0";
    if (!target.weights_only && !vars_only)
        TPK_TRY(compose_configs(&self, model, training, file));
    if (self.drops_masks)
        file->keras_version = "3.16.0";
    if (training && (vars_only || !target.weights_only))
        TPK_TRY(tpk_compose_state(&self, model, training, &file->optimizer));
    return h5 ? compose_h5_groups(&self, model, file) : compose_vars_groups(&self, model, file);
}
