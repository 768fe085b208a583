/* The parts of tpk_parse_training. */
#ifndef TPK_FORMATS_PARSE_TRAINING_H
#define TPK_FORMATS_PARSE_TRAINING_H

#include "formats/dialect.h"
#include "training/settings.h"

typedef struct {
    config_builder builder;
    const model_spec *model;
    training_spec *training;
    notes *left_out;
    int version;
    bool standalone; /* Keras before it was merged into TensorFlow. */
} training_reader;

/* Formats a clause that says why something cannot be restored. */
const char *tpk_problem(training_reader *reader, const char *format, ...) TPK_PRINTF(2, 3);

/* Reads the "config" of a serialized object into `options`. Gives the key of the first setting that we would
 * not obey, or NULL. `handled` lists, up to a NULL, keys that the caller reads or that change nothing. */
const char *tpk_read_settings(training_reader *reader, const config *object, setting_table table,
                              void *options, const char *const *handled);

/* Sets the training spec's optimizer. Gives a problem, or NULL. */
const char *tpk_parse_optimizer(training_reader *reader, const config *stored);

#endif
