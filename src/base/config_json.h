/* Config trees to and from JSON text, as Python writes it (NaN and Infinity included), in any locale. */
#ifndef TPK_BASE_CONFIG_JSON_H
#define TPK_BASE_CONFIG_JSON_H

#include "base/config.h"

enum { MAX_JSON_BYTES = 64 << 20 };

/* Refuses text that is too large to parse, before anything is allocated for it. */
tpk_status tpk_check_json_size(const char *text, size_t length, const char *what);

/* Keras's wrappers for tuples and shapes become plain lists. `what` names the text in a message. */
tpk_status tpk_config_from_json(arena *memory, const char *text, const char *what, config **tree);

/* The text is in the builder's arena. Reports it if the builder has run out of memory, and refuses text that
 * tpk_config_from_json would. */
tpk_status tpk_config_to_json(config_builder *builder, const config *tree, const char **text);

#endif
