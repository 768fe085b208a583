/* Layers that merge several inputs. */
#include "layers/classes.h"

const layer_class *const tpk_merging_classes[] = {NULL};
