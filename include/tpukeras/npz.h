/* Named arrays in NumPy's .npz files. */
#ifndef TPUKERAS_NPZ_H
#define TPUKERAS_NPZ_H

#include "tpukeras/npy.h"

/* Holds a file's bytes as they are stored. It never changes, so threads may share one. */
typedef struct tpk_npz tpk_npz;

/* Opens what numpy.savez or numpy.savez_compressed wrote. */
TPK_API tpk_status tpk_npz_open(const char *path, tpk_npz **npz);
TPK_API void tpk_npz_free(tpk_npz *npz);

/* The names of the arrays, in the file's order, for as long as the handle lasts. */
TPK_API tpk_names tpk_npz_names(const tpk_npz *npz);

/* Checks one array's CRC and reads it as tpk_npy_load would. The result may outlast `npz`. A NULL name stands
 * for the only array. A name that is not there is TPK_ERROR_NOT_FOUND, and the message lists those that
 * are. */
TPK_API tpk_status tpk_npz_load(const tpk_npz *npz, const char *name, tpk_npy **npy);

typedef struct tpk_npz_save_options {
    size_t struct_size;
    bool compressed; /* As numpy.savez_compressed. */
    uint8_t reserved[7];
} tpk_npz_save_options;

/* Writes an array for each of the distinct names. The file is replaced whole or not at all. */
TPK_API tpk_status tpk_npz_save(const char *path, tpk_names names, const tpk_array *arrays,
                                const tpk_npz_save_options *options);

#endif
