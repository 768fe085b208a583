/* The files that commands write: checking them before any long work, and replacing several together. */
#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A longer ending comes before one that it ends with. */
static const struct {
    const char *ending;
    bool has_keras_2_dialect;
} model_formats[] = {
    {".weights.h5", false}, {".keras", false}, {".h5", true}, {".hdf5", true}, {NULL, false}};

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

outcome check_not_input(const char *path, const char *input, size_t length) {
    char source[PATH_MAX];
    struct stat read, written;
    snprintf(source, sizeof source, "%.*s", (int)length, input);
    const bool same = tpk_path_is_remote(path)
                          ? strcmp(path, source) == 0
                          : stat(source, &read) == 0 && stat(path, &written) == 0 &&
                                read.st_dev == written.st_dev && read.st_ino == written.st_ino;
    return same ? MISUSE("--out would replace %s, which is being read; name another file", source)
                : SUCCEEDED;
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

static size_t find_format(const char *path) {
    size_t row = 0;
    while (model_formats[row].ending && !ends_with(path, model_formats[row].ending))
        row++;
    return row;
}

/* Zero, the format's default, without the flag. */
static int32_t keras_version(const session *self) {
    const char *version = flag_text(&self->given, FLAG_KERAS);
    return version ? version[0] - '0' : 0;
}

outcome check_model_destination(const session *self, const char *path) {
    const size_t row = find_format(path);
    if (!model_formats[row].ending)
        return MISUSE("%s must end with .h5, .hdf5, .keras or .weights.h5", path);
    if (keras_version(self) == 2 && !model_formats[row].has_keras_2_dialect)
        return MISUSE("--keras 2 cannot apply to %s: a %s file is Keras 3's", path,
                      model_formats[row].ending);
    destination place;
    return is_first_rank() ? find_destination(path, &place) : SUCCEEDED;
}

static tpk_status save(const session *self, const char *path) {
    return tpk_model_save(self->model, path,
                          TPK_OPTS(save, .keras = keras_version(self),
                                   .include_optimizer = TPK_SET(!has_flag(&self->given, FLAG_NO_OPTIMIZER))));
}

outcome rehearse_save(const session *self, const char *path) {
    destination place;
    char local[PATH_MAX];
    if (!is_first_rank())
        return check(save(self, path)); /* It writes nothing, and waits for rank 0's result. */
    const char *temporary = getenv("TMPDIR");
    snprintf(local, sizeof local, "%s/tpukeras-rehearsal", temporary && temporary[0] ? temporary : P_tmpdir);
    TRY(find_destination(tpk_path_is_remote(path) ? local : path, &place));
    TRY(begin_draft(&place, model_formats[find_format(path)].ending));
    if (tpk_path_is_remote(path))
        snprintf(place.path, sizeof place.path, "%s", path); /* For the message. */
    tpk_set_warning_sink(NULL, NULL);                        /* The real save gives them. */
    const outcome result = check_draft(&place, save(self, place.draft));
    tpk_set_warning_sink(print_warning, NULL);
    discard_draft(&place);
    return result;
}

outcome save_model(const session *self, const char *path) {
    return check(save(self, path));
}
