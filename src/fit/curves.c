/* A history as charts, and the callback that keeps them up to date. */
#include "tpukeras/curves.h"

#include <string.h>

#include "base/clock.h"
#include "base/saved_error.h"
#include "base/text.h"
#include "base/unused.h"
#include "files/output_stream.h"
#include "fit/callback.h"
#include "fit/svg_chart.h"
#include "tpukeras/remote.h"

static tpk_status check_ending(const char *path) {
    const size_t length = strlen(path);
    if (length > 4 && same_ignoring_case(path + length - 4, ".svg"))
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s must end with .svg, which is how curves are drawn", path);
}

typedef struct {
    arena memory;
    chart *items;
    size_t count;
} chart_list;

static tpk_status add_point(chart_list *charts, const log_entry *entry, int64_t epoch) {
    const bool validates = entry->source == LOG_VALIDATION,
               is_statistic = validates || entry->source == LOG_TRAINING;
    const char *name = statistic_name(entry);
    size_t index = 0;
    while (index < charts->count && strcmp(charts->items[index].name, name) != 0)
        index++;
    if (index == charts->count) {
        charts->items = tpk_arena_grow(&charts->memory, charts->items, charts->count, sizeof *charts->items);
        if (!charts->items)
            return TPK_OUT_OF_MEMORY();
        charts->items[charts->count++] =
            (chart){name,
                    {{.label = is_statistic ? "training" : "last"}, {.label = "validation"}},
                    !is_statistic             ? BEST_UNKNOWN
                    : entry->higher_is_better ? BEST_HIGHEST
                                              : BEST_LOWEST};
    }
    chart_line *line = &charts->items[index].lines[validates];
    line->points = tpk_arena_grow(&charts->memory, line->points, line->count, sizeof *line->points);
    if (!line->points)
        return TPK_OUT_OF_MEMORY();
    line->points[line->count++] = (chart_point){epoch, entry->value};
    return TPK_OK;
}

/* Epochs are shown from 1, as fit prints them. */
static tpk_status plot(const tpk_history *history, const char *path, const char *title,
                       int64_t initial_epoch) {
    const int64_t epochs = tpk_history_epoch_count(history);
    chart_list charts = {0};
    tpk_status status = TPK_OK;
    for (int64_t epoch = 0; epoch < epochs; epoch++) {
        const tpk_logs *logs = tpk_history_logs(history, epoch);
        for (size_t i = 0; status == TPK_OK && i < logs->count; i++)
            if (logs->entries[i].known)
                status = add_point(&charts, &logs->entries[i], initial_epoch + epoch + 1);
    }
    if (status == TPK_OK)
        status = tpk_save_charts(path, title, charts.items, charts.count, initial_epoch + 1,
                                 initial_epoch + epochs);
    tpk_arena_clear(&charts.memory);
    return status;
}

tpk_status tpk_history_plot(const tpk_history *history, const char *path, const tpk_plot_options *options) {
    tpk_plot_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_plot_options"));
    if (!path || tpk_history_epoch_count(history) == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_history_plot needs a history with an epoch in it, and a path");
    TPK_TRY(tpk_check_count(given.initial_epoch, "initial_epoch"));
    TPK_TRY(check_ending(path));
    return plot(history, path, given.title, given.initial_epoch);
}

typedef struct {
    tpk_callback base;
    tpk_live_plot_options given;
    tpk_history *history;
    int64_t initial_epoch;
    bool is_behind;
    double next_drawing; /* Short epochs do not each get one. */
} live_plot;

static tpk_status check_plot(tpk_callback *base, const fit_outline *outline UNUSED) {
    return tpk_try_output(((live_plot *)base)->given.path);
}

static tpk_status catch_up(live_plot *self) {
    if (!self->is_behind)
        return TPK_OK;
    self->is_behind = false;
    const tpk_status status = plot(self->history, self->given.path, self->given.title, self->initial_epoch);
    self->next_drawing =
        monotonic_seconds() + (tpk_path_is_remote(self->given.path) ? REMOTE_REFRESH_SECONDS : 1);
    return status;
}

static tpk_status add_epoch(tpk_fit_event *event) {
    live_plot *self = event->user_data;
    if (!self->history || event->epoch != self->initial_epoch + tpk_history_epoch_count(self->history)) {
        tpk_history_free(self->history);
        self->initial_epoch = event->epoch;
        self->is_behind = false;
        TPK_TRY(tpk_history_new(&self->history));
    }
    TPK_TRY(tpk_history_add(self->history, event->logs));
    self->is_behind = true;
    return !event->resumes && monotonic_seconds() >= self->next_drawing ? catch_up(self) : TPK_OK;
}

static tpk_status finish_plot(tpk_fit_event *event) {
    return catch_up(event->user_data);
}

/* It can be behind only if fit has failed, and that failure is the one to report. */
static void leave_plot(tpk_callback *base) {
    saved_error error;
    save_error(&error);
    catch_up((live_plot *)base);
    restore_error(&error, TPK_OK);
}

static void free_history(tpk_callback *base) {
    tpk_history_free(((live_plot *)base)->history);
}

static tpk_status configure_plot(tpk_callback *base) {
    live_plot *self = base->user_data;
    tpk_live_plot_options *given = &self->given;
    given->title = given->title && given->title[0] ? given->title : NULL;
    TPK_TRY(given->title ? tpk_callback_keep(&self->base, &given->title, "title") : TPK_OK);
    TPK_TRY(tpk_callback_keep(&self->base, &given->path, "path"));
    return check_ending(given->path);
}

tpk_status tpk_live_plot_new(const tpk_live_plot_options *options, tpk_callback **callback) {
    static const callback_class kind = {"LivePlot",
                                        CALLBACK_TYPES(live_plot, tpk_live_plot_options),
                                        .configure = configure_plot,
                                        .hooks = {[ON_EPOCH_END] = add_epoch, [ON_TRAIN_END] = finish_plot},
                                        .check = check_plot,
                                        .release = leave_plot,
                                        .destroy = free_history,
                                        .replays = true,
                                        .only_writes_files = true};
    return tpk_make_callback(&kind, options, callback);
}
