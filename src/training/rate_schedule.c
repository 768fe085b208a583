/* Keras's schedules, a warm-up in front of them, and the user's own. */
#include "training/rate_schedule.h"

#include <math.h>
#include <string.h>

#include "base/options.h"

enum {
    DECAY_STEPS,
    DECAY_RATE,
    STAIRCASE,
    END_RATE,
    POWER,
    ALPHA,
    BOUNDARIES,
    VALUES,
    WARMUP_STEPS,
    WARMUP_TARGET
};

#define FIELD(...) SETTING_OF(tpk_schedule_options, __VA_ARGS__)

static const setting settings[SCHEDULE_SETTINGS] = {
    [DECAY_STEPS] = FIELD(decay_steps, SETTING_WHOLE, RANGE_NOT_NEGATIVE),
    [DECAY_RATE] = FIELD(decay_rate, SETTING_OPTIONAL_REAL, RANGE_NOT_NEGATIVE),
    [STAIRCASE] = FIELD(staircase, SETTING_FLAG, RANGE_FINITE),
    [END_RATE] = FIELD(end_learning_rate, SETTING_OPTIONAL_REAL, RANGE_NOT_NEGATIVE),
    [POWER] = FIELD(power, SETTING_REAL, RANGE_NOT_NEGATIVE),
    [ALPHA] = FIELD(alpha, SETTING_REAL, RANGE_NOT_NEGATIVE),
    [BOUNDARIES] = FIELD(boundaries, SETTING_LIST, RANGE_NOT_NEGATIVE),
    [VALUES] = FIELD(values, SETTING_LIST, RANGE_NOT_NEGATIVE),
    [WARMUP_STEPS] = FIELD(warmup_steps, SETTING_WHOLE, RANGE_NOT_NEGATIVE),
    [WARMUP_TARGET] = FIELD(warmup_target, SETTING_OPTIONAL_REAL, RANGE_NOT_NEGATIVE),
};

static double progress(const tpk_schedule_options *options, int64_t step) {
    const double share = (double)step / (double)options->decay_steps;
    return options->staircase ? floor(share) : share;
}

static double constant(const tpk_schedule_options *options, double initial, int64_t step) {
    (void)options;
    (void)step;
    return initial;
}

static double exponential(const tpk_schedule_options *options, double initial, int64_t step) {
    return initial * pow(options->decay_rate.value, progress(options, step));
}

static double inverse_time(const tpk_schedule_options *options, double initial, int64_t step) {
    return initial / (1 + options->decay_rate.value * progress(options, step));
}

static double polynomial(const tpk_schedule_options *options, double initial, int64_t step) {
    const double end = options->end_learning_rate.value;
    return end + (initial - end) * pow(1 - fmin(progress(options, step), 1), options->power);
}

static double cosine(const tpk_schedule_options *options, double initial, int64_t step) {
    const double left = (1 + cos(acos(-1) * fmin(progress(options, step), 1))) / 2;
    return initial * (options->alpha + (1 - options->alpha) * left);
}

static double piecewise(const tpk_schedule_options *options, double initial, int64_t step) {
    (void)initial;
    size_t piece = 0;
    while (piece < options->boundaries.count && (double)step > options->boundaries.items[piece])
        piece++;
    return options->values.items[piece];
}

static double users_own(const tpk_schedule_options *options, double initial, int64_t step) {
    (void)initial;
    return options->function(step, options->user_data);
}

#define WARMS_UP [WARMUP_STEPS] = MAY_BE_SET, [WARMUP_TARGET] = MAY_BE_SET
#define DECAYS [DECAY_STEPS] = MUST_BE_SET, WARMS_UP

static const schedule_class classes[] = {
    {"constant", NULL, constant, {WARMS_UP}},
    {"exponential_decay",
     "ExponentialDecay",
     exponential,
     {DECAYS, [DECAY_RATE] = MUST_BE_SET, [STAIRCASE] = MAY_BE_SET}},
    {"inverse_time_decay",
     "InverseTimeDecay",
     inverse_time,
     {DECAYS, [DECAY_RATE] = MUST_BE_SET, [STAIRCASE] = MAY_BE_SET}},
    {"polynomial_decay",
     "PolynomialDecay",
     polynomial,
     {DECAYS, [END_RATE] = DEFAULTS_TO(0.0001), [POWER] = DEFAULTS_TO(1)}},
    {"cosine_decay", "CosineDecay", cosine, {DECAYS, [ALPHA] = MAY_BE_SET}},
    {"piecewise_constant_decay",
     "PiecewiseConstantDecay",
     piecewise,
     {[BOUNDARIES] = MUST_BE_SET, [VALUES] = MUST_BE_SET}},
    {"function", NULL, users_own, {{USE_NONE, 0}}},
};

setting_table tpk_schedule_settings(const schedule_class *class) {
    return (setting_table){class->name, settings, class->uses, SCHEDULE_SETTINGS};
}

const schedule_class *tpk_find_keras_schedule(const char *class_name) {
    for (size_t i = 0; class_name && i < TPK_COUNT(classes); i++)
        if (classes[i].class_name && strcmp(class_name, classes[i].class_name) == 0)
            return &classes[i];
    return NULL;
}

static tpk_status check_pieces(tpk_numbers boundaries, tpk_numbers values) {
    if (values.count != boundaries.count + 1)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "piecewise_constant_decay has %zu boundaries, so it needs %zu values, not %zu",
                        boundaries.count, boundaries.count + 1, values.count);
    for (size_t i = 1; i < boundaries.count; i++)
        if (boundaries.items[i] < boundaries.items[i - 1])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "piecewise_constant_decay has the boundary %g after %g",
                            boundaries.items[i], boundaries.items[i - 1]);
    return TPK_OK;
}

tpk_status tpk_read_schedule(const tpk_schedule_options *options, arena *memory, rate_schedule *made) {
    tpk_schedule_options *own = &made->options;
    TPK_TRY(tpk_read_options(own, sizeof *own, options, "tpk_schedule_options"));
    const schedule_class *from_keras = tpk_find_keras_schedule(own->name);
    made->class = from_keras ? from_keras
                             : TPK_FIND_ROW(classes,
                                            own->name       ? own->name
                                            : own->function ? "function"
                                                            : "constant",
                                            "schedule");
    if (!made->class)
        return TPK_ERROR_ARGUMENT;
    own->struct_size = sizeof *own;
    own->name = made->class->name;
    if ((made->class->rate == users_own) != (own->function != NULL))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the schedule \"%s\" %s function", own->name,
                        own->function ? "has no option" : "needs a");
    TPK_TRY(tpk_settle(tpk_schedule_settings(made->class), own, memory));
    return made->class->rate == piecewise ? check_pieces(own->boundaries, own->values) : TPK_OK;
}

bool tpk_schedule_has_initial_rate(const schedule_class *class) {
    return class->uses[WARMUP_STEPS].need != USE_NONE;
}

bool tpk_schedule_is_constant(const rate_schedule *self) {
    return self->class->rate == constant && self->options.warmup_steps == 0 &&
           !self->options.warmup_target.is_set;
}

double tpk_scheduled_rate(const rate_schedule *self, double initial, int64_t step) {
    const tpk_schedule_options *options = &self->options;
    const double start = options->warmup_target.is_set ? initial : 0;
    const double peak = double_or(options->warmup_target, initial);
    if (step < options->warmup_steps)
        return start + (peak - start) * (double)step / (double)options->warmup_steps;
    return self->class->rate(options, peak, step - options->warmup_steps);
}
