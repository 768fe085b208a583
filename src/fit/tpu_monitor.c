/* The TPU monitor. */
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "fit/callback.h"
#include "fit/timeline_file.h"
#include "model/tpu_question.h"
#include "tpukeras/monitor.h"

enum { DEFAULT_TRACE_STEPS = 20 };

static const char *const LOG_NAMES[] = {"modelled_step_ms", "modelled_mxu_percent", "measured_idle_percent"};

typedef struct {
    const model_shapes *shapes;
    int64_t rows; /* Of each of the model's cores. */
    tpu_answer answer;
} costed_step;

/* What lasts for one fit. */
typedef struct {
    arena memory;
    costed_step *costed;
    size_t costed_count;
    tpu_answer costliest; /* Of the epoch, as are the next two. */
    double epoch_start, waited_before_epoch;

    int64_t steps, first_batch; /* Taken so far; and where in the epoch this execution began. */
    int64_t traced_steps;
    double start, execution_start, waited;
    workspace *recording; /* During an execution that is traced. */
    timeline recorded;
} fit_watch;

typedef struct {
    tpk_callback base;
    tpk_tpu_monitor_options given;
    tpu_topology tpu; /* If the options name one. */
    fit_watch watch;
} tpu_monitor;

static bool writes_trace(const tpu_monitor *self, const tpk_model *model) {
    return self->given.trace_path && is_chief(pod_of(model));
}

static tpk_status check_monitor(tpk_callback *base, const fit_outline *outline) {
    const tpu_monitor *self = base->user_data;
    return writes_trace(self, outline->model) ? tpk_try_output(self->given.trace_path) : TPK_OK;
}

static void stop_recording(fit_watch *watch) {
    if (watch->recording)
        tpk_workspace_record(watch->recording, NULL);
    watch->recording = NULL;
}

static void release_monitor(tpk_callback *base) {
    fit_watch *watch = &((tpu_monitor *)base->user_data)->watch;
    stop_recording(watch);
    tpk_release(watch->recorded.spans);
    tpk_arena_clear(&watch->memory);
    *watch = (fit_watch){.costed = NULL};
}

static tpk_status begin_epoch(tpk_fit_event *event) {
    fit_watch *watch = &((tpu_monitor *)event->user_data)->watch;
    watch->epoch_start = monotonic_seconds();
    watch->start = watch->steps == 0 ? watch->epoch_start : watch->start;
    watch->waited = watch->waited_before_epoch = event->model->compiled->fit.waited_seconds;
    watch->costliest = (tpu_answer){.step_ms = 0};
    return TPK_OK;
}

/* A resumed epoch has no on_epoch_begin. What is measured starts again, and what is modelled goes on. */
static tpk_status transfer_monitor(tpk_callback *base, tpk_model *model, state_stream *state) {
    tpu_answer *costliest = &((tpu_monitor *)base)->watch.costliest;
    TPK_TRY(state->reads ? begin_epoch(&(tpk_fit_event){model, .user_data = base}) : TPK_OK);
    TRANSFER(state, costliest->step_ms);
    TRANSFER(state, costliest->mxu_percent);
    return state->status;
}

static tpk_status add_span(fit_watch *watch, const char *name, double start, double end) {
    TPK_TRY(tpk_timeline_reserve(&watch->recorded, 1));
    watch->recorded.spans[watch->recorded.count++] = (timed_span){.name = name, .start = start, .end = end};
    return TPK_OK;
}

static bool is_traced(const tpu_monitor *self, const tpk_model *model) {
    return writes_trace(self, model) && self->watch.steps >= self->given.trace_skipped_steps &&
           self->watch.traced_steps < self->given.trace_steps && self->watch.recorded.count < MAX_SPANS;
}

/* fit waits for a batch just before this hook. */
static tpk_status begin_execution(tpk_fit_event *event) {
    tpu_monitor *self = event->user_data;
    fit_watch *watch = &self->watch;
    const compilation *compiled = event->model->compiled;
    const double now = monotonic_seconds(), waited = compiled->fit.waited_seconds - watch->waited;
    watch->first_batch = event->batch;
    watch->execution_start = now;
    if (!is_traced(self, event->model))
        return TPK_OK;
    watch->recording = compiled->workspace;
    tpk_workspace_record(watch->recording, &watch->recorded);
    return waited > 0 ? add_span(watch, "waiting for data", now - waited, now) : TPK_OK;
}

static tpk_status cost_latest_step(tpu_monitor *self, const tpk_model *model, tpu_answer *answer) {
    fit_watch *watch = &self->watch;
    const fit_facts *fit = &model->compiled->fit;
    for (size_t i = 0; i < watch->costed_count; i++)
        if (watch->costed[i].shapes == fit->shapes && watch->costed[i].rows == fit->rows_per_core) {
            *answer = watch->costed[i].answer;
            return TPK_OK;
        }
    tpu_question question = tpk_question_of(model, TPK_STEP_TRAIN, fit->shapes, fit->rows_per_core);
    question.steps_per_execution = fit->steps_per_execution;
    if (self->tpu.generation) {
        question.rows = ceil_div(question.rows * question.tpu.cores, self->tpu.cores);
        question.tpu = self->tpu;
    }
    TPK_TRY(tpk_ask_tpu(&question, NULL, answer));
    costed_step *all = tpk_arena_grow(&watch->memory, watch->costed, watch->costed_count, sizeof *all);
    if (!all)
        return TPK_OUT_OF_MEMORY();
    watch->costed = all;
    all[watch->costed_count++] = (costed_step){fit->shapes, fit->rows_per_core, *answer};
    return TPK_OK;
}

static tpk_status end_execution(tpk_fit_event *event) {
    tpu_monitor *self = event->user_data;
    fit_watch *watch = &self->watch;
    const double now = monotonic_seconds();
    const int64_t steps = event->batch + 1 - watch->first_batch;
    watch->steps += steps;
    watch->waited = event->model->compiled->fit.waited_seconds;
    if (watch->recording) {
        stop_recording(watch);
        watch->traced_steps += steps;
        TPK_TRY(add_span(watch, steps == 1 ? "step" : "steps", watch->execution_start, now));
    }
    tpu_answer answer;
    TPK_TRY(cost_latest_step(self, event->model, &answer));
    if (answer.step_ms > watch->costliest.step_ms)
        watch->costliest = answer;
    const double idle = (watch->waited - watch->waited_before_epoch) / fmax(now - watch->epoch_start, 1e-9);
    const double values[TPK_COUNT(LOG_NAMES)] = {watch->costliest.step_ms, watch->costliest.mxu_percent,
                                                 100 * idle};
    for (size_t i = 0; i < TPK_COUNT(LOG_NAMES); i++)
        TPK_TRY(tpk_logs_set(event->logs, LOG_NAMES[i], values[i]));
    return TPK_OK;
}

static tpk_status write_trace(tpk_fit_event *event) {
    const tpu_monitor *self = event->user_data;
    return writes_trace(self, event->model)
               ? tpk_write_timeline(&self->watch.recorded, self->watch.start, self->given.trace_path)
               : TPK_OK;
}

static tpk_status configure_monitor(tpk_callback *base) {
    tpu_monitor *self = base->user_data;
    tpk_tpu_monitor_options *given = &self->given;
    TPK_TRY(tpk_check_count(given->trace_steps, "trace_steps"));
    TPK_TRY(tpk_check_count(given->trace_skipped_steps, "trace_skipped_steps"));
    given->trace_steps = given->trace_steps ? given->trace_steps : DEFAULT_TRACE_STEPS;
    self->base.log_names = (tpk_names){LOG_NAMES, TPK_COUNT(LOG_NAMES)};
    TPK_TRY(given->tpu ? tpk_resolve_topology(given->tpu, &self->tpu) : TPK_OK);
    return given->trace_path ? tpk_callback_keep(&self->base, &given->trace_path, "trace_path") : TPK_OK;
}

tpk_status tpk_tpu_monitor_new(const tpk_tpu_monitor_options *options, tpk_callback **callback) {
    static const callback_class kind = {"TPUMonitor",
                                        CALLBACK_TYPES(tpu_monitor, tpk_tpu_monitor_options),
                                        .configure = configure_monitor,
                                        .hooks = {[ON_EPOCH_BEGIN] = begin_epoch,
                                                  [ON_BATCH_BEGIN] = begin_execution,
                                                  [ON_BATCH_END] = end_execution,
                                                  [ON_TRAIN_END] = write_trace},
                                        .check = check_monitor,
                                        .release = release_monitor,
                                        .transfer = transfer_monitor};
    return tpk_make_callback(&kind, options, callback);
}
