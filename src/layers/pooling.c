/* Pooling layers. */
#include "layers/classes.h"

const layer_class *const tpk_pooling_classes[] = {NULL};
