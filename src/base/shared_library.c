/* Opening a library and finding its functions. */
#include "base/shared_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static tpk_status fill_table(const shared_library *library) {
    const int mode = library->is_global ? RTLD_NOW | RTLD_GLOBAL : RTLD_NOW;
    void *handle = dlopen(library->files[0], mode);
    if (!handle && library->files[1])
        handle = dlopen(library->files[1], mode);
    for (size_t i = 0; i < library->function_count; i++) {
        void *address =
            handle ? dlsym(library->is_global ? RTLD_DEFAULT : handle, library->functions[i].name) : NULL;
        if (!address)
            return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s: %s", library->need, dlerror());
        /* ISO C has no cast from dlsym's result to a pointer to a function. */
        memcpy((char *)library->table + library->functions[i].offset, &address, sizeof address);
    }
    return TPK_OK;
}

tpk_status tpk_open_shared_library(shared_library *library) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const tpk_status status = library->is_open ? TPK_OK : fill_table(library);
    library->is_open = status == TPK_OK;
    pthread_mutex_unlock(&lock);
    return status;
}
