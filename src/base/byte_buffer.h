/* Bytes that grow at their end. */
#ifndef TPK_BASE_BYTE_BUFFER_H
#define TPK_BASE_BYTE_BUFFER_H

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* A zeroed buffer is empty. tpk_release(buffer.bytes) frees it. */
typedef struct {
    char *bytes;
    size_t size, capacity;
} byte_buffer;

/* Makes room for `extra` bytes after the end, and one more. */
static inline tpk_status reserve_bytes(byte_buffer *self, size_t extra) {
    if (extra < self->capacity - self->size)
        return TPK_OK;
    const size_t capacity = self->size + (extra > self->size ? extra : self->size) + 1;
    char *larger = capacity > extra ? tpk_reallocate(self->bytes, capacity, 1) : NULL;
    if (!larger)
        return TPK_OUT_OF_MEMORY();
    self->bytes = larger;
    self->capacity = capacity;
    return TPK_OK;
}

/* Leaves a NUL after the end. */
static inline tpk_status append_bytes(byte_buffer *self, const void *bytes, size_t size) {
    TPK_TRY(reserve_bytes(self, size));
    if (size > 0)
        memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    self->bytes[self->size] = '\0';
    return TPK_OK;
}

#endif
