/* Reads a Keras SavedModel directory as the .h5 of the same model would read. */
#include <sys/stat.h>

#include "formats/keras_file.h"
#include "formats/saved_model_bundle.h"
#include "formats/saved_model_graph.h"

typedef struct {
    arena scratch;
    tensor_bundle *bundle;
    object_graph graph;
    keras_file *file;
} model_reader;

static tpk_status read_variable(model_reader *reader, graph_node *node, stored_weight *weight) {
    arena *memory = &reader->file->memory;
    TPK_TRY(tpk_bundle_tensor(reader->bundle, node->variable->key, memory, weight));
    if (!node->stored_name)
        node->stored_name = tpk_arena_format(memory, "%s:0", node->variable->full_name);
    weight->name = node->stored_name;
    return weight->name ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status read_group(model_reader *reader, const char *name, node_list variables,
                             stored_layer *group) {
    *group = (stored_layer){name,
                            tpk_arena_allocate(&reader->file->memory, variables.count, sizeof(stored_weight)),
                            variables.count};
    if (!group->weights)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < variables.count; i++) {
        if (!variables.nodes[i]->variable)
            return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                            "weight %zu of \"%s\" is not a plain variable, which is not supported", i, name);
        TPK_TRY(read_variable(reader, variables.nodes[i], &group->weights[i]));
    }
    return TPK_OK;
}

static tpk_status read_layers(model_reader *reader) {
    keras_file *file = reader->file;
    node_list layers;
    TPK_TRY(tpk_list_saved_layers(&reader->graph, &layers));
    file->layers = tpk_arena_allocate(&file->memory, layers.count, sizeof *file->layers);
    if (!file->layers)
        return TPK_OUT_OF_MEMORY();
    file->layer_count = layers.count;
    for (size_t i = 0; i < layers.count; i++) {
        node_list weights;
        TPK_TRY(tpk_list_saved_weights(&reader->graph, layers.nodes[i], &weights));
        TPK_TRY(read_group(reader, layers.nodes[i]->layer->name, weights, &file->layers[i]));
    }
    return TPK_OK;
}

static tpk_status read_directory(model_reader *reader, const char *directory) {
    keras_metadata metadata;
    TPK_TRY(tpk_read_keras_metadata(directory, &reader->scratch, &metadata, reader->file));
    TPK_TRY(tpk_bundle_open(directory, &reader->bundle));
    byte_span packed;
    TPK_TRY(tpk_bundle_string(reader->bundle, "_CHECKPOINTABLE_OBJECT_GRAPH", &packed));
    TPK_TRY(tpk_parse_object_graph(packed, &metadata, &reader->scratch, &reader->graph));
    TPK_TRY(read_layers(reader));
    node_list state;
    TPK_TRY(tpk_list_saved_optimizer(&reader->graph, &state));
    return state.count > 0 ? read_group(reader, "optimizer", state, &reader->file->optimizer) : TPK_OK;
}

tpk_status tpk_read_saved_model(const char *directory, keras_file *file) {
    struct stat kind;
    if (stat(directory, &kind) != 0 || !S_ISDIR(kind.st_mode))
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "there is no directory %s", directory);
    file->container = CONTAINER_SAVED_MODEL;
    model_reader reader = {.file = file};
    const tpk_status status = read_directory(&reader, directory);
    tpk_bundle_close(reader.bundle);
    tpk_arena_clear(&reader.scratch);
    if (status == TPK_OK)
        return TPK_OK;
    tpk_arena_clear(&file->memory);
    *file = (keras_file){0};
    return TPK_FAIL(status, "cannot read the SavedModel %s: %s", directory, tpk_last_error());
}
