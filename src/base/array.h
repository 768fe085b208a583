/* Element types, shapes and arrays. */
#ifndef TPK_BASE_ARRAY_H
#define TPK_BASE_ARRAY_H

#include "base/error.h"
#include "tpukeras/array.h"

size_t tpk_dtype_size(tpk_dtype dtype);
bool tpk_dtype_is_integer(tpk_dtype dtype);

/* Element `index` of an array of any type. */
double tpk_element(const void *data, tpk_dtype dtype, int64_t index);

/* Converts `count` elements. For tpk_to_int32 they must be whole and in range. */
void tpk_to_float32(float *out, const void *data, tpk_dtype dtype, int64_t count);
void tpk_to_int32(int32_t *out, const void *data, tpk_dtype dtype, int64_t count);

/* The number of elements; -1 if the rank or a dimension is out of range, or they pass MAX_ELEMENTS. */
int64_t tpk_shape_elements(const tpk_shape *shape);

bool tpk_shape_equal(const tpk_shape *a, const tpk_shape *b);

/* A shape as Python prints it, "(None, 500)", returned by value for use as tpk_shape_text(&s).text. */
typedef struct {
    char text[TPK_MAX_RANK * 22 + 4];
} shape_text;

shape_text tpk_shape_text(const tpk_shape *shape);

/* Refuses an array whose pointer, type or shape is unusable. `what` names it in the message. */
tpk_status tpk_check_array(const tpk_array *array, const char *what);

/* Of a usable array's values. */
size_t tpk_array_bytes(const tpk_array *array);

/* An array of zeros for tpk_array_free. */
tpk_status tpk_array_new(tpk_dtype dtype, tpk_shape shape, tpk_array **array);

/* Its values follow the struct, in the same block. */
static inline void *made_values(tpk_array *array) {
    return array + 1;
}

#endif
