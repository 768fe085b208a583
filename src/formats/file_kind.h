/* Telling from its first bytes what a file is, when it should have been HDF5. */
#ifndef TPK_FORMATS_FILE_KIND_H
#define TPK_FORMATS_FILE_KIND_H

#include "base/error.h"

/* Passes an HDF5 file that is as long as its header says. Refuses any other by saying what it is instead. */
tpk_status tpk_check_is_hdf5(const char *path, const uint8_t *bytes, size_t size);

#endif
