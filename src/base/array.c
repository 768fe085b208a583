/* Element types, shapes and arrays. */
#include "base/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"

static const struct {
    const char *name;
    size_t size;
    bool is_integer;
} dtypes[] = {
    [TPK_FLOAT32] = {"float32", 4, false}, [TPK_FLOAT64] = {"float64", 8, false},
    [TPK_INT32] = {"int32", 4, true},      [TPK_INT64] = {"int64", 8, true},
    [TPK_UINT8] = {"uint8", 1, true},
};

const char *tpk_dtype_name(tpk_dtype dtype) {
    return (size_t)dtype < TPK_COUNT(dtypes) ? dtypes[dtype].name : NULL;
}

size_t tpk_dtype_size(tpk_dtype dtype) {
    return dtypes[dtype].size;
}

bool tpk_dtype_is_integer(tpk_dtype dtype) {
    return dtypes[dtype].is_integer;
}

static inline double element(const void *data, tpk_dtype dtype, int64_t index) {
    switch (dtype) {
    case TPK_FLOAT32:
        return (double)((const float *)data)[index];
    case TPK_FLOAT64:
        return ((const double *)data)[index];
    case TPK_INT32:
        return ((const int32_t *)data)[index];
    case TPK_INT64:
        return (double)((const int64_t *)data)[index];
    case TPK_UINT8:
        return ((const uint8_t *)data)[index];
    }
    return 0;
}

double tpk_element(const void *data, tpk_dtype dtype, int64_t index) {
    return element(data, dtype, index);
}

void tpk_to_float32(float *out, const void *data, tpk_dtype dtype, int64_t count) {
    if (dtype == TPK_FLOAT32)
        memmove(out, data, (size_t)count * sizeof *out);
    else
        for (int64_t i = 0; i < count; i++)
            out[i] = (float)element(data, dtype, i);
}

void tpk_to_int32(int32_t *out, const void *data, tpk_dtype dtype, int64_t count) {
    if (dtype == TPK_INT32)
        memmove(out, data, (size_t)count * sizeof *out);
    else
        for (int64_t i = 0; i < count; i++)
            out[i] = (int32_t)element(data, dtype, i);
}

int64_t tpk_shape_elements(const tpk_shape *shape) {
    return shape->rank < 0 || shape->rank > TPK_MAX_RANK ? -1 : checked_product(shape->dims, shape->rank);
}

bool tpk_shape_equal(const tpk_shape *a, const tpk_shape *b) {
    return a->rank == b->rank && memcmp(a->dims, b->dims, (size_t)a->rank * sizeof a->dims[0]) == 0;
}

shape_text tpk_shape_text(const tpk_shape *shape) {
    shape_text out = {"("};
    size_t used = 1;
    for (int i = 0; i < shape->rank && i < TPK_MAX_RANK; i++) {
        const char *comma = i ? ", " : "";
        const size_t room = sizeof out.text - used;
        used += (size_t)(shape->dims[i] == TPK_ANY
                             ? snprintf(out.text + used, room, "%sNone", comma)
                             : snprintf(out.text + used, room, "%s%" PRId64, comma, shape->dims[i]));
    }
    snprintf(out.text + used, sizeof out.text - used, "%s", shape->rank == 1 ? ",)" : ")");
    return out;
}

tpk_status tpk_check_array(const tpk_array *array, const char *what) {
    if (!array)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is missing", what);
    if (!tpk_dtype_name(array->dtype))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has the dtype %d, which is not a tpk_dtype", what,
                        (int)array->dtype);
    if (array->shape.rank < 0 || array->shape.rank > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "%s has rank %d; the limit is %d", what, array->shape.rank,
                        TPK_MAX_RANK);
    const int64_t elements = tpk_shape_elements(&array->shape);
    if (elements < 0)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "%s has the shape %s; it needs known dimensions and at most 2^40 elements", what,
                        tpk_shape_text(&array->shape).text);
    if (elements > 0 && !array->data)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has a NULL data pointer", what);
    return TPK_OK;
}

size_t tpk_array_bytes(const tpk_array *array) {
    return (size_t)tpk_shape_elements(&array->shape) * tpk_dtype_size(array->dtype);
}

tpk_status tpk_array_new(tpk_dtype dtype, tpk_shape shape, tpk_array **array) {
    const int64_t count = tpk_shape_elements(&shape);
    if (count < 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the result would have shape %s, which is more than 2^40 elements",
                        tpk_shape_text(&shape).text);
    tpk_array *made = tpk_allocate(sizeof *made + (size_t)count * tpk_dtype_size(dtype), 1);
    if (!made)
        return TPK_FAIL(TPK_ERROR_MEMORY, "out of memory for an array of shape %s",
                        tpk_shape_text(&shape).text);
    *made = (tpk_array){made_values(made), dtype, shape};
    *array = made;
    return TPK_OK;
}

void tpk_array_free(tpk_array *array) {
    tpk_release(array);
}
