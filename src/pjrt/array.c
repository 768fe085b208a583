/* Arrays on the devices, and moving them to and from the host. */
#include "base/memory.h"
#include "pjrt/plugin.h"

tpk_status tpk_pjrt_array_new(pjrt_client *client, const ir_value *value, pjrt_array **made) {
    pjrt_array *array = tpk_allocate(1, sizeof *array + (size_t)client->replicas * sizeof(PJRT_Buffer *));
    if (!array)
        return TPK_OUT_OF_MEMORY();
    array->client = tpk_pjrt_hold(client);
    array->type = value->type;
    array->per_replica = value->scope == SCOPE_REPLICA;
    *made = array;
    return TPK_OK;
}

void tpk_pjrt_array_free(pjrt_array *array) {
    if (!array)
        return;
    const PJRT_Api *api = array->client->api;
    for (int64_t i = 0; i < array->client->replicas; i++)
        if (array->buffers[i])
            tpk_pjrt_ignore(
                api, api->PJRT_Buffer_Destroy(&ARGUMENTS(Buffer_Destroy, .buffer = array->buffers[i])));
    tpk_pjrt_release(array->client);
    tpk_release(array);
}

const pjrt_client *tpk_pjrt_array_client(const pjrt_array *array) {
    const PJRT_Api *api = array->client->api;
    for (int64_t i = 0; i < array->client->replicas; i++) {
        PJRT_Buffer_IsDeleted_Args asked = ARGUMENTS(Buffer_IsDeleted, .buffer = array->buffers[i]);
        tpk_pjrt_ignore(api, api->PJRT_Buffer_IsDeleted(&asked));
        if (asked.is_deleted)
            return NULL;
    }
    return array->client;
}

static tpk_status upload_replica(pjrt_array *array, int64_t replica, const char *host) {
    const pjrt_client *client = array->client;
    PJRT_Client_BufferFromHostBuffer_Args sent =
        ARGUMENTS(Client_BufferFromHostBuffer, .client = client->handle,
                  .data = host + (array->per_replica ? (size_t)replica * byte_count(&array->type) : 0),
                  .type = array->type.element == IR_I32 ? PJRT_Buffer_Type_S32 : PJRT_Buffer_Type_F32,
                  .dims = array->type.dims, .num_dims = (size_t)array->type.rank,
                  .host_buffer_semantics = PJRT_HostBufferSemantics_kImmutableOnlyDuringCall,
                  .device = client->devices[replica]);
    TPK_TRY(
        tpk_pjrt_check(client->api, client->api->PJRT_Client_BufferFromHostBuffer(&sent), "take an array"));
    array->buffers[replica] = sent.buffer;
    return tpk_pjrt_await(client->api, sent.done_with_host_buffer, "take an array");
}

tpk_status tpk_pjrt_upload(pjrt_client *client, const ir_value *value, const void *host, pjrt_array **made) {
    pjrt_array *array = NULL;
    tpk_status status = tpk_pjrt_array_new(client, value, &array);
    for (int64_t i = 0; status == TPK_OK && i < client->replicas; i++)
        status = upload_replica(array, i, host);
    if (status == TPK_OK)
        *made = array;
    else
        tpk_pjrt_array_free(array);
    return status;
}

tpk_status tpk_pjrt_download(const pjrt_array *array, void *host) {
    const PJRT_Api *api = array->client->api;
    const size_t bytes = byte_count(&array->type);
    int64_t minor_to_major[TPK_MAX_RANK] = {0};
    for (int i = 0; i < array->type.rank; i++)
        minor_to_major[i] = array->type.rank - 1 - i;
    /* Without this the elements would come in the device's own order. */
    PJRT_Buffer_MemoryLayout row_major = {.struct_size = PJRT_Buffer_MemoryLayout_STRUCT_SIZE,
                                          .tiled = {.struct_size = PJRT_Buffer_MemoryLayout_Tiled_STRUCT_SIZE,
                                                    .minor_to_major = minor_to_major,
                                                    .minor_to_major_size = (size_t)array->type.rank},
                                          .type = PJRT_Buffer_MemoryLayout_Type_Tiled};
    for (int64_t i = 0; i < (array->per_replica ? array->client->replicas : 1); i++) {
        PJRT_Buffer_ToHostBuffer_Args asked =
            ARGUMENTS(Buffer_ToHostBuffer, .src = array->buffers[i], .host_layout = &row_major,
                      .dst = (char *)host + (size_t)i * bytes, .dst_size = bytes);
        TPK_TRY(tpk_pjrt_check(api, api->PJRT_Buffer_ToHostBuffer(&asked), "give an array back"));
        TPK_TRY(tpk_pjrt_await(api, asked.event, "give an array back"));
    }
    return TPK_OK;
}
