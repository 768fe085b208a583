/* Opening and closing HDF5 images, and keeping libhdf5 quiet meanwhile. */
#include "formats/hdf5_image.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/unused.h"

/* The in-memory driver still tries to open its file's name, so it gets one that cannot exist. */
static const char IMAGE_NAME[] = "/dev/null/tpukeras";

enum { GROWTH_BYTES = 1 << 20 };

/* Not every build of libhdf5 is thread-safe, and none lets two images have the same name at once. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

void tpk_hdf5_lock(void) {
    pthread_mutex_lock(&library_lock);
}

void tpk_hdf5_unlock(void) {
    pthread_mutex_unlock(&library_lock);
}

hid_t tpk_hdf5_keep(hdf5_image *image, hid_t handle) {
    if (handle < 0)
        return handle;
    if (image->handle_count == MAX_HANDLES) {
        H5Idec_ref(handle);
        return -1;
    }
    image->handles[image->handle_count++] = handle;
    return handle;
}

void tpk_hdf5_close_since(hdf5_image *image, int mark) {
    while (image->handle_count > mark)
        H5Idec_ref(image->handles[--image->handle_count]);
}

static herr_t keep_first_complaint(unsigned depth UNUSED, const H5E_error2_t *error, void *context) {
    hdf5_image *image = context;
    if (!image->complaint[0] && error->desc) {
        snprintf(image->complaint, sizeof image->complaint, "%s", error->desc);
        image->lacked_memory = strstr(error->desc, "memory allocation failed") != NULL;
    }
    return 0;
}

static herr_t note_error(hid_t stack, void *image) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, keep_first_complaint, image);
}

/* The host program's error handler. libhdf5 has two kinds, each with its own getter and setter. */
typedef struct {
    unsigned is_version_2;
    H5E_auto2_t version_2;
#ifndef H5_NO_DEPRECATED_SYMBOLS
    H5E_auto1_t version_1;
#endif
    void *data;
} error_handler;

static error_handler enter_library(hdf5_image *image) {
    tpk_hdf5_lock();
    error_handler host = {.is_version_2 = 1};
    H5Eauto_is_v2(H5E_DEFAULT, &host.is_version_2);
    if (host.is_version_2)
        H5Eget_auto2(H5E_DEFAULT, &host.version_2, &host.data);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    else
        H5Eget_auto1(&host.version_1, &host.data);
#endif
    H5Eset_auto2(H5E_DEFAULT, note_error, image);
    return host;
}

static void silence_library(void) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

/* libhdf5 can leak over a damaged file, and then prints "infinite loop closing library" as the process exits,
 * unless it has no error handler. Its own exit function was registered earlier, so this one runs first. */
static void silence_library_at_exit(void) {
    static bool registered;
    if (!registered)
        registered = atexit(silence_library) == 0;
}

static void leave_library(hdf5_image *image, const error_handler *host) {
    tpk_hdf5_close_since(image, 0);
    H5Eclear2(H5E_DEFAULT);
    if (host->is_version_2)
        H5Eset_auto2(H5E_DEFAULT, host->version_2, host->data);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    else
        H5Eset_auto1(host->version_1, host->data);
#endif
    tpk_hdf5_unlock();
}

/* libhdf5 copies an image each time it passes one on. These make every such copy the original. */
static void *lend_bytes(size_t size UNUSED, H5FD_file_image_op_t operation UNUSED, void *bytes) {
    return bytes;
}

static void *skip_copy(void *to, const void *from, size_t size UNUSED, H5FD_file_image_op_t operation UNUSED,
                       void *bytes UNUSED) {
    return to == from ? to : NULL;
}

static herr_t skip_free(void *block UNUSED, H5FD_file_image_op_t operation UNUSED, void *bytes UNUSED) {
    return 0;
}

static void *share_context(void *bytes) {
    return bytes;
}

static herr_t leave_context(void *bytes UNUSED) {
    return 0;
}

static hid_t in_memory_access(hdf5_image *image) {
    const hid_t access = tpk_hdf5_keep(image, H5Pcreate(H5P_FILE_ACCESS));
    return H5Pset_fapl_core(access, GROWTH_BYTES, false) < 0 ? -1 : access;
}

static tpk_status open_image(hdf5_image *image, void *bytes) {
    H5FD_file_image_callbacks_t borrow = {.image_malloc = lend_bytes,
                                          .image_memcpy = skip_copy,
                                          .image_free = skip_free,
                                          .udata_copy = share_context,
                                          .udata_free = leave_context,
                                          .udata = bytes};
    const hid_t access = in_memory_access(image);
    if (H5Pset_file_image_callbacks(access, &borrow) >= 0 &&
        H5Pset_file_image(access, bytes, image->size) >= 0) {
        const hid_t file = tpk_hdf5_keep(image, H5Fopen(IMAGE_NAME, H5F_ACC_RDONLY, access));
        image->root = tpk_hdf5_keep(image, H5Gopen2(file, "/", H5P_DEFAULT));
    }
    if (image->root < 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the file is damaged (%s)", image->complaint);
    return TPK_OK;
}

tpk_status tpk_hdf5_load(const void *bytes, size_t size, tpk_status (*use)(hdf5_image *image, void *result),
                         void *result) {
    /* libhdf5 asks for writable bytes, but does not write to a file that it opened for reading. */
    const union {
        const void *given;
        void *lent;
    } image_bytes = {bytes};
    hdf5_image image = {.root = -1, .size = size, .unclaimed = size};
    const error_handler host = enter_library(&image);
    tpk_status status = open_image(&image, image_bytes.lent);
    if (status == TPK_OK)
        status = use(&image, result);
    if (image.complaint[0])
        silence_library_at_exit();
    leave_library(&image, &host);
    return status != TPK_OK && image.lacked_memory ? TPK_ERROR_MEMORY : status;
}

static tpk_status build_image(hdf5_image *image, tpk_status (*use)(hdf5_image *image, const void *source),
                              const void *source, uint8_t **bytes, size_t *size) {
    const hid_t creation = tpk_hdf5_keep(image, H5Pcreate(H5P_FILE_CREATE));
    H5Pset_obj_track_times(creation, false);
    const hid_t access = in_memory_access(image);
    const hid_t file = tpk_hdf5_keep(image, H5Fcreate(IMAGE_NAME, H5F_ACC_TRUNC, creation, access));
    image->root = tpk_hdf5_keep(image, H5Gopen2(file, "/", H5P_DEFAULT));
    if (image->root < 0)
        return TPK_FAIL(TPK_ERROR_IO, "libhdf5 cannot make a file (%s)", image->complaint);
    TPK_TRY(use(image, source));

    const ssize_t length = H5Fflush(file, H5F_SCOPE_LOCAL) < 0 ? -1 : H5Fget_file_image(file, NULL, 0);
    if (length >= 0) {
        *size = (size_t)length;
        *bytes = tpk_allocate(*size, 1);
        if (!*bytes)
            return TPK_OUT_OF_MEMORY();
    }
    if (length < 0 || H5Fget_file_image(file, *bytes, *size) < 0)
        return TPK_FAIL(TPK_ERROR_IO, "libhdf5 cannot finish the file (%s)", image->complaint);
    return TPK_OK;
}

tpk_status tpk_hdf5_build(tpk_status (*use)(hdf5_image *image, const void *source), const void *source,
                          uint8_t **bytes, size_t *size) {
    hdf5_image image = {.root = -1};
    const error_handler host = enter_library(&image);
    const tpk_status status = build_image(&image, use, source, bytes, size);
    leave_library(&image, &host);
    return status;
}
