/* The files that commands write: checking them before any long work, and replacing several together. */
#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

static outcome cannot_write(const char *path) {
    return FAIL("cannot write %s: %s", path, strerror(errno));
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

outcome find_destination(const char *path, destination *place) {
    char target[PATH_MAX], folder[PATH_MAX + 1];
    struct stat info;
    place->draft[0] = '\0';
    if (tpk_path_is_remote(path)) {
        if ((size_t)snprintf(place->path, sizeof place->path, "%s", path) >= sizeof place->path)
            return FAIL("cannot write %s: the path is too long", path);
        return check(tpk_remote_check_writable(path));
    }
    if (stat(path, &info) == 0) {
        if (!S_ISREG(info.st_mode))
            return FAIL("cannot write %s: it is not a regular file", path);
        if (access(path, W_OK) != 0 || !realpath(path, target))
            return cannot_write(path);
    } else if (errno == ENOENT) {
        snprintf(target, sizeof target, "%s", path);
    } else {
        return cannot_write(path);
    }
    const int length = folder_length(target);
    snprintf(folder, sizeof folder, "%.*s.", length, target);
    if (access(folder, W_OK | X_OK) != 0 || !realpath(folder, place->path))
        return cannot_write(path);
    const size_t used = strlen(place->path), room = sizeof place->path - used;
    if ((size_t)snprintf(place->path + used, room, "%s%s", used > 1 ? "/" : "", target + length) >= room)
        return FAIL("cannot write %s: the path is too long", path);
    return SUCCEEDED;
}

outcome begin_draft(destination *place, const char *ending) {
    static unsigned serial;
    if (tpk_path_is_remote(place->path)) {
        snprintf(place->draft, sizeof place->draft, "%s", place->path);
        return SUCCEEDED;
    }
    int descriptor = -1;
    do {
        snprintf(place->draft, sizeof place->draft, "%.*s.tpukeras-%ld-%u%s", folder_length(place->path),
                 place->path, (long)getpid(), serial++, ending);
        descriptor = open(place->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0) {
        place->draft[0] = '\0';
        return cannot_write(place->path);
    }
    struct stat old;
    if (stat(place->path, &old) == 0)
        (void)fchmod(descriptor, old.st_mode & 0777); /* Some file systems have no permissions. */
    close(descriptor);
    return SUCCEEDED;
}

outcome check_draft(const destination *place, tpk_status status) {
    if (status == TPK_OK)
        return SUCCEEDED;
    const char *message = tpk_last_error(), *draft = strstr(message, place->draft);
    if (!draft)
        return FAIL("%s: %s", place->path, message);
    return FAIL("%.*s%s%s", (int)(draft - message), message, place->path, draft + strlen(place->draft));
}

outcome commit_draft(destination *place) {
    if (!tpk_path_is_remote(place->path) && rename(place->draft, place->path) != 0)
        return cannot_write(place->path);
    place->draft[0] = '\0';
    return SUCCEEDED;
}

void discard_draft(destination *place) {
    if (place->draft[0] && !tpk_path_is_remote(place->draft))
        unlink(place->draft);
    place->draft[0] = '\0';
}
