/* An HDF5 file held in memory. libhdf5 never touches the disk: it would lock the file against other readers,
 * and 1.10 can crash after a write fails. */
#ifndef TPK_FORMATS_HDF5_IMAGE_H
#define TPK_FORMATS_HDF5_IMAGE_H

#include <hdf5.h>

#include "base/error.h"

enum { MAX_HANDLES = 96 };

typedef struct {
    hid_t root;
    size_t size;      /* Of the file being read. */
    size_t unclaimed; /* How many of those bytes no name or dataset has accounted for yet. */
    hid_t handles[MAX_HANDLES];
    int handle_count;
    char complaint[256]; /* The cause of the first error that libhdf5 reported. */
    bool lacked_memory;  /* Whether that was a failed allocation. */
} hdf5_image;

/* Each runs `use` on an open image, with libhdf5 silenced, and closes every handle that was kept. The first
 * reads `bytes`; the second starts empty, and gives a block that the caller releases even after a failure. */
tpk_status tpk_hdf5_load(const void *bytes, size_t size, tpk_status (*use)(hdf5_image *image, void *result),
                         void *result);
tpk_status tpk_hdf5_build(tpk_status (*use)(hdf5_image *image, const void *source), const void *source,
                          uint8_t **bytes, size_t *size);

/* Keeps other threads out of those two, as a fork needs. Parent and child both unlock. */
void tpk_hdf5_lock(void);
void tpk_hdf5_unlock(void);

/* Takes charge of a new handle and returns it. A failed call's -1 passes through, and fails any call that it
 * is given to, so a run of calls needs only its last result checked. */
hid_t tpk_hdf5_keep(hdf5_image *image, hid_t handle);

/* Closes the handles kept since image->handle_count was `mark`. */
void tpk_hdf5_close_since(hdf5_image *image, int mark);

#endif
