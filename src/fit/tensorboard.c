/* The TensorBoard callback. */
#include <string.h>

#include "base/saved_error.h"
#include "fit/callback.h"
#include "formats/event_file.h"
#include "tpukeras/curves.h"
#include "tpukeras/weights.h"

typedef struct {
    tpk_callback base;
    tpk_tensorboard_options given;
    event_file *training, *validation;
    int64_t logged_step;
    bool validates;
} tensorboard;

/* As in Keras, its name makes a callback's value one of validation too. */
static bool is_of_validation(const log_entry *entry) {
    return entry->source != LOG_TRAINING &&
           strncmp(entry->name, VALIDATION_PREFIX, strlen(VALIDATION_PREFIX)) == 0;
}

/* Both files are opened now, so that every checkpoint knows them. */
static tpk_status open_files(tpk_fit_event *event) {
    tensorboard *self = event->user_data;
    self->logged_step = tpk_model_iterations(event->model);
    self->validates = false;
    for (size_t i = 0; i < event->logs->count; i++)
        self->validates |= is_of_validation(&event->logs->entries[i]);
    if (event->resumes)
        return TPK_OK;
    TPK_TRY(tpk_event_file_open(self->given.log_dir, "train", &self->training));
    return self->validates ? tpk_event_file_open(self->given.log_dir, "validation", &self->validation)
                           : TPK_OK;
}

static tpk_status transfer_file(const tensorboard *self, const char *run, event_file **file,
                                state_stream *state) {
    event_mark mark = {0};
    TPK_TRY(state->reads ? TPK_OK : tpk_event_file_mark(*file, &mark));
    tpk_transfer_bytes(state, mark.name, sizeof mark.name - 1);
    TRANSFER(state, mark.size);
    TPK_TRY(state->status);
    return state->reads ? tpk_event_file_reopen(self->given.log_dir, run, &mark, file) : TPK_OK;
}

static tpk_status transfer_files(tpk_callback *base, tpk_model *model, state_stream *state) {
    tensorboard *self = (tensorboard *)base;
    (void)model;
    TRANSFER(state, self->logged_step);
    TPK_TRY(transfer_file(self, "train", &self->training, state));
    return self->validates ? transfer_file(self, "validation", &self->validation, state) : TPK_OK;
}

static tpk_status flush(tensorboard *self, bool finally) {
    TPK_TRY(tpk_event_file_flush(self->training, finally));
    return tpk_event_file_flush(self->validation, finally);
}

/* Steps may come several at a time, so this asks whether they have passed a multiple. */
static tpk_status log_steps(tpk_fit_event *event) {
    tensorboard *self = event->user_data;
    const int64_t steps = tpk_model_iterations(event->model), every = self->given.update_freq;
    if (steps / every == self->logged_step / every)
        return TPK_OK;
    self->logged_step = steps;
    for (const log_entry *entry = event->logs->entries; entry < event->logs->entries + event->logs->count;
         entry++)
        if (entry->known && entry->source == LOG_TRAINING)
            TPK_TRY(
                tpk_add_scalar(self->training, (event_tag){"batch_", entry->name, ""}, steps, entry->value));
    return flush(self, false);
}

static tpk_status log_weights(const tensorboard *self, const tpk_fit_event *event) {
    for (size_t i = 0; i < tpk_model_weight_count(event->model); i++) {
        tpk_array values;
        TPK_TRY(tpk_model_get_weight(event->model, i, &values));
        TPK_TRY(tpk_add_histogram(self->training,
                                  (event_tag){"", tpk_model_weight_name(event->model, i), "/histogram"},
                                  event->epoch, values.data, tpk_shape_elements(&values.shape)));
    }
    return TPK_OK;
}

static tpk_status log_value(tensorboard *self, const tpk_fit_event *event, const log_entry *entry) {
    if (!is_of_validation(entry))
        return tpk_add_scalar(self->training, (event_tag){"epoch_", entry->name, ""}, event->epoch,
                              entry->value);
    const char *name = entry->name + strlen(VALIDATION_PREFIX);
    if (entry->source == LOG_VALIDATION)
        TPK_TRY(tpk_add_scalar(self->validation, (event_tag){"evaluation_", name, "_vs_iterations"},
                               tpk_model_iterations(event->model), entry->value));
    return tpk_add_scalar(self->validation, (event_tag){"epoch_", name, ""}, event->epoch, entry->value);
}

static tpk_status log_epoch(tpk_fit_event *event) {
    tensorboard *self = event->user_data;
    for (size_t i = 0; i < event->logs->count; i++)
        if (event->logs->entries[i].known)
            TPK_TRY(log_value(self, event, &event->logs->entries[i]));
    if (!tpk_logs_known(event->logs, "learning_rate"))
        TPK_TRY(tpk_add_scalar(self->training, (event_tag){"epoch_", "learning_rate", ""}, event->epoch,
                               tpk_model_learning_rate(event->model)));
    if (self->given.histogram_freq > 0 && event->epoch % self->given.histogram_freq == 0)
        TPK_TRY(log_weights(self, event));
    return flush(self, false);
}

static tpk_status finish_files(tpk_fit_event *event) {
    return flush(event->user_data, true);
}

/* There is something left to flush only if fit has failed, and that failure is the one to report. */
static void close_files(tpk_callback *base) {
    tensorboard *self = (tensorboard *)base;
    saved_error error;
    save_error(&error);
    flush(self, true);
    restore_error(&error, TPK_OK);
    tpk_event_file_free(self->training);
    tpk_event_file_free(self->validation);
    self->training = self->validation = NULL;
}

static tpk_status configure_tensorboard(tpk_callback *base) {
    tensorboard *self = base->user_data;
    tpk_tensorboard_options *given = &self->given;
    TPK_TRY(tpk_check_count(given->update_freq, "update_freq"));
    TPK_TRY(tpk_check_count(given->histogram_freq, "histogram_freq"));
    self->base.hooks[ON_BATCH_END] = given->update_freq > 0 ? log_steps : NULL;
    given->log_dir = given->log_dir ? given->log_dir : "logs";
    return tpk_callback_keep(&self->base, &given->log_dir, "log_dir");
}

tpk_status tpk_tensorboard_new(const tpk_tensorboard_options *options, tpk_callback **callback) {
    static const callback_class kind = {
        "TensorBoard",
        CALLBACK_TYPES(tensorboard, tpk_tensorboard_options),
        .configure = configure_tensorboard,
        .hooks = {[ON_TRAIN_BEGIN] = open_files, [ON_EPOCH_END] = log_epoch, [ON_TRAIN_END] = finish_files},
        .release = close_files,
        .transfer = transfer_files,
        .only_writes_files = true};
    return tpk_make_callback(&kind, options, callback);
}
