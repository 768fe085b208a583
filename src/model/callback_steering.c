/* The callbacks that steer a fit: EarlyStopping, ReduceLROnPlateau and LearningRateScheduler. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/callback.h"
#include "model/progress.h"
#include "tpukeras/weights.h"

static tpk_status forget_best(tpk_callback *self) {
    self->watched.best = (double)NAN;
    self->watched.best_epoch = -1;
    return TPK_OK;
}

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
    return forget_best(&self->base);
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

static tpk_status set_stopping(early_stopping *self, const tpk_early_stopping_options *options) {
    tpk_early_stopping_options *given = &self->given;
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_early_stopping_options"));
    TPK_TRY(tpk_check_count(given->patience, "patience"));
    TPK_TRY(tpk_check_count(given->start_from_epoch, "start_from_epoch"));
    if (isnan(given->baseline.value))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "baseline is NaN");
    self->base.keeps = given->restore_best_weights ? "the best weights" : NULL;
    return tpk_monitor_set(&self->base, given->monitor, given->mode, given->min_delta);
}

tpk_status tpk_early_stopping_new(const tpk_early_stopping_options *options, tpk_callback **callback) {
    static const callback_class kind = {"EarlyStopping",
                                        sizeof(early_stopping),
                                        .hooks = {[ON_TRAIN_BEGIN] = begin_stopping,
                                                  [ON_EPOCH_END] = consider_stopping,
                                                  [ON_TRAIN_END] = end_stopping},
                                        .check = tpk_monitor_check,
                                        .release = release_weights,
                                        .transfer = transfer_stopping};
    tpk_callback *made = NULL;
    TPK_TRY(tpk_callback_start(&kind, callback, &made));
    return tpk_callback_finish(made, set_stopping(made->user_data, options), callback);
}

typedef struct {
    tpk_callback base;
    tpk_reduce_lr_on_plateau_options given;
    int64_t wait, cooldown_left;
} plateau;

static tpk_status begin_plateau(tpk_fit_event *event) {
    plateau *self = event->user_data;
    self->wait = self->cooldown_left = 0;
    return forget_best(&self->base);
}

static tpk_status consider_reducing(tpk_fit_event *event) {
    plateau *self = event->user_data;
    const tpk_reduce_lr_on_plateau_options *given = &self->given;
    const log_entry *entry = tpk_logs_known(event->logs, self->base.watched.name);
    if (!entry)
        return TPK_OK;
    if (self->cooldown_left > 0) {
        self->cooldown_left--;
        self->wait = 0;
    }
    if (tpk_monitor_record(&self->base.watched, entry->value, event->epoch)) {
        self->wait = 0;
        return TPK_OK;
    }
    const double rate = tpk_model_learning_rate(event->model);
    if (self->cooldown_left > 0 || ++self->wait < given->patience || (float)rate <= (float)given->min_lr)
        return TPK_OK;
    const double reduced = fmax(rate * given->factor.value, given->min_lr);
    self->cooldown_left = given->cooldown;
    self->wait = 0;
    tpk_announce(event->model, given->verbose, event->epoch, "reducing the learning rate to %g", reduced);
    return tpk_model_set_learning_rate(event->model, reduced);
}

static tpk_status transfer_plateau(tpk_callback *base, tpk_model *model, state_stream *state) {
    plateau *self = base->user_data;
    (void)model;
    TRANSFER(state, self->wait);
    TRANSFER(state, self->cooldown_left);
    return state->status;
}

static tpk_status set_plateau(plateau *self, const tpk_reduce_lr_on_plateau_options *options) {
    tpk_reduce_lr_on_plateau_options *given = &self->given;
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_reduce_lr_on_plateau_options"));
    given->factor.value = double_or(given->factor, 0.1);
    given->patience = given->patience ? given->patience : 10;
    if (!(given->factor.value >= 0 && given->factor.value < 1))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "factor is %g; it must be at least 0 and below 1",
                        given->factor.value);
    if (!(given->min_lr >= 0 && isfinite(given->min_lr)))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "min_lr is %g; it must be finite and at least 0", given->min_lr);
    TPK_TRY(tpk_check_count(given->patience, "patience"));
    TPK_TRY(tpk_check_count(given->cooldown, "cooldown"));
    return tpk_monitor_set(&self->base, given->monitor, given->mode, double_or(given->min_delta, 1e-4));
}

tpk_status tpk_reduce_lr_on_plateau_new(const tpk_reduce_lr_on_plateau_options *options,
                                        tpk_callback **callback) {
    static const callback_class kind = {
        "ReduceLROnPlateau",
        sizeof(plateau),
        .hooks = {[ON_TRAIN_BEGIN] = begin_plateau, [ON_EPOCH_END] = consider_reducing},
        .sets_learning_rate = true,
        .check = tpk_monitor_check,
        .transfer = transfer_plateau};
    tpk_callback *made = NULL;
    TPK_TRY(tpk_callback_start(&kind, callback, &made));
    return tpk_callback_finish(made, set_plateau(made->user_data, options), callback);
}

typedef struct {
    tpk_callback base;
    tpk_learning_rate_scheduler_options given;
} scheduler;

static tpk_status schedule_epoch(tpk_fit_event *event) {
    const tpk_learning_rate_scheduler_options *given = &((const scheduler *)event->user_data)->given;
    const double rate =
        given->schedule(event->epoch, tpk_model_learning_rate(event->model), given->user_data);
    TPK_TRY(tpk_model_set_learning_rate(event->model, rate));
    tpk_announce(event->model, given->verbose, event->epoch, "setting the learning rate to %g", rate);
    return TPK_OK;
}

static tpk_status set_scheduler(scheduler *self, const tpk_learning_rate_scheduler_options *options) {
    TPK_TRY(
        tpk_read_options(&self->given, sizeof self->given, options, "tpk_learning_rate_scheduler_options"));
    return self->given.schedule ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "schedule is missing");
}

tpk_status tpk_learning_rate_scheduler_new(const tpk_learning_rate_scheduler_options *options,
                                           tpk_callback **callback) {
    static const callback_class kind = {"LearningRateScheduler", sizeof(scheduler),
                                        .hooks = {[ON_EPOCH_BEGIN] = schedule_epoch},
                                        .sets_learning_rate = true};
    tpk_callback *made = NULL;
    TPK_TRY(tpk_callback_start(&kind, callback, &made));
    return tpk_callback_finish(made, set_scheduler(made->user_data, options), callback);
}
