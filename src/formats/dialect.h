/* How the versions of Keras differ in what they call things. */
#ifndef TPK_FORMATS_DIALECT_H
#define TPK_FORMATS_DIALECT_H

#include "base/text.h"
#include "formats/model_spec.h"

/* A version of Keras is the number major * 10000 + minor * 100 + patch. */
enum {
    KERAS_1 = 10000,
    KERAS_2 = 20000,
    KERAS_2_0_7 = 20007, /* Optimizers no longer sort the weights by name. */
    KERAS_2_1_3 = 20103, /* Their epsilon goes from 1e-8 to 1e-7. */
    KERAS_2_3 = 20300,   /* Recurrent gates go from hard_sigmoid to sigmoid. */
    KERAS_2_4 = 20400,   /* Keras is TensorFlow's own. */
    KERAS_3 = 30000,
    KERAS_3_16 = 31600 /* Calls obey their `training`. In 3.16.0, recurrent layers pass on no mask. */
};

/* Whether the name is in a list that has a space on each side of each name. A NULL list has every name. */
bool tpk_is_among(const char *list, const char *name);

/* The version that wrote the file, from the file, from its model config (which may be NULL), or else the
 * oldest that writes such a file. */
int tpk_keras_version(const keras_file *file, const config *model);

/* Whether the object has the key, with a value that Python takes for true. */
static inline bool is_on(const config *object, const char *key) {
    return !tpk_config_is_false(tpk_config_get(object, key));
}

/* Keras serializes an object as {"class_name", "config"}. These give NULL for whatever is missing. */
static inline const char *class_name_of(const config *object) {
    return tpk_config_get_string(object, "class_name");
}

static inline const config *setting_of(const config *object, const char *key) {
    return tpk_config_get(tpk_config_get(object, "config"), key);
}

static inline const char *string_setting_of(const config *object, const char *key) {
    return tpk_config_get_string(tpk_config_get(object, "config"), key);
}

static inline bool has_class(const config *object, const char *class_name) {
    return text_is(class_name_of(object), class_name);
}

/* What a string, a serialized function or a serialized object names; NULL if it is none of them. */
const char *tpk_object_name(const config *object);

/* The number or the lists within a serialized array or tensor; anything else as it is. */
const config *tpk_plain_numbers(const config *value);

/* Whether a serialized object says that it comes from outside Keras. */
bool tpk_is_custom_object(const config *object);

/* Keras 3's name for a class of layer. */
const char *tpk_modern_class(const char *class_name);

/* A layer's config as layer_spec's options. `class_name` is Keras 3's. */
config *tpk_read_layer_options(config_builder *builder, const char *class_name, const config *stored,
                               int version);

/* The reverse, for Keras 2 or 3, without "name" and "trainable". Notes what that Keras cannot express. */
config *tpk_write_layer_options(config_builder *builder, const layer_spec *layer, int keras, notes *refused);

#endif
