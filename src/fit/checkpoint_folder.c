/* A folder of checkpoints. */
#include "fit/checkpoint_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "files/folders.h"
#include "fit/checkpoint.h"

#define NAME_PREFIX "step-"
#define NAME_FORMAT NAME_PREFIX "%09lld.ckpt"
enum { LONGEST_NAME = 64 };

typedef struct {
    char text[PATH_MAX];
} file_path;

struct checkpoint_folder {
    char path[PATH_MAX - LONGEST_NAME]; /* It ends with a slash. */
    file_path latest;
    int lock;
    bool verbose;
    arena memory;
    int64_t *steps; /* Of each checkpoint, in rising order. The last `damaged` are that. */
    size_t count, damaged;
};

static file_path path_of(const checkpoint_folder *folder, const char *name) {
    file_path path;
    snprintf(path.text, sizeof path.text, "%s%.*s", folder->path, LONGEST_NAME, name);
    return path;
}

static file_path checkpoint_path(const checkpoint_folder *folder, int64_t steps, const char *ending) {
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, NAME_FORMAT "%s", (long long)steps, ending);
    return path_of(folder, name);
}

static tpk_status fail_to(const char *action, const char *path) {
    return TPK_FAIL(TPK_ERROR_IO, "cannot %s %s: %s", action, path, strerror(errno));
}

/* The lock's file stays: were it removed, two runs could each lock a file of that name. */
static tpk_status take_lock(checkpoint_folder *folder) {
    folder->lock = open(path_of(folder, ".lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock < 0)
        return fail_to("write in", folder->path);
    if (flock(folder->lock, LOCK_EX | LOCK_NB) == 0)
        return TPK_OK;
    if (errno == EWOULDBLOCK)
        return TPK_FAIL(TPK_ERROR_STATE, "%s is in use by another run", folder->path);
    tpk_warn(folder->verbose, "cannot lock %s, so nothing keeps another run out of it: %s", folder->path,
             strerror(errno));
    return TPK_OK;
}

static tpk_status add_name(checkpoint_folder *folder, const char *name) {
    char canonical[LONGEST_NAME];
    if (strncmp(name, NAME_PREFIX, strlen(NAME_PREFIX)) != 0)
        return TPK_OK;
    const long long steps = strtoll(name + strlen(NAME_PREFIX), NULL, 10);
    snprintf(canonical, sizeof canonical, NAME_FORMAT, steps);
    if (steps < 0 || strcmp(name, canonical) != 0)
        return TPK_OK;
    int64_t *all = tpk_arena_grow(&folder->memory, folder->steps, folder->count, sizeof *all);
    if (!all)
        return TPK_OUT_OF_MEMORY();
    folder->steps = all;
    size_t place = folder->count++;
    for (; place > 0 && all[place - 1] > steps; place--)
        all[place] = all[place - 1];
    all[place] = steps;
    return TPK_OK;
}

static tpk_status list_checkpoints(checkpoint_folder *folder) {
    tpk_arena_clear(&folder->memory);
    folder->steps = NULL;
    folder->count = 0;
    DIR *listing = opendir(folder->path);
    if (!listing)
        return fail_to_read(folder->path);
    tpk_status status = TPK_OK;
    for (bool goes_on = true; goes_on && status == TPK_OK;) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        goes_on = entry != NULL;
        status = entry ? add_name(folder, entry->d_name) : errno ? fail_to_read(folder->path) : TPK_OK;
    }
    closedir(listing);
    return status;
}

static tpk_status take_folder(checkpoint_folder *folder, const char *path) {
    if ((size_t)snprintf(folder->path, sizeof folder->path, "%s%s", path,
                         path[strlen(path) - 1] == '/' ? "" : "/") >= sizeof folder->path)
        return TPK_FAIL(TPK_ERROR_IO, "the path is too long: %s", path);
    TPK_TRY(tpk_make_parents(folder->path));
    file_path in_parent = path_of(folder, "../");
    tpk_sync_folder(in_parent.text);
    return take_lock(folder);
}

tpk_status tpk_checkpoint_folder_open(const char *path, bool verbose, checkpoint_folder **opened) {
    checkpoint_folder *folder = tpk_allocate(1, sizeof *folder);
    if (!folder)
        return TPK_OUT_OF_MEMORY();
    folder->lock = -1;
    folder->verbose = verbose;
    const tpk_status status = take_folder(folder, path);
    if (status == TPK_OK)
        *opened = folder;
    else
        tpk_checkpoint_folder_close(folder);
    return status;
}

void tpk_checkpoint_folder_close(checkpoint_folder *folder) {
    if (!folder)
        return;
    if (folder->lock >= 0) {
        flock(folder->lock, LOCK_UN); /* A child of the process may still have the descriptor. */
        close(folder->lock);
    }
    tpk_arena_clear(&folder->memory);
    tpk_release(folder);
}

tpk_status tpk_checkpoint_folder_read(checkpoint_folder *folder, void **bytes, size_t *size) {
    *bytes = NULL;
    TPK_TRY(list_checkpoints(folder));
    for (folder->damaged = 0; folder->damaged < folder->count; folder->damaged++) {
        folder->latest = checkpoint_path(folder, folder->steps[folder->count - 1 - folder->damaged], "");
        TPK_TRY(tpk_read_file(folder->latest.text, bytes, size));
        if (tpk_checkpoint_verify(*bytes, *size) == TPK_OK)
            return TPK_OK;
        tpk_release(*bytes);
        *bytes = NULL;
        tpk_warn(folder->verbose, "%s is damaged, and is passed over: %s", folder->latest.text,
                 tpk_last_error());
    }
    return folder->count == 0
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_FORMAT,
                          "every checkpoint in %s is damaged; remove them to start the run again",
                          folder->path);
}

static tpk_status set_damaged_aside(checkpoint_folder *folder) {
    for (; folder->damaged > 0; folder->damaged--) {
        const int64_t steps = folder->steps[--folder->count];
        const file_path path = checkpoint_path(folder, steps, "");
        if (rename(path.text, checkpoint_path(folder, steps, ".damaged").text) != 0 && errno != ENOENT)
            return fail_to("rename", path.text);
    }
    return TPK_OK;
}

tpk_status tpk_checkpoint_folder_write(checkpoint_folder *folder, int64_t steps, const void *bytes,
                                       size_t size, int64_t kept) {
    const file_path path = checkpoint_path(folder, steps, "");
    TPK_TRY(set_damaged_aside(folder));
    TPK_TRY(tpk_write_file_through(path.text, path_of(folder, ".partial").text, bytes, size));
    folder->latest = path;
    TPK_TRY(list_checkpoints(folder));
    for (size_t i = 0; i + (size_t)kept < folder->count && folder->steps[i] < steps; i++) {
        const file_path old = checkpoint_path(folder, folder->steps[i], "");
        if (unlink(old.text) != 0 && errno != ENOENT)
            tpk_warn(folder->verbose, "cannot remove %s: %s", old.text, strerror(errno));
    }
    return TPK_OK;
}

bool tpk_checkpoint_folder_has_damage(const checkpoint_folder *folder) {
    return folder->damaged > 0;
}

const char *tpk_checkpoint_folder_latest(const checkpoint_folder *folder) {
    return folder->latest.text;
}
