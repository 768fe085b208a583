/* TimeDistributed: a nested model, run with the steps folded into the batch. */
#include <string.h>

#include "model/nested.h"
#include "tpukeras/recurrent.h"

static tpk_status configure(tpk_layer *layer) {
    TPK_TRY(tpk_hold_model(layer, ((const tpk_time_distributed_options *)layer->given)->model));
    return layer->nested->input_count == 1 && layer->nested->output_count == 1
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_UNSUPPORTED, "what it wraps must have one input and one output");
}

static tpk_status build(const graph_call *call) {
    const tpk_node *x = call->inputs[0];
    if (x->shape.rank < 3)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "it expects an input of shape (batch, steps, ...), but \"%s\" gives %s",
                        x->layer->name, tpk_shape_text(&x->shape).text);
    tpk_shape step = {x->shape.rank - 1, {TPK_ANY}}, result, *output = &call->outputs->shape;
    memcpy(step.dims + 1, x->shape.dims + 2, (size_t)(step.rank - 1) * sizeof *step.dims);
    TPK_TRY(tpk_check_nested_input(call->layer->nested, 0, x, &step));
    TPK_TRY(tpk_nested_shapes(call->layer->nested, &step, &result));
    if (result.rank == TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its output would have more than %d dimensions", TPK_MAX_RANK);
    *output = (tpk_shape){result.rank + 1, {x->shape.dims[0], x->shape.dims[1]}};
    memcpy(output->dims + 2, result.dims + 1, (size_t)(result.rank - 1) * sizeof *result.dims);
    return TPK_OK;
}

static ir_value *fold(ir_value *x) {
    ir_type type = with_dim(tpk_type_remove(x->type, 1, 1), 0, x->type.dims[0] * x->type.dims[1]);
    const int64_t folded = fold_of(&x->type) * x->type.dims[1];
    if (folded > INT32_MAX)
        tpk_ir_fail(graph_of(x)->module, TPK_ERROR_SHAPE, "a row has more than 2^31 steps");
    type.rows = (int)-min64(folded, INT32_MAX);
    return tpk_ir_reshape(x, type);
}

static ir_value *unfold(ir_value *x, const ir_type *like) {
    ir_type type = with_dim(tpk_type_insert(x->type, 1, like->dims[1]), 0, like->dims[0]);
    type.rows = like->rows;
    return tpk_ir_reshape(x, type);
}

/* A mask of whole steps goes past the model. One of what is within a step goes through it. */
static void trace(const layer_call *call) {
    ir_value *mask = call->masks[0], *input = fold(call->inputs[0]), *output = NULL, *output_mask = NULL;
    ir_value *inner_mask = mask && mask->type.rank > 2 ? fold(mask) : NULL;
    layer_call inner = *call;
    inner.inputs = &input;
    inner.masks = &inner_mask;
    inner.outputs = &output;
    inner.output_masks = &output_mask;
    tpk_trace_model(call->layer->nested, &inner);
    if (!output)
        return;
    call->outputs[0] = unfold(output, &call->inputs[0]->type);
    call->output_masks[0] = output_mask  ? unfold(output_mask, &call->inputs[0]->type)
                            : inner_mask ? NULL
                                         : mask;
}

static const layer_class time_distributed_class = {.class_name = "TimeDistributed",
                                                   .default_name = "time_distributed",
                                                   LAYER_OPTIONS(time_distributed),
                                                   .takes_mask = true,
                                                   .configure = configure,
                                                   .build = build,
                                                   .trace = trace,
                                                   .release = tpk_release_model};

tpk_layer *tpk_distribute_model(tpk_graph *graph, tpk_model *model, const char *name) {
    return tpk_make_layer(graph, &time_distributed_class,
                          TPK_OPTS(time_distributed, .name = name, .model = model), NULL);
}

tpk_node *tpk_time_distributed(tpk_graph *graph, tpk_node *x, const tpk_time_distributed_options *options) {
    return tpk_add_layer(graph, &time_distributed_class, options, TPK_NODES(x));
}
