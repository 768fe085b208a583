/* What a layer's class and options say about it. */
#ifndef TPK_FORMATS_LAYER_TRAITS_H
#define TPK_FORMATS_LAYER_TRAITS_H

#include "formats/dialect.h"

#define MERGING_CLASSES " Add Subtract Multiply Average Maximum Minimum Concatenate "
#define AUGMENTATION_CLASSES \
    " RandomBrightness RandomContrast RandomCrop RandomFlip RandomRotation RandomTranslation RandomZoom "

static inline bool is_input_layer(const layer_spec *layer) {
    return text_is(layer->class_name, "InputLayer");
}

static inline bool is_time_distributed(const layer_spec *layer) {
    return text_is(layer->class_name, "TimeDistributed");
}

static inline bool is_model_layer(const layer_spec *layer) {
    return layer->nested && !is_time_distributed(layer);
}

/* Those of the layer that a Bidirectional wraps, or else the layer's own. */
static inline const config *innermost_options(const layer_spec *layer) {
    const config *wrapped = tpk_config_get(tpk_config_get(layer->options, "layer"), "config");
    return wrapped ? wrapped : layer->options;
}

/* Whether a call's `training` argument changes what the layer computes. */
bool tpk_differs_in_training(const layer_spec *layer);

/* Whether a layer's inputs after its first are initial states. */
bool tpk_is_recurrent(const layer_spec *layer);

/* Whether the layer's first output always has a mask, and whether it never has. */
bool tpk_starts_mask(const layer_spec *layer);
bool tpk_ends_mask(const layer_spec *layer);

#endif
