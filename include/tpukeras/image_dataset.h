/* A dataset from a folder of images by class: Keras's image_dataset_from_directory. */
#ifndef TPUKERAS_IMAGE_DATASET_H
#define TPUKERAS_IMAGE_DATASET_H

#include "tpukeras/dataset.h"

typedef struct tpk_image_dataset_options {
    size_t struct_size;
    /* "int" (the default) gives each image an int32, "categorical" a one-hot row, and "binary" a row of one
     * float. "none" gives the images alone, with those at the top of the folder too. */
    const char *label_mode;
    tpk_names class_names;         /* Which folders, in the order of their labels. By default all, sorted. */
    const char *color_mode;        /* "rgb" (the default), "grayscale" or "rgba". */
    tpk_optional_int64 batch_size; /* 32. TPK_SET(0) leaves the images apart. */
    tpk_shape image_size;          /* (256, 256): the height and width that each is resized to. */
    const char *interpolation;     /* As for tpk_image_resize. */
    /* Holds out this share of the files as the subset "validation", and leaves the rest as "training". Give
     * both the same seed and shuffle. */
    double validation_split;
    const char *subset;
    /* Random changes, new in each round: "horizontal", "vertical" or "horizontal_and_vertical", and a height
     * and width to cut from the resized image. */
    const char *random_flip;
    tpk_shape random_crop;
    uint64_t seed;
    tpk_dtype dtype; /* TPK_FLOAT32 from 0 to 255, or TPK_UINT8, which takes a quarter of the memory. */
    tpk_optional_bool shuffle; /* true: all the files, anew in each round, except for validation. */
    bool crop_to_aspect_ratio;
    bool ignore_errors; /* As tpk_dataset_ignore_errors, before the batches are made. */
} tpk_image_dataset_options;

/* Each folder in `directory` is a class. Its images are the files named .jpg, .jpeg, .png, .bmp or .gif, in
 * any case, in it or up to three folders down; the last two kinds cannot be decoded. Hidden files are left
 * out. */
TPK_API tpk_dataset *tpk_image_dataset_from_directory(const char *directory,
                                                      const tpk_image_dataset_options *options);

/* For such a dataset, or one made from it, and for as long as that lasts; otherwise empty. The paths are in
 * the order of the items if those are not shuffled. */
TPK_API tpk_names tpk_dataset_class_names(const tpk_dataset *dataset);
TPK_API tpk_names tpk_dataset_file_paths(const tpk_dataset *dataset);

#endif
