/* HDF5 files as JSON. libhdf5 crashes on some damaged files, so the fuzzer changes the outline and has
 * libhdf5 write a sound file from that.
 *
 *     "name": {...}                 a group
 *     "name": [kind, sizes...]      a dataset; the kind's bits choose its type and storage
 *     "name": "path"                a hard link, or a soft one if the path leads nowhere
 *     "@name": 1, "text", [...]     an attribute: an integer, a string, or strings of a fixed width
 *     "@name": {...}                an attribute with that JSON as its text
 */
#ifndef TESTS_FUZZ_HDF5_OUTLINE_H
#define TESTS_FUZZ_HDF5_OUTLINE_H

#include "base/config.h"
#include "fuzz/harness.h"

/* For free(). It leaves out whatever libhdf5 refuses. */
pile hdf5_from_outline(config_builder *builder, const config *outline);

/* For a file that we saved. */
config *outline_of_hdf5(config_builder *builder, slice file);

/* A string as it is, and any other value as JSON. */
const char *text_of_value(config_builder *builder, const config *value);

#endif
