/* Signatures, the length of HDF5, and the files that people commonly have in place of their model. */
#include "formats/file_kind.h"

#include <inttypes.h>
#include <string.h>

#include "base/sizes.h"
#include "base/stored_numbers.h"
#include "base/text.h"

static const char HDF5_SIGNATURE[] = "\211HDF\r\n\032\n";
enum { SIGNATURE_BYTES = sizeof HDF5_SIGNATURE - 1, SMALLEST_USER_BLOCK = 512 };

static const char WEB_PAGE[] = "an HTML page, not a model; a download may have saved the page that "
                               "links to the file, or an error page";

static const char WIDE_TEXT[] = "text in UTF-16; if it is a JSON architecture, save it as UTF-8";

static const struct {
    const char *start; /* In lower case. */
    const char *description;
} other_kinds[] = {
    {"<!doctype html", WEB_PAGE},
    {"<html", WEB_PAGE},
    {"<head", WEB_PAGE},
    {"<?xml", "an XML document, not a model; a download may have saved an error"},
    {"version https://git-lfs",
     "a Git LFS pointer, not the file that it stands for; fetch that with `git lfs pull`"},
    {"\037\213", "compressed with gzip; unpack it first"},
    {"\377\376", WIDE_TEXT},
    {"\376\377", WIDE_TEXT},
};

static bool has_start(const uint8_t *bytes, size_t size, const char *lower_case) {
    for (size_t i = 0; lower_case[i]; i++)
        if (i == size || ascii_lower((char)bytes[i]) != lower_case[i])
            return false;
    return true;
}

size_t tpk_byte_order_mark(const uint8_t *bytes, size_t size) {
    static const char MARK[] = "\357\273\277";
    return has_start(bytes, size, MARK) ? strlen(MARK) : 0;
}

tpk_status tpk_refuse_other_kind(const char *name, const uint8_t *bytes, size_t size, const char *expected) {
    for (size_t i = 0; i < TPK_COUNT(other_kinds); i++)
        if (has_start(bytes, size, other_kinds[i].start))
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s is %s", name, other_kinds[i].description);
    return TPK_FAIL(TPK_ERROR_FORMAT, "%s is not %s", name, expected);
}

static tpk_status check_is_json(const char *name, const uint8_t *bytes, size_t size) {
    if (size >= 2 && (memcmp(bytes, "{\0", 2) == 0 || memcmp(bytes, "\0{", 2) == 0))
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is %s", name, WIDE_TEXT);
    size_t at = tpk_byte_order_mark(bytes, size);
    while (at < size && bytes[at] && strchr(" \t\r\n", bytes[at]))
        at++;
    if (has_start(bytes + at, size - at, "{"))
        return TPK_OK;
    return tpk_refuse_other_kind(name, bytes + at, size - at,
                                 "an HDF5 file, a .keras archive or a JSON architecture");
}

/* For each version of the superblock: where it gives the width of an address, and where its addresses start.
 * In all of them the third address is the end of the file, little-endian. */
static const struct { size_t width_at, addresses_at; } superblocks[] = {{13, 24}, {13, 28}, {9, 12}, {9, 12}};

/* No whole file ends this soon after its signature, and every field above lies within it. */
enum { SUPERBLOCK_BYTES = 28 + 3 * sizeof(uint64_t) };

static tpk_status check_length(const char *name, const uint8_t *bytes, size_t size, size_t start) {
    if (size - start < SUPERBLOCK_BYTES)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is truncated: it ends within its header, after %zu bytes", name,
                        size);
    const uint8_t *superblock = bytes + start;
    const size_t version = superblock[SIGNATURE_BYTES];
    if (version >= TPK_COUNT(superblocks))
        return TPK_OK; /* Left for libhdf5 to judge. */
    const size_t width = superblock[superblocks[version].width_at];
    if (width > sizeof(uint64_t))
        return TPK_OK;
    const uint64_t expected =
        little_endian(superblock + superblocks[version].addresses_at + 2 * width, width);
    if (size < expected)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is truncated: it has %zu of its %" PRIu64 " bytes", name, size,
                        expected);
    return TPK_OK;
}

tpk_status tpk_find_file_kind(const char *name, const uint8_t *bytes, size_t size, file_kind *kind) {
    if (size == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is empty", name);
    /* First, since the HDF5 file in an archive could start just where a user block would end. */
    *kind = FILE_ZIP;
    if (has_start(bytes, size, "pk\003\004"))
        return TPK_OK;
    *kind = FILE_HDF5;
    /* A user block, whose size is a power of two, may come before the signature. */
    for (size_t at = 0; at + SIGNATURE_BYTES <= size; at = at ? 2 * at : SMALLEST_USER_BLOCK)
        if (memcmp(bytes + at, HDF5_SIGNATURE, SIGNATURE_BYTES) == 0)
            return check_length(name, bytes, size, at);
    *kind = FILE_JSON;
    return check_is_json(name, bytes, size);
}
