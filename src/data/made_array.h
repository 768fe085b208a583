/* Arrays that the library makes and the caller frees, with tpk_array_free. */
#ifndef TPK_DATA_MADE_ARRAY_H
#define TPK_DATA_MADE_ARRAY_H

#include "base/error.h"
#include "tpukeras/preprocessing.h"

/* The values are zeros. */
tpk_status tpk_array_new(tpk_dtype dtype, tpk_shape shape, tpk_array **array);

/* They follow the struct, in the same block. */
static inline void *made_values(tpk_array *array) {
    return array + 1;
}

#endif
