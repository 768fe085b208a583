/* Reading a .tar.gz archive. zlib unpacks it for libarchive, whose own gzip filter ignores the checksum. */
#include "data/tarball.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "data/libarchive.h"

enum { BLOCK_BYTES = 1 << 16, MAX_TEXT_BYTES = 1 << 20, MAX_UNPACKED_BYTES = 1 << 30 };

/* What a file is that should have been gzip, going by its first bytes. */
static const char *describe(const char *start, int64_t size) {
    if (size == 0)
        return "empty";
    if (start[strspn(start, " \t\r\n")] == '<')
        return "an HTML page, not an archive";
    if (strstr(start, "version https://git-lfs") == start)
        return "a Git LFS pointer, not the archive that it stands for";
    return "not a gzip archive";
}

static tpk_status identify_descriptor(int descriptor, const char *path, tarball_identity *identity) {
    struct stat info;
    if (fstat(descriptor, &info) != 0)
        return fail_to_read(path);
    if (!S_ISREG(info.st_mode))
        return TPK_FAIL(TPK_ERROR_IO, "%s is %s", path,
                        S_ISDIR(info.st_mode) ? "a directory, not a file" : "not a regular file");
    char start[64] = "";
    if (pread(descriptor, start, sizeof start - 1, 0) < 0)
        return fail_to_read(path);
    if (memcmp(start, "\x1f\x8b", 2) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is %s", path, describe(start, info.st_size));
    *identity = (tarball_identity){info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec, {0}};
    const off_t trailer_at = info.st_size - (off_t)sizeof identity->trailer;
    if (trailer_at > 0 && pread(descriptor, identity->trailer, sizeof identity->trailer, trailer_at) < 0)
        return fail_to_read(path);
    return TPK_OK;
}

tpk_status tpk_tarball_identify(const char *path, tarball_identity *identity) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* A FIFO must not block us. */
    if (descriptor < 0)
        return errno == ENOENT || errno == ENOTDIR ? TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s does not exist", path)
                                                   : fail_to_read(path);
    const tpk_status status = identify_descriptor(descriptor, path, identity);
    close(descriptor);
    return status;
}

struct tarball {
    const char *path;
    gzFile gzip;
    tpk_status gzip_status; /* libarchive would put a vaguer message in place of zlib's. */
    int64_t unpacked;
    struct archive *tar;
    struct archive_entry *entry;
    char block[BLOCK_BYTES], text[MAX_TEXT_BYTES + 1];
};

tpk_status tpk_check_gzip(gzFile file, const char *path) {
    int code = Z_OK;
    gzerror(file, &code);
    if (code == Z_ERRNO)
        return fail_to_read(path);
    if (code == Z_MEM_ERROR)
        return TPK_OUT_OF_MEMORY();
    if (code == Z_BUF_ERROR)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is cut short", path);
    if (code != Z_OK)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: its compressed data fail their check", path);
    return TPK_OK;
}

static tpk_status check_gzip(const tarball *reader) {
    TPK_TRY(tpk_check_gzip(reader->gzip, reader->path));
    if (reader->unpacked > MAX_UNPACKED_BYTES)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s unpacks to more than %d bytes", reader->path,
                        MAX_UNPACKED_BYTES);
    return TPK_OK;
}

static la_ssize_t unpack_block(struct archive *tar, void *context, const void **block) {
    (void)tar;
    tarball *reader = context;
    const int got = gzread(reader->gzip, reader->block, sizeof reader->block);
    reader->unpacked += got;
    reader->gzip_status = check_gzip(reader);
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
    reader->gzip = gzopen(reader->path, "rbe");
    if (!reader->gzip)
        return fail_to_read(reader->path);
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
    if (reader->gzip)
        gzclose(reader->gzip);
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
