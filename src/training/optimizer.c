/* SGD, RMSprop, Adam, AdamW and Adagrad. */
#include "training/optimizer.h"

#include <math.h>

#include "base/options.h"
#include "ops/ops.h"

enum {
    LEARNING_RATE,
    MOMENTUM,
    NESTEROV,
    RHO,
    CENTERED,
    BETA_1,
    BETA_2,
    AMSGRAD,
    EPSILON,
    INITIAL_ACCUMULATOR,
    WEIGHT_DECAY,
    CLIPNORM,
    CLIPVALUE,
    GLOBAL_CLIPNORM,
    DECAY,
    ACCUMULATION_STEPS
};

#define FIELD(...) SETTING_OF(tpk_optimizer_options, __VA_ARGS__)

static const setting settings[OPTIMIZER_SETTINGS] = {
    [LEARNING_RATE] = FIELD(learning_rate, SETTING_OPTIONAL_REAL, RANGE_NOT_NEGATIVE),
    [MOMENTUM] = FIELD(momentum, SETTING_OPTIONAL_REAL, RANGE_SHARE),
    [NESTEROV] = FIELD(nesterov, SETTING_FLAG, RANGE_FINITE),
    [RHO] = FIELD(rho, SETTING_OPTIONAL_REAL, RANGE_SHARE),
    [CENTERED] = FIELD(centered, SETTING_FLAG, RANGE_FINITE),
    [BETA_1] = FIELD(beta_1, SETTING_OPTIONAL_REAL, RANGE_BELOW_ONE),
    [BETA_2] = FIELD(beta_2, SETTING_OPTIONAL_REAL, RANGE_BELOW_ONE),
    [AMSGRAD] = FIELD(amsgrad, SETTING_FLAG, RANGE_FINITE),
    /* With none, a weight that has had no gradient would be moved by 0 / 0. */
    [EPSILON] = FIELD(epsilon, SETTING_OPTIONAL_REAL, RANGE_POSITIVE),
    [INITIAL_ACCUMULATOR] = FIELD(initial_accumulator_value, SETTING_OPTIONAL_REAL, RANGE_NOT_NEGATIVE),
    [WEIGHT_DECAY] = FIELD(weight_decay, SETTING_OPTIONAL_REAL, RANGE_NOT_NEGATIVE),
    [CLIPNORM] = FIELD(clipnorm, SETTING_REAL, RANGE_POSITIVE),
    [CLIPVALUE] = FIELD(clipvalue, SETTING_REAL, RANGE_POSITIVE),
    [GLOBAL_CLIPNORM] = FIELD(global_clipnorm, SETTING_REAL, RANGE_POSITIVE),
    [DECAY] = FIELD(decay, SETTING_REAL, RANGE_NOT_NEGATIVE),
    [ACCUMULATION_STEPS] = FIELD(gradient_accumulation_steps, SETTING_WHOLE, RANGE_NOT_NEGATIVE),
};

static ir_value *square(ir_value *x) {
    return tpk_ir_multiply(x, x);
}

static ir_value *moving_mean(ir_value *mean, ir_value *latest, double kept) {
    return tpk_ir_add(tpk_ir_scale(mean, kept), tpk_ir_scale(latest, 1 - kept));
}

static ir_value *guarded_root(const tpk_optimizer_options *options, ir_value *x, bool epsilon_outside) {
    ir_value *epsilon = tpk_ir_constant_like(x, options->epsilon.value);
    return epsilon_outside ? tpk_ir_add(tpk_ir_unary(MAP_SQRT, x), epsilon)
                           : tpk_ir_unary(MAP_SQRT, tpk_ir_add(x, epsilon));
}

static ir_value *sgd(const tpk_optimizer_options *options, ir_value *weight, ir_value *gradient,
                     ir_value *rate, ir_value **slots) {
    const double momentum = options->momentum.value;
    ir_value *step = tpk_ir_multiply(rate, gradient);
    if (momentum == 0)
        return tpk_ir_subtract(weight, step);
    ir_value *move = slots[SLOT_MOMENTUM] =
        tpk_ir_subtract(tpk_ir_scale(slots[SLOT_MOMENTUM], momentum), step);
    return tpk_ir_add(weight, options->nesterov ? tpk_ir_subtract(tpk_ir_scale(move, momentum), step) : move);
}

static ir_value *rmsprop(const tpk_optimizer_options *options, ir_value *weight, ir_value *gradient,
                         ir_value *rate, ir_value **slots) {
    ir_value *spread = slots[SLOT_VELOCITY] =
        moving_mean(slots[SLOT_VELOCITY], square(gradient), options->rho.value);
    if (options->centered) {
        slots[SLOT_AVERAGE] = moving_mean(slots[SLOT_AVERAGE], gradient, options->rho.value);
        /* Rounding can take the variance of a steady gradient below zero. */
        spread = tpk_ir_binary(MAP_MAXIMUM, tpk_ir_subtract(spread, square(slots[SLOT_AVERAGE])),
                               tpk_ir_constant_like(spread, 0));
    }
    ir_value *step = tpk_ir_divide(tpk_ir_multiply(rate, gradient),
                                   guarded_root(options, spread, tpk_has_legacy_epsilon(options)));
    if (options->momentum.value > 0)
        step = slots[SLOT_MOMENTUM] =
            tpk_ir_add(tpk_ir_scale(slots[SLOT_MOMENTUM], options->momentum.value), step);
    return tpk_ir_subtract(weight, step);
}

static ir_value *adam(const tpk_optimizer_options *options, ir_value *weight, ir_value *gradient,
                      ir_value *rate, ir_value **slots) {
    slots[SLOT_MOMENTUM] = moving_mean(slots[SLOT_MOMENTUM], gradient, options->beta_1.value);
    ir_value *velocity = slots[SLOT_VELOCITY] =
        moving_mean(slots[SLOT_VELOCITY], square(gradient), options->beta_2.value);
    if (options->amsgrad)
        velocity = slots[SLOT_PEAK] = tpk_ir_binary(MAP_MAXIMUM, slots[SLOT_PEAK], velocity);
    return tpk_ir_subtract(weight, tpk_ir_divide(tpk_ir_multiply(rate, slots[SLOT_MOMENTUM]),
                                                 guarded_root(options, velocity, true)));
}

/* Both means start at zero. Keras makes up for that in the rate, so epsilon meets the uncorrected one. */
static double adam_correction(const tpk_optimizer_options *options, int64_t update) {
    return sqrt(1 - pow(options->beta_2.value, (double)update)) /
           (1 - pow(options->beta_1.value, (double)update));
}

static ir_value *adagrad(const tpk_optimizer_options *options, ir_value *weight, ir_value *gradient,
                         ir_value *rate, ir_value **slots) {
    slots[SLOT_VELOCITY] = tpk_ir_add(slots[SLOT_VELOCITY], square(gradient));
    ir_value *root = guarded_root(options, slots[SLOT_VELOCITY], tpk_has_legacy_epsilon(options));
    return tpk_ir_subtract(weight, tpk_ir_divide(tpk_ir_multiply(rate, gradient), root));
}

#define COMMON_USES(rate)                                                                   \
    [LEARNING_RATE] = DEFAULTS_TO(rate), [CLIPNORM] = MAY_BE_SET, [CLIPVALUE] = MAY_BE_SET, \
    [GLOBAL_CLIPNORM] = MAY_BE_SET, [DECAY] = MAY_BE_SET, [ACCUMULATION_STEPS] = MAY_BE_SET

#define ADAM_USES                                                                   \
    COMMON_USES(0.001), [BETA_1] = DEFAULTS_TO(0.9), [BETA_2] = DEFAULTS_TO(0.999), \
                        [EPSILON] = DEFAULTS_TO(1e-7), [AMSGRAD] = MAY_BE_SET

// clang-format off
#define ADAM_SLOTS \
    {.kind = SLOT_MOMENTUM, "momentum"}, \
    {.kind = SLOT_VELOCITY, "velocity", .interleaved = true}, \
    {.kind = SLOT_PEAK, "velocity_hat", "amsgrad", .stored_unused = true}
// clang-format on

static const optimizer_class classes[] = {
    {"rmsprop", "RMSprop", rmsprop,
     .uses = {COMMON_USES(0.001), [WEIGHT_DECAY] = MAY_BE_SET, [RHO] = DEFAULTS_TO(0.9),
              [MOMENTUM] = DEFAULTS_TO(0), [EPSILON] = DEFAULTS_TO(1e-7), [CENTERED] = MAY_BE_SET},
     .slots = {{.kind = SLOT_VELOCITY, "velocity"},
               {.kind = SLOT_MOMENTUM, "momentum", "momentum"},
               {.kind = SLOT_AVERAGE, "average_gradient", "centered"}},
     .legacy_variant = TPK_RMSPROP_KERAS_LEGACY},
    {"sgd", "SGD", sgd,
     .uses = {COMMON_USES(0.01), [WEIGHT_DECAY] = MAY_BE_SET, [MOMENTUM] = DEFAULTS_TO(0),
              [NESTEROV] = MAY_BE_SET},
     .slots = {{.kind = SLOT_MOMENTUM, "momentum", "momentum", .stored_unused = true}}},
    {"adam", "Adam", adam, adam_correction, .uses = {ADAM_USES, [WEIGHT_DECAY] = MAY_BE_SET},
     .slots = {ADAM_SLOTS}},
    {"adamw", "AdamW", adam, adam_correction, .uses = {ADAM_USES, [WEIGHT_DECAY] = DEFAULTS_TO(0.004)},
     .slots = {ADAM_SLOTS}},
    {"adagrad", "Adagrad", adagrad,
     .uses = {COMMON_USES(0.001), [WEIGHT_DECAY] = MAY_BE_SET, [INITIAL_ACCUMULATOR] = DEFAULTS_TO(0.1),
              [EPSILON] = DEFAULTS_TO(1e-7)},
     .slots = {{.kind = SLOT_VELOCITY, "accumulator"}}, .legacy_variant = TPK_ADAGRAD_KERAS_LEGACY},
};

const optimizer_class *tpk_find_optimizer(const char *name) {
    return TPK_FIND_ROW(classes, name, "optimizer");
}

setting_table tpk_optimizer_settings(const optimizer_class *class) {
    return (setting_table){class->class_name, settings, class->uses, OPTIMIZER_SETTINGS};
}

bool tpk_has_legacy_epsilon(const tpk_optimizer_options *options) {
    return options->variant == TPK_ADAGRAD_KERAS_LEGACY ||
           (options->variant == TPK_RMSPROP_KERAS_LEGACY && options->momentum.value == 0);
}

static tpk_status check_combination(const optimizer *self) {
    const tpk_optimizer_options *options = &self->options;
    const char *name = self->class->class_name;
    if (options->variant != TPK_VARIANT_DEFAULT && options->variant != self->class->legacy_variant &&
        !(options->variant == TPK_RMSPROP_TF_TRAIN && self->class->update == rmsprop))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "variant is %d, which is not one of %s's", (int)options->variant,
                        name);
    if ((options->clipnorm > 0) + (options->clipvalue > 0) + (options->global_clipnorm > 0) > 1)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s takes only one of clipnorm, clipvalue and global_clipnorm",
                        name);
    return TPK_OK;
}

static void choose_slots(optimizer *self) {
    const setting_table table = tpk_optimizer_settings(self->class);
    for (const slot_class *slot = self->class->slots; slot < self->class->slots + MAX_OWN_SLOTS; slot++)
        if (slot->name && (!slot->only_with || tpk_setting_is_on(table, &self->options, slot->only_with)))
            self->slots[slot->kind].name = slot->name;
    if (steps_per_update(self) > 1)
        self->slots[SLOT_PENDING].name = "gradient_accumulator";
    self->slots[SLOT_VELOCITY].initial_value = self->options.variant == TPK_RMSPROP_TF_TRAIN
                                                   ? 1
                                                   : (float)self->options.initial_accumulator_value.value;
}

static tpk_status read_rate(optimizer *self, arena *memory) {
    rate_schedule *schedule = tpk_arena_allocate(memory, 1, sizeof *schedule);
    if (!schedule)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_read_schedule(self->options.schedule, memory, schedule));
    self->schedule = schedule;
    self->options.schedule = &schedule->options;
    if (double_is_given(self->options.learning_rate) && !tpk_schedule_has_initial_rate(schedule->class))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "the schedule \"%s\" gives every rate, so it takes no learning_rate",
                        schedule->class->name);
    return TPK_OK;
}

tpk_status tpk_read_optimizer(const tpk_optimizer_options *options, arena *memory, optimizer *made) {
    *made = (optimizer){.class = NULL};
    tpk_optimizer_options *own = &made->options;
    TPK_TRY(tpk_read_options(own, sizeof *own, options, "tpk_optimizer_options"));
    made->class = tpk_find_optimizer(own->name ? own->name : "rmsprop");
    if (!made->class)
        return TPK_ERROR_ARGUMENT;
    own->struct_size = sizeof *own;
    own->name = made->class->name;
    TPK_TRY(check_combination(made));
    TPK_TRY(read_rate(made, memory));
    if (own->variant == TPK_RMSPROP_TF_TRAIN && !double_is_given(own->epsilon))
        own->epsilon.value = 1e-10;
    TPK_TRY(tpk_settle(tpk_optimizer_settings(made->class), own, memory));
    if (!tpk_schedule_has_initial_rate(made->schedule->class))
        own->learning_rate = (tpk_optional_double){0, false};
    if (own->gradient_accumulation_steps == 1)
        own->gradient_accumulation_steps = 0;
    choose_slots(made);
    return TPK_OK;
}

tpk_status tpk_amend_optimizer(const optimizer *self, tpk_optimizer_options *changes) {
    if (changes->variant != TPK_VARIANT_DEFAULT)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a variant is a new optimizer, not an amendment: give its name too");
    /* The count of updates, which is part of the state, is that of the steps divided by it. */
    if (changes->gradient_accumulation_steps != 0 &&
        changes->gradient_accumulation_steps != steps_per_update(self))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "another gradient_accumulation_steps is a new optimizer, not an "
                                            "amendment: give its name too");
    tpk_optimizer_options amended = self->options;
    if (changes->clipnorm != 0 || changes->clipvalue != 0 || changes->global_clipnorm != 0)
        amended.clipnorm = amended.clipvalue = amended.global_clipnorm = 0;
    if (changes->schedule) {
        arena memory = {0};
        rate_schedule next;
        const tpk_status status = tpk_read_schedule(changes->schedule, &memory, &next);
        tpk_arena_clear(&memory);
        TPK_TRY(status);
        if (!tpk_schedule_has_initial_rate(next.class))
            amended.learning_rate = (tpk_optional_double){0, false};
        amended.schedule = changes->schedule;
    }
    amended.scale_with_replicas |= changes->scale_with_replicas;
    tpk_overlay_settings(tpk_optimizer_settings(self->class), &amended, changes);
    *changes = amended;
    return TPK_OK;
}

double tpk_optimizer_rate(const optimizer *self, int64_t step, int64_t replicas) {
    return tpk_scheduled_rate(self->schedule, self->options.learning_rate.value, step) *
           (self->options.scale_with_replicas ? (double)replicas : 1);
}
