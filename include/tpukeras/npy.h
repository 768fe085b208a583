/* Arrays in NumPy's .npy files. */
#ifndef TPUKERAS_NPY_H
#define TPUKERAS_NPY_H

#include "tpukeras/dataset.h"

/* Owns the values that were read from a file. */
typedef struct tpk_npy tpk_npy;

/* Reads what numpy.save wrote: format 1.0 to 3.0, either byte order, C or Fortran order. No value changes:
 *
 *     bool, uint8                   TPK_UINT8
 *     int8, int16, uint16, int32    TPK_INT32
 *     uint32, int64, uint64         TPK_INT64; a value above INT64_MAX is TPK_ERROR_DATA
 *     float16, float32              TPK_FLOAT32
 *     float64                       TPK_FLOAT64
 *
 * Any other dtype is TPK_ERROR_UNSUPPORTED, so nothing is ever unpickled. */
TPK_API tpk_status tpk_npy_load(const char *path, tpk_npy **npy);
TPK_API void tpk_npy_free(tpk_npy *npy);

/* Views the values, for as long as the handle lasts. NULL for a NULL handle. */
TPK_API const tpk_array *tpk_npy_array(const tpk_npy *npy);

/* As tpk_dataset_from_arrays, for files of any size: item i has row i of each, read when it is needed. The
 * dtypes are those above. Fortran order is refused. */
TPK_API tpk_dataset *tpk_dataset_from_npy(tpk_names paths);

/* Writes the array as numpy.save would, but adds nothing to the path. The file is replaced whole or not at
 * all. */
TPK_API tpk_status tpk_npy_save(const char *path, const tpk_array *array);

#endif
