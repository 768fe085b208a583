/* The kinds of layer that a file can name. */
#include "layers/classes.h"

#include <string.h>

static const layer_class *const basic_classes[] = {&tpk_input_class, &tpk_embedding_class, &tpk_dense_class,
                                                   NULL};

static const layer_class *const *const families[] = {
    basic_classes,         tpk_activation_classes,    tpk_attention_classes,      tpk_merging_classes,
    tpk_noise_classes,     tpk_normalization_classes, tpk_global_pooling_classes, tpk_recurrent_classes,
    tpk_reshaping_classes, tpk_augmentation_classes,  tpk_border_classes,         tpk_convolution_classes,
    tpk_resizing_classes,  tpk_window_pooling_classes};

const layer_class *tpk_find_layer_class(const char *class_name) {
    for (size_t i = 0; i < TPK_COUNT(families); i++)
        for (const layer_class *const *member = families[i]; *member; member++)
            if (strcmp((*member)->class_name, class_name) == 0)
                return *member;
    return NULL;
}
