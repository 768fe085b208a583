/* Encoding the few options that we set. The fields' numbers are those of XLA's compile_options.proto and
 * xla_data.proto. */
#include "pjrt/compile_options.h"

#include <string.h>

#include "base/memory.h"
#include "pjrt/plugin.h"

enum { OPTIONS_BUILD = 3, OPTIONS_OVERRIDES = 7 };
enum { BUILD_DEVICE_ORDINAL = 1, BUILD_REPLICAS = 4, BUILD_PARTITIONS = 5, BUILD_ASSIGNMENT = 9 };
enum { ASSIGNMENT_REPLICAS = 1, ASSIGNMENT_COMPUTATIONS = 2, ASSIGNMENT_DEVICES = 3, DEVICES_ID = 1 };
enum { ENTRY_KEY = 1, ENTRY_VALUE = 2, OVERRIDE_BOOL = 2 };

enum { WIRE_VARINT = 0, WIRE_DELIMITED = 2, MAX_VARINT_BYTES = 10 };

/* Each of these writes in front of `at` and returns the new front, so a field's length is known in time. */

static char *put_bytes(char *at, const void *bytes, size_t size) {
    return memcpy(at - size, bytes, size);
}

static char *put_varint(char *at, uint64_t number) {
    uint8_t bytes[MAX_VARINT_BYTES];
    size_t size = 0;
    for (; number >= 0x80; number >>= 7U)
        bytes[size++] = (uint8_t)(number | 0x80U);
    bytes[size++] = (uint8_t)number;
    return put_bytes(at, bytes, size);
}

static char *put_integer(char *at, unsigned field, int64_t number) {
    return put_varint(put_varint(at, (uint64_t)number), field << 3U | WIRE_VARINT);
}

/* Makes a field of all from `at` to `end`. */
static char *enclose(char *at, unsigned field, const char *end) {
    return put_varint(put_varint(at, (uint64_t)(end - at)), field << 3U | WIRE_DELIMITED);
}

/* Otherwise XLA may skip a conversion to bfloat16 where the device can compute without it. */
static char *put_exact_rounding(char *end) {
    static const char flag[] = "xla_allow_excess_precision";
    char *value = enclose(put_integer(end, OVERRIDE_BOOL, false), ENTRY_VALUE, end);
    return enclose(enclose(put_bytes(value, flag, strlen(flag)), ENTRY_KEY, value), OPTIONS_OVERRIDES, end);
}

static tpk_status put_build_options(const pjrt_client *client, char **front) {
    char *const end = *front, *at = end;
    for (int64_t replica = client->replicas - 1; replica >= 0; replica--) {
        PJRT_DeviceDescription_Id_Args device = ARGUMENTS(DeviceDescription_Id, .device_description = NULL);
        TPK_TRY(tpk_pjrt_describe(client, replica, &device.device_description));
        TPK_TRY(
            tpk_pjrt_check(client->api, client->api->PJRT_DeviceDescription_Id(&device), "number a device"));
        at = put_integer(at, DEVICES_ID, device.id);
    }
    at = put_integer(enclose(at, ASSIGNMENT_DEVICES, end), ASSIGNMENT_COMPUTATIONS, 1);
    at = enclose(put_integer(at, ASSIGNMENT_REPLICAS, client->replicas), BUILD_ASSIGNMENT, end);
    at = put_integer(put_integer(at, BUILD_PARTITIONS, 1), BUILD_REPLICAS, client->replicas);
    *front = enclose(put_integer(at, BUILD_DEVICE_ORDINAL, -1), OPTIONS_BUILD, end);
    return TPK_OK;
}

tpk_status tpk_pjrt_compile_options(const pjrt_client *client, char **bytes, size_t *size) {
    const size_t room = 256 + (size_t)client->replicas * (1 + MAX_VARINT_BYTES);
    char *block = tpk_allocate(room, 1);
    if (!block)
        return TPK_OUT_OF_MEMORY();
    char *front = put_exact_rounding(block + room);
    const tpk_status status = put_build_options(client, &front);
    if (status != TPK_OK) {
        tpk_release(block);
        return status;
    }
    *size = (size_t)(block + room - front);
    *bytes = memmove(block, front, *size);
    return TPK_OK;
}
