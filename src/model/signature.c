/* signature.json, which docs/xla.md describes. */
#include "model/signature.h"

#include "base/config_json.h"

enum { SIGNATURE_VERSION = 1 };

static void set_text(config_builder *builder, config *object, const char *key, const char *text) {
    tpk_config_set(builder, object, key, tpk_config_string(builder, text));
}

static void set_integer(config_builder *builder, config *object, const char *key, int64_t number) {
    tpk_config_set(builder, object, key, tpk_config_integer(builder, number));
}

static config *describe(config_builder *builder, result_label label, const ir_value *value) {
    config *entry = tpk_config_new(builder, CONFIG_OBJECT), *shape = tpk_config_new(builder, CONFIG_LIST);
    for (int i = 0; i < value->type.rank; i++)
        tpk_config_append(shape, tpk_config_integer(builder, value->type.dims[i]));
    set_text(builder, entry, "name", label.name);
    set_text(builder, entry, "role", label.role);
    set_text(builder, entry, "dtype", value->type.element == IR_I32 ? "int32" : "float32");
    tpk_config_set(builder, entry, "shape", shape);
    tpk_config_set(builder, entry, "per_replica", tpk_config_bool(builder, value->scope == SCOPE_REPLICA));
    return entry;
}

static result_label label_of_argument(const exported_step *exported, int index) {
    const ir_graph *graph = exported->per_core;
    const ir_value *parameter = graph->parameters[index];
    bool is_updated = false;
    for (int i = 0; i < graph->output_count; i++)
        is_updated |= graph->outputs[i].updates == index;
    const char *role = index < exported->model->weight_count ? "weight"
                       : parameter->scope == SCOPE_STATE     ? "optimizer"
                       : is_updated                          ? "state"
                       : parameter->scope == SCOPE_REPLICA   ? "batch"
                                                             : "step";
    return (result_label){role, parameter->op->attributes.name};
}

static config *describe_result(config_builder *builder, const exported_step *exported, int index) {
    const ir_output output = exported->per_core->outputs[index];
    if (output.updates == UPDATES_NOTHING)
        return describe(builder, exported->labels[index], output.value);
    config *entry = describe(builder, label_of_argument(exported, output.updates), output.value);
    set_integer(builder, entry, "updates", output.updates);
    return entry;
}

tpk_status tpk_write_signature(const exported_step *exported, arena *memory, const char **text) {
    const tpk_model *model = exported->model;
    config_builder builder = {memory, false};
    config *root = tpk_config_new(&builder, CONFIG_OBJECT);
    set_text(&builder, root, "format", "tpukeras-stablehlo");
    set_integer(&builder, root, "version", SIGNATURE_VERSION);
    set_text(&builder, root, "model", model->name);
    set_text(&builder, root, "step", step_name(exported->kind));
    set_text(&builder, root, "precision", precision_name(model));
    set_integer(&builder, root, "replicas", model->compiled->host.replicas);
    set_integer(&builder, root, "batch_size", exported->batch_size);
    config *arguments = tpk_config_set(&builder, root, "arguments", tpk_config_new(&builder, CONFIG_LIST));
    config *results = tpk_config_set(&builder, root, "results", tpk_config_new(&builder, CONFIG_LIST));
    for (int i = 0; i < exported->per_core->parameter_count; i++)
        tpk_config_append(
            arguments, describe(&builder, label_of_argument(exported, i), exported->per_core->parameters[i]));
    for (int i = 0; i < exported->per_core->output_count; i++)
        tpk_config_append(results, describe_result(&builder, exported, i));
    return tpk_config_to_json(&builder, root, text);
}
