/* Reading a .tar.gz archive. zlib unpacks it for libarchive, whose own gzip filter ignores the checksum. */
#include "files/tarball.h"

#include <string.h>

#include "base/memory.h"
#include "base/unused.h"
#include "files/gzip_file.h"
#include "files/libarchive.h"

enum { BLOCK_BYTES = 1 << 16, MAX_TEXT_BYTES = 1 << 20, MAX_UNPACKED_BYTES = 1 << 30 };

struct tarball {
    const char *path;
    gzip_file gzip;
    tpk_status gzip_status; /* libarchive would put a vaguer message in place of zlib's. */
    int64_t unpacked;
    struct archive *tar;
    struct archive_entry *entry;
    char block[BLOCK_BYTES], text[MAX_TEXT_BYTES + 1];
};

static tpk_status read_block(tarball *reader, int *got) {
    TPK_TRY(tpk_gzip_read(reader->gzip, reader->block, sizeof reader->block, got));
    reader->unpacked += *got;
    if (reader->unpacked > MAX_UNPACKED_BYTES)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s unpacks to more than %d bytes", reader->path,
                        MAX_UNPACKED_BYTES);
    return TPK_OK;
}

static la_ssize_t unpack_block(struct archive *tar UNUSED, void *context, const void **block) {
    tarball *reader = context;
    int got = 0;
    reader->gzip_status = read_block(reader, &got);
    *block = reader->block;
    return reader->gzip_status == TPK_OK ? got : ARCHIVE_FATAL;
}

static tpk_status fail_in_tar(const tarball *reader) {
    if (reader->gzip_status != TPK_OK)
        return reader->gzip_status;
    const char *reason = tpk_libarchive.error_string(reader->tar);
    return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: %s", reader->path, reason ? reason : "it is not tar");
}

static tpk_status start_reading(tarball *reader) {
    TPK_TRY(tpk_open_libarchive());
    TPK_TRY(tpk_gzip_open(reader->path, &reader->gzip));
    reader->tar = tpk_libarchive.read_new();
    if (!reader->tar || tpk_libarchive.read_support_format_tar(reader->tar) != ARCHIVE_OK)
        return TPK_OUT_OF_MEMORY();
    return tpk_libarchive.read_open(reader->tar, reader, NULL, unpack_block, NULL) == ARCHIVE_OK
               ? TPK_OK
               : fail_in_tar(reader);
}

tpk_status tpk_tarball_open(const char *path, tarball **reader) {
    tarball *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->path = path;
    const tpk_status status = start_reading(made);
    if (status == TPK_OK)
        *reader = made;
    else
        tpk_tarball_close(made);
    return status;
}

void tpk_tarball_close(tarball *reader) {
    if (reader->tar)
        tpk_libarchive.read_free(reader->tar);
    tpk_gzip_close(reader->gzip);
    tpk_release(reader);
}

/* tar stops at its own end marker, and gzip's checksum lies beyond that. */
static tpk_status read_to_end(tarball *reader) {
    const void *block = NULL;
    while (unpack_block(reader->tar, reader, &block) > 0)
        continue;
    return reader->gzip_status;
}

tpk_status tpk_tarball_next(tarball *reader, const char **name) {
    for (*name = NULL; !*name;) {
        const int result = tpk_libarchive.read_next_header(reader->tar, &reader->entry);
        if (result == ARCHIVE_EOF)
            return read_to_end(reader);
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN) /* It warns of names that the locale lacks. */
            return fail_in_tar(reader);
        if (tpk_libarchive.entry_filetype(reader->entry) == AE_IFREG &&
            !tpk_libarchive.entry_hardlink(reader->entry))
            *name = tpk_libarchive.entry_pathname(reader->entry);
    }
    return TPK_OK;
}

tpk_status tpk_tarball_text(tarball *reader, const char **text) {
    const char *name = tpk_libarchive.entry_pathname(reader->entry);
    const int64_t size = tpk_libarchive.entry_size(reader->entry);
    if (size < 0 || size > MAX_TEXT_BYTES)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: %s has %lld bytes, and the limit is %d",
                        reader->path, name, (long long)size, MAX_TEXT_BYTES);
    if (tpk_libarchive.read_data(reader->tar, reader->text, (size_t)size) != size)
        return fail_in_tar(reader);
    if (memchr(reader->text, '\0', (size_t)size))
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: %s holds a NUL byte", reader->path, name);
    reader->text[size] = '\0';
    *text = reader->text;
    return TPK_OK;
}
