/* Small JPEG and PNG files of every kind, written with the codecs' own libraries. */
#ifndef TESTS_SUPPORT_IMAGE_FILES_H
#define TESTS_SUPPORT_IMAGE_FILES_H

#include "support/testing.h"

/* Odd, so that blocks, subsampled colour and packed bits all end part of the way through. */
enum { SAMPLE_HEIGHT = 37, SAMPLE_WIDTH = 51 };

/* The kinds' file names, such as "cmyk.jpg"; NULL past the last. */
const char *image_file_name(size_t kind);

/* Writes the kind of that name into the folder, with noise for pixels. */
path_text write_image_file(const char *folder, const char *name);

#endif
