/* Whether a model, as it is compiled and frozen now, can take a kind of step. */
#include "model/step.h"

/* Refuses a layer, in nested models too, with an option from a file that this kind of step would need. */
static tpk_status check_options(const tpk_model *model, tpk_step kind) {
    for (int i = 0; i < model->layer_count; i++) {
        const tpk_layer *layer = model->layers[i];
        const bool trains = kind == TPK_STEP_TRAIN;
        const char *option =
            trains && layer->untrainable_option ? layer->untrainable_option : layer->unmeasurable_option;
        if (option)
            return TPK_FAIL(
                TPK_ERROR_UNSUPPORTED,
                "layer \"%s\" has %s, which is not supported: the model can predict, but not be %s",
                layer->name, option, trains ? "trained" : "evaluated");
        if (layer->nested)
            TPK_TRY(check_options(layer->nested, kind));
    }
    return TPK_OK;
}

/* It belongs to an update that the weight will miss. */
static void drop_pending_gradient(const tpk_model *model, int index) {
    float *pending = model->compiled->slots[index][SLOT_PENDING];
    drop_copy(&model->compiled->slot_copies[index][SLOT_PENDING]);
    if (pending)
        model->compiled->host.kernels->fill(pending, 0,
                                            tpk_shape_elements(&model->weights[index].weight->shape));
}

/* Drops the programs if a layer has been frozen or thawed since they were built. Beside the updates, that
 * decides which regularizers count and whether BatchNormalization uses the batch. */
static tpk_status follow_freezing(const tpk_model *model, tpk_step kind) {
    compilation *compiled = model->compiled;
    bool any = false, changed = false;
    for (int i = 0; i < model->weight_count; i++) {
        any |= is_trained(&model->weights[i]);
        changed |= compiled->frozen[i] != model->weights[i].layer->frozen;
        if (!compiled->frozen[i] && model->weights[i].layer->frozen)
            drop_pending_gradient(model, i);
        compiled->frozen[i] = model->weights[i].layer->frozen;
    }
    if (changed) {
        compiled->gradient_step = NULL;
        tpk_drop_steps(compiled, 0);
    }
    return any || kind != TPK_STEP_TRAIN ? TPK_OK
                                         : TPK_FAIL(TPK_ERROR_STATE, "the model has no weights to train");
}

static tpk_status require_loss(const compilation *compiled) {
    if (compiled && compiled->loss_problem)
        return TPK_FAIL(TPK_ERROR_STATE, "the model needs another loss than its file's: %s",
                        compiled->loss_problem);
    if (!compiled || !compiled->goals)
        return TPK_FAIL(TPK_ERROR_STATE,
                        "the model has no loss: compile it with one before training or evaluating");
    return TPK_OK;
}

tpk_status tpk_require_optimizer(const tpk_model *model) {
    TPK_TRY(require_loss(model->compiled));
    if (model->compiled->optimizer_problem)
        return TPK_FAIL(
            TPK_ERROR_STATE,
            "compile the model with an optimizer before training; its file gives none that can be used: %s",
            model->compiled->optimizer_problem);
    return TPK_OK;
}

tpk_status tpk_require_compiled(tpk_model *model, tpk_step kind) {
    if (kind == TPK_STEP_PREDICT) {
        TPK_TRY(model->compiled ? TPK_OK : tpk_model_compile(model, NULL));
    } else {
        TPK_TRY(require_loss(model->compiled));
        TPK_TRY(check_options(model, kind));
        TPK_TRY(kind == TPK_STEP_TRAIN ? tpk_require_optimizer(model) : TPK_OK);
    }
    return follow_freezing(model, kind);
}
