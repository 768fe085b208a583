/* SGD and the three RMSProps. */
#include "training/optimizer.h"

#include <float.h>

#include "base/options.h"
#include "ops/ops.h"

static tpk_status check_range(double value, double high, const char *option) {
    if (value >= 0 && value <= high)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "the optimizer's %s is %g; it must be %s", option, value,
                    high == 1 ? "from 0 to 1" : "finite and not negative");
}

tpk_status tpk_check_learning_rate(double rate) {
    return check_range(rate, (double)FLT_MAX, "learning_rate");
}

static void fill_in(tpk_optional_double *option, double fallback) {
    *option = (tpk_optional_double){double_or(*option, fallback), true};
}

static ir_value *sgd_update(const optimizer *self, ir_value *weight, ir_value *gradient, ir_value *rate,
                            ir_value **slots) {
    ir_value *step = tpk_ir_multiply(rate, gradient);
    if (self->options.momentum.value == 0)
        return tpk_ir_subtract(weight, step);
    slots[SLOT_MOMENTUM] =
        tpk_ir_subtract(tpk_ir_scale(slots[SLOT_MOMENTUM], self->options.momentum.value), step);
    return tpk_ir_add(weight, slots[SLOT_MOMENTUM]);
}

static tpk_status configure_sgd(optimizer *self) {
    tpk_optimizer_options *options = &self->options;
    if (options->variant != TPK_RMSPROP_KERAS || double_is_given(options->rho) ||
        double_is_given(options->epsilon))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "SGD has no variant, rho or epsilon; those are RMSProp's");
    self->update = sgd_update;
    fill_in(&options->learning_rate, 0.01);
    return TPK_OK;
}

static ir_value *rmsprop_update(const optimizer *self, ir_value *weight, ir_value *gradient, ir_value *rate,
                                ir_value **slots) {
    const tpk_optimizer_options *options = &self->options;
    ir_value *decayed = tpk_ir_scale(slots[SLOT_VELOCITY], options->rho.value);
    ir_value *velocity =
        tpk_ir_add(decayed, tpk_ir_scale(tpk_ir_multiply(gradient, gradient), 1 - options->rho.value));
    ir_value *epsilon = tpk_ir_constant_like(gradient, options->epsilon.value);
    ir_value *root = options->variant == TPK_RMSPROP_KERAS_LEGACY && options->momentum.value == 0
                         ? tpk_ir_add(tpk_ir_unary(MAP_SQRT, velocity), epsilon)
                         : tpk_ir_unary(MAP_SQRT, tpk_ir_add(velocity, epsilon));
    ir_value *step = tpk_ir_divide(tpk_ir_multiply(rate, gradient), root);
    slots[SLOT_VELOCITY] = velocity;
    if (options->momentum.value > 0)
        step = slots[SLOT_MOMENTUM] =
            tpk_ir_add(tpk_ir_scale(slots[SLOT_MOMENTUM], options->momentum.value), step);
    return tpk_ir_subtract(weight, step);
}

static tpk_status configure_rmsprop(optimizer *self) {
    tpk_optimizer_options *options = &self->options;
    if ((unsigned)options->variant > TPK_RMSPROP_KERAS_LEGACY)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "variant is %d, which is not a tpk_rmsprop_variant",
                        (int)options->variant);
    const bool tf_train = options->variant == TPK_RMSPROP_TF_TRAIN;
    self->update = rmsprop_update;
    self->slots[SLOT_VELOCITY] = (slot_kind){"velocity", tf_train ? 1 : 0};
    fill_in(&options->learning_rate, 0.001);
    fill_in(&options->rho, 0.9);
    fill_in(&options->epsilon, tf_train ? 1e-10 : 1e-7);
    TPK_TRY(check_range(options->rho.value, 1, "rho"));
    /* With none, a weight that has had no gradient would be moved by 0 / 0. */
    if (!(options->epsilon.value >= (double)FLT_MIN && options->epsilon.value <= (double)FLT_MAX))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the optimizer's epsilon is %g; it must be a positive float32",
                        options->epsilon.value);
    return TPK_OK;
}

typedef struct {
    const char *name;
    tpk_status (*configure)(optimizer *self);
} optimizer_kind;

static const optimizer_kind kinds[] = {{"rmsprop", configure_rmsprop}, {"sgd", configure_sgd}};

tpk_status tpk_read_optimizer(const tpk_optimizer_options *options, optimizer *made) {
    *made = (optimizer){.update = NULL};
    tpk_optimizer_options *own = &made->options;
    TPK_TRY(tpk_read_options(own, sizeof *own, options, "tpk_optimizer_options"));
    const optimizer_kind *kind = TPK_FIND_ROW(kinds, own->name ? own->name : "rmsprop", "optimizer");
    if (!kind)
        return TPK_ERROR_ARGUMENT;
    own->struct_size = sizeof *own;
    own->name = kind->name;
    TPK_TRY(kind->configure(made));
    TPK_TRY(check_range(own->momentum.value, 1, "momentum"));
    if (own->momentum.value > 0)
        made->slots[SLOT_MOMENTUM].name = "momentum";
    return tpk_check_learning_rate(own->learning_rate.value);
}

tpk_optimizer_options tpk_amend_optimizer(const optimizer *self, const tpk_optimizer_options *changes) {
    tpk_optimizer_options amended = self->options;
    if (double_is_given(changes->learning_rate))
        amended.learning_rate = changes->learning_rate;
    if (double_is_given(changes->momentum))
        amended.momentum = changes->momentum;

    if (double_is_given(changes->rho))
        amended.rho = changes->rho;
    if (double_is_given(changes->epsilon))
        amended.epsilon = changes->epsilon;
    return amended;
}
