/* Following masks through a model's spec, to the layers whose meaning they make depend on the version. */
#include "formats/merged_masks.h"

#include "base/sizes.h"
#include "formats/layer_traits.h"
#include "layers/config_marks.h"

/* A mask is known by the call that made it, so that one mask on both sides of a residual is seen as one. */
enum { NO_MASK = 0 };

typedef struct {
    config_builder *builder;
    int keras, masks_made;
    notes *refused;
} walk;

typedef struct {
    int *outputs; /* A nested model has one for each; any other layer one, for its first. NULL until known. */
    int count;
} call_masks;

static int mask_of(call_masks *const *calls, tensor_ref tensor) {
    const call_masks *call = &calls[tensor.layer][tensor.call];
    return call->outputs && tensor.output < call->count ? call->outputs[tensor.output] : NO_MASK;
}

/* `is_keras2` says whose meaning the layer has. */
static void check_version(const walk *self, const layer_spec *layer, bool is_keras2, const char *advice) {
    if (is_keras2 != (self->keras == 2))
        tpk_note(self->refused, "layer \"%s\" (%s) is given masks, which Keras %d treats otherwise%s",
                 layer->name, layer->class_name, self->keras, advice);
}

static int merge(walk *self, const layer_spec *layer, const int *inputs, int count) {
    bool any = false, all = true, alike = true;
    for (int i = 0; i < count; i++) {
        any |= inputs[i] != NO_MASK;
        all &= inputs[i] != NO_MASK;
        alike &= inputs[i] == inputs[0];
    }
    const bool joins = text_is(layer->class_name, "Concatenate");
    const config *axis = tpk_config_get(layer->options, "axis");
    const tpk_shape *shape = layer->calls->output_shapes;
    const bool joins_steps =
        joins && axis && shape && axis->integer != -1 && axis->integer != shape->rank - 1;
    const bool agree = !any || (all && joins_steps) ||
                       (alike && (joins || tpk_is_among(" Add Subtract Average ", layer->class_name)));
    if (!agree)
        check_version(self, layer, is_on(layer->options, KERAS_2_MEANING), "");
    return !any || (alike && !joins_steps) ? inputs[0] : ++self->masks_made;
}

/* A softmax of scores that are all masked is uniform in Keras 2, and zeros where Keras 3 uses its Softmax
 * layer. */
static bool zeroes_masked_softmax(const layer_spec *layer, const call_spec *call, const int *inputs) {
    const call_arguments *arguments = &call->arguments;
    if (text_is(layer->class_name, "Softmax"))
        return arguments->has_mask || inputs[0] != NO_MASK;
    if (!text_is(layer->class_name, "MultiHeadAttention") ||
        !(arguments->has_attention_mask || inputs[0] != NO_MASK))
        return false;
    const int features_rank = (int)max64(config_count(tpk_config_get(layer->options, "output_shape")), 1);
    return is_on(layer->options, "dropout") || arguments->return_attention_scores ||
           (call->output_shapes && call->output_shapes->rank - features_rank > 2);
}

static int plain_mask(walk *self, const layer_spec *layer, const call_spec *call, const int *inputs) {
    if (zeroes_masked_softmax(layer, call, inputs))
        check_version(self, layer, is_on(layer->options, KERAS_2_MEANING), "");
    if (tpk_is_recurrent(layer) && inputs[0] != NO_MASK && call->input_count > 1 && !call->arguments.has_mask)
        check_version(self, layer, !call->arguments.ignores_mask,
                      self->keras == 3 ? " beside initial states; pass the mask as an argument of the call"
                                       : "");
    if (call->arguments.drops_mask || tpk_ends_mask(layer))
        return NO_MASK;
    if (call->arguments.has_mask || tpk_starts_mask(layer))
        return ++self->masks_made;
    if (tpk_is_among(MERGING_CLASSES "Rescaling ", layer->class_name))
        return merge(self, layer, inputs, call->input_count);
    return inputs[0];
}

static call_masks follow_model(walk *self, const model_spec *model, const int *inputs, int count);

static int *new_masks(const walk *self, int count) {
    int *masks = tpk_arena_allocate(self->builder->memory, (size_t)count + 1, sizeof *masks);
    self->builder->failed |= !masks;
    return masks;
}

/* Leaves the outputs NULL if an input is not yet known. */
static call_masks follow_call(walk *self, const layer_spec *layer, const call_spec *call,
                              call_masks *const *calls) {
    for (int i = 0; i < call->input_count; i++)
        if (!calls[call->inputs[i].layer][call->inputs[i].call].outputs)
            return (call_masks){NULL, 0};
    int *masks = new_masks(self, call->input_count);
    if (!masks)
        return (call_masks){NULL, 0};
    for (int i = 0; i < call->input_count; i++)
        masks[i] = mask_of(calls, call->inputs[i]);
    if (is_model_layer(layer))
        return follow_model(self, layer->nested, masks, call->input_count);
    if (layer->nested)
        follow_model(self, layer->nested, NULL, 0);
    masks[0] = plain_mask(self, layer, call, masks);
    return (call_masks){masks, 1};
}

/* A layer may be listed before one that it reads. */
static void follow_calls(walk *self, const model_spec *model, call_masks *const *calls) {
    for (bool more = true; more && !self->builder->failed;) {
        more = false;
        for (int i = 0; i < model->layer_count; i++)
            for (int j = 0; j < model->layers[i].call_count; j++)
                if (!calls[i][j].outputs) {
                    calls[i][j] = follow_call(self, &model->layers[i], &model->layers[i].calls[j], calls);
                    more |= calls[i][j].outputs != NULL;
                }
    }
}

static call_masks follow_model(walk *self, const model_spec *model, const int *inputs, int count) {
    arena *memory = self->builder->memory;
    call_masks **calls = tpk_arena_allocate(memory, (size_t)model->layer_count, sizeof(call_masks *));
    int *given = new_masks(self, model->input_count), *outputs = new_masks(self, model->output_count);
    bool has_memory = calls && given && outputs;
    for (int i = 0; has_memory && i < model->layer_count; i++) {
        calls[i] = tpk_arena_allocate(memory, (size_t)model->layers[i].call_count + 1, sizeof(call_masks));
        has_memory = calls[i] != NULL;
    }
    self->builder->failed |= !has_memory;
    if (!has_memory)
        return (call_masks){NULL, 0};
    for (int i = 0; i < model->input_count; i++) {
        given[i] = i < count ? inputs[i] : NO_MASK;
        calls[model->inputs[i].layer][0] = (call_masks){&given[i], 1};
    }
    follow_calls(self, model, calls);
    for (int i = 0; i < model->output_count; i++)
        outputs[i] = mask_of(calls, model->outputs[i]);
    return (call_masks){outputs, model->output_count};
}

void tpk_check_merged_masks(config_builder *builder, const model_spec *model, int keras, notes *refused) {
    follow_model(&(walk){builder, keras, NO_MASK, refused}, model, NULL, 0);
}
