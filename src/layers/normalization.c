/* Normalization layers. */
#include "layers/classes.h"

const layer_class *const tpk_normalization_classes[] = {NULL};
