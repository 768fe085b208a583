/* Keras's activations. */
#include "layers/activations.h"

#include <math.h>

#include "base/options.h"

static ir_value *linear(ir_value *x) {
    return x;
}

static ir_value *relu(ir_value *x) {
    return tpk_ir_at_least(x, 0);
}

static ir_value *clip(ir_value *x, double low, double high) {
    return tpk_ir_at_most(tpk_ir_at_least(x, low), high);
}

ir_value *tpk_trace_leaky_relu(ir_value *x, double slope) {
    return tpk_ir_select(tpk_ir_exceeds(x, 0), x, tpk_ir_scale(x, slope));
}

static ir_value *leaky_relu(ir_value *x) {
    return tpk_trace_leaky_relu(x, 0.2);
}

static ir_value *relu6(ir_value *x) {
    return clip(x, 0, 6);
}

static ir_value *exponential(ir_value *x) {
    return tpk_ir_unary(MAP_EXP, x);
}

/* The side that is dropped must not overflow either, or its gradient would be 0 times infinity. */
ir_value *tpk_trace_elu(ir_value *x, double alpha) {
    ir_value *positive = tpk_ir_exceeds(x, 0);
    ir_value *power = exponential(tpk_ir_select(positive, tpk_ir_constant_like(x, 0), x));
    return tpk_ir_select(positive, x, tpk_ir_scale(tpk_ir_shift(power, -1), alpha));
}

static ir_value *elu(ir_value *x) {
    return tpk_trace_elu(x, 1);
}

/* The constants are those of Klambauer et al., 2017. */
static ir_value *selu(ir_value *x) {
    return tpk_ir_scale(tpk_trace_elu(x, 1.6732632423543772), 1.0507009873554805);
}

static ir_value *gelu(ir_value *x) {
    return tpk_ir_multiply(tpk_ir_scale(x, 0.5),
                           tpk_ir_shift(tpk_ir_unary(MAP_ERF, tpk_ir_scale(x, sqrt(0.5))), 1));
}

static ir_value *silu(ir_value *x) {
    return tpk_ir_multiply(x, tpk_ir_sigmoid(x));
}

/* log(1 + exp(x)) is the cross-entropy of a label of 0, which neither overflows nor has a kink at 0. */
static ir_value *softplus(ir_value *x) {
    return tpk_ir_sigmoid_cross_entropy(x, tpk_ir_constant_like(x, 0));
}

static ir_value *log_sigmoid(ir_value *x) {
    return tpk_ir_unary(MAP_NEGATE, softplus(tpk_ir_unary(MAP_NEGATE, x)));
}

static ir_value *mish(ir_value *x) {
    return tpk_ir_multiply(x, tpk_ir_tanh(softplus(x)));
}

static ir_value *softsign(ir_value *x) {
    return tpk_ir_divide(x, tpk_ir_shift(tpk_ir_unary(MAP_ABS, x), 1));
}

static ir_value *squareplus(ir_value *x) {
    return tpk_ir_scale(tpk_ir_add(x, tpk_ir_unary(MAP_SQRT, tpk_ir_shift(tpk_ir_multiply(x, x), 4))), 0.5);
}

static ir_value *hard_tanh(ir_value *x) {
    return clip(x, -1, 1);
}

static ir_value *tanh_shrink(ir_value *x) {
    return tpk_ir_subtract(x, tpk_ir_tanh(x));
}

static ir_value *hard_shrink(ir_value *x) {
    return tpk_ir_select(tpk_ir_exceeds(tpk_ir_unary(MAP_ABS, x), 0.5), x, tpk_ir_constant_like(x, 0));
}

static ir_value *soft_shrink(ir_value *x) {
    return tpk_ir_subtract(x, clip(x, -0.5, 0.5));
}

static ir_value *clipped_line(ir_value *x, double slope) {
    return clip(tpk_ir_shift(tpk_ir_scale(x, slope), 0.5), 0, 1);
}

static ir_value *sparse_sigmoid(ir_value *x) {
    return clipped_line(x, 0.5);
}

static ir_value *sparse_plus(ir_value *x) {
    return tpk_ir_select(tpk_ir_exceeds(x, 1), x, tpk_ir_multiply(sparse_sigmoid(x), sparse_sigmoid(x)));
}

static ir_value *hard_sigmoid(ir_value *x) {
    return clipped_line(x, 1.0 / 6);
}

static ir_value *hard_silu(ir_value *x) {
    return tpk_ir_multiply(x, hard_sigmoid(x));
}

static ir_value *keras2_hard_sigmoid(ir_value *x) {
    return clipped_line(x, 0.2);
}

typedef struct {
    const char *name;
    ir_activation apply;
} named_activation;

static const named_activation activations[] = {
    {"linear", linear},
    {"relu", relu},
    {"sigmoid", tpk_ir_sigmoid},
    {"tanh", tpk_ir_tanh},
    {"softmax", tpk_ir_softmax},
    {"hard_sigmoid", hard_sigmoid},
    {"keras2_hard_sigmoid", keras2_hard_sigmoid},
    {"relu6", relu6},
    {"leaky_relu", leaky_relu},
    {"elu", elu},
    {"celu", elu},
    {"selu", selu},
    {"gelu", gelu},
    {"silu", silu},
    {"swish", silu},
    {"hard_silu", hard_silu},
    {"hard_swish", hard_silu},
    {"mish", mish},
    {"softplus", softplus},
    {"squareplus", squareplus},
    {"sparse_plus", sparse_plus},
    {"softsign", softsign},
    {"exponential", exponential},
    {"log_softmax", tpk_ir_log_softmax},
    {"log_sigmoid", log_sigmoid},
    {"sparse_sigmoid", sparse_sigmoid},
    {"hard_tanh", hard_tanh},
    {"tanh_shrink", tanh_shrink},
    {"hard_shrink", hard_shrink},
    {"soft_shrink", soft_shrink},
};

tpk_status tpk_check_activation(const char *name) {
    return TPK_FIND_ROW(activations, name, "activation") ? TPK_OK : TPK_ERROR_ARGUMENT;
}

ir_activation tpk_activation_named(const char *name) {
    const named_activation *row = TPK_FIND_ROW(activations, name, "activation");
    return row->apply;
}
