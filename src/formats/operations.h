/* The bare operations that Keras saves among a functional model's layers. */
#ifndef TPK_FORMATS_OPERATIONS_H
#define TPK_FORMATS_OPERATIONS_H

#include "formats/dialect.h"

/* Whether any layer in a model's config, at any depth, makes a mask. */
bool tpk_makes_masks(const config *model);

/* Rewrites the list of a functional model's layers so that, where we can compute the same, it has only
 * layers:
 *  - Keras 3 saves how it works out the masks that layers pass on. Those operations go, and an argument that
 *    they gave becomes `true`.
 *  - In a model without masks, which they would drop, x + y and the like become merge layers, and x / 2
 *    and the like a Rescaling.
 * Any other operation gets a class name that no layer has. */
void tpk_fold_operations(config_builder *builder, config *settings, int version, bool has_masks);

#endif
