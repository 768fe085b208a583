/* The ModelCheckpoint callback. */
#include <math.h>
#include <sys/stat.h>

#include "base/file.h"
#include "files/folders.h"
#include "files/output_stream.h"
#include "fit/callback.h"
#include "fit/path_pattern.h"
#include "model/progress.h"
#include "model/save.h"
#include "tpukeras/remote.h"

typedef struct {
    tpk_callback base;
    tpk_model_checkpoint_options given;
    int64_t first_batch, steps_since_saving;
} checkpoint;

/* What a path's fields are read from. A rehearsal has no values, and asks whether every save will. */
typedef struct {
    const checkpoint *self;
    const tpk_logs *logs;
    int64_t epoch, batch;
    bool rehearsal, validated;
} path_fields;

static tpk_status check_timing(const checkpoint *self, const log_entry *entry) {
    if (self->given.save_freq == 0 || entry->source == LOG_TRAINING)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT,
                    "\"%s\" is known only at the end of an epoch, but save_freq saves between steps",
                    entry->name);
}

static tpk_status read_field(const void *context, const char *name, double *value, bool *whole) {
    const path_fields *fields = context;
    *whole = strcmp(name, "epoch") == 0 || (fields->self->given.save_freq > 0 && strcmp(name, "batch") == 0);
    if (*whole) {
        *value = (double)(name[0] == 'e' ? fields->epoch : fields->batch) + 1;
        return TPK_OK;
    }
    const log_entry *entry = NULL;
    TPK_TRY(tpk_logs_require(fields->logs, name, &entry));
    TPK_TRY(check_timing(fields->self, entry));
    if (fields->rehearsal ? entry->source == LOG_VALIDATION && !fields->validated : !entry->known)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "not every epoch that is saved has a value for \"%s\"", name);
    *value = fields->rehearsal ? 0 : entry->value;
    return TPK_OK;
}

static tpk_status fill_path(const path_fields *fields, char path[PATH_MAX]) {
    const char *pattern = fields->self->given.filepath;
    const tpk_status status = tpk_fill_pattern(pattern, read_field, fields, path);
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "in the filepath %s, %s", pattern, tpk_last_error());
}

/* Writes a draft and discards it. If the path's folders are yet to be made, the draft lies where the first of
 * them will. A bucket is only asked. */
static tpk_status try_writing(const char *path, const void *bytes, size_t size) {
    if (tpk_path_is_remote(path))
        return tpk_remote_check_writable(path);
    char place[PATH_MAX];
    struct stat info;
    snprintf(place, sizeof place, "%s", path);
    for (char *slash = NULL; (slash = strrchr(place, '/')) && slash > place;) {
        *slash = '\0';
        if (lstat(place, &info) == 0 || errno != ENOENT) {
            *slash = '/';
            break;
        }
    }
    atomic_file *draft = NULL;
    TPK_TRY(tpk_atomic_file_open(place, &draft));
    const tpk_status status = tpk_atomic_file_write(draft, bytes, size);
    tpk_atomic_file_discard(draft);
    return status;
}

/* A trial save finds whatever would refuse a later one: the folder, the ending, or a model that the format
 * cannot express. */
static tpk_status check_checkpoint(tpk_callback *base, const fit_outline *outline) {
    const checkpoint *self = base->user_data;
    path_fields fields = {self, outline->logs, .rehearsal = true, .validated = outline->always_validates};
    if (self->given.save_best_only || self->given.monitor) {
        const log_entry *entry = NULL;
        TPK_TRY(tpk_monitor_check(base, outline));
        TPK_TRY(tpk_logs_require(outline->logs, base->watched.name, &entry));
        TPK_TRY(self->given.save_best_only ? check_timing(self, entry) : TPK_OK);
        fields.validated |= self->given.save_best_only && entry->source == LOG_VALIDATION;
    }
    char path[PATH_MAX];
    TPK_TRY(fill_path(&fields, path));
    return is_chief(pod_of(outline->model))
               ? tpk_save_alone(outline->model, path, self->given.save_weights_only, try_writing)
               : TPK_OK;
}

static tpk_status consider_saving(checkpoint *self, const tpk_fit_event *event) {
    monitor watched = self->base.watched;
    if (self->given.save_best_only) {
        const log_entry *entry = tpk_logs_known(event->logs, watched.name);
        if (!entry)
            return TPK_OK;
        if (!tpk_monitor_record(&watched, entry->value, event->epoch)) {
            tpk_announce(event->model, self->given.verbose, event->epoch, "%s did not improve from %.5f",
                         watched.name, watched.best);
            return TPK_OK;
        }
        tpk_announce(event->model, self->given.verbose, event->epoch, "%s improved to %.5f", watched.name,
                     watched.best);
    }
    char path[PATH_MAX];
    TPK_TRY(fill_path(&(path_fields){self, event->logs, .epoch = event->epoch, .batch = event->batch}, path));
    if (is_chief(pod_of(event->model))) {
        TPK_TRY(tpk_make_parents(path));
        TPK_TRY(tpk_save_alone(event->model, path, self->given.save_weights_only, tpk_write_path));
    }
    tpk_announce(event->model, self->given.verbose, event->epoch, "saved %s", path);
    self->base.watched = watched; /* Only now, since the best is what the file holds. */
    return TPK_OK;
}

static tpk_status save_after_epoch(tpk_fit_event *event) {
    checkpoint *self = event->user_data;
    return self->given.save_freq == 0 ? consider_saving(self, event) : TPK_OK;
}

static tpk_status note_first_batch(tpk_fit_event *event) {
    ((checkpoint *)event->user_data)->first_batch = event->batch;
    return TPK_OK;
}

static tpk_status save_after_steps(tpk_fit_event *event) {
    checkpoint *self = event->user_data;
    self->steps_since_saving += event->batch - self->first_batch + 1;
    if (self->given.save_freq == 0 || self->steps_since_saving < self->given.save_freq)
        return TPK_OK;
    self->steps_since_saving = 0;
    return consider_saving(self, event);
}

static tpk_status transfer_checkpoint(tpk_callback *base, tpk_model *model, state_stream *state) {
    (void)model;
    TRANSFER(state, ((checkpoint *)base)->steps_since_saving);
    return state->status;
}

static tpk_status configure_checkpoint(tpk_callback *base) {
    checkpoint *self = base->user_data;
    tpk_model_checkpoint_options *given = &self->given;
    TPK_TRY(tpk_callback_keep(&self->base, &given->filepath, "filepath"));
    TPK_TRY(tpk_check_count(given->save_freq, "save_freq"));
    TPK_TRY(tpk_monitor_set(&self->base, given->monitor, given->mode, 0));
    given->monitor = given->monitor ? self->base.watched.name : NULL;
    if (isnan(given->initial_value_threshold.value))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "initial_value_threshold is NaN");
    self->base.watched.best = double_or(given->initial_value_threshold, (double)NAN);
    return TPK_OK;
}

tpk_status tpk_model_checkpoint_new(const tpk_model_checkpoint_options *options, tpk_callback **callback) {
    static const callback_class kind = {"ModelCheckpoint",
                                        CALLBACK_TYPES(checkpoint, tpk_model_checkpoint_options),
                                        .configure = configure_checkpoint,
                                        .hooks = {[ON_EPOCH_END] = save_after_epoch,
                                                  [ON_BATCH_BEGIN] = note_first_batch,
                                                  [ON_BATCH_END] = save_after_steps},
                                        .check = check_checkpoint,
                                        .transfer = transfer_checkpoint};
    return tpk_make_callback(&kind, options, callback);
}
