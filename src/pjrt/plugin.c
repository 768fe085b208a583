/* Loading a plugin, and reading its errors. */
#include "pjrt/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void tpk_pjrt_ignore(const PJRT_Api *api, PJRT_Error *error) {
    if (error)
        api->PJRT_Error_Destroy(&ARGUMENTS(Error_Destroy, .error = error));
}

tpk_status tpk_pjrt_check(const PJRT_Api *api, PJRT_Error *error, const char *action) {
    if (!error)
        return TPK_OK;
    PJRT_Error_Message_Args text = ARGUMENTS(Error_Message, .error = error);
    PJRT_Error_GetCode_Args kind = ARGUMENTS(Error_GetCode, .error = error);
    api->PJRT_Error_Message(&text);
    tpk_pjrt_ignore(api, api->PJRT_Error_GetCode(&kind));
    tpk_set_error("the PJRT plugin could not %s: %.*s", action,
                  (int)min64((int64_t)text.message_size, MESSAGE_BYTES), text.message);
    tpk_pjrt_ignore(api, error);
    return kind.code == PJRT_Error_Code_RESOURCE_EXHAUSTED ? TPK_ERROR_MEMORY
           : kind.code == PJRT_Error_Code_UNIMPLEMENTED    ? TPK_ERROR_UNSUPPORTED
                                                           : TPK_ERROR_IO;
}

tpk_status tpk_pjrt_await(const PJRT_Api *api, PJRT_Event *event, const char *action) {
    if (!event)
        return TPK_OK;
    const tpk_status status =
        tpk_pjrt_check(api, api->PJRT_Event_Await(&ARGUMENTS(Event_Await, .event = event)), action);
    tpk_pjrt_ignore(api, api->PJRT_Event_Destroy(&ARGUMENTS(Event_Destroy, .event = event)));
    return status;
}

static tpk_status initialize_once(const PJRT_Api *api) {
    enum { MAX_PLUGINS = 64 };
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const PJRT_Api *initialized[MAX_PLUGINS];
    tpk_status status = TPK_OK;
    pthread_mutex_lock(&lock);
    int place = 0;
    while (place < MAX_PLUGINS && initialized[place] && initialized[place] != api)
        place++;
    if (place == MAX_PLUGINS) {
        status = TPK_FAIL(TPK_ERROR_UNSUPPORTED, "a process can load at most %d PJRT plugins", MAX_PLUGINS);
    } else if (!initialized[place]) {
        status = tpk_pjrt_check(
            api, api->PJRT_Plugin_Initialize(&ARGUMENTS(Plugin_Initialize, .extension_start = NULL)),
            "start");
        initialized[place] = status == TPK_OK ? api : NULL;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

/* The table only grows at its end, and this is the last of its functions that we call. */
static bool is_usable(const PJRT_Api *api) {
    return api->struct_size >= PJRT_STRUCT_SIZE(PJRT_Api, PJRT_Buffer_ToHostBuffer) &&
           api->pjrt_api_version.major_version == PJRT_API_MAJOR;
}

tpk_status tpk_pjrt_load(const char *path, const PJRT_Api **api) {
    char absolute[PATH_MAX]; /* For a bare name, dlopen would search other folders. */
    if (!realpath(path, absolute))
        return TPK_FAIL(errno == ENOENT ? TPK_ERROR_NOT_FOUND : TPK_ERROR_IO,
                        "cannot open the PJRT plugin \"%s\": %s", path, strerror(errno));
    void *library = dlopen(absolute, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return TPK_FAIL(TPK_ERROR_FORMAT, "cannot load the PJRT plugin: %s", dlerror());
    const void *symbol = dlsym(library, "GetPjrtApi");
    const PJRT_Api *(*get_api)(void) = NULL;
    memcpy(&get_api, &symbol, sizeof get_api);
    *api = get_api ? get_api() : NULL;
    if (!*api) {
        dlclose(library);
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is not a PJRT plugin: it gives no table by GetPjrtApi", path);
    }
    if (!is_usable(*api))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "%s has version %d.%d of PJRT, but this library was built for %d.%d", path,
                        (*api)->pjrt_api_version.major_version, (*api)->pjrt_api_version.minor_version,
                        PJRT_API_MAJOR, PJRT_API_MINOR);
    return initialize_once(*api);
}
