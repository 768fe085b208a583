/* Saving an array as a .npy file of format 1.0. */
#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "files/npy_header.h"
#include "files/output_stream.h"
#include "tpukeras/npy.h"

enum { DICT_START = NPY_MAGIC_BYTES + 4, VALUE_ALIGNMENT = 64 };

/* Spaces and a newline pad it, so that a mapped file's values are aligned. */
size_t tpk_format_npy_header(char header[NPY_HEADER_ROOM], const tpk_array *array) {
    const npy_type type = tpk_npy_type(array->dtype);
    const char *order = host_is_big_endian() ? ">" : "<";
    const int end = DICT_START + snprintf(header + DICT_START, NPY_HEADER_ROOM - DICT_START,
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

static tpk_status write_array(output_stream *file, const tpk_array *array) {
    char header[NPY_HEADER_ROOM];
    TPK_TRY(tpk_output_write(file, header, tpk_format_npy_header(header, array)));
    return tpk_output_write(file, array->data, tpk_array_bytes(array));
}

tpk_status tpk_npy_save(const char *path, const tpk_array *array) {
    if (!path)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_npy_save needs a path");
    TPK_TRY(tpk_check_array(array, "the array to save"));
    output_stream *file = NULL;
    TPK_TRY(tpk_output_open(path, false, &file));
    return tpk_output_finish(file, write_array(file, array));
}
