/* The families of layers. Each is a list that ends with NULL, in the file that defines its classes. */
#ifndef TPK_LAYERS_CLASSES_H
#define TPK_LAYERS_CLASSES_H

#include "layers/layer.h"

extern const layer_class *const tpk_activation_classes[];
extern const layer_class *const tpk_attention_classes[];
extern const layer_class *const tpk_augmentation_classes[];
extern const layer_class *const tpk_border_classes[];
extern const layer_class *const tpk_convolution_classes[];
extern const layer_class *const tpk_merging_classes[];
extern const layer_class *const tpk_noise_classes[];
extern const layer_class *const tpk_normalization_classes[];
extern const layer_class *const tpk_global_pooling_classes[];
extern const layer_class *const tpk_recurrent_classes[];
extern const layer_class *const tpk_reshaping_classes[];
extern const layer_class *const tpk_resizing_classes[];
extern const layer_class *const tpk_window_pooling_classes[];

#endif
