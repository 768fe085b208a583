/* A model's vectorizer and class names in a file. Our models run on a vectorizer's rows, while Keras's take
 * strings through a TextVectorization layer. So that layer is lifted out of a config that is read, and put
 * back into that of a .keras. Whatever else there is goes in a record of our own, which Keras ignores. */
#ifndef TPK_FORMATS_TEXT_PARTS_H
#define TPK_FORMATS_TEXT_PARTS_H

#include "base/notes.h"
#include "formats/keras_file.h"
#include "formats/vectorizer_config.h"

enum { TEXT_RECORD_VERSION = 1 };

/* Keras keeps this variable under its name, where all others have a number. */
#define IDF_WEIGHTS "idf_weights"

/* If the model's one input goes only to a TextVectorization, makes that layer the input and keeps its config
 * in file->text_layer. */
tpk_status tpk_lift_text_layer(config_builder *builder, config *model, keras_file *file, notes *unsupported);

/* After that. The names are in file->memory. The vectorizer, if there is one, is the caller's. */
tpk_status tpk_read_text_parts(keras_file *file, tpk_names *class_names, tpk_vectorizer **vectorizer);

/* Adds them to a file that is otherwise composed. Either may be absent. */
tpk_status tpk_add_text_parts(keras_file *file, tpk_names class_names, const tpk_vectorizer *vectorizer);

#endif
