/* --plot and --tensorboard. */
#include "curves.h"

enum { MAX_OWN_CALLBACKS = 8 };

tpk_status fit_with_curves(const session *self, const tpk_data *data, const tpk_fit_options *options) {
    const char *plot = flag_text(&self->given, FLAG_PLOT),
               *folder = flag_text(&self->given, FLAG_TENSORBOARD);
    const size_t own = options->callbacks.count;
    if (own > MAX_OWN_CALLBACKS)
        return TPK_ERROR_INTERNAL;
    tpk_callback *callbacks[MAX_OWN_CALLBACKS + 2] = {0};
    size_t count = 0;
    for (; count < own; count++)
        callbacks[count] = options->callbacks.items[count];
    tpk_status status =
        plot ? tpk_live_plot_new(TPK_OPTS(live_plot, .path = plot), &callbacks[count++]) : TPK_OK;
    if (status == TPK_OK && folder)
        status = tpk_tensorboard_new(TPK_OPTS(tensorboard, .log_dir = folder), &callbacks[count++]);
    tpk_fit_options extended = *options;
    extended.callbacks = (tpk_callbacks){callbacks, count};
    if (status == TPK_OK)
        status = tpk_model_fit(self->model, data, &extended, NULL);
    for (size_t i = own; i < count; i++)
        tpk_callback_free(callbacks[i]);
    return status;
}
