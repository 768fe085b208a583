/* TFRecord files, and the tf.train.Example messages that they usually hold. */
#ifndef TPUKERAS_TFRECORD_H
#define TPUKERAS_TFRECORD_H

#include "tpukeras/dataset.h"

typedef struct tpk_tfrecord_options {
    size_t struct_size;
    int64_t num_parallel_reads; /* 1. So many files are read at once, and give a record each in turn. */
} tpk_tfrecord_options;

/* The records, as strings, of the files whose paths `files` gives. A file may be plain, gzip or zlib,
 * whatever its name. Both checksums of each record are checked. A damaged one is TPK_ERROR_FORMAT, with its
 * file and offset, and reading can go on from the next sound one. A record has less than 2 GiB. */
TPK_API tpk_dataset *tpk_dataset_read_tfrecord(tpk_dataset *files, const tpk_tfrecord_options *options);

/* tf.io.FixedLenFeature or, if the first dimension is TPK_ANY, a feature with any number of rows, which has
 * none when it is missing. */
typedef struct tpk_feature {
    const char *name;
    /* TPK_FLOAT32, TPK_INT64, or TPK_UINT8 for strings. Those get a last axis for their bytes, where zeros
     * follow all but the longest. */
    tpk_dtype dtype;
    tpk_shape shape;                /* One value by default. */
    const tpk_array *default_value; /* For an Example that lacks the feature, as the result would be. */
} tpk_feature;

typedef struct tpk_features {
    const tpk_feature *items;
    size_t count;
    size_t item_size; /* sizeof(tpk_feature), which may grow at its end. */
} tpk_features;

/* TPK_FEATURES({.name = "image", .dtype = TPK_UINT8}, {.name = "label", .dtype = TPK_INT64}) */
#define TPK_FEATURES(...)                               \
    ((tpk_features){(const tpk_feature[]){__VA_ARGS__}, \
                    sizeof((tpk_feature[]){__VA_ARGS__}) / sizeof(tpk_feature), sizeof(tpk_feature)})

/* Maps each record to an array for each feature, in the order given. A feature that is missing, or has
 * another type or number of values, is TPK_ERROR_DATA. */
TPK_API tpk_dataset *tpk_dataset_parse_example(tpk_dataset *records, tpk_features features);

typedef struct tpk_tfrecord_writer tpk_tfrecord_writer;

typedef struct tpk_tfrecord_writer_options {
    size_t struct_size;
    const char *compression_type; /* "GZIP", or "" for none. By default, gzip if the path ends in ".gz". */
} tpk_tfrecord_writer_options;

TPK_API tpk_status tpk_tfrecord_writer_new(const char *path, const tpk_tfrecord_writer_options *options,
                                           tpk_tfrecord_writer **writer);

TPK_API tpk_status tpk_tfrecord_write(tpk_tfrecord_writer *writer, const void *record, size_t size);

/* Writes an Example with an array for each name. Floats become a float_list and integers an int64_list.
 * TPK_UINT8 becomes a bytes_list, with a string for each run of the last axis. */
TPK_API tpk_status tpk_tfrecord_write_example(tpk_tfrecord_writer *writer, tpk_names names,
                                              const tpk_array *values);

/* Puts the file in place, whole. It fails if any write to the file did. The writer must still be freed. */
TPK_API tpk_status tpk_tfrecord_writer_finish(tpk_tfrecord_writer *writer);

/* Discards a file that has not been finished. */
TPK_API void tpk_tfrecord_writer_free(tpk_tfrecord_writer *writer);

#endif
