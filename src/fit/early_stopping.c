/* The EarlyStopping callback. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/callback.h"
#include "model/progress.h"
#include "tpukeras/weights.h"

typedef struct {
    tpk_callback base;
    tpk_early_stopping_options given;
    int64_t wait, stopped_epoch;
    float *best_weights; /* All of the model's, one after another. */
} early_stopping;

static tpk_status begin_stopping(tpk_fit_event *event) {
    early_stopping *self = event->user_data;
    self->wait = self->stopped_epoch = 0;
    if (self->given.restore_best_weights) {
        self->best_weights =
            tpk_allocate_aligned((size_t)tpk_model_count_params(event->model), sizeof(float));
        if (!self->best_weights)
            return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for a copy of the weights");
    }
    tpk_monitor_reset(&self->base.watched);
    return TPK_OK;
}

static tpk_status copy_weights(tpk_model *model, float *kept, bool restores) {
    for (size_t i = 0; i < tpk_model_weight_count(model); i++) {
        tpk_array view;
        TPK_TRY(tpk_model_get_weight(model, i, &view));
        const size_t count = (size_t)tpk_shape_elements(&view.shape);
        if (restores)
            TPK_TRY(tpk_model_set_weight(model, i, &(tpk_array){kept, TPK_FLOAT32, view.shape}));
        else
            memcpy(kept, view.data, count * sizeof *kept);
        kept += count;
    }
    return TPK_OK;
}

static tpk_status consider_stopping(tpk_fit_event *event) {
    early_stopping *self = event->user_data;
    monitor *watched = &self->base.watched;
    const log_entry *entry = tpk_logs_known(event->logs, watched->name);
    if (!entry || event->epoch < self->given.start_from_epoch)
        return TPK_OK;
    self->wait++;
    if (tpk_monitor_record(watched, entry->value, event->epoch)) {
        if (tpk_monitor_beats(watched, entry->value, double_or(self->given.baseline, (double)NAN)))
            self->wait = 0;
        return self->best_weights ? copy_weights(event->model, self->best_weights, false) : TPK_OK;
    }
    if (self->wait >= self->given.patience && event->epoch > 0) {
        self->stopped_epoch = event->epoch;
        event->stop_training = true;
    }
    return TPK_OK;
}

static tpk_status end_stopping(tpk_fit_event *event) {
    const early_stopping *self = event->user_data;
    const int64_t best_epoch = self->base.watched.best_epoch;
    if (self->stopped_epoch > 0)
        tpk_announce(event->model, self->given.verbose, self->stopped_epoch, "early stopping");
    if (!self->best_weights || best_epoch < 0)
        return TPK_OK;
    tpk_announce(event->model, self->given.verbose, event->epoch,
                 "restoring the weights of the best epoch, %lld", (long long)best_epoch + 1);
    return copy_weights(event->model, self->best_weights, true);
}

static tpk_status transfer_stopping(tpk_callback *base, tpk_model *model, state_stream *state) {
    early_stopping *self = base->user_data;
    TRANSFER(state, self->wait);
    TRANSFER(state, self->stopped_epoch);
    if (self->best_weights && base->watched.best_epoch >= 0)
        tpk_transfer_bytes(state, self->best_weights, (size_t)tpk_model_count_params(model) * sizeof(float));
    return state->status;
}

static void release_weights(tpk_callback *base) {
    early_stopping *self = base->user_data;
    tpk_release(self->best_weights);
    self->best_weights = NULL;
}

static tpk_status configure_stopping(tpk_callback *base) {
    early_stopping *self = base->user_data;
    tpk_early_stopping_options *given = &self->given;
    TPK_TRY(tpk_check_count(given->patience, "patience"));
    TPK_TRY(tpk_check_count(given->start_from_epoch, "start_from_epoch"));
    if (isnan(given->baseline.value))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "baseline is NaN");
    self->base.keeps = given->restore_best_weights ? "the best weights" : NULL;
    return tpk_monitor_set(&self->base, given->monitor, given->mode, given->min_delta);
}

tpk_status tpk_early_stopping_new(const tpk_early_stopping_options *options, tpk_callback **callback) {
    static const callback_class kind = {"EarlyStopping",
                                        CALLBACK_TYPES(early_stopping, tpk_early_stopping_options),
                                        .configure = configure_stopping,
                                        .hooks = {[ON_TRAIN_BEGIN] = begin_stopping,
                                                  [ON_EPOCH_END] = consider_stopping,
                                                  [ON_TRAIN_END] = end_stopping},
                                        .check = tpk_monitor_check,
                                        .release = release_weights,
                                        .transfer = transfer_stopping};
    return tpk_make_callback(&kind, options, callback);
}
