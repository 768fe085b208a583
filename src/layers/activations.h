/* Keras's activations. */
#ifndef TPK_LAYERS_ACTIVATIONS_H
#define TPK_LAYERS_ACTIVATIONS_H

#include "ops/ops.h"

/* Finds `name`, or `fallback` if that is NULL. */
tpk_status tpk_find_activation(const char *name, const char *fallback, ir_activation *found);

#endif
