/* The callbacks that set the learning rate: ReduceLROnPlateau and LearningRateScheduler. */
#include <math.h>

#include "fit/callback.h"
#include "model/progress.h"

typedef struct {
    tpk_callback base;
    tpk_reduce_lr_on_plateau_options given;
    int64_t wait, cooldown_left;
} plateau;

static tpk_status begin_plateau(tpk_fit_event *event) {
    plateau *self = event->user_data;
    self->wait = self->cooldown_left = 0;
    tpk_monitor_reset(&self->base.watched);
    return TPK_OK;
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

static tpk_status configure_plateau(tpk_callback *base) {
    plateau *self = base->user_data;
    tpk_reduce_lr_on_plateau_options *given = &self->given;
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
        CALLBACK_TYPES(plateau, tpk_reduce_lr_on_plateau_options),
        .configure = configure_plateau,
        .hooks = {[ON_TRAIN_BEGIN] = begin_plateau, [ON_EPOCH_END] = consider_reducing},
        .sets_learning_rate = true,
        .check = tpk_monitor_check,
        .transfer = transfer_plateau};
    return tpk_make_callback(&kind, options, callback);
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

static tpk_status configure_scheduler(tpk_callback *base) {
    scheduler *self = base->user_data;
    return self->given.schedule ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "schedule is missing");
}

tpk_status tpk_learning_rate_scheduler_new(const tpk_learning_rate_scheduler_options *options,
                                           tpk_callback **callback) {
    static const callback_class kind = {
        "LearningRateScheduler", CALLBACK_TYPES(scheduler, tpk_learning_rate_scheduler_options),
        .configure = configure_scheduler, .hooks = {[ON_EPOCH_BEGIN] = schedule_epoch},
        .sets_learning_rate = true};
    return tpk_make_callback(&kind, options, callback);
}
