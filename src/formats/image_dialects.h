/* How the versions of Keras, and Theano, differ in the layers on images, beyond the names of their keys. */
#ifndef TPK_FORMATS_IMAGE_DIALECTS_H
#define TPK_FORMATS_IMAGE_DIALECTS_H

#include "formats/weight_layout.h"

/* image_options.c */

/* Rewrites, throughout a model config, what only the file as a whole or several keys together decide. */
void tpk_settle_image_options(config_builder *builder, config *model, const keras_file *file);

/* Fits a layer's written config to that Keras, and notes what it lacks. */
void tpk_write_image_options(const layer_spec *layer, int keras, config *written, notes *refused);

/* kernel_layouts.c */

/* If `stored` is that weight as Keras 1 or Theano has a convolution's kernel, gives it in today's layout, and
 * marks the weight. Otherwise it is left as it is. */
tpk_status tpk_convert_kernel(keras_file *file, placed_weight place, stored_weight *stored, notes *warnings);

/* Of the layers whose "same" padding Theano, if it made the file, placed differently. */
void tpk_warn_of_theano_padding(const keras_file *file, const model_spec *model, notes *warnings);

#endif
