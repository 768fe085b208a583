/* What the readers and the writer of Keras's two HDF5 layouts share. docs/files.md describes the layouts. */
#ifndef TPK_FORMATS_KERAS_H5_H
#define TPK_FORMATS_KERAS_H5_H

#include <stdio.h>

#include "formats/containers.h"
#include "formats/hdf5_read.h"

#define LAYER_NAMES "layer_names"
#define WEIGHT_NAMES "weight_names"
#define MODEL_WEIGHTS "model_weights"
#define TOP_LEVEL_WEIGHTS "top_level_model_weights"
#define OPTIMIZER_WEIGHTS "optimizer_weights"
#define KERAS_VERSION "keras_version"
#define MODEL_CONFIG "model_config"
#define TRAINING_CONFIG "training_config"

#define VARS "vars"
#define OPTIMIZER "optimizer"

#define VOCABULARY "tpukeras_vocabulary"
#define TEXT_RECORD "tpukeras_text"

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

/* Reads the datasets with these names as the layer's weights. */
tpk_status tpk_read_weights(hdf5_image *image, hid_t group, const string_list *names, arena *memory,
                            stored_layer *layer);

/* Keras 3's layout. */
bool tpk_has_vars_layout(hid_t root);
tpk_status tpk_read_vars_layout(hdf5_image *image, keras_file *file);

#endif
