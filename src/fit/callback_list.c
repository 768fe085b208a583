/* How fit calls its list of callbacks. */
#include "fit/callback_list.h"

enum { MAX_CALLBACKS = 256 };

static const char *const HOOK_NAMES[HOOK_KINDS] = {"on_train_begin",       "on_train_end",
                                                   "on_epoch_begin",       "on_epoch_end",
                                                   "on_train_batch_begin", "on_train_batch_end"};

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
