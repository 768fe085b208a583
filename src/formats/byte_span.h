/* Borrowed bytes, and taking from their front within bounds. */
#ifndef TPK_FORMATS_BYTE_SPAN_H
#define TPK_FORMATS_BYTE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} byte_span;

/* Each gives false if `rest` is too short. */
static inline bool span_take_bytes(byte_span *rest, uint64_t size, byte_span *taken) {
    if (size > rest->size)
        return false;
    *taken = (byte_span){rest->bytes, size};
    *rest = (byte_span){rest->bytes + size, rest->size - size};
    return true;
}

static inline bool span_take_varint(byte_span *rest, uint64_t *value) {
    *value = 0;
    byte_span next;
    for (int shift = 0; shift < 64 && span_take_bytes(rest, 1, &next); shift += 7) {
        *value |= (uint64_t)(next.bytes[0] & 0x7f) << shift;
        if (next.bytes[0] < 0x80)
            return true;
    }
    return false;
}

#endif
