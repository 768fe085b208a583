/* Attention layers. */
#include "layers/classes.h"

const layer_class *const tpk_attention_classes[] = {NULL};
