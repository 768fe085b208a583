/* Reading how a functional model's layers are connected. */
#ifndef TPK_FORMATS_WIRING_H
#define TPK_FORMATS_WIRING_H

#include "base/word_table.h"
#include "formats/layer_traits.h"

/* Limits on a whole config, nested models included. */
enum { MAX_MODEL_PARTS = 100000, MAX_LAYER_OPTIONS = 256 };

/* What lasts while one model config is read. */
typedef struct {
    config_builder builder;
    int version;
    notes *unsupported;
    int parts;         /* The layers, calls and tensors so far. */
    word_table *names; /* Of the layers of the model in hand, numbered as they are. */
} config_reader;

/* Counts one more part, and refuses a model that has too many. */
tpk_status tpk_count_part(config_reader *reader);

/* The index of a layer in the model in hand; -1 if there is none, or for NULL. */
static inline int find_layer(const config_reader *reader, const char *name) {
    return name ? tpk_word_table_find(reader->names, name) : -1;
}

/* Gives calls, inputs and outputs to a model that has a layer for each item of the "layers" in `stored`.
 * Afterwards every reference is to a call that exists, and no call depends on itself. */
tpk_status tpk_read_wiring(config_reader *reader, const config *stored, model_spec *model);

#endif
