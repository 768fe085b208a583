/* Keras 2 and Keras 3 merge masks differently, so a model that does so can be saved for only one of them. */
#ifndef TPK_FORMATS_MERGED_MASKS_H
#define TPK_FORMATS_MERGED_MASKS_H

#include "formats/model_spec.h"

/* Notes each layer to which that Keras would give another meaning because of the masks that reach it. */
void tpk_check_merged_masks(config_builder *builder, const model_spec *model, int keras, notes *refused);

#endif
