/* Initializers, regularizers and constraints as Keras's configs, and as text such as
 * "max_norm(3, axis=1)". */
#ifndef TPK_LAYERS_OBJECT_TEXT_H
#define TPK_LAYERS_OBJECT_TEXT_H

#include "base/config.h"
#include "base/error.h"

enum { MAX_OBJECT_PARAMETERS = 4 };

/* A list of these ends with one without a name. */
typedef struct {
    const char *name, *class_name;                     /* As "max_norm" and "MaxNorm". */
    const char *parameters[MAX_OBJECT_PARAMETERS + 1]; /* In the order of Keras's constructor. */
} object_class;

/* Gives {"class_name", "config"} for a name of either kind, in any case, with any arguments. */
tpk_status tpk_parse_object(config_builder *builder, const object_class *classes, const char *text,
                            config **object);

typedef struct {
    int kind; /* Its place in the list of classes. */
    const char *name;
    const config *arguments; /* NULL if there are none. */
} known_object;

/* Finds the class of a config that is a name or an object. Refuses an argument that the class does not have,
 * unless it is null or a seed. */
tpk_status tpk_identify_object(const object_class *classes, const config *object, known_object *found);

/* Leaves *number as it is if the argument is absent or null, and refuses any but a finite number. */
tpk_status tpk_read_argument(const known_object *object, const char *key, double *number);

#endif
