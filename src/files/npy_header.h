/* The header of a .npy file: a magic string, a version, a length, and a Python dict that describes the
 * array. */
#ifndef TPK_FILES_NPY_HEADER_H
#define TPK_FILES_NPY_HEADER_H

#include "base/array.h"
#include "tpukeras/npy.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_BYTES = sizeof NPY_MAGIC - 1 };

enum { BFLOAT16_KIND = 'h' }; /* NumPy has none, but other formats share this code. */

typedef struct {
    char kind;       /* NumPy's letter: b, i, u or f. */
    uint8_t size;    /* Of an element in the file. */
    tpk_dtype dtype; /* The narrowest that holds its values. */
} npy_type;

typedef struct {
    npy_type type;
    bool big_endian, fortran_order;
    tpk_shape shape;
    size_t offset; /* Of the first element. */
} npy_header;

static inline bool host_is_big_endian(void) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

/* Parses the header from the first bytes of a file. The caller puts the path in front of a message. */
tpk_status tpk_read_npy_header(const char *bytes, size_t size, npy_header *header);

/* Views the values that the header describes, in an aligned file. If they are not already in their dtype,
 * this host's byte order and row-major order, the view is of `*converted`, which the caller releases, even
 * after a failure. */
tpk_status tpk_npy_view(const void *bytes, const npy_header *header, tpk_array *view, void **converted);

/* The type in which a valid dtype is saved. */
npy_type tpk_npy_type(tpk_dtype dtype);

enum { NPY_HEADER_ROOM = 192 + sizeof(shape_text) };

/* Writes the header of a valid array, and returns its size. */
size_t tpk_format_npy_header(char header[NPY_HEADER_ROOM], const tpk_array *array);

/* Takes over an aligned block that holds a whole file, even if it fails. `name` is for messages. */
tpk_status tpk_npy_from_block(void *block, size_t size, const char *name, tpk_npy **npy);

#endif
