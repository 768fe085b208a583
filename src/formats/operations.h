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

/* What that shares with mask_operations.c. An entry is an item of the list of layers. */

static inline const char *entry_name(const config *entry) {
    const char *name = tpk_config_get_string(entry, "name");
    return name ? name : "";
}

static inline const config *entry_nodes(const config *entry) {
    return tpk_config_get(entry, "inbound_nodes");
}

bool tpk_is_keras3_operation(const config *entry);
void tpk_fold_masks(config_builder *builder, const config *settings, config *layers);

#endif
