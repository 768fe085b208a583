/* Layers that add noise in training. */
#include "layers/classes.h"

const layer_class *const tpk_noise_classes[] = {NULL};
