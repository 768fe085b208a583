/* Reads a model config of any version of Keras into a model_spec. */
#include "base/config_json.h"
#include "formats/image_dialects.h"
#include "formats/inbound_node.h"
#include "formats/operations.h"
#include "formats/text_parts.h"

/* Finding the operations in a longer list would be slow, so they are refused as unknown layers. */
enum { MAX_FOLDED_LAYERS = 2000 };

typedef struct {
    config_reader reader;
    word_table shared_ids;       /* Keras's shared_object_id, as text. */
    const config **first_owners; /* For each of those, the first model that has the layer. */
    bool shares_across_models;
    int depth;
} model_parser;

static tpk_status read_model(model_parser *parser, const config *entry, const char *name, model_spec **made);

static const char *class_of(const config *entry) {
    return tpk_modern_class(class_name_of(entry));
}

/* A Sequential's config is the bare list up to Keras 2.2.2. NULL for a subclassed model. */
static const config *layers_of(const config *entry) {
    const config *stored = tpk_config_get(entry, "config");
    const config *layers = config_is(stored, CONFIG_LIST) ? stored : tpk_config_get(stored, "layers");
    return config_is(layers, CONFIG_LIST) ? layers : NULL;
}

static bool is_model(const config *entry) {
    return text_is(class_of(entry), "Sequential") ||
           (text_is(class_of(entry), "Functional") && layers_of(entry));
}

static const char *name_of(const config *entry) {
    const char *name = tpk_config_get_string(entry, "name");
    return name ? name : string_setting_of(entry, "name");
}

static bool is_trainable(const config *entry) {
    const config *trainable = setting_of(entry, "trainable");
    const config *wrapped = setting_of(entry, "layer");
    return (!trainable || !tpk_config_is_false(trainable)) &&
           (!wrapped || is_model(wrapped) || is_trainable(wrapped));
}

static tpk_status check_sharing(model_parser *parser, const config *entry, const config *owner) {
    const config *id = tpk_config_get(entry, "shared_object_id");
    if (!config_is(id, CONFIG_INTEGER) || !class_of(entry) || text_is(class_of(entry), "InputLayer"))
        return TPK_OK;
    TPK_TRY(tpk_count_part(&parser->reader));
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)id->integer);
    const int32_t known = parser->shared_ids.count;
    int32_t number = 0;
    TPK_TRY(tpk_word_table_add(&parser->shared_ids, text, &number));
    if (number == known) {
        parser->first_owners = tpk_arena_grow(parser->reader.builder.memory, parser->first_owners,
                                              (size_t)known, sizeof(config *));
        if (!parser->first_owners)
            return TPK_OUT_OF_MEMORY();
        parser->first_owners[number] = owner;
    }
    if (parser->first_owners[number] != owner) {
        parser->shares_across_models = true;
        tpk_note(parser->reader.unsupported, "layer \"%s\" is shared across the boundary of a nested model",
                 name_of(entry) ? name_of(entry) : class_of(entry));
    }
    return TPK_OK;
}

/* This comes before any wiring is read: Keras 2 writes one model's inbound nodes for such a layer in both
 * places, so that the other model would pass for damaged. */
static tpk_status find_shared_layers(model_parser *parser, const config *model) {
    const config *layers = is_model(model) ? layers_of(model) : NULL;
    for (const config *entry = layers ? layers->first : NULL; entry; entry = entry->next) {
        TPK_TRY(check_sharing(parser, entry, model));
        TPK_TRY(find_shared_layers(parser, entry));
    }
    return TPK_OK;
}

/* Keras 2 trains nothing in a frozen model. Keras 3 does the same for the outermost one, but in a nested one
 * goes by each layer's own flag. */
static void settle_flags(model_spec *model, bool trainable, int version) {
    for (layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        layer->trainable &= trainable;
        if (!layer->nested)
            continue;
        settle_flags(layer->nested, version >= KERAS_3 ? trainable : layer->trainable, version);
        for (int i = 0; i < layer->nested->layer_count; i++)
            layer->trainable |=
                layer->nested->layers[i].trainable && !is_input_layer(&layer->nested->layers[i]);
    }
}

/* Adds a call to a layer of a Sequential, or with no `input` to an InputLayer. */
static tpk_status add_call(arena *memory, layer_spec *layer, const tensor_ref *input) {
    tensor_ref *inputs = tpk_arena_allocate(memory, 1, sizeof *inputs);
    layer->calls = tpk_arena_grow(memory, layer->calls, (size_t)layer->call_count, sizeof *layer->calls);
    if (!inputs || !layer->calls)
        return TPK_OUT_OF_MEMORY();
    if (input)
        *inputs = *input;
    layer->calls[layer->call_count++] = (call_spec){.inputs = inputs, .input_count = input != NULL};
    return TPK_OK;
}

/* A plain layer is read as a Sequential of it alone. */
static tpk_status read_wrapped(model_parser *parser, const config *wrapped, layer_spec *layer) {
    config_builder *builder = &parser->reader.builder;
    if (!class_of(wrapped))
        return TPK_FAIL(TPK_ERROR_FORMAT, "layer \"%s\" wraps no layer", layer->name);
    layer->options = tpk_config_new(builder, CONFIG_OBJECT);
    if (is_model(wrapped))
        return read_model(parser, wrapped, name_of(wrapped) ? name_of(wrapped) : layer->name, &layer->nested);
    config *stack = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, stack, "class_name", "Sequential");
    tpk_config_append(tpk_config_set(builder, stack, "config", tpk_config_new(builder, CONFIG_LIST)),
                      tpk_config_copy(builder, wrapped));
    if (builder->failed)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(read_model(parser, stack, layer->name, &layer->nested));
    layer->nested->is_bare = layer->nested->layer_count == 2;
    layer->nested->layers->options = tpk_config_new(builder, CONFIG_OBJECT); /* The call decides the shape. */
    return TPK_OK;
}

/* Those of a layer that it wraps count too. */
static bool has_too_many_options(const config *options) {
    return options &&
           (config_count(options) > MAX_LAYER_OPTIONS ||
            has_too_many_options(tpk_config_get(tpk_config_get(options, "layer"), "config")) ||
            has_too_many_options(tpk_config_get(tpk_config_get(options, "backward_layer"), "config")));
}

static tpk_status add_layer(model_parser *parser, const config *entry, model_spec *model) {
    config_builder *builder = &parser->reader.builder;
    const config *stored = tpk_config_get(entry, "config");
    const char *class_name = class_of(entry), *name = name_of(entry);
    if (!class_name || !(is_model(entry) || config_is(stored, CONFIG_OBJECT)))
        return TPK_FAIL(TPK_ERROR_FORMAT, "a layer of model \"%s\" lacks its class_name or config",
                        model->name);
    if (!name)
        name = tpk_arena_format(builder->memory, "%s_%d", class_name, model->layer_count);
    if (!name)
        return TPK_OUT_OF_MEMORY();
    if (!*name || find_layer(&parser->reader, name) >= 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "in model \"%s\" the layer name \"%s\" is empty or repeated",
                        model->name, name);
    TPK_TRY(tpk_word_table_add(parser->reader.names, name, &(int32_t){0}));
    layer_spec *layer = &model->layers[model->layer_count++];
    *layer = (layer_spec){.name = name, .class_name = class_name, .trainable = is_trainable(entry)};
    if (tpk_is_custom_object(entry))
        tpk_note(parser->reader.unsupported, "layer \"%s\" is of a custom class, %s", name, class_name);
    if (is_model(entry)) {
        layer->options = tpk_config_new(builder, CONFIG_OBJECT);
        return read_model(parser, entry, name, &layer->nested);
    }
    if (is_time_distributed(layer))
        return read_wrapped(parser, tpk_config_get(stored, "layer"), layer);
    if (text_is(class_name, "Functional"))
        layer->class_name = "Model"; /* Subclassed, so it passes through as any unknown layer does. */
    if (has_too_many_options(stored))
        return TPK_FAIL(TPK_ERROR_FORMAT, "layer \"%s\" has more than %d options", name, MAX_LAYER_OPTIONS);
    layer->options = tpk_read_layer_options(builder, class_name, stored, parser->reader.version);
    return is_input_layer(layer) ? add_call(builder->memory, layer, NULL) : TPK_OK;
}

/* The shape that a first layer's input_length and input_dim stand for; NULL if they give none. */
static config *shape_from_sizes(config_builder *builder, const config *entry) {
    const config *stored = tpk_config_get(entry, "config");
    const config *length = tpk_config_get(stored, "input_length");
    const config *width = tpk_config_get(stored, "input_dim");
    const bool embedding = text_is(class_of(entry), "Embedding");
    if (!config_is(embedding ? length : width, CONFIG_INTEGER))
        return NULL;
    config *shape = tpk_config_new(builder, CONFIG_LIST);
    tpk_config_append(shape, tpk_config_new(builder, CONFIG_NULL));
    if (embedding || tpk_config_get(stored, "return_sequences"))
        tpk_config_append(shape, config_is(length, CONFIG_INTEGER) ? tpk_config_copy(builder, length)
                                                                   : tpk_config_new(builder, CONFIG_NULL));
    if (!embedding)
        tpk_config_append(shape, tpk_config_integer(builder, width->integer));
    return shape;
}

/* The input shape of a Sequential without an InputLayer, from wherever it is given; NULL if nowhere. */
static config *find_input_shape(config_builder *builder, const config *model, const config *first) {
    const config *places[] = {
        setting_of(first, "batch_input_shape"),
        setting_of(first, "batch_shape"),
        setting_of(model, "build_input_shape"),
        tpk_config_get(tpk_config_get(model, "build_config"), "input_shape"),
        tpk_config_get(tpk_config_get(first, "build_config"), "input_shape"),
    };
    for (size_t i = 0; i < sizeof places / sizeof(const config *); i++)
        if (config_is(places[i], CONFIG_LIST))
            return tpk_config_copy(builder, places[i]);
    return shape_from_sizes(builder, first);
}

static tpk_status add_implied_input(model_parser *parser, const config *entry, model_spec *model) {
    config_builder *builder = &parser->reader.builder;
    const config *first = layers_of(entry)->first;
    while (is_model(first) && layers_of(first) && layers_of(first)->first)
        first = layers_of(first)->first;
    const config *stored = tpk_config_get(first, "config");
    const char *dtype = tpk_config_get_string(stored, "input_dtype");
    if (!dtype)
        dtype = tpk_config_get_string(stored, "dtype");
    config *options = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set(builder, options, "batch_shape", find_input_shape(builder, entry, first));
    tpk_config_set_string(builder, options, "dtype", dtype ? dtype : "float32");
    const char *name =
        tpk_arena_format(builder->memory, "%s_input", name_of(first) ? name_of(first) : model->name);
    if (!name)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_word_table_add(parser->reader.names, name, &(int32_t){0}));
    model->layers[model->layer_count++] =
        (layer_spec){.name = name, .class_name = "InputLayer", .trainable = true, .options = options};
    return add_call(builder->memory, &model->layers[0], NULL);
}

static tpk_status read_sequential(model_parser *parser, const config *entry, model_spec *model) {
    arena *memory = parser->reader.builder.memory;
    const config *item = layers_of(entry)->first;
    if (text_is(class_of(item), "InputLayer")) {
        TPK_TRY(add_layer(parser, item, model));
        item = item->next;
    } else {
        TPK_TRY(add_implied_input(parser, entry, model));
    }
    tensor_ref *ends = tpk_arena_allocate(memory, 2, sizeof *ends);
    if (!ends)
        return TPK_OUT_OF_MEMORY();
    model->inputs = &ends[0];
    model->outputs = &ends[1];
    model->input_count = model->output_count = 1;
    for (; item; item = item->next) {
        /* A layer that was added twice is listed twice. */
        int index = find_layer(&parser->reader, name_of(item));
        if (index < 0 || !text_is(class_of(item), model->layers[index].class_name)) {
            index = model->layer_count;
            TPK_TRY(add_layer(parser, item, model));
        }
        layer_spec *layer = &model->layers[index];
        if (is_input_layer(layer))
            return TPK_FAIL(TPK_ERROR_FORMAT, "the InputLayer \"%s\" is not its Sequential's first",
                            layer->name);
        TPK_TRY(add_call(memory, layer, model->outputs));
        *model->outputs = (tensor_ref){index, layer->call_count - 1, 0};
    }
    return TPK_OK;
}

static tpk_status read_functional(model_parser *parser, const config *entry, model_spec *model) {
    const config *stored = tpk_config_get(entry, "config");
    if (!config_is(stored, CONFIG_OBJECT))
        return TPK_FAIL(TPK_ERROR_FORMAT, "model \"%s\" has no inputs or no outputs", model->name);
    for (const config *item = layers_of(entry)->first; item; item = item->next)
        TPK_TRY(add_layer(parser, item, model));
    return parser->shares_across_models ? TPK_OK : tpk_read_wiring(&parser->reader, stored, model);
}

static tpk_status read_model(model_parser *parser, const config *entry, const char *name, model_spec **made) {
    const int count = config_count(layers_of(entry));
    if (count == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "model \"%s\" has no layers", name);
    if (parser->depth > MAX_MODEL_NESTING)
        return TPK_FAIL(TPK_ERROR_FORMAT, "models are nested more than %d deep", MAX_MODEL_NESTING);
    for (int i = 0; i < count; i++)
        TPK_TRY(tpk_count_part(&parser->reader));
    model_spec *model = *made = tpk_arena_allocate(parser->reader.builder.memory, 1, sizeof *model);
    layer_spec *layers = tpk_arena_allocate(parser->reader.builder.memory, (size_t)count + 1, sizeof *layers);
    if (!model || !layers)
        return TPK_OUT_OF_MEMORY();
    *model =
        (model_spec){.name = name, .sequential = text_is(class_of(entry), "Sequential"), .layers = layers};
    word_table names = {0}, *outer = parser->reader.names;
    parser->reader.names = &names;
    parser->depth++;
    const tpk_status status = (model->sequential ? read_sequential : read_functional)(parser, entry, model);
    parser->depth--;
    parser->reader.names = outer;
    tpk_word_table_clear(&names);
    return status;
}

static void fold_operations(config_reader *reader, config *entry, bool has_masks) {
    config *settings = tpk_config_find(entry, "config"), *wrapped = tpk_config_find(settings, "layer");
    const config *layers = is_model(entry) ? layers_of(entry) : NULL;

    if (text_is(class_of(entry), "Functional") && config_count(layers) <= MAX_FOLDED_LAYERS)
        tpk_fold_operations(&reader->builder, settings, reader->version, has_masks);
    for (config *item = layers ? layers->first : wrapped; item; item = layers ? item->next : NULL)
        fold_operations(reader, item, has_masks);
}

/* In Keras 3.16.0 the recurrent layers and their wrappers destroy a mask. */
static void end_masks(model_spec *model) {
    for (layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        if (layer->nested)
            end_masks(layer->nested);
        for (int i = 0; i < layer->call_count; i++)
            layer->calls[i].arguments.drops_mask = tpk_is_recurrent(layer) || is_time_distributed(layer);
    }
}

tpk_status tpk_parse_model(keras_file *file, model_spec **model, notes *unsupported) {
    *model = NULL;
    if (!file->model_config)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it holds weights but no model");
    config *root = NULL;
    TPK_TRY(tpk_config_from_json(&file->memory, file->model_config, "the model config", &root));
    const char *class_name = class_name_of(root), *name = name_of(root);
    if (!class_name)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the model config has no class_name");
    if (!is_model(root) || tpk_is_custom_object(root)) {
        tpk_note(unsupported, "the model is of a subclass, %s, whose computation is Python code", class_name);
        *model = tpk_arena_allocate(&file->memory, 1, sizeof **model);
        if (!*model)
            return TPK_OUT_OF_MEMORY();
        (*model)->name = name ? name : class_name;
        return TPK_OK;
    }
    if (!name)
        name = text_is(class_name, "Sequential") ? "sequential" : "functional";
    model_parser parser = {.reader = {.builder = {.memory = &file->memory},
                                      .version = tpk_keras_version(file, root),
                                      .unsupported = unsupported}};
    model_spec *made = NULL;
    TPK_TRY(tpk_lift_text_layer(&parser.reader.builder, root, file, unsupported));
    const bool has_masks = tpk_makes_masks(root);
    tpk_settle_image_options(&parser.reader.builder, root, file);
    fold_operations(&parser.reader, root, has_masks);
    const tpk_status searched = find_shared_layers(&parser, root);
    tpk_word_table_clear(&parser.shared_ids);
    TPK_TRY(searched);
    TPK_TRY(read_model(&parser, root, name, &made));
    if (parser.reader.builder.failed)
        return TPK_OUT_OF_MEMORY();
    settle_flags(made, is_trainable(root), parser.reader.version);
    if (has_masks && parser.reader.version == KERAS_3_16)
        end_masks(made);
    *model = made;
    return TPK_OK;
}
