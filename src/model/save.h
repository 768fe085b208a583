/* Saving on one rank, for a callback. */
#ifndef TPK_MODEL_SAVE_H
#define TPK_MODEL_SAVE_H

#include "formats/keras_file.h"
#include "model/model.h"

/* As tpk_model_save or tpk_model_save_weights without options, but `put` writes the bytes, and the ranks of a
 * pod do not meet. */
tpk_status tpk_save_alone(const tpk_model *model, const char *path, bool weights_only, path_writer put);

#endif
