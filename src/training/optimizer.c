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

static ir_value *sgd_step(const optimizer *self, ir_value *gradient, ir_value *rate, ir_value **slots) {
    (void)self, (void)slots;
    return tpk_ir_multiply(rate, gradient);
}

static tpk_status configure_sgd(const tpk_optimizer_options *given, optimizer *self) {
    if (given->variant != TPK_RMSPROP_KERAS || double_is_given(given->rho) || double_is_given(given->epsilon))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "SGD has no variant, rho or epsilon; those are RMSProp's");
    self->step = sgd_step;
    self->learning_rate = double_or(given->learning_rate, 0.01);
    return TPK_OK;
}

static ir_value *rmsprop_step(const optimizer *self, ir_value *gradient, ir_value *rate, ir_value **slots) {
    ir_value *decayed = tpk_ir_scale(slots[0], self->rho);
    slots[0] = tpk_ir_add(decayed, tpk_ir_scale(tpk_ir_multiply(gradient, gradient), 1 - self->rho));
    ir_value *epsilon = tpk_ir_constant_like(gradient, self->epsilon);
    ir_value *root = self->epsilon_outside_root ? tpk_ir_add(tpk_ir_unary(MAP_SQRT, slots[0]), epsilon)
                                                : tpk_ir_unary(MAP_SQRT, tpk_ir_add(slots[0], epsilon));
    return tpk_ir_divide(tpk_ir_multiply(rate, gradient), root);
}

static tpk_status configure_rmsprop(const tpk_optimizer_options *given, optimizer *self) {
    if ((unsigned)given->variant > TPK_RMSPROP_KERAS_LEGACY)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "variant is %d, which is not a tpk_rmsprop_variant",
                        (int)given->variant);
    const bool tf_train = given->variant == TPK_RMSPROP_TF_TRAIN;
    self->step = rmsprop_step;
    self->learning_rate = double_or(given->learning_rate, 0.001);
    self->rho = double_or(given->rho, 0.9);
    self->epsilon = double_or(given->epsilon, tf_train ? 1e-10 : 1e-7);
    self->epsilon_outside_root = given->variant == TPK_RMSPROP_KERAS_LEGACY && given->momentum == 0;
    self->slots[self->slot_count++] = (slot_kind){"velocity", tf_train ? 1 : 0};
    TPK_TRY(check_range(self->rho, 1, "rho"));
    /* With none, a weight that has had no gradient would be moved by 0 / 0. */
    if (!(self->epsilon >= (double)FLT_MIN && self->epsilon <= (double)FLT_MAX))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the optimizer's epsilon is %g; it must be a positive float32",
                        self->epsilon);
    return TPK_OK;
}

typedef struct {
    const char *name;
    tpk_status (*configure)(const tpk_optimizer_options *given, optimizer *self);
} optimizer_kind;

static const optimizer_kind kinds[] = {{"rmsprop", configure_rmsprop}, {"sgd", configure_sgd}};

tpk_status tpk_read_optimizer(const tpk_optimizer_options *options, optimizer *made) {
    tpk_optimizer_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_optimizer_options"));
    const optimizer_kind *kind = TPK_FIND_ROW(kinds, given.name ? given.name : "rmsprop", "optimizer");
    if (!kind)
        return TPK_ERROR_ARGUMENT;
    *made = (optimizer){.momentum = given.momentum};
    TPK_TRY(kind->configure(&given, made));
    TPK_TRY(check_range(given.momentum, 1, "momentum"));
    if (given.momentum > 0)
        made->slots[made->slot_count++] = (slot_kind){"momentum", 0};
    return tpk_check_learning_rate(made->learning_rate);
}

ir_value *tpk_trace_update(const optimizer *self, ir_value *weight, ir_value *gradient, ir_value *rate,
                           ir_value **slots) {
    ir_value *step = self->step(self, gradient, tpk_ir_broadcast(rate, 0, weight->type), slots);
    if (self->momentum > 0) {
        ir_value **momentum = &slots[self->slot_count - 1];
        step = *momentum = tpk_ir_add(tpk_ir_scale(*momentum, self->momentum), step);
    }
    return tpk_ir_subtract(weight, step);
}
