/* MultiHeadAttention. The axes that it does not attend over join the heads, so that every case is one
 * attention op on (batch, steps, heads, size). */
#include <math.h>

#include "layers/attention.h"
#include "layers/axes.h"
#include "tpukeras/attention.h"

typedef tpk_multi_head_attention_options heads_options;

static const option_field fields[] = {
    FIELD(multi_head_attention, num_heads, FIELD_SIZE),
    FIELD(multi_head_attention, key_dim, FIELD_SIZE),
    FIELD(multi_head_attention, value_dim, FIELD_INTEGER),
    FIELD(multi_head_attention, dropout, FIELD_RATE),
    FIELD(multi_head_attention, use_bias, FIELD_TRUE),
    FIELD(multi_head_attention, use_gate, FIELD_FALSE),
    FIELD(multi_head_attention, output_shape, FIELD_SHAPE),
    FIELD(multi_head_attention, attention_axes, FIELD_AXES),
    FIELD(multi_head_attention, sliding_window, FIELD_INTEGER),
    WEIGHT_FIELDS(multi_head_attention, kernel, "glorot_uniform"),
    WEIGHT_FIELDS(multi_head_attention, bias, "zeros"),
    FIELD(multi_head_attention, activity_regularizer, FIELD_REGULARIZER),
    IGNORED_FIELD("seed"),
    KERAS_2_MEANING_FIELD,
    {.key = NULL},
};

/* In the order of Keras's weights. */
typedef enum { TO_QUERY, TO_KEY, TO_GATE, TO_VALUE, TO_OUTPUT, PROJECTIONS } projection;

static const struct {
    const char *kernel, *bias, *group;
} projections[PROJECTIONS] = {{"query/kernel", "query/bias", "query_dense"},
                              {"key/kernel", "key/bias", "key_dense"},
                              {"gate/kernel", "gate/bias", "_gate_dense"},
                              {"value/kernel", "value/bias", "value_dense"},
                              {"attention_output/kernel", "attention_output/bias", "output_dense"}};

/* The bias is the next. */
static int kernel_index(const heads_options *self, projection which) {
    return ((int)which - (which > TO_GATE && !self->use_gate)) * (1 + self->use_bias.value);
}

static int64_t value_dim(const heads_options *self) {
    return self->value_dim ? self->value_dim : self->key_dim;
}

static tpk_status configure(tpk_layer *layer) {
    const heads_options *self = layer->given;
    /* Keras 3 regularizes each projection, where Keras 2 regularizes the layer's outputs. */
    if (!has_keras2_meaning(layer)) {
        *(regularizer *)layer->settings = layer->activity_regularizer;
        layer->activity_regularizer = (regularizer){0, 0};
    }
    for (int i = 0; i < self->output_shape.rank; i++)
        TPK_TRY(tpk_check_size(self->output_shape.dims[i], "a size in output_shape"));
    if (self->sliding_window)
        TPK_TRY(tpk_check_size(self->sliding_window, "sliding_window"));
    return tpk_check_size(value_dim(self), "value_dim");
}

/* Counted from the start. */
static tpk_shape attended_axes(const heads_options *self, int rank) {
    tpk_shape axes = {.rank = self->attention_axes.rank ? self->attention_axes.rank : rank - 2};
    for (int i = 0; i < axes.rank; i++)
        axes.dims[i] = self->attention_axes.rank ? axis_within(self->attention_axes.dims[i], rank) : i + 1;
    return axes;
}

static void append_size(tpk_shape *shape, int64_t size) {
    shape->dims[shape->rank++] = size;
}

/* (batch, the other axes, heads, the query's attended axes, the key's) */
static tpk_shape scores_shape(const heads_options *self, const tpk_shape *query, const tpk_shape *key) {
    const tpk_shape axes = attended_axes(self, query->rank);
    const axis_order order = tpk_order_with_last(&axes, query->rank - 1);
    tpk_shape scores = {.rank = 0};
    for (int i = 0; i < query->rank - 1 - axes.rank; i++)
        append_size(&scores, query->dims[order.forward[i]]);
    append_size(&scores, self->num_heads);
    for (int i = 0; i < 2 * axes.rank; i++)
        append_size(&scores, (i < axes.rank ? query : key)->dims[axes.dims[i % axes.rank]]);
    return scores;
}

static tpk_status check_axes(const heads_options *self, const tpk_shape *query, const tpk_shape *key) {
    TPK_TRY(tpk_check_axes(&self->attention_axes, query));
    const tpk_shape axes = attended_axes(self, query->rank);
    for (int i = 0; i < axes.rank; i++)
        if (axes.dims[i] == query->rank - 1)
            return TPK_FAIL(TPK_ERROR_SHAPE,
                            "attention_axes has the last axis of %s, which is that of the features",
                            tpk_shape_text(query).text);
    if (query->rank + max64(axes.rank, self->output_shape.rank - 1) > TPK_MAX_RANK ||
        self->output_shape.rank + 2 > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "its scores, output or output kernel would have more than %d dimensions",
                        TPK_MAX_RANK);
    const axis_order order = tpk_order_with_last(&axes, query->rank - 1);
    for (int i = 1; i < query->rank - 1 - axes.rank; i++)
        if (!sizes_agree(query->dims[order.forward[i]], key->dims[order.forward[i]]))
            return TPK_FAIL(TPK_ERROR_SHAPE,
                            "its query %s and key %s differ along an axis that it does not attend over",
                            tpk_shape_text(query).text, tpk_shape_text(key).text);
    return TPK_OK;
}

/* Keras gives a mask the axes that it lacks just before the queries'. Returns where. */
static int missing_axes_at(int mask_rank, int attended) {
    return mask_rank - 2 * attended;
}

static tpk_status check_attention_mask(const tpk_shape *mask, const tpk_shape *scores, int attended) {
    const int gap = missing_axes_at(mask->rank, attended);
    bool fits = gap >= 1 && mask->rank <= scores->rank;
    for (int i = 1; fits && i < mask->rank; i++)
        fits = mask->dims[i] == 1 ||
               sizes_agree(mask->dims[i], scores->dims[i < gap ? i : i + scores->rank - mask->rank]);
    return fits ? TPK_OK
                : TPK_FAIL(TPK_ERROR_SHAPE,
                           "its attention_mask has the shape %s, which does not fit the scores' %s",
                           tpk_shape_text(mask).text, tpk_shape_text(scores).text);
}

/* The kernel has the dimensions `from` and then `to`, and those are its fans. */
static tpk_status declare_projection(tpk_layer *layer, projection which, tpk_shape from, tpk_shape to) {
    const heads_options *self = layer->given;
    const int index = kernel_index(self, which);
    weight_request kernel = {projections[which].kernel, from, "kernel", .group = projections[which].group};
    for (int i = 0; i < to.rank; i++)
        append_size(&kernel.shape, to.dims[i]);
    TPK_TRY(tpk_declare_weight(layer, index, kernel));
    layer->weights[index].initializer.fan_in = tpk_shape_elements(&from);
    layer->weights[index].initializer.fan_out = tpk_shape_elements(&to);
    const weight_request bias = {projections[which].bias, to, "bias", .group = projections[which].group};
    return self->use_bias.value ? tpk_declare_weight(layer, index + 1, bias) : TPK_OK;
}

static tpk_shape features_of(const tpk_node *node) {
    return TPK_SHAPE(node->shape.dims[node->shape.rank - 1]);
}

static tpk_status declare_weights(const graph_call *call, tpk_shape output) {
    tpk_layer *layer = call->layer;
    const heads_options *self = layer->given;
    const tpk_shape keys = TPK_SHAPE(self->num_heads, self->key_dim);
    const tpk_shape values = TPK_SHAPE(self->num_heads, value_dim(self));
    TPK_TRY(declare_projection(layer, TO_QUERY, features_of(call->inputs[QUERY]), keys));
    TPK_TRY(declare_projection(layer, TO_KEY, features_of(call->inputs[key_input(call->own_inputs)]), keys));
    if (self->use_gate)
        TPK_TRY(declare_projection(layer, TO_GATE, features_of(call->inputs[QUERY]), values));
    TPK_TRY(declare_projection(layer, TO_VALUE, features_of(call->inputs[VALUE]), values));
    return declare_projection(layer, TO_OUTPUT, values, output);
}

static tpk_status build(const graph_call *call) {
    const heads_options *self = call->layer->given;
    const tpk_shape *query = &call->inputs[QUERY]->shape,
                    *key = &call->inputs[key_input(call->own_inputs)]->shape;
    TPK_TRY(tpk_check_attention_inputs(call));
    TPK_TRY(check_axes(self, query, key));
    if (query->rank > 3 && (call->arguments.use_causal_mask || self->sliding_window))
        return tpk_check_rank(query, 3, "(batch, steps, features) with a causal mask or a sliding window");
    const tpk_shape scores = scores_shape(self, query, key);
    if (call->arguments.has_attention_mask)
        TPK_TRY(check_attention_mask(&call->inputs[call->input_count - 1]->shape, &scores,
                                     attended_axes(self, query->rank).rank));
    if (call->output_count > 1)
        call->outputs[1].shape = scores;
    const tpk_shape output = self->output_shape.rank ? self->output_shape : features_of(call->inputs[QUERY]);
    call->outputs[0].shape.rank--;
    for (int i = 0; i < output.rank; i++)
        append_size(&call->outputs[0].shape, output.dims[i]);
    return declare_weights(call, output);
}

static ir_value *penalized(const layer_call *call, ir_value *activity) {
    const regularizer *how = call->layer->settings;
    if (regularizes(*how) && graph_of(activity)->module->status == TPK_OK)
        call->step->penalize(call, *how, activity);
    return activity;
}

/* From the last axis of x to one that holds all that the kernel gives. */
static ir_value *project(const layer_call *call, projection which, ir_value *x) {
    const heads_options *self = call->layer->given;
    ir_value *const *weights = call->weights + kernel_index(self, which);
    const int inputs = which == TO_OUTPUT ? 2 : 1;
    ir_value *kernel =
        tpk_join_axes(tpk_join_axes(weights[0], inputs, weights[0]->type.rank - inputs), 0, inputs);
    ir_value *bias = self->use_bias.value ? tpk_join_axes(weights[1], 0, weights[1]->type.rank) : NULL;
    ir_value *y = tpk_trace_affine(call, x, kernel, bias);
    return penalized(call, which == TO_GATE ? tpk_ir_sigmoid(y) : y);
}

/* How the inputs' axes become the attention op's. */
typedef struct {
    int attended, others;
    axis_order order; /* The batch, the attended axes, the others, the features. */
    ir_type scores;   /* As Keras has them. */
} arrangement;

static arrangement arrange(const layer_call *call) {
    const heads_options *self = call->layer->given;
    const ir_type *type = &call->inputs[QUERY]->type;
    const tpk_shape query = tpk_shape_of_type(type), key = tpk_shape_of_type(&call->inputs[VALUE]->type);
    const tpk_shape scores = scores_shape(self, &query, &key);
    tpk_shape axes = attended_axes(self, type->rank);
    arrangement plan = {axes.rank, type->rank - 2 - axes.rank,
                        .scores = {IR_F32, type->rows, scores.rank, {0}}};
    for (int i = 0; i < scores.rank; i++)
        plan.scores.dims[i] = i == 0 ? type->dims[0] : scores.dims[i];
    const axis_order others_first = tpk_order_with_last(&axes, type->rank - 1);
    for (int i = 1; i <= plan.others; i++)
        append_size(&axes, others_first.forward[i]);
    append_size(&axes, type->rank - 1);
    plan.order = tpk_order_with_last(&axes, type->rank);
    return plan;
}

static ir_value *split_heads(const arrangement *plan, ir_value *x, int64_t size) {
    x = tpk_ir_transpose(x, plan->order.forward);
    const ir_type *type = &x->type;
    if (graph_of(x)->module->status != TPK_OK)
        return x;
    const int64_t steps = span(type, 1, 1 + plan->attended),
                  heads = span(type, 1 + plan->attended, type->rank) / size;
    return tpk_ir_reshape(x, (ir_type){IR_F32, type->rows, 4, {type->dims[0], steps, heads, size}});
}

/* The reverse, to that type. */
static ir_value *join_heads(const arrangement *plan, ir_value *x, const ir_type *type) {
    ir_type moved = *type;
    for (int i = 0; i < type->rank; i++)
        moved.dims[i] = type->dims[plan->order.forward[i]];
    return tpk_ir_transpose(tpk_ir_reshape(x, moved), plan->order.back);
}

/* From Keras's form to the op's. Of the heads and of the queries it keeps either all or one. */
static ir_value *given_mask(const arrangement *plan, ir_value *mask) {
    const int heads = plan->others + 1, attended = plan->attended;
    for (int i = mask->type.rank, gap = missing_axes_at(i, attended); i < plan->scores.rank; i++)
        mask = tpk_join_axes(mask, gap, 0);
    ir_type type = plan->scores;
    for (int i = 1; i <= heads + attended; i++)
        if ((i <= heads ? span(&mask->type, 1, 1 + heads)
                        : span(&mask->type, 1 + heads, 1 + heads + attended)) == 1)
            type.dims[i] = 1;
    mask = tpk_join_axes(tpk_ir_expand(mask, type), 1, heads);
    return tpk_join_axes(tpk_join_axes(mask, 2, attended), 3, attended);
}

/* Truth values in the shape of ATTENTION_BIAS; NULL if nothing is masked. */
static ir_value *whole_mask(const layer_call *call, const arrangement *plan) {
    const heads_options *self = call->layer->given;
    const ir_type *scores = &plan->scores;
    ir_graph *graph = graph_of(call->inputs[QUERY]);
    ir_value *mask = call->attention_mask ? given_mask(plan, call->attention_mask) : NULL;
    for (int i = 0; i < call->input_count; i++) {
        if (call->masks[i] && (scores->rank != 4 || call->masks[i]->type.rank != 2))
            tpk_ir_fail(
                graph->module, TPK_ERROR_UNSUPPORTED,
                "an input's own mask must be (batch, steps) for (batch, steps, features); give any other as "
                "attention_mask");
        if (call->masks[i])
            mask = tpk_trace_joint_mask(
                mask, tpk_join_axes(tpk_join_axes(call->masks[i], 1, 0), i == QUERY ? 3 : 1, 0));
    }
    if (call->arguments->use_causal_mask || self->sliding_window) {
        const int64_t queries = scores->dims[2], keys = scores->dims[3];
        const int64_t reach = self->sliding_window ? self->sliding_window - 1 : queries + keys;
        ir_value *stripe =
            tpk_trace_near_keys(graph, queries, keys, reach, call->arguments->use_causal_mask ? 0 : reach);
        mask = tpk_trace_joint_mask(mask, tpk_ir_expand(stripe, with_dim(*scores, 1, 1)));
    }
    return mask && scores->rank == 4 ? tpk_ir_expand(mask, with_dim(mask->type, 3, scores->dims[3])) : mask;
}

/* Keras 3 replaces masked scores where Keras 2 adds to them, which matters to a query that sees no key. Keras
 * 3 then takes the mean of the values, as if the query were zero, unless it goes through its Softmax layer,
 * which gives zeros. */
static bool zeroes_blind_queries(const layer_call *call) {
    const heads_options *self = call->layer->given;
    return self->dropout > 0 || call->arguments->return_attention_scores ||
           call->inputs[QUERY]->type.rank > 3;
}

/* x, which is (batch, queries, heads, size), but zero for each query that sees no key. */
static ir_value *unless_blind(ir_value *x, ir_value *mask) {
    ir_value *sees = tpk_ir_reduce_max(tpk_ir_convert(mask, IR_F32), 3);
    sees = tpk_ir_transpose(sees, (const int64_t[TPK_MAX_RANK]){0, 2, 1});
    return tpk_ir_multiply(x, tpk_ir_expand(tpk_join_axes(sees, 3, 0), x->type));
}

static ir_value *attend(const layer_call *call, const arrangement *plan, ir_value **operands) {
    const heads_options *self = call->layer->given;
    const double scale = 1 / sqrt((double)self->key_dim);
    ir_value *mask = whole_mask(call, plan);
    const bool replaces = mask && !has_keras2_meaning(call->layer),
               zeroes = replaces && zeroes_blind_queries(call);
    const ir_type *query = &operands[ATTENTION_QUERY]->type;
    const ir_type scores = {
        IR_F32,
        query->rows,
        4,
        {query->dims[0], query->dims[2], query->dims[1], operands[ATTENTION_VALUE]->type.dims[1]}};
    if (mask)
        operands[ATTENTION_BIAS] = tpk_trace_mask_bias(mask);
    if (replaces && !zeroes)
        operands[ATTENTION_QUERY] = unless_blind(operands[ATTENTION_QUERY], mask);
    if (call->training && self->dropout > 0)
        operands[ATTENTION_FACTORS] =
            tpk_ir_reshape(tpk_trace_dropout_factors(call, plan->scores, self->dropout), scores);
    if (!call->arguments->return_attention_scores) {
        ir_value *output = tpk_ir_attention(operands, scale, call->precision);
        return zeroes ? unless_blind(output, mask) : output;
    }
    ir_value *weights = tpk_ir_attention_weights(operands, scale, call->precision);
    if (zeroes)
        weights = tpk_trace_fill_masked(weights, tpk_ir_expand(mask, scores), 0);
    call->outputs[1] = tpk_ir_reshape(weights, plan->scores);
    return tpk_ir_attend(weights, operands, call->precision);
}

static void trace(const layer_call *call) {
    const heads_options *self = call->layer->given;
    const arrangement plan = arrange(call);
    ir_value *query = call->inputs[QUERY], *key = call->inputs[key_input(call->input_count)];
    const int last = query->type.rank - 1;
    ir_value *operands[ATTENTION_OPERANDS] = {NULL};
    operands[ATTENTION_QUERY] = split_heads(&plan, project(call, TO_QUERY, query), self->key_dim);
    operands[ATTENTION_KEY] = split_heads(&plan, project(call, TO_KEY, key), self->key_dim);
    operands[ATTENTION_VALUE] =
        split_heads(&plan, project(call, TO_VALUE, call->inputs[VALUE]), value_dim(self));
    ir_type type = with_dim(query->type, last, self->num_heads * value_dim(self));
    ir_value *output = join_heads(&plan, attend(call, &plan, operands), &type);
    if (self->use_gate)
        output = tpk_ir_multiply(output, project(call, TO_GATE, query));
    output = project(call, TO_OUTPUT, output);
    type = query->type;
    for (int i = 0; i < self->output_shape.rank; i++) {
        type.rank = last + i + 1;
        type.dims[last + i] = self->output_shape.dims[i];
    }
    call->outputs[0] = tpk_ir_reshape(output, type);
}

const layer_class tpk_multi_head_attention_class = {.class_name = "MultiHeadAttention",
                                                    .default_name = "multi_head_attention",
                                                    LAYER_OPTIONS(multi_head_attention),
                                                    .settings_size = sizeof(regularizer),
                                                    .fields = fields,
                                                    .min_inputs = 2,
                                                    .max_inputs = 3,
                                                    .keeps_mask = true,
                                                    .is_attention = true,
                                                    .configure = configure,
                                                    .count_outputs = tpk_count_attention_outputs,
                                                    .build = build,
                                                    .trace = trace};

tpk_node *tpk_multi_head_attention(tpk_graph *graph, tpk_nodes inputs,
                                   const tpk_multi_head_attention_options *options,
                                   const tpk_call_options *call) {
    return tpk_call_with_options(tpk_make_layer(graph, &tpk_multi_head_attention_class, options, NULL),
                                 inputs, call);
}
