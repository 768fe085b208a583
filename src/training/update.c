/* One update of all the weights, in Keras's order: accumulate, clip, decay, and step. */
#include "training/update.h"

#include "ops/ops.h"

tpk_status tpk_update_scalars(const optimizer *self, int64_t step, int64_t replicas, float *scalars) {
    const tpk_optimizer_options *options = &self->options;
    const double rate = tpk_optimizer_rate(self, step, replicas) / (1 + options->decay * (double)step);
    TPK_TRY(tpk_check_range(rate, RANGE_NOT_NEGATIVE, "the schedule", "this step's rate"));
    const int64_t update = step / steps_per_update(self) + 1;
    scalars[SCALAR_STEP_SIZE] =
        (float)(self->class->correction ? rate * self->class->correction(options, update) : rate);
    scalars[SCALAR_SHRINKAGE] = (float)(rate * options->weight_decay.value);
    scalars[SCALAR_IS_DUE] = (step + 1) % steps_per_update(self) == 0 ? 1 : 0;
    return TPK_OK;
}

static ir_value *spread(ir_value *scalar, const ir_value *like) {
    return tpk_ir_broadcast(scalar, 0, like->type);
}

/* Scales these gradients together, so that their norm is at most `limit`. Returns whether it was finite. */
static ir_value *clip_norm(updated_weight *weights, int count, double limit) {
    ir_value *squares = NULL;
    for (int i = 0; i < count; i++) {
        ir_value *gradient = weights[i].gradient;
        ir_value *own = tpk_ir_reduce_sum(tpk_ir_multiply(gradient, gradient), 0, gradient->type.rank);
        squares = squares ? tpk_ir_add(squares, own) : own;
    }
    if (!squares)
        return NULL;
    ir_value *most = tpk_ir_constant_like(squares, limit);
    ir_value *factor = tpk_ir_divide(most, tpk_ir_binary(MAP_MAXIMUM, tpk_ir_unary(MAP_SQRT, squares), most));
    for (int i = 0; i < count; i++)
        weights[i].gradient = tpk_ir_multiply(weights[i].gradient, spread(factor, weights[i].gradient));
    return tpk_ir_all_finite(squares, 0);
}

static ir_value *clip_values(ir_value *gradient, double limit) {
    gradient = tpk_ir_binary(MAP_MINIMUM, gradient, tpk_ir_constant_like(gradient, limit));
    return tpk_ir_binary(MAP_MAXIMUM, gradient, tpk_ir_constant_like(gradient, -limit));
}

static ir_value *clip_and_check(const optimizer *self, updated_weight *weights, int count) {
    const tpk_optimizer_options *options = &self->options;
    if (options->global_clipnorm > 0)
        return clip_norm(weights, count, options->global_clipnorm);
    /* An infinite mean square would stop its weight for good, and a plain step of that size may overflow. */
    const unsigned squared = options->clipvalue == 0 ? FINITE_SQUARES : 0;
    ir_value *finite = NULL;
    for (updated_weight *own = weights; own < weights + count; own++) {
        finite = tpk_ir_both(finite, options->clipnorm > 0 ? clip_norm(own, 1, options->clipnorm)
                                                           : tpk_ir_all_finite(own->gradient, squared));
        if (options->clipvalue > 0)
            own->gradient = clip_values(own->gradient, options->clipvalue);
    }
    return finite;
}

/* A step that only accumulates works out an update too, and drops it. */
static void keep_unless_due(ir_value *is_due, const updated_weight *old, updated_weight *next) {
    ir_value *due = spread(tpk_ir_binary(MAP_GREATER, is_due, tpk_ir_constant_like(is_due, 0)), old->weight);
    next->weight = tpk_ir_select(due, next->weight, old->weight);
    next->slots[SLOT_PENDING] = tpk_ir_constant_like(old->weight, 0);
    for (int kind = 0; kind < SLOT_KINDS; kind++)
        if (old->slots[kind])
            next->slots[kind] = tpk_ir_select(due, next->slots[kind], old->slots[kind]);
}

ir_value *tpk_trace_optimizer(const optimizer *self, ir_value *const *scalars, updated_weight *weights,
                              int count) {
    const bool accumulates = steps_per_update(self) > 1;
    for (updated_weight *own = weights; accumulates && own < weights + count; own++) {
        ir_value *sum = own->slots[SLOT_PENDING] = tpk_ir_add(own->slots[SLOT_PENDING], own->gradient);
        own->gradient = tpk_ir_divide(sum, tpk_ir_constant_like(sum, (double)steps_per_update(self)));
    }
    ir_value *finite = clip_and_check(self, weights, count);
    for (updated_weight *own = weights; own < weights + count; own++) {
        const updated_weight old = *own;
        if (self->options.weight_decay.value > 0)
            own->weight = tpk_ir_subtract(
                old.weight, tpk_ir_multiply(old.weight, spread(scalars[SCALAR_SHRINKAGE], old.weight)));
        own->weight = self->class->update(&self->options, own->weight, own->gradient,
                                          spread(scalars[SCALAR_STEP_SIZE], old.weight), own->slots);
        if (accumulates)
            keep_unless_due(scalars[SCALAR_IS_DUE], &old, own);
    }
    return finite;
}
