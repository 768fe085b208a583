/* Between a layer's options and its Keras config. A table of fields for each class drives both ways. */
#ifndef TPK_LAYERS_KERAS_CONFIG_H
#define TPK_LAYERS_KERAS_CONFIG_H

#include "base/config.h"
#include "base/notes.h"

typedef struct layer_class layer_class;

typedef enum {
    /* These are members of the class's option struct. */
    FIELD_SIZE,        /* int64_t, and required. */
    FIELD_FALSE,       /* bool */
    FIELD_TRUE,        /* tpk_optional_bool, true by default. */
    FIELD_ACTIVATION,  /* const char * */
    FIELD_INITIALIZER, /* const char * */
    FIELD_BATCH_SHAPE, /* The shape and batch_size of tpk_input_options. */
    FIELD_DTYPE,       /* tpk_dtype */
    /* These are options that we lack. Unless one is off (null, false or zero), it changes */
    FIELD_IGNORED,       /* nothing, */
    FIELD_TRAINING_ONLY, /* how the layer trains, */
    FIELD_LOSS_ONLY,     /* the loss, */
    FIELD_UNSUPPORTED    /* or what it computes. */
} field_kind;

typedef struct {
    const char *key;
    field_kind kind;
    size_t offset;
    const char *fallback; /* The default name. */
} option_field;

/* The class with this Keras name; NULL if we have none. */
const layer_class *tpk_find_layer_class(const char *class_name);

/* The config for options that the class has accepted. */
const config *tpk_options_to_config(config_builder *builder, const layer_class *class, const void *options);

/* What a config asks for that we lack, but that does not stop a prediction. Each is empty if there is
 * none. */
typedef struct {
    char training[128], loss[128], initializer[128];
} lacking_options;

/* Fills in the class's zeroed option struct, apart from its size and name; it borrows the config's strings.
 * Whatever would change a prediction and cannot be had is noted, after `label`. */
void tpk_config_to_options(const layer_class *class, const config *given, void *options,
                           lacking_options *lacking, const char *label, notes *unsupported);

#endif
