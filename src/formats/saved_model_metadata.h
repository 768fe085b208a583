/* keras_metadata.pb: the model's configs, and which of the checkpoint's objects are layers. */
#ifndef TPK_FORMATS_SAVED_MODEL_METADATA_H
#define TPK_FORMATS_SAVED_MODEL_METADATA_H

#include "formats/keras_file.h"

typedef struct {
    int32_t node_id; /* In the checkpoint's object graph. */
    const char *name;
    bool trainable;
} described_layer;

typedef struct {
    described_layer *layers; /* At every depth, models and cells included. */
    size_t layer_count;
} keras_metadata;

/* Sets the version and the two configs of `file`, in the dialect of .h5. `metadata` is made in `scratch`, but
 * for the names, which are in the file's memory. */
tpk_status tpk_read_keras_metadata(const char *directory, arena *scratch, keras_metadata *metadata,
                                   keras_file *file);

#endif
