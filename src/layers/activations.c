/* Keras's activations. */
#include "layers/activations.h"

#include "base/options.h"

static ir_value *linear(ir_value *x) {
    return x;
}

static ir_value *relu(ir_value *x) {
    return tpk_ir_binary(MAP_MAXIMUM, x, tpk_ir_constant_like(x, 0));
}

typedef struct {
    const char *name;
    ir_activation apply;
} named_activation;

static const named_activation activations[] = {
    {"linear", linear}, {"relu", relu}, {"sigmoid", tpk_ir_sigmoid}, {"tanh", tpk_ir_tanh}};

tpk_status tpk_find_activation(const char *name, const char *fallback, ir_activation *found) {
    const named_activation *row = TPK_FIND_ROW(activations, name ? name : fallback, "activation");
    if (!row)
        return TPK_ERROR_ARGUMENT;
    *found = row->apply;
    return TPK_OK;
}
