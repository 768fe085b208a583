/* Attention and AdditiveAttention, and what they share with MultiHeadAttention. */
#include "layers/attention.h"

#include <string.h>

#include "layers/axes.h"
#include "layers/classes.h"
#include "tpukeras/attention.h"

int tpk_count_attention_outputs(const graph_call *call) {
    return 1 + call->arguments.return_attention_scores;
}

static tpk_status refuse_shapes(const graph_call *call, const char *rule) {
    return TPK_FAIL(TPK_ERROR_SHAPE, "its query, value and key have the shapes %s, %s and %s, but %s",
                    tpk_shape_text(&call->inputs[QUERY]->shape).text,
                    tpk_shape_text(&call->inputs[VALUE]->shape).text,
                    tpk_shape_text(&call->inputs[key_input(call->own_inputs)]->shape).text, rule);
}

tpk_status tpk_check_attention_inputs(const graph_call *call) {
    const tpk_shape *value = &call->inputs[VALUE]->shape,
                    *key = &call->inputs[key_input(call->own_inputs)]->shape;
    const int rank = call->inputs[QUERY]->shape.rank;
    if (rank < 3 || value->rank != rank || key->rank != rank)
        return refuse_shapes(call, "they need the same number of dimensions, at least 3");
    for (int i = 1; i < rank - 1; i++)
        if (!sizes_agree(value->dims[i], key->dims[i]))
            return refuse_shapes(call, "there must be a key for each value");
    return TPK_OK;
}

ir_value *tpk_trace_near_keys(ir_graph *graph, int64_t queries, int64_t keys, int64_t behind, int64_t ahead) {
    const ir_type type = matrix_type(queries, keys);
    ir_value *lead = tpk_ir_subtract(tpk_ir_iota(graph, type, 1), tpk_ir_iota(graph, type, 0));
    return tpk_ir_both(tpk_ir_binary(MAP_GREATER, tpk_ir_constant_like(lead, (double)ahead + 1), lead),
                       tpk_ir_exceeds(lead, -(double)behind - 1));
}

static tpk_status build_scores(const graph_call *call) {
    TPK_TRY(tpk_check_attention_inputs(call));
    const tpk_shape *query = &call->inputs[QUERY]->shape,
                    *key = &call->inputs[key_input(call->own_inputs)]->shape;
    const int last = query->rank - 1;
    if (call->arguments.has_attention_mask)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "only MultiHeadAttention takes an attention_mask");
    for (int i = 1; i <= last; i++)
        if (i != last - 1 && !sizes_agree(query->dims[i], key->dims[i]))
            return refuse_shapes(call, "the query and the key may differ only in their number of steps");
    call->outputs[0].shape.dims[last] = call->inputs[VALUE]->shape.dims[last];
    if (call->output_count > 1) {
        call->outputs[1].shape = *query;
        call->outputs[1].shape.dims[last] = key->dims[last - 1];
    }
    return TPK_OK;
}

static ir_value *times(ir_value *x, ir_value *factor) {
    return factor ? tpk_ir_multiply(x, tpk_ir_broadcast(factor, 0, x->type)) : x;
}

/* (..., queries, keys, size) */
static ir_value *sums_of_pairs(const layer_call *call) {
    ir_value *query = call->inputs[QUERY], *key = call->inputs[key_input(call->input_count)];
    const int steps = query->type.rank - 2;
    const ir_type pairs = tpk_type_insert(query->type, steps + 1, key->type.dims[steps]);
    return tpk_ir_add(tpk_ir_broadcast(query, steps + 1, pairs), tpk_ir_broadcast(key, steps, pairs));
}

static ir_value *sum_features(ir_value *x) {
    return tpk_ir_reduce_sum(x, x->type.rank - 1, 1);
}

/* A key's own mask plays no part, as in Keras. */
static ir_value *mask_scores(const layer_call *call, ir_value *scores) {
    const int steps = scores->type.rank - 2;
    const int64_t queries = scores->type.dims[steps], keys = last_dim(&scores->type);
    ir_value *mask = call->masks[VALUE] ? tpk_join_axes(call->masks[VALUE], steps, 0) : NULL;
    /* Before TensorFlow 2.10 this was an option of the layer. */
    if (call->arguments->use_causal_mask ||
        !tpk_config_is_false(tpk_config_get(call->layer->options, "causal")))
        mask = tpk_trace_joint_mask(mask, tpk_trace_near_keys(graph_of(scores), queries, keys, queries, 0));
    return mask ? tpk_ir_add(scores, tpk_ir_expand(tpk_trace_mask_bias(mask), scores->type)) : scores;
}

static void apply_scores(const layer_call *call, ir_value *scores, double dropout) {
    ir_module *module = graph_of(scores)->module;
    for (int i = QUERY; i <= VALUE; i++)
        if (call->masks[i] && call->masks[i]->type.rank != call->inputs[i]->type.rank - 1)
            tpk_ir_fail(module, TPK_ERROR_SHAPE, "the mask of its %s does not have one element for each step",
                        i == QUERY ? "query" : "value");
    if (module->status != TPK_OK)
        return;
    ir_value *weights = tpk_ir_softmax(mask_scores(call, scores));
    if (call->training && dropout > 0)
        weights = tpk_ir_multiply(weights, tpk_trace_dropout_factors(call, weights->type, dropout));
    call->outputs[0] = tpk_trace_fill_masked(
        tpk_ir_batched_dot(weights, call->inputs[VALUE], call->precision), call->masks[QUERY], 0);
    if (call->arguments->return_attention_scores)
        call->outputs[1] = weights;
}

static const option_field attention_fields[] = {FIELD(attention, use_scale, FIELD_FALSE),
                                                FIELD(attention, score_mode, FIELD_NAME, .fallback = "dot"),
                                                FIELD(attention, dropout, FIELD_RATE),
                                                IGNORED_FIELD("seed"),
                                                IGNORED_FIELD("causal"),
                                                {.key = NULL}};

static tpk_status configure_attention(tpk_layer *layer) {
    static const char *const modes[] = {"dot", "concat"};
    const tpk_attention_options *self = layer->given;
    return TPK_FIND_ROW(modes, self->score_mode, "score_mode") ? TPK_OK : TPK_ERROR_ARGUMENT;
}

static bool concatenates(const tpk_attention_options *self) {
    return strcmp(self->score_mode, "concat") == 0;
}

/* For a weight whose initializer is no option. */
static tpk_status declare_fixed_start(tpk_layer *layer, int index, const char *name, tpk_shape shape,
                                      const char *start) {
    config_builder builder = {&layer->graph->memory, false};
    config *options = tpk_config_new(&builder, CONFIG_OBJECT);
    tpk_config_set_string(&builder, options, "scale_initializer", start);
    if (builder.failed)
        return TPK_OUT_OF_MEMORY();
    return tpk_declare_weight(layer, index,
                              (weight_request){name, shape, .role = "scale", .options = options});
}

static tpk_status build_attention(const graph_call *call) {
    const tpk_attention_options *self = call->layer->given;
    const tpk_shape scalar = {.rank = 0};
    TPK_TRY(build_scores(call));
    if (self->use_scale)
        TPK_TRY(declare_fixed_start(call->layer, 0, "scale", scalar, "ones"));
    return concatenates(self)
               ? declare_fixed_start(call->layer, self->use_scale, "concat_score_weight", scalar, "ones")
               : TPK_OK;
}

static void trace_attention(const layer_call *call) {
    const tpk_attention_options *self = call->layer->given;
    ir_value *scale = self->use_scale ? call->weights[0] : NULL, *scores = NULL;
    if (concatenates(self))
        scores = times(sum_features(tpk_ir_tanh(times(sums_of_pairs(call), scale))),
                       call->weights[self->use_scale]);
    else
        scores = times(tpk_ir_batched_dot(call->inputs[QUERY], call->inputs[key_input(call->input_count)],
                                          call->precision | TRANSPOSE_B),
                       scale);
    apply_scores(call, scores, self->dropout);
}

static const layer_class attention_class = {.class_name = "Attention",
                                            .default_name = "attention",
                                            LAYER_OPTIONS(attention),
                                            .fields = attention_fields,
                                            .min_inputs = 2,
                                            .max_inputs = 3,
                                            .keeps_mask = true,
                                            .is_attention = true,
                                            .configure = configure_attention,
                                            .count_outputs = tpk_count_attention_outputs,
                                            .build = build_attention,
                                            .trace = trace_attention};

tpk_node *tpk_attention(tpk_graph *graph, tpk_nodes inputs, const tpk_attention_options *options,
                        const tpk_call_options *call) {
    return tpk_call_with_options(tpk_make_layer(graph, &attention_class, options, NULL), inputs, call);
}

static const option_field additive_fields[] = {FIELD(additive_attention, use_scale, FIELD_TRUE),
                                               FIELD(additive_attention, dropout, FIELD_RATE),
                                               IGNORED_FIELD("seed"),
                                               IGNORED_FIELD("causal"),
                                               {.key = NULL}};

static tpk_status build_additive(const graph_call *call) {
    const tpk_additive_attention_options *self = call->layer->given;
    const tpk_shape *query = &call->inputs[QUERY]->shape;
    TPK_TRY(build_scores(call));
    return self->use_scale.value
               ? declare_fixed_start(call->layer, 0, "scale", TPK_SHAPE(query->dims[query->rank - 1]),
                                     "glorot_uniform")
               : TPK_OK;
}

static void trace_additive(const layer_call *call) {
    const tpk_additive_attention_options *self = call->layer->given;
    ir_value *scale = self->use_scale.value ? call->weights[0] : NULL;
    apply_scores(call, sum_features(times(tpk_ir_tanh(sums_of_pairs(call)), scale)), self->dropout);
}

static const layer_class additive_class = {.class_name = "AdditiveAttention",
                                           .default_name = "additive_attention",
                                           LAYER_OPTIONS(additive_attention),
                                           .fields = additive_fields,
                                           .min_inputs = 2,
                                           .max_inputs = 3,
                                           .keeps_mask = true,
                                           .is_attention = true,
                                           .count_outputs = tpk_count_attention_outputs,
                                           .build = build_additive,
                                           .trace = trace_additive};

tpk_node *tpk_additive_attention(tpk_graph *graph, tpk_nodes inputs,
                                 const tpk_additive_attention_options *options,
                                 const tpk_call_options *call) {
    return tpk_call_with_options(tpk_make_layer(graph, &additive_class, options, NULL), inputs, call);
}

const layer_class *const tpk_attention_classes[] = {&attention_class, &additive_class,
                                                    &tpk_multi_head_attention_class, NULL};
