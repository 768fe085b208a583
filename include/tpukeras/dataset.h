/* Datasets in the manner of tf.data: items read from a source and taken through a chain of stages.
 * docs/datasets.md has the details. */
#ifndef TPUKERAS_DATASET_H
#define TPUKERAS_DATASET_H

#include "tpukeras/array.h"
#include "tpukeras/status.h"

/* ---- Items ---- */

/* What tf.data calls an element: a list of at most 4,096 arrays. A string is a TPK_UINT8 array of rank 1; a
 * zero byte follows each string that the library makes, so a path can be used as it is. */
typedef struct tpk_item tpk_item;

TPK_API size_t tpk_item_count(const tpk_item *item);
TPK_API const tpk_array *tpk_item_arrays(const tpk_item *item);

/* For the random choices of a map or filter, given its input. It depends on the stage's seed, the round and
 * the item's place in it, and never on the threads. */
TPK_API uint64_t tpk_item_seed(const tpk_item *item);

/* The next four fill the output of a map or a generator. The item keeps its first error, which then takes the
 * place of whatever the function returns. */

/* Adds a copy of the array. Any part of a map's input is shared instead. */
TPK_API tpk_status tpk_item_add(tpk_item *item, const tpk_array *array);

/* Adds an array for the caller to fill, often in its final place in the batch. NULL on failure. */
TPK_API void *tpk_item_allocate(tpk_item *item, tpk_dtype dtype, tpk_shape shape);

/* Adds all the bytes of a file, as a string. */
TPK_API tpk_status tpk_item_add_file(tpk_item *item, const char *path);

/* Gives the reason for a failure, and returns `status`. After a failed call into the library, just return its
 * status. Either way the message is told where the item came from. */
TPK_API tpk_status tpk_item_fail(tpk_item *item, tpk_status status, const char *message);

/* ---- Datasets ---- */

/* A description, which reading does not change; any number of threads may read one at once. A call that adds
 * a stage takes over its input, so only the last result is freed. A dataset keeps its first error until it is
 * used, and NULL stands for a lack of memory, so a chain needs no checks. */
typedef struct tpk_dataset tpk_dataset;

TPK_API void tpk_dataset_free(tpk_dataset *dataset);

/* Another handle to the same dataset, to be freed or taken over on its own. */
TPK_API tpk_dataset *tpk_dataset_share(const tpk_dataset *dataset);

/* The first error in making it. */
TPK_API tpk_status tpk_dataset_status(const tpk_dataset *dataset);

#define TPK_INFINITE_LENGTH (-1)
#define TPK_UNKNOWN_LENGTH (-2)

/* The number of items, as far as it is known without reading: tf.data's cardinality. */
TPK_API int64_t tpk_dataset_length(const tpk_dataset *dataset);

/* ---- Sources ---- */

typedef struct tpk_from_arrays_options {
    size_t struct_size;
    bool borrow; /* Makes no copy. The memory must then stay as it is while the dataset lasts. */
    uint8_t reserved[7];
} tpk_from_arrays_options;

/* Item i has row i of each array: tf.data's from_tensor_slices. */
TPK_API tpk_dataset *tpk_dataset_from_arrays(const tpk_array *arrays, size_t count,
                                             const tpk_from_arrays_options *options);

/* Each item is a copy of one of the strings. */
TPK_API tpk_dataset *tpk_dataset_from_strings(tpk_names strings);

/* The TPK_INT64 scalars from 0 to count - 1; `count` may be TPK_INFINITE_LENGTH. With a map after it, this
 * makes items by their number, in parallel. */
TPK_API tpk_dataset *tpk_dataset_range(int64_t count);

typedef struct tpk_list_files_options {
    size_t struct_size;
    tpk_optional_bool shuffle; /* true, anew in each round. Otherwise the paths are sorted. */
    uint64_t seed;
} tpk_list_files_options;

/* The paths that match a glob now, as strings. It is an error if there are none. */
TPK_API tpk_dataset *tpk_dataset_list_files(const char *pattern, const tpk_list_files_options *options);

/* Fills item number `index`, or adds nothing to say that there are no more. An iterator calls it from a
 * thread of its own, ahead of need and in order; each round starts again from 0. */
typedef tpk_status (*tpk_generator)(int64_t index, tpk_item *output, void *user_data);

typedef struct tpk_from_generator_options {
    size_t struct_size;
    void *user_data;
    int64_t length; /* Unknown by default. If given, it is an error to end sooner. */
} tpk_from_generator_options;

TPK_API tpk_dataset *tpk_dataset_from_generator(tpk_generator generate,
                                                const tpk_from_generator_options *options);

/* ---- Stages ---- */

/* Runs on several threads at once, in any order, and only for the items that are needed. So its output should
 * depend on its input and tpk_item_seed alone. */
typedef tpk_status (*tpk_map_function)(const tpk_item *input, tpk_item *output, void *user_data);

/* Likewise. Sets `keep`, which starts as false. */
typedef tpk_status (*tpk_filter_function)(const tpk_item *input, bool *keep, void *user_data);

typedef struct tpk_map_options {
    size_t struct_size;
    void *user_data;
    void (*free_user_data)(void *user_data); /* Optional. Called when the dataset ends, even a failed one. */
    uint64_t seed;
    bool one_at_a_time; /* For a function that is not thread-safe. */
    uint8_t reserved[7];
} tpk_map_options;

/* The results keep their order. */
TPK_API tpk_dataset *tpk_dataset_map(tpk_dataset *input, tpk_map_function map,
                                     const tpk_map_options *options);
TPK_API tpk_dataset *tpk_dataset_filter(tpk_dataset *input, tpk_filter_function filter,
                                        const tpk_map_options *options);

/* Leaves out the items that are damaged, which means TPK_ERROR_FORMAT, _DATA or _UNSUPPORTED from a source or
 * a map. An iterator warns of the first ten, and gives up after 10,000 in a row. */
TPK_API tpk_dataset *tpk_dataset_ignore_errors(tpk_dataset *input);

/* How many damaged items have been left out in all the reading of this dataset so far, read-ahead
 * included. */
TPK_API int64_t tpk_dataset_ignored_count(const tpk_dataset *dataset);

typedef struct tpk_shuffle_options {
    size_t struct_size;
    uint64_t seed;
    tpk_optional_bool reshuffle_each_iteration; /* true */
    uint8_t reserved[6];
} tpk_shuffle_options;

/* Draws each item at random from a buffer of the next `buffer_size`. */
TPK_API tpk_dataset *tpk_dataset_shuffle(tpk_dataset *input, int64_t buffer_size,
                                         const tpk_shuffle_options *options);

typedef struct tpk_batch_options {
    size_t struct_size;
    bool drop_remainder;
    bool pad; /* tf.data's padded_batch: adds zeros at the end of each axis, up to the batch's longest. */
    uint8_t reserved[6];
} tpk_batch_options;

/* Stacks the arrays of `batch_size` items along a new first axis. For a model it is the global batch size. */
TPK_API tpk_dataset *tpk_dataset_batch(tpk_dataset *input, int64_t batch_size,
                                       const tpk_batch_options *options);

/* `count` rounds of the input, or TPK_INFINITE_LENGTH. An empty round ends it. */
TPK_API tpk_dataset *tpk_dataset_repeat(tpk_dataset *input, int64_t count);

/* The first `count` items; all but those; and every `count`th item from number `index` on. */
TPK_API tpk_dataset *tpk_dataset_take(tpk_dataset *input, int64_t count);
TPK_API tpk_dataset *tpk_dataset_skip(tpk_dataset *input, int64_t count);
TPK_API tpk_dataset *tpk_dataset_shard(tpk_dataset *input, int64_t count, int64_t index);

typedef struct tpk_cache_options {
    size_t struct_size;
    /* A quarter of the machine's memory by default. An input that needs more draws a warning, and is read
     * again in each round. */
    int64_t max_bytes;
} tpk_cache_options;

/* Keeps the items in memory once they have been read to the end. Every round has the items of round 0, so
 * shuffles and random maps belong after it. */
TPK_API tpk_dataset *tpk_dataset_cache(tpk_dataset *input, const tpk_cache_options *options);

/* Makes the dataset that an item stands for, which the caller takes over. `input` lasts only for the call. */
typedef tpk_dataset *(*tpk_interleave_function)(const tpk_item *input, void *user_data);

typedef struct tpk_interleave_options {
    size_t struct_size;
    void *user_data;
    int64_t cycle_length; /* 4, whatever the machine, since it decides the order. At most 1,024. */
    int64_t block_length; /* 1 */
} tpk_interleave_options;

/* Reads `cycle_length` of those datasets at once, each on a thread, and takes `block_length` items from each
 * in turn. */
TPK_API tpk_dataset *tpk_dataset_interleave(tpk_dataset *input, tpk_interleave_function open,
                                            const tpk_interleave_options *options);

/* Every iterator works ahead of its reader. This sets by how many items, up to 65,536. The default, or 0, is
 * two batches, or more if they are small. */
TPK_API tpk_dataset *tpk_dataset_prefetch(tpk_dataset *input, int64_t count);

/* ---- Reading ---- */

typedef struct tpk_row_range {
    int64_t first, count;
} tpk_row_range;

/* Which of a batch's rows are wanted. It may be called on any thread. */
typedef tpk_row_range (*tpk_share_function)(int64_t rows, void *user_data);

typedef struct tpk_iterator_options {
    size_t struct_size;
    int64_t round;   /* Which time through the dataset this is. With the seeds, it decides the order. */
    int32_t threads; /* For the maps; as many as there are CPUs by default. It changes no result. */
    /* For one of several hosts: each batch is cut down to these rows, and the maps before the batch stage are
     * not run for the others. An empty range gives an item with no arrays. */
    tpk_share_function share;
    void *user_data;
    /* Goes on from what tpk_iterator_position gave, in place of `round`. A position in a dataset with other
     * stages, seeds, arrays or file names is refused. */
    const void *position;
    size_t position_size;
} tpk_iterator_options;

/* One thread at a time may use an iterator. It keeps its dataset alive. */
typedef struct tpk_iterator tpk_iterator;

TPK_API tpk_status tpk_iterator_new(const tpk_dataset *dataset, const tpk_iterator_options *options,
                                    tpk_iterator **iterator);
TPK_API void tpk_iterator_free(tpk_iterator *iterator);

/* Gives the next item, which lasts until the next call, or NULL at the end. Reading can go on after an item
 * that is damaged; any other failure may be final. */
TPK_API tpk_status tpk_iterator_next(tpk_iterator *iterator, const tpk_item **item);

/* The rows of the last batch before `share` cut it down; 0 without that option. */
TPK_API int64_t tpk_iterator_global_rows(const tpk_iterator *iterator);

/* Passes over `count` items, or all that are left. Before the first tpk_iterator_next, it runs no map that it
 * can avoid. */
TPK_API tpk_status tpk_iterator_skip(tpk_iterator *iterator, int64_t count);

/* A few dozen bytes that say where the next item is, on any machine and for any `threads` and `share`. They
 * last until the next call of this function. */
TPK_API tpk_status tpk_iterator_position(tpk_iterator *iterator, const void **position, size_t *size);

#endif
