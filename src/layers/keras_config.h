/* Between a layer's options and its Keras config. A table of fields for each class drives both ways. */
#ifndef TPK_LAYERS_KERAS_CONFIG_H
#define TPK_LAYERS_KERAS_CONFIG_H

#include "base/config.h"
#include "base/notes.h"

typedef struct layer_class layer_class;

typedef enum {
    /* These are members of the class's option struct. */
    FIELD_SIZE,          /* int64_t, required, from 1 to 2^31 - 1. */
    FIELD_INTEGER,       /* int64_t; zero takes `number`. If that is zero too, the config has null. */
    FIELD_REAL,          /* double, finite. */
    FIELD_RATE,          /* double, at least 0 and below 1. */
    FIELD_OPTIONAL_REAL, /* tpk_optional_double; unset takes `number`, or stays unset for NaN and is null. */
    FIELD_FALSE,         /* bool */
    FIELD_TRUE,          /* tpk_optional_bool, true by default. */
    FIELD_SHAPE,         /* tpk_shape, as a list with null for TPK_ANY. Of rank 0 it is null. */
    FIELD_AXES,          /* tpk_shape, as a list or one integer. Of rank 0 it takes `number`, or is null. */
    FIELD_NAME,          /* const char *, as all of the next four are. NULL takes `fallback`. */
    FIELD_ACTIVATION,
    FIELD_INITIALIZER,
    FIELD_REGULARIZER,
    FIELD_CONSTRAINT,
    FIELD_OWN, /* Whatever the field's two functions make of it. */
    /* These are options that we lack. Unless one is off (null, false or zero), it changes */
    FIELD_IGNORED,       /* nothing, */
    FIELD_TRAINING_ONLY, /* how the layer trains, */
    FIELD_UNSUPPORTED    /* or what it computes. */
} field_kind;

/* Where a file's config is read into options. */
typedef struct {
    config_builder builder; /* For whatever the options have to point to. If it fails, they are not whole. */
    const char *label;
    notes *unsupported; /* Gets, after the label, whatever would change a prediction and cannot be had. */
    char training[128]; /* The first FIELD_TRAINING_ONLY that is on, with its value; empty if none is. */
} options_reader;

typedef struct {
    const char *key;
    field_kind kind;
    size_t offset;
    const char *fallback;
    double number;
    /* Checks the options and gives the key's value, or leaves it NULL to leave the key out. */
    tpk_status (*write)(config_builder *builder, void *options, config **value);
    /* False for a value that we cannot take. */
    bool (*read)(options_reader *reader, const config *value, void *options);
} option_field;

/* The row for the member of tpk_<type>_options that is named as its key. */
#define FIELD(type, member, ...) \
    { .key = #member, .offset = offsetof(tpk_##type##_options, member), .kind = __VA_ARGS__ }

/* The row for a key that changes nothing here, and is kept for Keras. A seed is one: our draws come from the
 * graph's. */
#define IGNORED_FIELD(name) \
    { .key = (name), .kind = FIELD_IGNORED }

/* The three rows for a weight with this role. */
#define WEIGHT_FIELDS(type, role, initializer)                                     \
    FIELD(type, role##_initializer, FIELD_INITIALIZER, .fallback = (initializer)), \
        FIELD(type, role##_regularizer, FIELD_REGULARIZER), FIELD(type, role##_constraint, FIELD_CONSTRAINT)

/* The class with this Keras name; NULL if we have none. */
const layer_class *tpk_find_layer_class(const char *class_name);

/* Checks the options, fills in their defaults, copies their strings to the builder's arena, and gives their
 * config. */
tpk_status tpk_options_to_config(config_builder *builder, const option_field *fields, void *options,
                                 config **made);

/* Whether that item of a layer's config is what a caller gets who does not give the option. */
bool tpk_option_is_default(config_builder *builder, const layer_class *class, const config *item);

/* Fills in a zeroed option struct, apart from its size and name; it borrows the config's strings. It leaves
 * out initializers, regularizers and constraints, which weights read from the config itself. */
void tpk_config_to_options(options_reader *reader, const option_field *fields, const config *given,
                           void *options);

/* Refuses a required size that is not from 1 to 2^31 - 1. */
tpk_status tpk_check_size(int64_t size, const char *option);

/* Refuses an option outside those bounds, by its name. HUGE_VAL is no upper bound. */
tpk_status tpk_check_real(double value, double low, double high, const char *option);

/* A list even of one item, and with -1 for TPK_ANY. */
config *tpk_write_integers(config_builder *builder, const tpk_shape *shape);

/* Reads null, an integer or a list of them into a zeroed shape. False for anything else. */
bool tpk_read_integers(const config *value, tpk_shape *shape);

/* An option and its value, as in: dropout 0.2 */
typedef struct {
    char text[128];
} option_text;

option_text tpk_describe_option(const config *value);

#endif
