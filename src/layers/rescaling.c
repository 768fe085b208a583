/* Rescaling. */
#include "layers/listed_numbers.h"
#include "layers/normalization.h"

static tpk_status write_scale(config_builder *builder, void *options, config **value) {
    return tpk_write_numbers(builder, "scale", &((tpk_rescaling_options *)options)->scale, value);
}

static bool read_scale(options_reader *reader, const config *value, void *options) {
    return tpk_read_numbers(reader, value, &((tpk_rescaling_options *)options)->scale);
}

static tpk_status write_offset(config_builder *builder, void *options, config **value) {
    static const double zero = 0;
    tpk_numbers *offset = &((tpk_rescaling_options *)options)->offset;
    if (offset->count == 0)
        *offset = (tpk_numbers){&zero, 1};
    return tpk_write_numbers(builder, "offset", offset, value);
}

static bool read_offset(options_reader *reader, const config *value, void *options) {
    return tpk_read_numbers(reader, value, &((tpk_rescaling_options *)options)->offset);
}

static const option_field rescaling_fields[] = {
    {.key = "scale", .kind = FIELD_OWN, .write = write_scale, .read = read_scale},
    {.key = "offset", .kind = FIELD_OWN, .write = write_offset, .read = read_offset},
    KERAS_2_MEANING_FIELD,
    {.key = NULL},
};

static tpk_status build_rescaling(const graph_call *call) {
    tpk_shape rows = call->inputs[0]->shape;
    rows.dims[0] = TPK_ANY;
    TPK_TRY(tpk_check_listed(call, "scale", &rows));
    return tpk_check_listed(call, "offset", &rows);
}

static void trace_rescaling(const layer_call *call) {
    const tpk_rescaling_options *self = call->layer->given;
    ir_value *x = call->inputs[0];
    ir_value *scaled = tpk_ir_multiply(x, tpk_trace_listed(call, "scale", self->scale, x->type));
    call->outputs[0] = tpk_ir_add(scaled, tpk_trace_listed(call, "offset", self->offset, x->type));
    call->output_masks[0] = has_keras2_meaning(call->layer) ? NULL : call->masks[0];
}

const layer_class tpk_rescaling_class = {.class_name = "Rescaling",
                                         .default_name = "rescaling",
                                         LAYER_OPTIONS(rescaling),
                                         .fields = rescaling_fields,
                                         .build = build_rescaling,
                                         .trace = trace_rescaling};

tpk_node *tpk_rescaling(tpk_graph *graph, tpk_node *x, const tpk_rescaling_options *options) {
    return tpk_add_layer(graph, &tpk_rescaling_class, options, TPK_NODES(x));
}
