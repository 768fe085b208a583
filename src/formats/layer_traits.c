/* What a layer does in training, with states and with masks. */
#include "formats/layer_traits.h"

#include "base/sizes.h"

static bool has_noise(const config *options) {
    static const char *const keys[] = {"dropout", "recurrent_dropout", "rate", "stddev"};
    for (size_t i = 0; i < TPK_COUNT(keys); i++)
        if (is_on(options, keys[i]))
            return true;
    const config *wrapped = tpk_config_get(tpk_config_get(options, "layer"), "config");
    return wrapped && has_noise(wrapped);
}

bool tpk_differs_in_training(const layer_spec *layer) {
    for (int i = 0; layer->nested && i < layer->nested->layer_count; i++)
        if (tpk_differs_in_training(&layer->nested->layers[i]))
            return true;
    return has_noise(layer->options) || tpk_is_among(AUGMENTATION_CLASSES, layer->class_name) ||
           (layer->trainable && text_is(layer->class_name, "BatchNormalization"));
}

bool tpk_is_recurrent(const layer_spec *layer) {
    return tpk_is_among(" LSTM GRU SimpleRNN Bidirectional ", layer->class_name);
}

bool tpk_starts_mask(const layer_spec *layer) {
    return text_is(layer->class_name, "Masking") || is_on(layer->options, "mask_zero");
}

/* The spatial dropouts aside. */
static bool is_on_images(const char *class_name) {
    return ((strstr(class_name, "1D") || strstr(class_name, "2D")) && !strstr(class_name, "Dropout")) ||
           tpk_is_among(" Resizing CenterCrop" AUGMENTATION_CLASSES, class_name);
}

bool tpk_ends_mask(const layer_spec *layer) {

    const config *sequences = tpk_config_get(innermost_options(layer), "return_sequences");
    return (sequences && tpk_config_is_false(sequences)) || is_on_images(layer->class_name) ||
           tpk_is_among(" Flatten Reshape Permute RepeatVector Dot ", layer->class_name);
}
