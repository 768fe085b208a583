/* What the normalization layers share. */
#ifndef TPK_LAYERS_NORMALIZATION_H
#define TPK_LAYERS_NORMALIZATION_H

#include "layers/layer.h"
#include "tpukeras/normalization.h"

extern const layer_class tpk_layer_normalization_class, tpk_rescaling_class, tpk_normalization_class;

tpk_status tpk_check_epsilon(double epsilon);

/* 1 / sqrt(variance + epsilon) */
ir_value *tpk_trace_inverse_deviation(ir_value *variance, double epsilon);

#endif
