/* Finds each of a model's weights among a file's tensors: by order, by name or by Keras 3's paths. */
#include "base/array.h"
#include "base/text.h"
#include "base/word_table.h"
#include "formats/image_dialects.h"

typedef struct {
    keras_file *file;
    match_rules rules;
    notes *left_out, *warnings;
    bool *taken; /* For each of the file's groups. */
} matcher;

static void forget_values(const layer_spec *layers, int count) {
    for (const layer_spec *layer = layers; layer < layers + count; layer++) {
        if (layer->nested)
            forget_values(layer->nested->layers, layer->nested->layer_count);
        for (int i = 0; i < layer->weight_count; i++)
            layer->weights[i].values = NULL;
    }
}

static bool has_weights(const layer_spec *layer) {
    for (int i = 0; layer->nested && i < layer->nested->layer_count; i++)
        if (has_weights(&layer->nested->layers[i]))
            return true;
    return layer->weight_count > 0;
}

static void warn_about_gates(const matcher *self, const layer_spec *layer) {
    const keras_file *file = self->file;

    const char *gates = tpk_config_get_string(innermost_options(layer), "recurrent_activation");
    if ((!gates || text_is(gates, "sigmoid")) && file->container == CONTAINER_H5 && !file->model_config &&
        tpk_keras_version(file, NULL) < KERAS_2_3)
        tpk_note(
            self->warnings,
            "layer \"%s\" has sigmoid gates, but its weights are from before Keras 2.3, whose default was "
            "hard_sigmoid; the file does not say which they were trained with",
            layer->name);
}

static tpk_status take_tensor(const matcher *self, placed_weight wanted, stored_weight tensor) {
    const stored_weight *stored = &tensor;
    TPK_TRY(tpk_convert_kernel(self->file, wanted, &tensor, self->warnings));
    if (is_count(wanted) && tensor.integers && tensor.shape.rank == 0) {
        float *count = tpk_arena_allocate(&self->file->memory, 1, sizeof *count);
        if (!count)
            return TPK_OUT_OF_MEMORY();
        *count = (float)*tensor.integers;
        tensor.values = count;
    }
    if (!tpk_shape_equal(&wanted.weight->shape, &stored->shape))
        return TPK_FAIL(TPK_ERROR_SHAPE, "layer \"%s\": its %s has shape %s, but the file's has %s",
                        wanted.layer->name, wanted.weight->name, tpk_shape_text(&wanted.weight->shape).text,
                        tpk_shape_text(&stored->shape).text);
    if (!stored->values)
        return TPK_FAIL(TPK_ERROR_SHAPE, "layer \"%s\": the file has integers for its %s", wanted.layer->name,
                        wanted.weight->name);
    wanted.weight->values = stored->values;
    return TPK_OK;
}

static bool is_called(const char *stored, const char *name) {
    return strcspn(stored, ":") == strlen(name) && starts_with(stored, name);
}

/* Whether a stored name is such as "base/LSTM/lstm_cell/kernel:0" for this weight. */
static bool is_named_for(const char *stored, placed_weight place) {
    const char *slash = strrchr(stored, '/');
    const size_t layer = strlen(place.layer->name);
    if (!slash ||
        !(is_called(slash + 1, place.weight->name) || is_called(slash + 1, tpk_keras2_weight_name(place))))
        return false;
    for (const char *part = stored; part < slash; part = strchr(part, '/') + 1)
        if (strncmp(part, place.layer->name, layer) == 0 && part[layer] == '/')
            return true;
    return false;
}

/* The order in a nested model's group depends on what was frozen, by rules that differ between versions and
 * by flags that a model does not keep, such as that of a trainable layer in a frozen model. So where each
 * weight has just one stored name, the names decide. */
static tpk_status follow_stored_names(arena *memory, const stored_layer *group, weight_list *wanted) {
    if (wanted->count == 0 || wanted->count != group->weight_count)
        return TPK_OK;
    placed_weight *ordered = tpk_arena_allocate(memory, wanted->count, sizeof *ordered);
    if (!ordered)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < wanted->count; i++) {
        size_t matches = 0, place = 0;
        for (size_t at = 0; at < group->weight_count; at++)
            if (is_named_for(group->weights[at].name, wanted->items[i])) {
                matches++;
                place = at;
            }
        if (matches != 1 || ordered[place].weight)
            return TPK_OK;
        ordered[place] = wanted->items[i];
    }
    wanted->items = ordered;
    return TPK_OK;
}

static tpk_status take_group(const matcher *self, const layer_spec *layer, const stored_layer *group) {
    arena *memory = &self->file->memory;
    weight_list wanted;
    TPK_TRY(tpk_list_group(memory, layer, &wanted));
    if (layer->nested)
        TPK_TRY(follow_stored_names(memory, group, &wanted));
    size_t found = 0, at = 0;
    while (found < wanted.count && at < group->weight_count) {
        const placed_weight next = wanted.items[found];
        size_t converted = 0;
        TPK_TRY(tpk_convert_cell(memory, next, &group->weights[at], group->weight_count - at, &converted));
        if (!converted)
            TPK_TRY(take_tensor(self, next, group->weights[at]));
        /* cuDNN's gates have always been sigmoids. */
        if (next.weight == next.layer->weights && tpk_cell_gates(next.layer, next.weight) > 1 &&
            converted != CELL_WEIGHTS)
            warn_about_gates(self, next.layer);
        found += converted ? CELL_WEIGHTS : 1;
        at += converted ? converted : 1;
    }
    if (found != wanted.count || at != group->weight_count)
        return TPK_FAIL(TPK_ERROR_SHAPE, "layer \"%s\" has %zu weights, but the file's \"%s\" has %zu",
                        layer->name, wanted.count, group->name, group->weight_count);
    return TPK_OK;
}

/* Turns a mismatch into a note, if the rules allow that. */
static tpk_status excuse(const matcher *self, tpk_status status) {
    if (status != TPK_ERROR_SHAPE || !self->rules.skip_mismatch)
        return status;
    tpk_note(self->left_out, "%s", tpk_last_error());
    return TPK_OK;
}

static tpk_status match_layer(const matcher *self, const layer_spec *layer, size_t group) {
    self->taken[group] = true;
    const tpk_status status = take_group(self, layer, &self->file->layers[group]);
    if (status != TPK_OK)
        forget_values(layer, 1);
    return excuse(self, status);
}

static tpk_status match_by_order(const matcher *self, const model_spec *model) {
    const keras_file *file = self->file;
    size_t in_model = 0, in_file = 0, group = 0;
    for (int i = 0; i < model->layer_count; i++)
        in_model += has_weights(&model->layers[i]);
    for (size_t i = 0; i < file->layer_count; i++)
        in_file += file->layers[i].weight_count > 0;
    if (in_model != in_file)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "the model has %zu layers with weights, but the file has %zu; load by name to "
                        "take those that they share",
                        in_model, in_file);
    for (int i = 0; i < model->layer_count; i++) {
        if (!has_weights(&model->layers[i]))
            continue;
        while (file->layers[group].weight_count == 0)
            group++;
        TPK_TRY(match_layer(self, &model->layers[i], group++));
    }
    return TPK_OK;
}

static tpk_status match_by_name(const matcher *self, const model_spec *model) {
    const keras_file *file = self->file;
    for (const layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        size_t group = 0;
        while (group < file->layer_count && !text_is(file->layers[group].name, layer->name))
            group++;
        if (group < file->layer_count)
            TPK_TRY(match_layer(self, layer, group));
        else if (has_weights(layer))
            tpk_note(self->left_out, "layer \"%s\" is not in the file", layer->name);
    }
    for (size_t i = 0; i < file->layer_count; i++)
        if (!self->taken[i] && file->layers[i].weight_count > 0)
            tpk_note(self->left_out, "the file's layer \"%s\" is not in the model", file->layers[i].name);
    return TPK_OK;
}

/* What is left of a file's path after `prefix`; NULL if it does not start so. Keras 2.13 and 2.14 have
 * another word for "layers", Keras 2 starts the names of MultiHeadAttention's parts with an underscore, and
 * on Windows some versions join the parts with backslashes. */
static const char *after_path(const char *stored, const char *prefix) {
    static const char old_word[] = "_layer_checkpoint_dependencies", word[] = "layers";
    while (*prefix) {
        if (starts_with(stored, old_word) && starts_with(prefix, word)) {
            stored += strlen(old_word);
            prefix += strlen(word);
        } else if (*stored == *prefix || (*stored == '\\' && *prefix == '/')) {
            stored++;
            prefix++;
        } else if (*stored == '_' && strstr(prefix, "_dense")) {
            stored++;
        } else {
            return NULL;
        }
    }
    return stored;
}

/* Keras 2 saves the layer that a Bidirectional was made from, beside the two that it runs. */
static bool is_forward_copy(const char *path) {
    const char *wrapper = strstr(path, "bidirectional"), *part = wrapper ? strpbrk(wrapper, "/\\") : NULL;
    return part && after_path(part + 1, "layer/");
}

/* Metrics, random generators and a TextVectorization have variables too. */
static bool holds_layer_weights(const stored_layer *group) {
    return group->weight_count > 0 && after_path(group->name, "layers/") && !strstr(group->name, "metrics") &&
           !strstr(group->name, "seed_generator") && !strstr(group->name, "text_vectorization") &&
           !is_forward_copy(group->name);
}

/* The count of the file's groups if it has no such one. `paths` spares the search where it is spelt alike. */
static size_t find_group(const keras_file *file, const word_table *paths, const char *path) {
    const int32_t alike = tpk_word_table_find(paths, path);
    size_t group = alike < 0 ? 0 : (size_t)alike;
    while (group < file->layer_count && !text_is(after_path(file->layers[group].name, path), ""))
        group++;
    return group;
}

static tpk_status match_listed_paths(const matcher *self, const model_spec *model, const word_table *paths) {
    keras_file *file = self->file;
    vars_list wanted;
    TPK_TRY(tpk_list_vars(&file->memory, model, &wanted));
    for (size_t i = 0; i < wanted.count; i++) {
        const vars_group place = wanted.items[i];
        if (!place.layer)
            continue;
        const layer_spec part = group_part(&place);
        const size_t group = find_group(file, paths, place.path);
        TPK_TRY(
            group < file->layer_count
                ? match_layer(self, &part, group)
                : excuse(self, TPK_FAIL(TPK_ERROR_SHAPE, "layer \"%s\" is not in the file, which has no %s",
                                        place.layer->name, place.path)));
    }
    for (size_t i = 0; i < file->layer_count; i++)
        if (!self->taken[i] && holds_layer_weights(&file->layers[i]))
            TPK_TRY(excuse(
                self, TPK_FAIL(TPK_ERROR_SHAPE, "the file's %s is not in the model", file->layers[i].name)));
    return TPK_OK;
}

static tpk_status match_by_path(const matcher *self, const model_spec *model) {
    word_table paths = {0};
    tpk_status status = TPK_OK;
    for (size_t i = 0; i < self->file->layer_count && status == TPK_OK; i++)
        status = tpk_word_table_add(&paths, self->file->layers[i].name, &(int32_t){0});
    if (status == TPK_OK)
        status = match_listed_paths(self, model, &paths);
    tpk_word_table_clear(&paths);
    return status;
}

tpk_status tpk_match_weights(keras_file *file, model_spec *model, match_rules rules, notes *left_out,
                             notes *warnings) {
    const bool by_path = file->container == CONTAINER_WEIGHTS_H5 || file->container == CONTAINER_KERAS;
    if (file->container == CONTAINER_JSON)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it holds an architecture but no weights");
    if (by_path && rules.by_name)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "weights cannot be loaded by name from a .keras or .weights.h5, which "
                        "stores them by class and position; skip mismatches instead, or use an .h5");
    const matcher self = {file, rules, left_out, warnings,
                          tpk_arena_allocate(&file->memory, file->layer_count + 1, sizeof(bool))};
    if (!self.taken)
        return TPK_OUT_OF_MEMORY();
    forget_values(model->layers, model->layer_count);
    tpk_warn_of_theano_padding(file, model, warnings);
    return by_path         ? match_by_path(&self, model)
           : rules.by_name ? match_by_name(&self, model)
                           : match_by_order(&self, model);
}
