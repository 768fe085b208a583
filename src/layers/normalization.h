/* The normalization layers that have files of their own. */
#ifndef TPK_LAYERS_NORMALIZATION_H
#define TPK_LAYERS_NORMALIZATION_H

#include "layers/layer.h"
#include "tpukeras/normalization.h"

extern const layer_class tpk_batch_normalization_class, tpk_layer_normalization_class, tpk_rescaling_class;

#endif
