/* Reading from an HDF5 file that someone else wrote: nothing outside it is opened, no plugin is loaded, and
 * memory stays in proportion to its size. Handles are left for the caller's tpk_hdf5_close_since. */
#ifndef TPK_FORMATS_HDF5_READ_H
#define TPK_FORMATS_HDF5_READ_H

#include "base/arena.h"
#include "formats/hdf5_image.h"
#include "formats/keras_file.h"

typedef struct {
    const char **items;
    size_t count;
} string_list;

bool tpk_hdf5_has_attribute(hid_t object, const char *name);

/* `name` has no '/'. */
bool tpk_hdf5_has_member(hid_t group, const char *name);

/* Appends the names of a group's members, in the order of strcmp. */
tpk_status tpk_hdf5_list_members(hdf5_image *image, hid_t group, arena *memory, string_list *list);

/* Each opens what is at `path` below `parent`, through hard links only. */
tpk_status tpk_hdf5_open_object(hdf5_image *image, hid_t parent, const char *path, hid_t *object);
tpk_status tpk_hdf5_open_group(hdf5_image *image, hid_t parent, const char *path, hid_t *group);

/* Appends an attribute's strings, of fixed or variable length. An empty attribute may have any type. */
tpk_status tpk_hdf5_read_strings(hdf5_image *image, hid_t object, const char *name, arena *memory,
                                 string_list *list);

/* Reads an attribute that holds one integer. */
tpk_status tpk_hdf5_read_integer(hdf5_image *image, hid_t object, const char *name, int64_t *value);

/* Fills in a weight from the dataset that its name leads to: float16, float32, float64 or integers, in either
 * byte order. */
tpk_status tpk_hdf5_read_tensor(hdf5_image *image, hid_t parent, arena *memory, stored_weight *weight);

/* Reads a dataset of uint8. */
tpk_status tpk_hdf5_read_bytes(hdf5_image *image, hid_t parent, const char *path, arena *memory,
                               const char **bytes, size_t *size);

#endif
