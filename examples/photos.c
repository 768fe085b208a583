/* Labelled photographs from a folder that has a folder for each class. */
#include "photos.h"

#include <dirent.h>
#include <errno.h>
#include <strings.h>

#include "common.h"

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int is_photo(const struct dirent *entry) {
    const char *ending = strrchr(entry->d_name, '.');
    return is_visible(entry) && ending &&
           (strcasecmp(ending, ".jpg") == 0 || strcasecmp(ending, ".jpeg") == 0 ||
            strcasecmp(ending, ".png") == 0);
}

/* As timm prepares a photograph for these weights: Pillow's decoding, and its bicubic filter. */
static bool read_photo(const char *path, int64_t side, uint8_t *pixels) {
    tpk_image *image = NULL;
    if (tpk_image_load(path, TPK_OPTS(image_decode, .channels = 3, .dct_method = "integer_accurate"),
                       &image)) {
        fprintf(stderr, "warning: left out: %s\n", tpk_last_error());
        return false;
    }
    check(tpk_image_resize(tpk_image_array(image),
                           TPK_OPTS(image_resize, .height = side, .width = side, .interpolation = "bicubic",
                                    .antialias = true, .crop_to_aspect_ratio = true, .dtype = TPK_UINT8),
                           pixels, (size_t)(side * side * 3)));
    tpk_image_free(image);
    return true;
}

static void add_class(photo_set *photos, const char *folder, const char *name, int64_t side) {
    char path[TPK_MAX_PATH];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct dirent **files = NULL;
    const int count = scandir(path, &files, is_photo, alphasort);
    if (count < 0 && errno != ENOTDIR)
        fprintf(stderr, "warning: left out: %s: %s\n", path, strerror(errno));
    const int64_t before = photos->count, bytes = side * side * 3;
    if (count > 0) {
        photos->pixels = reallocate(photos->pixels, before + count, (size_t)bytes);
        photos->labels = reallocate(photos->labels, before + count, sizeof(int32_t));
    }
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%s/%s", folder, name, files[i]->d_name);
        if (read_photo(path, side, photos->pixels + photos->count * bytes))
            photos->labels[photos->count++] = (int32_t)photos->classes;
        free(files[i]);
    }
    free(files);
    if (photos->count > before)
        printf("  class %lld, %s: %lld photographs\n", (long long)photos->classes++, name,
               (long long)(photos->count - before));
}

photo_set load_photos(const char *folder, int64_t side) {
    struct dirent **classes = NULL;
    const int count = scandir(folder, &classes, is_visible, alphasort);
    if (count < 0)
        stop(1, "cannot read the folder %s: %s", folder, strerror(errno));
    photo_set photos = {0};
    for (int i = 0; i < count; i++) {
        add_class(&photos, folder, classes[i]->d_name, side);
        free(classes[i]);
    }
    free(classes);
    if (photos.classes < 2)
        stop(1, "%s must have two or more folders of JPEG or PNG files, one for each class", folder);
    return photos;
}

void free_photos(photo_set *photos) {
    free(photos->pixels);
    free(photos->labels);
}
