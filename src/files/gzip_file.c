/* Local gzip files, through zlib. */
#include "files/gzip_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/text.h"

/* What a file is that should have been gzip, going by its first bytes. */
static const char *describe(const char *start, int64_t size) {
    if (size == 0)
        return "empty";
    if (start[strspn(start, " \t\r\n")] == '<')
        return "an HTML page, not an archive";
    if (starts_with(start, "version https://git-lfs"))
        return "a Git LFS pointer, not the archive that it stands for";
    return "not a gzip archive";
}

static tpk_status identify_descriptor(int descriptor, const char *path, gzip_identity *identity) {
    struct stat info;
    if (fstat(descriptor, &info) != 0)
        return fail_to_read(path);
    TPK_TRY(tpk_check_regular_file(&info, path));
    char start[64] = "";
    if (pread(descriptor, start, sizeof start - 1, 0) < 0)
        return fail_to_read(path);
    if (memcmp(start, "\x1f\x8b", 2) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is %s", path, describe(start, info.st_size));
    *identity = (gzip_identity){info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec, {0}};
    const off_t trailer_at = info.st_size - (off_t)sizeof identity->trailer;
    if (trailer_at > 0 && pread(descriptor, identity->trailer, sizeof identity->trailer, trailer_at) < 0)
        return fail_to_read(path);
    return TPK_OK;
}

tpk_status tpk_gzip_identify(const char *path, gzip_identity *identity) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* A FIFO must not block us. */
    if (descriptor < 0)
        return errno == ENOENT || errno == ENOTDIR ? TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s does not exist", path)
                                                   : fail_to_read(path);
    const tpk_status status = identify_descriptor(descriptor, path, identity);
    close(descriptor);
    return status;
}

tpk_status tpk_gzip_open(const char *path, gzip_file *file) {
    *file = (gzip_file){gzopen(path, "rbe"), path};
    return file->zlib ? TPK_OK : fail_to_read(path);
}

void tpk_gzip_close(gzip_file file) {
    if (file.zlib)
        gzclose(file.zlib);
}

tpk_status tpk_gzip_read(gzip_file file, void *bytes, int size, int *got) {
    *got = gzread(file.zlib, bytes, (unsigned)size);
    int code = Z_OK;
    gzerror(file.zlib, &code);
    if (code == Z_ERRNO)
        return fail_to_read(file.path);
    if (code == Z_MEM_ERROR)
        return TPK_OUT_OF_MEMORY();
    if (code == Z_BUF_ERROR)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is cut short", file.path);
    if (code != Z_OK)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: its compressed data fail their check", file.path);
    return TPK_OK;
}

uint32_t tpk_gzip_crc(uint32_t crc, const void *bytes, size_t size) {
    return (uint32_t)crc32_z(crc, bytes, size);
}
