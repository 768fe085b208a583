/* A plugin's client, and its devices. */
#include <string.h>

#include "base/memory.h"
#include "pjrt/plugin.h"

static void disconnect(pjrt_client *client) {
    if (client->handle)
        tpk_pjrt_ignore(client->api, client->api->PJRT_Client_Destroy(
                                         &ARGUMENTS(Client_Destroy, .client = client->handle)));
    client->handle = NULL;
}

/* Takes all the devices. `option` may be NULL. */
static tpk_status connect_with(pjrt_client *client, const PJRT_NamedValue *option) {
    const PJRT_Api *api = client->api;
    PJRT_Client_Create_Args created =
        ARGUMENTS(Client_Create, .create_options = option, .num_options = option != NULL);
    TPK_TRY(tpk_pjrt_check(api, api->PJRT_Client_Create(&created), "make a client"));
    client->handle = created.client;
    PJRT_Client_AddressableDevices_Args found =
        ARGUMENTS(Client_AddressableDevices, .client = client->handle);
    TPK_TRY(tpk_pjrt_check(api, api->PJRT_Client_AddressableDevices(&found), "list its devices"));
    client->devices = found.addressable_devices;
    client->replicas = (int64_t)found.num_addressable_devices;
    return TPK_OK;
}

static tpk_status name_platform(const pjrt_client *client, PJRT_Client_PlatformName_Args *platform) {
    *platform = ARGUMENTS(Client_PlatformName, .client = client->handle);
    return tpk_pjrt_check(client->api, client->api->PJRT_Client_PlatformName(platform), "name its platform");
}

/* XLA's CPU plugin makes as many devices as it is asked for, with threads for each. Others refuse that
 * option. */
static tpk_status ask_for_cpu_devices(pjrt_client *client, int64_t count) {
    enum { MAX_CPU_DEVICES = 256 };
    static const char cpu[] = "cpu", key[] = "cpu_device_count";
    PJRT_Client_PlatformName_Args platform;
    TPK_TRY(name_platform(client, &platform));
    if (platform.platform_name_size != strlen(cpu) || memcmp(platform.platform_name, cpu, strlen(cpu)) != 0)
        return TPK_OK;
    if (count > MAX_CPU_DEVICES)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a PJRT plugin for the CPU may have at most %d cores, not %lld",
                        MAX_CPU_DEVICES, (long long)count);
    disconnect(client);
    return connect_with(client, &(PJRT_NamedValue){.struct_size = PJRT_NamedValue_STRUCT_SIZE,
                                                   .name = key,
                                                   .name_size = strlen(key),
                                                   .type = PJRT_NamedValue_kInt64,
                                                   .int64_value = count,
                                                   .value_size = 1});
}

static tpk_status find_devices(pjrt_client *client, int64_t wanted) {
    TPK_TRY(connect_with(client, NULL));
    if (client->replicas < wanted)
        TPK_TRY(ask_for_cpu_devices(client, wanted));
    if (client->replicas < max64(wanted, 1))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "the PJRT plugin has %lld devices on this host, too few for %lld cores",
                        (long long)client->replicas, (long long)max64(wanted, 1));
    if (wanted > 0)
        client->replicas = wanted;
    return TPK_OK;
}

tpk_status tpk_pjrt_open(const char *plugin_path, int64_t replicas, pjrt_client **opened) {
    const PJRT_Api *api = NULL;
    TPK_TRY(tpk_pjrt_load(plugin_path, &api));
    pjrt_client *client = tpk_allocate(1, sizeof *client);
    if (!client)
        return TPK_OUT_OF_MEMORY();
    *client = (pjrt_client){api, .holders = 1, .running = PTHREAD_MUTEX_INITIALIZER};
    const tpk_status status = find_devices(client, replicas);
    if (status == TPK_OK)
        *opened = client;
    else
        tpk_pjrt_release(client);
    return status;
}

pjrt_client *tpk_pjrt_hold(pjrt_client *client) {
    if (client)
        client->holders++;
    return client;
}

void tpk_pjrt_release(pjrt_client *client) {
    if (!client || --client->holders > 0)
        return;
    disconnect(client);
    pthread_mutex_destroy(&client->running);
    tpk_release(client);
}

int64_t tpk_pjrt_replicas(const pjrt_client *client) {
    return client->replicas;
}

tpk_status tpk_pjrt_describe(const pjrt_client *client, int64_t replica,
                             PJRT_DeviceDescription **description) {
    PJRT_Device_GetDescription_Args asked =
        ARGUMENTS(Device_GetDescription, .device = client->devices[replica]);
    TPK_TRY(
        tpk_pjrt_check(client->api, client->api->PJRT_Device_GetDescription(&asked), "describe a device"));
    *description = asked.device_description;
    return TPK_OK;
}

tpk_status tpk_pjrt_name_device(const pjrt_client *client, int64_t replica, char *name, size_t size) {
    PJRT_Client_PlatformName_Args platform;
    PJRT_DeviceDescription_Kind_Args kind = ARGUMENTS(DeviceDescription_Kind, .device_description = NULL);
    TPK_TRY(name_platform(client, &platform));
    TPK_TRY(tpk_pjrt_describe(client, replica, &kind.device_description));
    TPK_TRY(
        tpk_pjrt_check(client->api, client->api->PJRT_DeviceDescription_Kind(&kind), "describe a device"));
    snprintf(name, size, "/device:%.*s:%lld (%.*s, through PJRT)", (int)platform.platform_name_size,
             platform.platform_name, (long long)replica, (int)kind.device_kind_size, kind.device_kind);
    return TPK_OK;
}
