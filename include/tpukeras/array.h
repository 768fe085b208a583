/* Shapes, and views of the caller's memory. */
#ifndef TPUKERAS_ARRAY_H
#define TPUKERAS_ARRAY_H

#include "tpukeras/common.h"

#define TPK_MAX_RANK 8

/* A dimension that is not fixed, Keras's None. */
#define TPK_ANY (-1)

typedef enum tpk_dtype {
    TPK_FLOAT32 = 0,
    TPK_FLOAT64 = 1,
    TPK_INT32 = 2,
    TPK_INT64 = 3,
    TPK_UINT8 = 4
} tpk_dtype;

typedef struct tpk_shape {
    int32_t rank;
    int64_t dims[TPK_MAX_RANK];
} tpk_shape;

/* TPK_SHAPE(128, 500) is the shape (128, 500). */
#define TPK_SHAPE(...) \
    ((tpk_shape){(int32_t)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), {__VA_ARGS__}})

/* Values that a call reads: contiguous, in row-major order, and borrowed for that call only. */
typedef struct tpk_array {
    const void *data;
    tpk_dtype dtype;
    tpk_shape shape;
} tpk_array;

/* TPK_ARRAY(ids, TPK_INT32, 128, 500) views `ids` as 128 rows of 500. */
#define TPK_ARRAY(data, dtype, ...) ((tpk_array){(data), (dtype), TPK_SHAPE(__VA_ARGS__)})

/* Frees an array that the library made and gave to the caller, with its values. Takes NULL. */
TPK_API void tpk_array_free(tpk_array *array);

/* Room for `capacity` floats that a call writes, in row-major order. */
typedef struct tpk_buffer {
    float *data;
    size_t capacity;
} tpk_buffer;

/* NumPy's name for the type, such as "float32"; NULL if it is not a tpk_dtype. */
TPK_API const char *tpk_dtype_name(tpk_dtype dtype);

#endif
