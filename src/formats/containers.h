/* The reader and writer of each container, on bytes in memory. Messages leave the file's name to the
 * caller. */
#ifndef TPK_FORMATS_CONTAINERS_H
#define TPK_FORMATS_CONTAINERS_H

#include "formats/keras_file.h"

#define FORMAT_VERSION_NAME "tpukeras_format_version"

/* Goes up only when a reader of the version before would get a file wrong. */
enum { FORMAT_VERSION = 1 };

/* Refuses a file of a version that this release does not know. */
tpk_status tpk_check_format_version(int64_t version);

typedef struct {
    keras_file file;
    bool is_ours; /* It has our format version, so it was sealed when it was written. */
} parsed_file;

/* A block for tpk_release. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} byte_block;

/* Each fills in a zeroed `parsed`, whose arena the caller clears even after a failure. */
tpk_status tpk_parse_keras_h5(const uint8_t *bytes, size_t size, parsed_file *parsed);
tpk_status tpk_parse_keras_zip(const uint8_t *bytes, size_t size, parsed_file *parsed);

/* Each fills in a zeroed `block`, which the caller releases even after a failure. The first writes Keras 3's
 * layout for any container but CONTAINER_H5. A zip ends with room for the seal. */
tpk_status tpk_build_keras_h5(const keras_file *file, byte_block *block);
tpk_status tpk_build_keras_zip(const keras_file *file, byte_block *block);

#endif
