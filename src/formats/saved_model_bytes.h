/* Taking numbers and messages from the bytes of a SavedModel's files, within bounds. */
#ifndef TPK_FORMATS_SAVED_MODEL_BYTES_H
#define TPK_FORMATS_SAVED_MODEL_BYTES_H

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} byte_span;

/* Each takes from the front of `rest`, and gives false if that is too short. */
bool tpk_take_bytes(byte_span *rest, uint64_t size, byte_span *taken);
bool tpk_take_varint(byte_span *rest, uint64_t *value);

/* Parses a protobuf message into `memory`. `what` names it if it is malformed. */
tpk_status tpk_unpack_message(const ProtobufCMessageDescriptor *type, byte_span packed, const char *what,
                              arena *memory, void **message);

#endif
