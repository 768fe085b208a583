/* One call of a layer in a functional model's config: its tensors and its keyword arguments. */
#ifndef TPK_FORMATS_INBOUND_NODE_H
#define TPK_FORMATS_INBOUND_NODE_H

#include "formats/wiring.h"

/* How many outputs of one call a file may refer to. */
enum { MAX_OUTPUTS = 1024 };

/* Reads a node of `layer`, or with a NULL layer the model's inputs or outputs. */
tpk_status tpk_read_node(config_reader *reader, const model_spec *model, const layer_spec *layer,
                         const config *node, call_spec *call);

#endif
