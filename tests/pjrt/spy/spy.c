/* The plugin that spy.h describes. */
#include "spy.h"

#include <dlfcn.h>
#include <pjrt_c_api.h>
#include <stdlib.h>
#include <string.h>

spy_counts spy_record;
static const PJRT_Api *real;

const PJRT_Api *GetPjrtApi(void);

/* Only the real plugin can make one of its errors. It does for arguments that have no size. */
static PJRT_Error *make_error(void) {
    return real->PJRT_Client_PlatformName(&(PJRT_Client_PlatformName_Args){.struct_size = 0});
}

static PJRT_Error *count(PJRT_Error *error, int64_t *counter, int64_t change) {
    *counter += error ? 0 : change;
    return error;
}

static PJRT_Error *create_client(PJRT_Client_Create_Args *args) {
    return count(real->PJRT_Client_Create(args), &spy_record.clients, 1);
}

static PJRT_Error *destroy_client(PJRT_Client_Destroy_Args *args) {
    return count(real->PJRT_Client_Destroy(args), &spy_record.clients, -1);
}

static PJRT_Error *compile(PJRT_Client_Compile_Args *args) {
    return spy_record.fault == FAIL_TO_COMPILE
               ? make_error()
               : count(real->PJRT_Client_Compile(args), &spy_record.programs, 1);
}

static PJRT_Error *destroy_program(PJRT_LoadedExecutable_Destroy_Args *args) {
    return count(real->PJRT_LoadedExecutable_Destroy(args), &spy_record.programs, -1);
}

static PJRT_Error *send_buffer(PJRT_Client_BufferFromHostBuffer_Args *args) {
    int64_t bytes = sizeof(float);
    for (size_t i = 0; i < args->num_dims; i++)
        bytes *= args->dims[i];
    spy_record.bytes_sent += bytes;
    return count(real->PJRT_Client_BufferFromHostBuffer(args), &spy_record.buffers, 1);
}

static PJRT_Error *fetch_buffer(PJRT_Buffer_ToHostBuffer_Args *args) {
    return count(real->PJRT_Buffer_ToHostBuffer(args), &spy_record.bytes_fetched, (int64_t)args->dst_size);
}

static PJRT_Error *destroy_buffer(PJRT_Buffer_Destroy_Args *args) {
    return count(real->PJRT_Buffer_Destroy(args), &spy_record.buffers, -1);
}

static int64_t output_count(PJRT_LoadedExecutable *loaded) {
    PJRT_LoadedExecutable_GetExecutable_Args got = {.struct_size = sizeof got, .loaded_executable = loaded};
    real->PJRT_LoadedExecutable_GetExecutable(&got);
    PJRT_Executable_NumOutputs_Args outputs = {.struct_size = sizeof outputs, .executable = got.executable};
    real->PJRT_Executable_NumOutputs(&outputs);
    PJRT_Executable_Destroy_Args done = {.struct_size = sizeof done, .executable = got.executable};
    real->PJRT_Executable_Destroy(&done);
    return (int64_t)outputs.num_outputs;
}

static PJRT_Error *execute(PJRT_LoadedExecutable_Execute_Args *args) {
    if (spy_record.fault == FAIL_BEFORE_RUNNING)
        return make_error();
    return count(count(real->PJRT_LoadedExecutable_Execute(args), &spy_record.runs, 1), &spy_record.buffers,
                 (int64_t)args->num_devices * output_count(args->executable));
}

static PJRT_Error *await(PJRT_Event_Await_Args *args) {
    static int64_t runs_seen; /* The first wait after a run is for that run. */
    const bool is_for_run = runs_seen != spy_record.runs;
    runs_seen = spy_record.runs;
    PJRT_Error *error = real->PJRT_Event_Await(args);
    return !error && is_for_run && spy_record.fault == FAIL_AFTER_RUNNING ? make_error() : error;
}

const PJRT_Api *GetPjrtApi(void) {
    static PJRT_Api api;
    const char *path = getenv("TPUKERAS_PJRT_PLUGIN");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    const void *symbol = library ? dlsym(library, "GetPjrtApi") : NULL;
    if (!symbol)
        return NULL;
    const PJRT_Api *(*get_api)(void) = NULL;
    memcpy(&get_api, &symbol, sizeof get_api);
    real = get_api();
    memcpy(&api, real, real->struct_size < sizeof api ? real->struct_size : sizeof api);
    api.PJRT_Client_Create = create_client;
    api.PJRT_Client_Destroy = destroy_client;
    api.PJRT_Client_Compile = compile;
    api.PJRT_LoadedExecutable_Destroy = destroy_program;
    api.PJRT_LoadedExecutable_Execute = execute;
    api.PJRT_Client_BufferFromHostBuffer = send_buffer;
    api.PJRT_Buffer_ToHostBuffer = fetch_buffer;
    api.PJRT_Buffer_Destroy = destroy_buffer;
    api.PJRT_Event_Await = await;
    return &api;
}
