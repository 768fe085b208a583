/* Finding the images of a folder. It does so with globs, which buckets answer too. */
#include "data/image_folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/sizes.h"
#include "base/text.h"
#include "files/glob.h"

/* The class's folder, three more, and the file. */
static const char DEEPEST[] = "/*/*/*/*/*";

static bool is_image_name(const char *path) {
    static const char *const endings[] = {".bmp", ".gif", ".jpeg", ".jpg", ".png"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < TPK_COUNT(endings); i++)
        if (same_ignoring_case(dot, endings[i]))
            return true;
    return false;
}

/* Writes the characters that a glob gives a meaning as sets of one. */
static const char *escape(arena *memory, const char *text) {
    char *out = tpk_arena_allocate(memory, 4, strlen(text) + 1);
    for (char *at = out; out && *text; text++)
        if (*text == '\\')
            at = stpcpy(at, "\\\\");
        else if (strchr("*?[", *text))
            at = stpcpy(at, (char[]){'[', *text, ']', '\0'});
        else
            *at++ = *text;
    return out;
}

static tpk_status list_files(const char *top, bool labelled, path_list *found) {
    const char *escaped = escape(&found->memory, top);
    for (int length = labelled ? 4 : 2; length < (int)sizeof DEEPEST; length += 2) {
        const char *pattern =
            escaped ? tpk_arena_format(&found->memory, "%s%.*s", escaped, length, DEEPEST) : NULL;
        const tpk_status status = pattern ? tpk_glob(pattern, found) : TPK_OUT_OF_MEMORY();
        TPK_TRY(status == TPK_ERROR_NOT_FOUND ? TPK_OK : status);
    }
    return TPK_OK;
}

static int32_t find_class(const image_folder *folder, const char *name, size_t length) {
    for (size_t i = folder->class_count; i-- > 0;)
        if (strncmp(folder->classes[i], name, length) == 0 && folder->classes[i][length] == '\0')
            return (int32_t)i;
    return -1;
}

static tpk_status add_class(image_folder *folder, const char *name, size_t length) {
    if (find_class(folder, name, length) >= 0)
        return TPK_OK;
    const char **classes =
        tpk_arena_grow(&folder->memory, folder->classes, folder->class_count, sizeof *classes);
    const char *copy = classes ? tpk_arena_format(&folder->memory, "%.*s", (int)length, name) : NULL;
    if (!copy)
        return TPK_OUT_OF_MEMORY();
    classes[folder->class_count++] = copy;
    folder->classes = classes;
    return TPK_OK;
}

/* As in Keras, an empty folder is a class too, so that sets with the same folders have the same labels. */
static tpk_status add_local_classes(const char *top, image_folder *folder) {
    DIR *listing = opendir(*top ? top : "/");
    tpk_status status = TPK_OK;
    for (const struct dirent *entry = NULL; listing && status == TPK_OK && (entry = readdir(listing));) {
        struct stat info;
        if (entry->d_name[0] != '.' && fstatat(dirfd(listing), entry->d_name, &info, 0) == 0 &&
            S_ISDIR(info.st_mode))
            status = add_class(folder, entry->d_name, strlen(entry->d_name));
    }
    if (listing)
        closedir(listing);
    return status;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static tpk_status choose_classes(const char *top, tpk_names chosen, image_folder *folder) {
    const image_folder all = *folder;
    folder->classes = NULL;
    folder->class_count = 0;
    for (size_t i = 0; i < chosen.count; i++) {
        const char *name = chosen.items && chosen.items[i] ? chosen.items[i] : "";
        if (find_class(&all, name, strlen(name)) < 0)
            return TPK_FAIL(TPK_ERROR_NOT_FOUND, "class_names has \"%s\", but %s has no such folder", name,
                            top);
        TPK_TRY(add_class(folder, name, strlen(name)));
        if (folder->class_count == i)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "class_names has \"%s\" twice", name);
    }
    return TPK_OK;
}

static tpk_status find_classes(const char *top, const path_list *found, tpk_names chosen,
                               image_folder *folder) {
    for (size_t i = 0; i < found->count; i++) {
        const char *name = found->paths[i] + strlen(top) + 1;
        TPK_TRY(add_class(folder, name, strcspn(name, "/")));
    }
    TPK_TRY(add_local_classes(top, folder));
    if (folder->class_count > 0)
        qsort(folder->classes, folder->class_count, sizeof *folder->classes, by_text);
    return chosen.count > 0 ? choose_classes(top, chosen, folder) : TPK_OK;
}

static int in_keras_order(const void *a, const void *b) {
    const labelled_file *first = a, *second = b;
    if (first->label != second->label)
        return first->label < second->label ? -1 : 1;
    const int64_t lengths[2] = {strrchr(first->path, '/') - first->path,
                                strrchr(second->path, '/') - second->path};
    const int order = memcmp(first->path, second->path, (size_t)min64(lengths[0], lengths[1]));
    return order                      ? order
           : lengths[0] != lengths[1] ? (int)(lengths[0] - lengths[1])
                                      : strcmp(first->path, second->path);
}

static tpk_status label_files(const char *top, const path_list *found, bool labelled, image_folder *folder) {
    folder->files = tpk_arena_allocate(&folder->memory, found->count, sizeof *folder->files);
    if (!folder->files)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < found->count; i++) {
        const char *name = found->paths[i] + strlen(top) + 1;
        const int32_t label = labelled ? find_class(folder, name, strcspn(name, "/")) : 0;
        if (label >= 0 && is_image_name(name))
            folder->files[folder->count++] = (labelled_file){found->paths[i], label};
    }
    qsort(folder->files, folder->count, sizeof *folder->files, in_keras_order);
    return TPK_OK;
}

tpk_status tpk_index_images(const char *directory, bool labelled, tpk_names chosen, image_folder *folder) {
    size_t length = strlen(directory);
    while (length > 0 && directory[length - 1] == '/')
        length--;
    path_list found = {0};
    const char *top = tpk_arena_format(&found.memory, "%.*s", (int)length, directory);
    const tpk_status status = top ? list_files(top, labelled, &found) : TPK_OUT_OF_MEMORY();
    folder->memory = found.memory;
    TPK_TRY(status);
    struct stat info;
    if (found.count == 0 && !strstr(directory, "://") &&
        (stat(directory, &info) != 0 || !S_ISDIR(info.st_mode)))
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "there is no folder %s", directory);
    TPK_TRY(labelled ? find_classes(top, &found, chosen, folder) : TPK_OK);
    TPK_TRY(label_files(top, &found, labelled, folder));
    if (folder->count == 0)
        return TPK_FAIL(
            TPK_ERROR_NOT_FOUND, "%s has no images%s", directory,
            labelled ? " in folders by class; for images without labels, set label_mode to \"none\"" : "");
    return TPK_OK;
}
