/* A callback made of the user's own hooks. */
#include <string.h>

#include "fit/callback.h"

enum { MAX_LOG_NAMES = 256 };

typedef struct {
    tpk_callback base;
    tpk_callback_options given;
} own_callback;

static tpk_status transfer_own(tpk_callback *base, tpk_model *model, state_stream *state) {
    const own_callback *self = (own_callback *)base;
    const void *bytes = NULL;
    size_t size = 0;
    (void)model;
    if (!self->given.save_state)
        return TPK_OK;
    tpk_set_error("it gave no reason");
    TPK_TRY(state->reads ? TPK_OK : self->given.save_state(&bytes, &size, base->user_data));
    if (size > 0 && !bytes)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "save_state gave a size of %zu, but no bytes", size);
    tpk_transfer_block(state, &bytes, &size);
    TPK_TRY(state->status);
    return state->reads ? self->given.restore_state(bytes, size, base->user_data) : TPK_OK;
}

static tpk_status configure(tpk_callback *self) {
    const tpk_callback_options given = ((own_callback *)self)->given;
    if (!given.save_state != !given.restore_state)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "save_state and restore_state must be given together");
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
    static const callback_class kind = {"Callback", CALLBACK_TYPES(own_callback, tpk_callback_options),
                                        .configure = configure, .transfer = transfer_own};
    return tpk_make_callback(&kind, options, callback);
}
