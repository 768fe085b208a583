/* Whole files: reading one, and replacing one atomically. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

struct atomic_file {
    int descriptor;
    char destination[PATH_MAX], temporary[PATH_MAX + 64];
};

static tpk_status fail_with_errno(const char *action, const char *path) {
    return TPK_FAIL(TPK_ERROR_IO, "cannot %s %s: %s", action, path, strerror(errno));
}

tpk_status tpk_check_regular_file(const struct stat *info, const char *path) {
    if (S_ISREG(info->st_mode))
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_IO, "%s is %s", path,
                    S_ISDIR(info->st_mode) ? "a directory, not a file" : "not a regular file");
}

static tpk_status read_descriptor(int descriptor, const char *path, void **bytes, size_t *size) {
    struct stat info;
    if (fstat(descriptor, &info) != 0)
        return fail_with_errno("read", path);
    TPK_TRY(tpk_check_regular_file(&info, path));
    char *block = tpk_allocate_aligned((size_t)info.st_size, 1);
    if (!block)
        return TPK_FAIL(TPK_ERROR_MEMORY, "no memory to read %s", path);
    tpk_about_to_fill(block, (size_t)info.st_size);
    size_t done = 0;
    for (ssize_t got = 1; got != 0 && done < (size_t)info.st_size;) {
        got = read(descriptor, block + done, (size_t)info.st_size - done);
        if (got < 0 && errno != EINTR) {
            const tpk_status status = fail_with_errno("read", path);
            tpk_release(block);
            return status;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    *bytes = block;
    *size = done;
    return TPK_OK;
}

tpk_status tpk_read_file(const char *path, void **bytes, size_t *size) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* A FIFO must not block us. */
    if (descriptor < 0)
        return errno == ENOENT ? TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s does not exist", path)
                               : fail_with_errno("open", path);
    const tpk_status status = read_descriptor(descriptor, path, bytes, size);
    close(descriptor);
    return status;
}

/* Follows a symbolic link and keeps an old file's permissions, as writing in place would. */
static tpk_status create_temporary(atomic_file *file, const char *path) {
    static _Atomic unsigned serial;
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists)
        TPK_TRY(tpk_check_regular_file(&old, path));
    if (exists ? !realpath(path, file->destination) : errno != ENOENT)
        return fail_with_errno("write", path);
    if (!exists && (size_t)snprintf(file->destination, PATH_MAX, "%s", path) >= PATH_MAX)
        return TPK_FAIL(TPK_ERROR_IO, "the path is too long: %s", path);
    const mode_t permissions = exists ? old.st_mode & 0777 : 0666;
    const char *slash = strrchr(file->destination, '/');
    const int folder_length = slash ? (int)(slash - file->destination) + 1 : 0;
    do {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.tpukeras-%ld-%u.tmp", folder_length,
                 file->destination, (long)getpid(), serial++);
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    } while (file->descriptor < 0 && errno == EEXIST);
    if (file->descriptor < 0)
        return fail_with_errno("write", path);
    if (exists) /* Gives back what the umask took. Some file systems have no permissions. */
        (void)fchmod(file->descriptor, permissions);
    return TPK_OK;
}

tpk_status tpk_atomic_file_open(const char *path, atomic_file **file) {
    atomic_file *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = create_temporary(made, path);
    if (status == TPK_OK)
        *file = made;
    else
        tpk_release(made);
    return status;
}

tpk_status tpk_atomic_file_write(atomic_file *file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t wrote = write(file->descriptor, (const char *)bytes + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return fail_with_errno("write", file->destination);
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return TPK_OK;
}

void tpk_sync_folder(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        slash[1] = '\0';
    const int folder = open(slash ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static tpk_status put_in_place(atomic_file *file) {
    if (fsync(file->descriptor) != 0)
        return fail_with_errno("write", file->destination);
    const int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0)
        return fail_with_errno("write", file->destination);
    return rename(file->temporary, file->destination) == 0 ? TPK_OK
                                                           : fail_with_errno("replace", file->destination);
}

tpk_status tpk_atomic_file_commit(atomic_file *file) {
    const tpk_status status = put_in_place(file);
    if (status != TPK_OK) {
        tpk_atomic_file_discard(file);
        return status;
    }
    tpk_sync_folder(file->temporary); /* The new file is in place, so a failure here is not the caller's. */
    tpk_release(file);
    return TPK_OK;
}

void tpk_atomic_file_discard(atomic_file *file) {
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    unlink(file->temporary);
    tpk_release(file);
}

static tpk_status write_and_commit(atomic_file *file, const void *bytes, size_t size) {
    const tpk_status status = tpk_atomic_file_write(file, bytes, size);
    if (status == TPK_OK)
        return tpk_atomic_file_commit(file);
    tpk_atomic_file_discard(file);
    return status;
}

tpk_status tpk_write_file(const char *path, const void *bytes, size_t size) {
    atomic_file *file = NULL;
    TPK_TRY(tpk_atomic_file_open(path, &file));
    return write_and_commit(file, bytes, size);
}

tpk_status tpk_write_file_through(const char *path, const char *draft, const void *bytes, size_t size) {
    atomic_file *file = tpk_allocate(1, sizeof *file);
    if (!file)
        return TPK_OUT_OF_MEMORY();
    snprintf(file->destination, sizeof file->destination, "%s", path);
    snprintf(file->temporary, sizeof file->temporary, "%s", draft);
    unlink(draft);
    file->descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->descriptor >= 0)
        return write_and_commit(file, bytes, size);
    const tpk_status status = fail_with_errno("write", path);
    tpk_release(file);
    return status;
}
