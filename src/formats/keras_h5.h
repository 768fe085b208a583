/* The names in Keras 2's HDF5 layout, and those that we add to it. docs/files.md describes the layout. */
#ifndef TPK_FORMATS_KERAS_H5_H
#define TPK_FORMATS_KERAS_H5_H

#include <stdio.h>

#include "formats/hdf5_read.h"

#define LAYER_NAMES "layer_names"
#define WEIGHT_NAMES "weight_names"
#define MODEL_WEIGHTS "model_weights"
#define TOP_LEVEL_WEIGHTS "top_level_model_weights"

#define FORMAT_VERSION_NAME "tpukeras_format_version"
#define VOCABULARY "tpukeras_vocabulary"

/* Goes up only when a reader of the version before would get a file wrong. */
enum { FORMAT_VERSION = 1 };

/* A list too long for one attribute is split over "<name>0", "<name>1" and so on. */
typedef struct {
    char text[48];
} part_name;

static inline part_name name_of_part(const char *list, size_t part) {
    part_name name;
    snprintf(name.text, sizeof name.text, "%s%zu", list, part);
    return name;
}

static inline bool has_names(hid_t group, const char *list) {
    return tpk_hdf5_has_attribute(group, list) || tpk_hdf5_has_attribute(group, name_of_part(list, 0).text);
}

#endif
