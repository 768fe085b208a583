/* What one of Keras's files holds, whatever its container: configs as JSON text, and tensors in named groups.
 * formats/model_spec.h gives these a meaning. */
#ifndef TPK_FORMATS_KERAS_FILE_H
#define TPK_FORMATS_KERAS_FILE_H

#include "base/arena.h"
#include "tpukeras/array.h"

typedef enum {
    CONTAINER_H5,          /* Keras 1's and 2's HDF5 layout, which Keras 3 also writes for a whole model. */
    CONTAINER_WEIGHTS_H5,  /* Keras 3's .weights.h5 */
    CONTAINER_KERAS,       /* The .keras zip. */
    CONTAINER_SAVED_MODEL, /* Only read. */
    CONTAINER_JSON         /* An architecture without weights; only read. */
} container_kind;

typedef struct {
    const char *name; /* As the file has it, such as "LSTM/lstm_cell/kernel:0", or "0" in a vars group. */
    tpk_shape shape;
    const float *values;     /* NULL for a tensor of integers, such as a count of steps, */
    const int64_t *integers; /* which is here instead. */
} stored_weight;

typedef struct {
    const char *name;
    stored_weight *weights;
    size_t weight_count;
} stored_layer;

typedef struct {
    container_kind container;
    /* Each of these three is NULL if the file has none. The training config is .h5's and SavedModel's; a
     * .keras has its compile_config inside the model's. */
    const char *keras_version, *model_config, *training_config;
    const char *backend; /* Likewise; only read, from an .h5. */
    /* In CONTAINER_H5 and CONTAINER_SAVED_MODEL: a group for each of the top model's layers, in order and by
     * name, with a nested model's weights all in its one group, the trainable ones first.
     * In the other two: a group for each "vars" group outside the optimizer, empty ones included, named by
     * the path to it, such as "layers/lstm/cell" ("" at the root), with its tensors in the order of their
     * numbers. */
    stored_layer *layers;
    size_t layer_count;
    stored_layer optimizer; /* Its variables, in the order in which that Keras saves them in an HDF5 file. */
    const char **words; /* The words of a vocabulary, in the order of their ids; NULL if none is stored. */
    size_t word_count;
    /* These three are for formats/text_parts.h, and NULL if the file has none. */
    const char *text_record;         /* Our own, as JSON. */
    const char *vocabulary_text;     /* Keras's vocabulary.txt of a TextVectorization; only read. */
    const struct config *text_layer; /* Set when the model is parsed. */
    arena memory; /* Holds all of the above when a reader filled them in. Free it with tpk_arena_clear. */
} keras_file;

/* A path, or else bytes. `name` stands for the file in messages. */
typedef struct {
    const char *name, *path;
    const void *bytes;
    size_t size;
} file_source;

/* With `isolate` the file is parsed in a child process. Each limit is positive, or 0 for the default. */
typedef struct {
    bool isolate;
    uint64_t memory_bytes;
    double seconds;
} read_limits;

/* Tells the container by its content, reads it and verifies any checksums. On failure `file` holds
 * nothing. */
tpk_status tpk_read_keras_file(file_source source, read_limits limits, keras_file *file);

/* Writes the file atomically, with our format version and checksums. */
tpk_status tpk_write_keras_file(const char *path, const keras_file *file);

/* The same, but `put` gets the finished bytes in place of tpk_write_path. */
typedef tpk_status (*path_writer)(const char *path, const void *bytes, size_t size);
tpk_status tpk_write_keras_file_with(path_writer put, const char *path, const keras_file *file);

/* For tpk_read_keras_file: reads a SavedModel directory into a zeroed `file`. */
tpk_status tpk_read_saved_model(const char *directory, keras_file *file);

#endif
