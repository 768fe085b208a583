/* Layers that change shapes. */
#include "layers/classes.h"

const layer_class *const tpk_reshaping_classes[] = {NULL};
