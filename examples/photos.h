/* Labelled photographs from a folder that has a folder for each class. */
#ifndef EXAMPLES_PHOTOS_H
#define EXAMPLES_PHOTOS_H

#include <tpukeras/tpukeras.h>

typedef struct {
    int64_t count, classes;
    uint8_t *pixels; /* (count, side, side, 3): the central square of each. */
    int32_t *labels; /* Rising. Classes, and the photographs in each, are in the order of their names. */
} photo_set;

/* Prints the classes. A photograph that cannot be read is named and left out. Ends the program unless two or
 * more classes have any. */
photo_set load_photos(const char *folder, int64_t side);
void free_photos(photo_set *photos);

#endif
