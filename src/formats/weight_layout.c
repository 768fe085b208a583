/* The order of a model's weights in an .h5, and their paths in Keras 3's layout. */
#include "formats/weight_layout.h"

static const struct {
    const char *class_name, *cell_name;
} cells[] = {{"LSTM", "lstm_cell"}, {"GRU", "gru_cell"}, {"SimpleRNN", "simple_rnn_cell"}};

const char *tpk_cell_name(const layer_spec *layer) {
    for (size_t i = 0; i < TPK_COUNT(cells); i++)
        if (text_is(layer->class_name, cells[i].class_name))
            return cells[i].cell_name;
    return NULL;
}

const char *tpk_keras2_weight_name(placed_weight place) {
    const bool is_depthwise = tpk_is_among(" DepthwiseConv1D DepthwiseConv2D ", place.layer->class_name);
    return is_depthwise && text_is(place.weight->name, "kernel") ? "depthwise_kernel" : place.weight->name;
}

bool tpk_is_stack(const model_spec *model) {
    for (int i = 0; i < model->layer_count; i++)
        if (model->layers[i].call_count > 1 ||
            (model->layers[i].calls && model->layers[i].calls->arguments.training.is_set))
            return false;
    return model->sequential;
}

tpk_status tpk_list_weights(arena *memory, const layer_spec *layers, int count, bool trainable,
                            weight_list *list) {
    for (const layer_spec *layer = layers; layer < layers + count; layer++) {
        if (layer->nested)
            TPK_TRY(
                tpk_list_weights(memory, layer->nested->layers, layer->nested->layer_count, trainable, list));
        for (int i = 0; !layer->nested && i < layer->weight_count; i++) {
            if (layer->weights[i].trainable != trainable)
                continue;
            list->items = tpk_arena_grow(memory, list->items, list->count, sizeof *list->items);
            if (!list->items)
                return TPK_OUT_OF_MEMORY();
            list->items[list->count++] = (placed_weight){layer, &layer->weights[i]};
        }
    }
    return TPK_OK;
}

tpk_status tpk_list_group(arena *memory, const layer_spec *layer, weight_list *list) {
    *list = (weight_list){0};
    TPK_TRY(tpk_list_weights(memory, layer, 1, true, list));
    return tpk_list_weights(memory, layer, 1, false, list);
}

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/* As Keras does it: "SimpleRNN" is "simple_rnn", and "Conv2D" is "conv2d". */
static char *snake_case(arena *memory, const char *name) {
    char *snake = tpk_arena_allocate(memory, strlen(name) + 1, 2), *end = snake;
    for (const char *at = name; snake && *at; at++) {
        if (at > name && is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1])))
            *end++ = '_';
        *end++ = ascii_lower(*at);
    }
    return snake;
}

static const char *saved_class(const layer_spec *layer) {
    return !is_model_layer(layer)        ? layer->class_name
           : tpk_is_stack(layer->nested) ? "Sequential"
                                         : "Functional";
}

/* Layers are counted by class, whatever their names: "dense", "dense_1" and so on. This fills in `numbers`
 * for one layer from those before it. */
static const char *layer_path(arena *memory, const char *parent, const model_spec *model, int index,
                              int *numbers) {
    const char *class_name = saved_class(&model->layers[index]), *snake = snake_case(memory, class_name);
    const char *slash = *parent ? "/" : "";
    int last = index - 1;
    while (last >= 0 && !text_is(saved_class(&model->layers[last]), class_name))
        last--;
    const int earlier = numbers[index] = last < 0 ? 0 : numbers[last] + 1;
    if (!snake)
        return NULL;
    return earlier ? tpk_arena_format(memory, "%s%slayers/%s_%d", parent, slash, snake, earlier)
                   : tpk_arena_format(memory, "%s%slayers/%s", parent, slash, snake);
}

static tpk_status add_group(arena *memory, vars_list *list, vars_group group) {
    list->items = tpk_arena_grow(memory, list->items, list->count, sizeof *list->items);
    if (!list->items || !group.path)
        return TPK_OUT_OF_MEMORY();
    list->items[list->count++] = group;
    return TPK_OK;
}

/* Neighbouring weights with the same place share a group. */
static tpk_status add_layer(arena *memory, vars_list *list, const char *path, const layer_spec *layer) {
    const char *usual = tpk_cell_name(layer) ? "cell" : NULL;
    if (layer->weight_count == 0 || layer->weights->group || usual)
        TPK_TRY(add_group(memory, list, (vars_group){.path = path}));
    for (int first = 0, end = 1; path && first < layer->weight_count; first = end++) {
        const char *own = layer->weights[first].group, *group = own ? own : usual;
        while (end < layer->weight_count &&
               (own ? text_is(layer->weights[end].group, own) : !layer->weights[end].group))
            end++;
        TPK_TRY(add_group(memory, list,
                          (vars_group){group ? tpk_arena_format(memory, "%s/%s", path, group) : path, layer,
                                       first, end - first}));
    }
    return path ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status add_model(arena *memory, vars_list *list, const char *parent, const model_spec *model);

static tpk_status add_any(arena *memory, vars_list *list, const char *path, const layer_spec *layer) {
    if (!layer->nested)
        return add_layer(memory, list, path, layer);
    if (is_time_distributed(layer)) {
        TPK_TRY(add_group(memory, list, (vars_group){.path = path}));
        path = tpk_arena_format(memory, "%s/layer", path);
    }
    return layer->nested->is_bare ? add_any(memory, list, path, &layer->nested->layers[1])
                                  : add_model(memory, list, path, layer->nested);
}

static tpk_status add_model(arena *memory, vars_list *list, const char *parent, const model_spec *model) {
    TPK_TRY(add_group(memory, list, (vars_group){.path = parent}));
    const bool stack = tpk_is_stack(model);
    int *numbers = tpk_arena_allocate(memory, (size_t)model->layer_count, sizeof *numbers);
    if (!numbers)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->layer_count; i++) {
        const layer_spec *layer = &model->layers[i];
        if (stack && is_input_layer(layer))
            continue;
        const char *path = layer_path(memory, parent, model, i, numbers);
        TPK_TRY(add_any(memory, list, path, layer));
    }
    return TPK_OK;
}

tpk_status tpk_list_vars(arena *memory, const model_spec *model, vars_list *list) {
    *list = (vars_list){0};
    return add_model(memory, list, "", model);
}
