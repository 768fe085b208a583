/* Loading a .npy file: bringing its values to a tpk_dtype, this host's byte order and row-major order. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/stored_numbers.h"
#include "files/npy_header.h"
#include "files/stream.h"
#include "tpukeras/npy.h"

struct tpk_npy {
    tpk_array array;
    void *block; /* Holds the values: the file's bytes, or a converted copy. */
};

static uint64_t read_bits(const unsigned char *element, const npy_header *header) {
    const size_t size = header->type.size;
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | element[header->big_endian ? i : size - 1 - i];
    return bits;
}

static uint32_t widen_float16(uint64_t half) {
    const float value = float_from_half((uint16_t)half);
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The bits of the same value in the type's dtype. */
static uint64_t widen(uint64_t bits, npy_type type) {
    if (type.kind == 'b')
        return bits != 0;
    if (type.kind == 'i' && type.size <= 2) {
        const uint64_t sign = type.size == 1 ? 0x80 : 0x8000;
        return (bits ^ sign) - sign;
    }
    if (type.kind == BFLOAT16_KIND)
        return bits << 16;
    return type.kind == 'f' && type.size == 2 ? widen_float16(bits) : bits;
}

static void store(char *place, size_t size, uint64_t bits) {
    const uint32_t narrow = (uint32_t)bits;
    if (size == sizeof bits)
        memcpy(place, &bits, sizeof bits);
    else if (size == sizeof narrow)
        memcpy(place, &narrow, sizeof narrow);
    else
        *place = (char)bits;
}

/* Where the file keeps the element that is number `index` in row-major order. */
static int64_t stored_index(const npy_header *header, int64_t index) {
    if (!header->fortran_order)
        return index;
    int64_t stored = 0;
    for (int axis = header->shape.rank - 1; axis >= 0; axis--) {
        const int64_t dimension = header->shape.dims[axis];
        stored = stored * dimension + index % dimension;
        index /= dimension;
    }
    return stored;
}

static tpk_status convert(char *out, const unsigned char *values, const npy_header *header) {
    const int64_t count = tpk_shape_elements(&header->shape);
    const size_t size = tpk_dtype_size(header->type.dtype);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = read_bits(values + (size_t)stored_index(header, i) * header->type.size, header);
        if (header->type.kind == 'u' && bits > INT64_MAX)
            return TPK_FAIL(TPK_ERROR_DATA, "element %" PRId64 " is %" PRIu64 ", which int64 cannot hold", i,
                            bits);
        store(out + (size_t)i * size, size, widen(bits, header->type));
    }
    return TPK_OK;
}

static bool is_usable_in_place(const npy_header *header) {
    const npy_type native = tpk_npy_type(header->type.dtype);
    return header->type.kind == native.kind && header->type.size == native.size && !header->fortran_order &&
           (native.size == 1 || header->big_endian == host_is_big_endian()) &&
           header->offset % native.size == 0;
}

tpk_status tpk_npy_view(const void *bytes, const npy_header *header, tpk_array *view, void **converted) {
    const unsigned char *values = (const unsigned char *)bytes + header->offset;
    *view = (tpk_array){values, header->type.dtype, header->shape};
    if (is_usable_in_place(header))
        return TPK_OK;
    view->data = *converted =
        tpk_allocate_aligned((size_t)tpk_shape_elements(&header->shape), tpk_dtype_size(view->dtype));
    return *converted ? convert(*converted, values, header) : TPK_OUT_OF_MEMORY();
}

/* Makes the view of a handle whose block is a file of `size` bytes. */
static tpk_status decode(tpk_npy *npy, size_t size, const char *path) {
    npy_header header;
    TPK_TRY(tpk_read_npy_header(npy->block, size, &header));
    const size_t needed = (size_t)tpk_shape_elements(&header.shape) * header.type.size;
    if (needed > size - header.offset)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "the file is truncated: the shape %s needs %zu bytes, and it holds %zu",
                        tpk_shape_text(&header.shape).text, needed, size - header.offset);
    const size_t extra = size - header.offset - needed;
    if (extra > 0) /* Not an error, since numpy.save can append several arrays to one file. */
        tpk_warn(false, "%s: the %zu bytes after its first array were ignored", path, extra);
    void *converted = NULL;
    const tpk_status status = tpk_npy_view(npy->block, &header, &npy->array, &converted);
    if (converted) {
        tpk_release(npy->block);
        npy->block = converted;
    }
    return status;
}

tpk_status tpk_npy_from_block(void *block, size_t size, const char *name, tpk_npy **npy) {
    tpk_npy *made = tpk_allocate(1, sizeof *made);
    if (!made) {
        tpk_release(block);
        return TPK_OUT_OF_MEMORY();
    }
    made->block = block;
    const tpk_status status = decode(made, size, name);
    if (status == TPK_OK) {
        *npy = made;
        return TPK_OK;
    }
    tpk_npy_free(made);
    return TPK_FAIL(status, "%s: %s", name, tpk_last_error());
}

tpk_status tpk_npy_load(const char *path, tpk_npy **npy) {
    if (!path || !npy)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_npy_load needs a path and a place for the handle");
    void *block = NULL;
    size_t size = 0;
    TPK_TRY(tpk_read_path(path, &block, &size));
    return tpk_npy_from_block(block, size, path, npy);
}

void tpk_npy_free(tpk_npy *npy) {
    if (npy)
        tpk_release(npy->block);
    tpk_release(npy);
}

const tpk_array *tpk_npy_array(const tpk_npy *npy) {
    return npy ? &npy->array : NULL;
}
