/* What every callback has, a user's own, and how fit calls them. */
#include "model/callback.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_CALLBACKS = 256, MAX_LOG_NAMES = 256 };

static const char *const HOOK_NAMES[HOOK_KINDS] = {"on_train_begin",       "on_train_end",
                                                   "on_epoch_begin",       "on_epoch_end",
                                                   "on_train_batch_begin", "on_train_batch_end"};

tpk_status tpk_callback_start(const callback_class *kind, tpk_callback **place, tpk_callback **made) {
    if (!place)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s: there is no place for the callback", kind->name);
    *made = tpk_allocate(1, kind->size);
    if (!*made)
        return TPK_OUT_OF_MEMORY();
    **made =
        (tpk_callback){.kind = kind, .user_data = *made, .watched = {.best = (double)NAN, .best_epoch = -1}};
    memcpy((*made)->hooks, kind->hooks, sizeof kind->hooks);
    return TPK_OK;
}

tpk_status tpk_callback_finish(tpk_callback *made, tpk_status status, tpk_callback **place) {
    if (status == TPK_OK) {
        *place = made;
        return TPK_OK;
    }
    tpk_set_error("%s: %s", made->kind->name, tpk_last_error());
    tpk_callback_free(made);
    return status;
}

void tpk_callback_free(tpk_callback *callback) {
    if (callback && callback->kind->destroy)
        callback->kind->destroy(callback);
    if (callback)
        tpk_arena_clear(&callback->memory);
    tpk_release(callback);
}

tpk_status tpk_callback_keep(tpk_callback *self, const char **text, const char *option) {
    if (!*text || !**text)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %s", option, *text ? "empty" : "missing");
    *text = tpk_arena_format(&self->memory, "%s", *text);
    return *text ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_check_count(int64_t count, const char *option) {
    if (count >= 0 && count <= INT32_MAX)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %lld; it must be from 0 to %d", option, (long long)count,
                    INT32_MAX);
}

tpk_status tpk_monitor_set(tpk_callback *self, const char *name, const char *mode, double min_delta) {
    static const struct mode {
        const char *name;
        bool automatic, maximizes;
    } modes[] = {{"auto", true, false}, {"min", false, false}, {"max", false, true}};
    const struct mode *found = mode ? TPK_FIND_ROW(modes, mode, "mode") : modes;
    if (!found)
        return TPK_ERROR_ARGUMENT;
    if (!isfinite(min_delta))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "min_delta is %g; it must be finite", min_delta);
    self->watched = (monitor){name ? name : "val_loss", found->automatic, found->maximizes,
                              fabs(min_delta),          (double)NAN,      -1};
    return tpk_callback_keep(self, &self->watched.name, "monitor");
}

tpk_status tpk_monitor_check(tpk_callback *self, const fit_outline *outline) {
    monitor *watched = &self->watched;
    const log_entry *entry = NULL;
    TPK_TRY(tpk_logs_require(outline->logs, watched->name, &entry));
    if (!watched->automatic)
        return TPK_OK;
    if (entry->source != LOG_TRAINING && entry->source != LOG_VALIDATION)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "\"%s\" is not a loss or a metric, so mode must be \"min\" or \"max\"",
                        watched->name);
    watched->maximizes = entry->higher_is_better;
    return TPK_OK;
}

/* Keras compares in float32, which decides ties such as 0.5 - 0.1 against 0.4. */
bool tpk_monitor_beats(const monitor *watched, double value, double reference) {
    if (isnan(reference))
        return !isnan(value);
    return watched->maximizes ? (float)(value - watched->min_delta) > (float)reference
                              : (float)(value + watched->min_delta) < (float)reference;
}

bool tpk_monitor_record(monitor *watched, double value, int64_t epoch) {
    if (!tpk_monitor_beats(watched, value, watched->best))
        return false;
    watched->best = value;
    watched->best_epoch = epoch;
    return true;
}

double tpk_callback_best(const tpk_callback *callback, int64_t *epoch) {
    if (epoch)
        *epoch = callback ? callback->watched.best_epoch : -1;
    return callback ? callback->watched.best : (double)NAN;
}

typedef struct {
    tpk_callback base;
    tpk_status (*save_state)(const void **bytes, size_t *size, void *user_data);
    tpk_status (*restore_state)(const void *bytes, size_t size, void *user_data);
} own_callback;

static tpk_status transfer_own(tpk_callback *base, tpk_model *model, state_stream *state) {
    const own_callback *self = (own_callback *)base;
    const void *bytes = NULL;
    size_t size = 0;
    (void)model;
    if (!self->save_state)
        return TPK_OK;
    tpk_set_error("it gave no reason");
    TPK_TRY(state->reads ? TPK_OK : self->save_state(&bytes, &size, base->user_data));
    if (size > 0 && !bytes)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "save_state gave a size of %zu, but no bytes", size);
    tpk_transfer_block(state, &bytes, &size);
    TPK_TRY(state->status);
    return state->reads ? self->restore_state(bytes, size, base->user_data) : TPK_OK;
}

static tpk_status set_own(own_callback *own, const tpk_callback_options *options) {
    tpk_callback *self = &own->base;
    tpk_callback_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_callback_options"));
    if (!given.save_state != !given.restore_state)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "save_state and restore_state must be given together");
    own->save_state = given.save_state;
    own->restore_state = given.restore_state;
    self->keeps = given.save_state ? "what save_state gives" : NULL;
    const tpk_fit_hook hooks[HOOK_KINDS] = {given.on_train_begin,       given.on_train_end,
                                            given.on_epoch_begin,       given.on_epoch_end,
                                            given.on_train_batch_begin, given.on_train_batch_end};
    memcpy(self->hooks, hooks, sizeof hooks);
    self->user_data = given.user_data;
    const size_t count = given.log_names.count;
    if (count > MAX_LOG_NAMES || (count > 0 && !given.log_names.items))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "log_names must list at most %d names", MAX_LOG_NAMES);
    const char **names = tpk_arena_allocate(&self->memory, count, sizeof *names);
    if (!names)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) {
        names[i] = given.log_names.items[i];
        TPK_TRY(tpk_callback_keep(self, &names[i], "one of log_names"));
    }
    self->log_names = (tpk_names){names, count};
    return TPK_OK;
}

tpk_status tpk_callback_new(const tpk_callback_options *options, tpk_callback **callback) {
    static const callback_class own = {
        .name = "Callback", .size = sizeof(own_callback), .transfer = transfer_own};
    tpk_callback *made = NULL;
    TPK_TRY(tpk_callback_start(&own, callback, &made));
    return tpk_callback_finish(made, set_own((own_callback *)made, options), callback);
}

static tpk_status check_list(tpk_callbacks callbacks) {
    if (callbacks.count > MAX_CALLBACKS || (callbacks.count > 0 && !callbacks.items))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "callbacks must list at most %d callbacks", MAX_CALLBACKS);
    for (size_t i = 0; i < callbacks.count; i++) {
        if (!callbacks.items[i])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "callbacks[%zu] is NULL", i);
        if (callbacks.items[i]->in_use)
            return TPK_FAIL(TPK_ERROR_STATE, "callbacks[%zu] is in use by another fit", i);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (callbacks.items[earlier] == callbacks.items[i])
                return TPK_FAIL(TPK_ERROR_ARGUMENT, "callbacks[%zu] is also callbacks[%zu]", i, earlier);
    }
    return TPK_OK;
}

static bool runs_here(const tpk_callback *self, const tpk_model *model) {
    return !self->kind->only_writes_files || is_chief(pod_of(model));
}

static tpk_status check_one(tpk_callback *self, tpk_model *model, bool always_validates, tpk_logs **logs) {
    if (self->kind->sets_learning_rate)
        TPK_TRY(tpk_model_set_learning_rate(model, tpk_model_learning_rate(model)));
    for (size_t i = 0; i < self->log_names.count; i++)
        TPK_TRY(tpk_logs_extend(logs, self->log_names.items[i], LOG_CALLBACK));
    return self->kind->check && runs_here(self, model)
               ? self->kind->check(self, &(fit_outline){model, *logs, always_validates})
               : TPK_OK;
}

tpk_status tpk_callbacks_take(tpk_callbacks callbacks, tpk_model *model, bool always_validates,
                              tpk_logs **logs) {
    TPK_TRY(check_list(callbacks));
    bool logs_rate = false;
    for (size_t i = 0; i < callbacks.count; i++)
        logs_rate |= callbacks.items[i]->kind->sets_learning_rate;
    if (logs_rate)
        TPK_TRY(tpk_logs_extend(logs, "learning_rate", LOG_RATE));
    for (size_t i = 0; i < callbacks.count; i++) {
        const tpk_status status = check_one(callbacks.items[i], model, always_validates, logs);
        if (status != TPK_OK)
            return TPK_FAIL(status, "%s: %s", callbacks.items[i]->kind->name, tpk_last_error());
    }
    for (size_t i = 0; i < callbacks.count; i++)
        callbacks.items[i]->in_use = true;
    return TPK_OK;
}

void tpk_callbacks_release(tpk_callbacks callbacks) {
    for (size_t i = 0; i < callbacks.count; i++) {
        if (callbacks.items[i]->kind->release)
            callbacks.items[i]->kind->release(callbacks.items[i]);
        callbacks.items[i]->in_use = false;
    }
}

const char *tpk_hook_name(hook_kind hook) {
    return HOOK_NAMES[hook];
}

tpk_status tpk_callbacks_call(tpk_callbacks callbacks, hook_kind hook, tpk_fit_event *event) {
    for (size_t i = 0; i < callbacks.count; i++) {
        const tpk_callback *self = callbacks.items[i];
        if (!self->hooks[hook] || !runs_here(self, event->model))
            continue;
        tpk_fit_event own = *event;
        own.user_data = self->user_data;
        tpk_set_error("it gave no reason");
        const tpk_status status = self->hooks[hook](&own);
        if (status != TPK_OK)
            return TPK_FAIL(status, "%s of callbacks[%zu] (%s) failed: %s", HOOK_NAMES[hook], i,
                            self->kind->name, own.error ? own.error : tpk_last_error());
        event->stop_training |= own.stop_training;
    }
    return TPK_OK;
}

/* As a block, which a rank that does not run the callback can pass over. */
static tpk_status transfer_one(tpk_callback *self, tpk_model *model, state_stream *state) {
    const void *bytes = NULL;
    size_t size = 0;
    const size_t start = state->written.size;
    tpk_transfer_block(state, &bytes, &size);
    TPK_TRY(state->status);
    if (!self->kind->transfer || !runs_here(self, model))
        return TPK_OK;
    if (state->reads) {
        state_stream own = stream_of(bytes, size);
        TPK_TRY(self->kind->transfer(self, model, &own));
        tpk_transfer_expect(state, own.left == 0);
        return state->status;
    }
    TPK_TRY(self->kind->transfer(self, model, state));
    tpk_extend_block(state, start);
    return TPK_OK;
}

tpk_status tpk_callbacks_transfer(tpk_callbacks callbacks, tpk_model *model, state_stream *state) {
    for (size_t i = 0; i < callbacks.count && state->status == TPK_OK; i++) {
        tpk_callback *self = callbacks.items[i];
        TRANSFER(state, self->watched.best);
        TRANSFER(state, self->watched.best_epoch);
        TPK_TRY(state->status);
        const tpk_status status = transfer_one(self, model, state);
        if (status != TPK_OK)
            return TPK_FAIL(status, "the state of callbacks[%zu] (%s): %s", i, self->kind->name,
                            tpk_last_error());
    }
    return state->status;
}

tpk_status tpk_callbacks_replay(tpk_callbacks callbacks, tpk_model *model, tpk_history *history,
                                int64_t initial_epoch) {
    for (size_t i = 0; i < callbacks.count; i++) {
        const tpk_callback *self = callbacks.items[i];
        for (int64_t epoch = 0;
             self->kind->replays && runs_here(self, model) && epoch < tpk_history_epoch_count(history);
             epoch++)
            TPK_TRY(self->hooks[ON_EPOCH_END](&(tpk_fit_event){model, initial_epoch + epoch, -1,
                                                               tpk_history_at(history, epoch),
                                                               self->user_data, .resumes = true}));
    }
    return TPK_OK;
}
