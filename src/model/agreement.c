/* Each rank updates its own copy of the weights from the same sums. So they need comparing only when
 * something other than a step has changed them. */
#include "model/agreement.h"

#include "base/crc.h"
#include "base/hash.h"
#include "data/iterator.h"

static uint32_t add_floats(uint32_t crc, const float *values, const weight *like) {
    return values ? tpk_crc32c(crc, values, (size_t)tpk_shape_elements(&like->shape) * sizeof *values) : crc;
}

static tpk_status agree_on_values(const tpk_model *model, const compiled_step *self, const char *activity) {
    const compilation *compiled = model->compiled;
    uint32_t weights = 0, slots = 0;
    for (int i = 0; i < model->weight_count; i++) {
        const weight *own = model->weights[i].weight;
        weights = add_floats(weights, own->values, own);
        for (int kind = 0; self->kind == TPK_STEP_TRAIN && kind < SLOT_KINDS; kind++)
            slots = add_floats(slots, compiled->slots[i][kind], own);
    }
    const pod_fact facts[] = {{"their weights", weights, true}, {"the optimizer's state", slots, true}};
    return tpk_pod_meet(pod_of(model), activity, facts, TPK_COUNT(facts), NULL);
}

/* A custom loop may have changed them. */
static uint32_t gradients_checksum(const tpk_model *model) {
    uint32_t crc = 0;
    for (int i = 0; i < model->weight_count; i++)
        if (is_trained(&model->weights[i]))
            crc = add_floats(crc, model->compiled->gradients[i], model->weights[i].weight);
    return crc;
}

static uint32_t states_checksum(const tpk_model *model) {
    uint32_t crc = 0;
    for (int i = 0; i < model->layer_count; i++) {
        const tpk_layer *layer = model->layers[i];
        crc += layer->nested ? states_checksum(layer->nested) : 0;
        for (int j = 0; j < layer->state_count; j++)
            if (layer->states[j].values)
                crc =
                    tpk_crc32c(crc, layer->states[j].values, (size_t)layer->states[j].count * sizeof(float));
    }
    return crc;
}

static const char *activity_of(const compiled_step *self) {
    return self->part == UPDATE_PART      ? "an update"
           : self->kind == TPK_STEP_TRAIN ? "a training step"
           : self->kind == TPK_STEP_TEST  ? "a test step"
                                          : "a prediction";
}

tpk_status tpk_agree_on_step(const tpk_model *model, const compiled_step *self, const checked_data *data,
                             int64_t rows) {
    const compilation *compiled = model->compiled;
    const bool updates = self->kind == TPK_STEP_TRAIN && self->part != GRADIENT_PART;
    const uint64_t scalars =
        mix_bytes(0, compiled->update_scalars, updates ? sizeof compiled->update_scalars : 0);
    const uint64_t draws =
        self->draws ? mix_bits(mix_bits(0, model->graph->seed), model->graph->random_steps) : 0;
    const tpk_numbers classes = self->kind == TPK_STEP_TRAIN ? data->class_weight : (tpk_numbers){NULL, 0};
    const pod_fact facts[] = {
        {"the number of cores", compiled->host.replicas, false},
        {"the rows of a batch", rows, false},
        {"the batch size of a core", self->rows_per_core, false},
        {"the model, or its loss, metrics, optimizer or precision", (int64_t)self->fingerprint, true},
        {"disabled_rewrites", compiled->host.rewrites, true},
        {"their CPUs' kernels, which round differently; set TPUKERAS_ISA to a set that all have",
         (int64_t)mix_text(0, compiled->host.kernels->name), true},
        {"the optimizer's steps so far", updates ? compiled->iterations : 0, false},
        {"the learning rate or the weight decay", (int64_t)scalars, true},
        {"the seed, or the draws so far", (int64_t)draws, true},
        {"class_weight", (int64_t)mix_bytes(0, classes.items, classes.count * sizeof *classes.items), true},
        {"the states of stateful layers", states_checksum(model), true},
        {"the gradients to apply", self->part == UPDATE_PART ? gradients_checksum(model) : 0, true}};
    bool any_changed = tpk_weights_version(model) !=
                       (self->kind == TPK_STEP_TRAIN ? compiled->trained_version : compiled->agreed_version);
    TPK_TRY(tpk_pod_meet(pod_of(model), activity_of(self), facts, TPK_COUNT(facts), &any_changed));
    return any_changed ? agree_on_values(model, self, activity_of(self)) : TPK_OK;
}

pod_fact tpk_dataset_fact(const char *name, const pass *work) {
    return (pod_fact){name, work->feed.dataset ? (int64_t)tpk_dataset_fingerprint(work->feed.dataset) : 0,
                      true};
}

tpk_status tpk_agree_on_pass(const tpk_model *model, const pass *work) {
    const pod_fact facts[] = {{"the rows of the data", work->rows.count, false},
                              {"the number of batches", batch_count(work), false},
                              tpk_dataset_fact("the dataset's stages, seeds or sources", work)};
    return tpk_pod_meet(pod_of(model), "the start of a pass", facts, TPK_COUNT(facts), NULL);
}
