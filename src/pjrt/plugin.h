/* Calling a plugin, and what this folder's objects hold. */
#ifndef TPK_PJRT_PLUGIN_H
#define TPK_PJRT_PLUGIN_H

#include <pjrt_c_api.h>
#include <pthread.h>

#include "pjrt/pjrt.h"

/* Each of PJRT's functions takes one struct, which starts with its size and also receives the results. */
#define ARGUMENTS(function, ...) \
    ((PJRT_##function##_Args){.struct_size = PJRT_##function##_Args_STRUCT_SIZE, __VA_ARGS__})

/* Loads and initializes a plugin, unless this process has. It is never unloaded. */
tpk_status tpk_pjrt_load(const char *path, const PJRT_Api **api);

/* Frees a function's error, and makes it ours. `action` finishes "the PJRT plugin could not". */
tpk_status tpk_pjrt_check(const PJRT_Api *api, PJRT_Error *error, const char *action);

/* Frees an error about which nothing can be done. */
void tpk_pjrt_ignore(const PJRT_Api *api, PJRT_Error *error);

/* Waits for an event, and frees it. NULL is one that has happened. */
tpk_status tpk_pjrt_await(const PJRT_Api *api, PJRT_Event *event, const char *action);

struct pjrt_client {
    const PJRT_Api *api;
    PJRT_Client *handle;
    PJRT_Device *const *devices;
    int64_t replicas;
    _Atomic int64_t holders;
    /* Two runs that reached the devices in different orders would wait for each other's sums. */
    pthread_mutex_t running;
};

tpk_status tpk_pjrt_describe(const pjrt_client *client, int64_t replica,
                             PJRT_DeviceDescription **description);

struct pjrt_array {
    pjrt_client *client;
    ir_type type;
    bool per_replica;
    PJRT_Buffer *buffers[]; /* By replica. */
};

/* Without buffers yet. */
tpk_status tpk_pjrt_array_new(pjrt_client *client, const ir_value *value, pjrt_array **made);

#endif
