/* Keras's activations. */
#include "layers/activations.h"

#include "base/options.h"

static ir_value *linear(ir_value *x) {
    return x;
}

static ir_value *relu(ir_value *x) {
    return tpk_ir_binary(MAP_MAXIMUM, x, tpk_ir_constant_like(x, 0));
}

static ir_value *clipped_line(ir_value *x, double slope) {
    ir_value *line = tpk_ir_add(tpk_ir_scale(x, slope), tpk_ir_constant_like(x, 0.5));
    return tpk_ir_binary(MAP_MINIMUM, relu(line), tpk_ir_constant_like(x, 1));
}

static ir_value *hard_sigmoid(ir_value *x) {
    return clipped_line(x, 1.0 / 6);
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
};

tpk_status tpk_check_activation(const char *name) {
    return TPK_FIND_ROW(activations, name, "activation") ? TPK_OK : TPK_ERROR_ARGUMENT;
}

ir_activation tpk_activation_named(const char *name) {
    const named_activation *row = TPK_FIND_ROW(activations, name, "activation");
    return row->apply;
}
