/* Keras places a file's weights by the order of its layers, which goes by their distance from the outputs.
 * Keras 3 counts the operations that work out masks in that distance, so its order can differ from Keras 2's
 * and ours. */
#ifndef TPK_FORMATS_KERAS3_ORDER_H
#define TPK_FORMATS_KERAS3_ORDER_H

#include "formats/model_spec.h"

/* Puts the layers of a model that we described, and of those nested in it, in the order of Keras 3.15.
 * Renames a Concatenate whose name one of those operations could take. */
tpk_status tpk_order_for_keras3(arena *memory, model_spec *model);

#endif
