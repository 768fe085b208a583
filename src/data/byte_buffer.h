/* Bytes that grow at their end. */
#ifndef TPK_DATA_BYTE_BUFFER_H
#define TPK_DATA_BYTE_BUFFER_H

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* A zeroed buffer is empty. tpk_release(buffer.bytes) frees it. */
typedef struct {
    char *bytes;
    size_t size, capacity;
} byte_buffer;

/* Makes room for `extra` bytes after the end, and one more. */
static inline tpk_status reserve_bytes(byte_buffer *buffer, size_t extra) {
    if (extra < buffer->capacity - buffer->size)
        return TPK_OK;
    const size_t capacity = buffer->size + (extra > buffer->size ? extra : buffer->size) + 1;
    char *larger = capacity > extra ? tpk_reallocate(buffer->bytes, capacity, 1) : NULL;
    if (!larger)
        return TPK_OUT_OF_MEMORY();
    buffer->bytes = larger;
    buffer->capacity = capacity;
    return TPK_OK;
}

/* Leaves a NUL after the end. */
static inline tpk_status append_bytes(byte_buffer *buffer, const void *bytes, size_t size) {
    TPK_TRY(reserve_bytes(buffer, size));
    if (size > 0)
        memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return TPK_OK;
}

#endif
