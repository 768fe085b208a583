/* The bytes of a local file or pipe. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "files/byte_source.h"

typedef struct {
    byte_source source;
    const char *path;
    int descriptor;
} file_source;

static tpk_status read_file(byte_source *source, void *bytes, size_t size, size_t *got) {
    const file_source *file = (file_source *)source;
    ssize_t count = 0;
    do
        count = read(file->descriptor, bytes, size);
    while (count < 0 && errno == EINTR);
    *got = count > 0 ? (size_t)count : 0;
    return count < 0 ? fail_to_read(file->path) : TPK_OK;
}

static void close_file(byte_source *source) {
    const file_source *file = (file_source *)source;
    if (file->descriptor >= 0)
        close(file->descriptor);
    tpk_release(source);
}

static tpk_status open_at(file_source *file, int64_t offset, int64_t *reached) {
    file->descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0 && errno == ENOENT)
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s does not exist", file->path);
    struct stat info;
    if (file->descriptor < 0 || fstat(file->descriptor, &info) != 0)
        return fail_to_read(file->path);
    if (S_ISDIR(info.st_mode))
        return TPK_FAIL(TPK_ERROR_IO, "%s is a directory, not a file", file->path);
    *reached = S_ISREG(info.st_mode) ? min64(offset, info.st_size) : 0;
    return *reached > 0 && lseek(file->descriptor, *reached, SEEK_SET) < 0 ? fail_to_read(file->path)
                                                                           : TPK_OK;
}

tpk_status tpk_open_file_source(const char *path, int64_t offset, byte_source **source, int64_t *reached) {
    file_source *file = tpk_allocate(1, sizeof *file);
    if (!file)
        return TPK_OUT_OF_MEMORY();
    *file = (file_source){{read_file, close_file}, path, -1};
    const tpk_status status = open_at(file, offset, reached);
    if (status == TPK_OK)
        *source = &file->source;
    else
        close_file(&file->source);
    return status;
}
