/* protobuf-c on an arena. */
#include "formats/protobuf.h"

#include "base/unused.h"

/* protobuf-c gives NULL both for a malformed message and for a lack of memory; this tells them apart. */
typedef struct {
    arena *memory;
    bool exhausted;
} message_memory;

static void *allocate_part(void *context, size_t size) {
    message_memory *source = context;
    void *part = tpk_arena_allocate(source->memory, size, 1);
    source->exhausted |= !part;
    return part;
}

static void leave_to_arena(void *context UNUSED, void *part UNUSED) {
}

tpk_status tpk_unpack_message(const ProtobufCMessageDescriptor *type, byte_span packed, const char *what,
                              arena *memory, void **message) {
    message_memory source = {.memory = memory};
    ProtobufCAllocator allocator = {allocate_part, leave_to_arena, &source};
    *message = protobuf_c_message_unpack(type, &allocator, packed.size, packed.bytes);
    if (*message)
        return TPK_OK;
    return source.exhausted ? TPK_OUT_OF_MEMORY()
                            : TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: it is not a valid protobuf", what);
}
