/* Activations as layers. */
#include "layers/classes.h"

const layer_class *const tpk_activation_classes[] = {NULL};
