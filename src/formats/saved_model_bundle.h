/* TensorFlow's tensor bundle: the index and the data shards in a SavedModel's variables folder. */
#ifndef TPK_FORMATS_SAVED_MODEL_BUNDLE_H
#define TPK_FORMATS_SAVED_MODEL_BUNDLE_H

#include "formats/byte_span.h"
#include "formats/keras_file.h"

typedef struct tensor_bundle tensor_bundle;

/* Reads the files, and checks that every tensor lies within them. */
tpk_status tpk_bundle_open(const char *directory, tensor_bundle **bundle);

/* Takes NULL. */
void tpk_bundle_close(tensor_bundle *bundle);

/* Verifies a tensor, and sets all of `weight` but its name. Floats of any width become float32. The values
 * are made in `memory` on the first call for a key, and later calls share them. */
tpk_status tpk_bundle_tensor(tensor_bundle *bundle, const char *key, arena *memory, stored_weight *weight);

/* Verifies a tensor that is one string. The bytes last until the bundle is closed. */
tpk_status tpk_bundle_string(const tensor_bundle *bundle, const char *key, byte_span *string);

#endif
