/* Saving an array as a .npy file of format 1.0. */
#include "tpukeras/npy.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/sizes.h"
#include "data/npy_header.h"

enum { DICT_START = NPY_MAGIC_BYTES + 4, VALUE_ALIGNMENT = 64, HEADER_ROOM = 128 + sizeof(shape_text) };

/* Returns the header's size. Spaces and a newline pad it, so that a mapped file's values are aligned. */
static size_t format_header(char *header, const tpk_array *array) {
    const npy_type type = tpk_npy_type(array->dtype);
    const char *order = host_is_big_endian() ? ">" : "<";
    const int end = DICT_START + snprintf(header + DICT_START, HEADER_ROOM - DICT_START,
                                          "{'descr': '%s%c%d', 'fortran_order': False, 'shape': %s, }",
                                          type.size == 1 ? "|" : order, type.kind, type.size,
                                          tpk_shape_text(&array->shape).text);
    const size_t size = (size_t)round_up(end + 1, VALUE_ALIGNMENT), length = size - DICT_START;
    const unsigned char version_and_length[] = {1, 0, (unsigned char)length, (unsigned char)(length >> 8)};
    memcpy(header, NPY_MAGIC, NPY_MAGIC_BYTES);
    memcpy(header + NPY_MAGIC_BYTES, version_and_length, sizeof version_and_length);
    memset(header + end, ' ', size - (size_t)end);
    header[size - 1] = '\n';
    return size;
}

static tpk_status write_array(atomic_file *file, const tpk_array *array) {
    char header[HEADER_ROOM + VALUE_ALIGNMENT];
    TPK_TRY(tpk_atomic_file_write(file, header, format_header(header, array)));
    const size_t count = (size_t)tpk_shape_elements(&array->shape);
    return tpk_atomic_file_write(file, array->data, count * tpk_dtype_size(array->dtype));
}

tpk_status tpk_npy_save(const char *path, const tpk_array *array) {
    if (!path)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_npy_save needs a path");
    TPK_TRY(tpk_check_array(array, "the array to save"));
    atomic_file *file = NULL;
    TPK_TRY(tpk_atomic_file_open(path, &file));
    const tpk_status status = write_array(file, array);
    if (status == TPK_OK)
        return tpk_atomic_file_commit(file);
    tpk_atomic_file_discard(file);
    return status;
}
