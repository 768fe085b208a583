/* Watching a value of the logs for its best. */
#include <math.h>

#include "fit/callback.h"

void tpk_monitor_reset(monitor *watched) {
    watched->best = (double)NAN;
    watched->best_epoch = -1;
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
    self->watched.name = name ? name : "val_loss";
    self->watched.automatic = found->automatic;
    self->watched.maximizes = found->maximizes;
    self->watched.min_delta = fabs(min_delta);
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
