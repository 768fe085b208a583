/* --plot, --tensorboard, --checkpoint-dir and --checkpoint-steps. */
#include "fitting.h"

#include "interrupts.h"

enum { MAX_OWN_CALLBACKS = 8, ADDED_CALLBACKS = 3 };

outcome check_fitting_flags(const session *self) {
    return has_flag(&self->given, FLAG_CHECKPOINT_STEPS) && !has_flag(&self->given, FLAG_CHECKPOINT_DIR)
               ? MISUSE("--checkpoint-steps needs --checkpoint-dir")
               : SUCCEEDED;
}

static outcome add_callbacks(const arguments *given, tpk_callback **callbacks, size_t *count) {
    const char *plot = flag_text(given, FLAG_PLOT), *logs = flag_text(given, FLAG_TENSORBOARD),
               *checkpoints = flag_text(given, FLAG_CHECKPOINT_DIR);
    if (plot)
        TRY(check(tpk_live_plot_new(TPK_OPTS(live_plot, .path = plot), &callbacks[(*count)++])));
    if (logs)
        TRY(check(tpk_tensorboard_new(TPK_OPTS(tensorboard, .log_dir = logs), &callbacks[(*count)++])));
    if (checkpoints)
        TRY(check(tpk_backup_and_restore_new(
            TPK_OPTS(backup_and_restore, .backup_dir = checkpoints,
                     .save_freq = (int64_t)given->of[FLAG_CHECKPOINT_STEPS].whole, .verbose = true),
            &callbacks[(*count)++])));
    return SUCCEEDED;
}

/* Without checkpoints there is nothing to finish a step for, and a signal ends the program at once. */
static outcome fit(const session *self, const tpk_data *data, const tpk_fit_options *options) {
    if (!has_flag(&self->given, FLAG_CHECKPOINT_DIR))
        return check_with_loss(tpk_model_fit(self->model, data, options, NULL));
    catch_interrupts(self->model);
    const tpk_status status = tpk_model_fit(self->model, data, options, NULL);
    release_interrupts();
    if (status != TPK_ERROR_INTERRUPTED)
        return check_with_loss(status);
    report("note", "%s; run the same command again to go on", tpk_last_error());
    return INTERRUPTED;
}

outcome fit_with_flags(const session *self, const tpk_data *data, const tpk_fit_options *options) {
    const size_t own = options->callbacks.count;
    if (own > MAX_OWN_CALLBACKS)
        return FAIL("there are too many callbacks");
    tpk_callback *callbacks[MAX_OWN_CALLBACKS + ADDED_CALLBACKS] = {0};
    size_t count = 0;
    for (; count < own; count++)
        callbacks[count] = options->callbacks.items[count];
    outcome result = add_callbacks(&self->given, callbacks, &count);
    tpk_fit_options extended = *options;
    extended.callbacks = (tpk_callbacks){callbacks, count};
    if (result == SUCCEEDED)
        result = fit(self, data, &extended);
    for (size_t i = own; i < count; i++)
        tpk_callback_free(callbacks[i]);
    return result;
}
