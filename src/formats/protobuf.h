/* Parsing protobuf messages. */
#ifndef TPK_FORMATS_PROTOBUF_H
#define TPK_FORMATS_PROTOBUF_H

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"
#include "formats/byte_span.h"

/* Parses a protobuf message into `memory`. `what` names it if it is malformed. */
tpk_status tpk_unpack_message(const ProtobufCMessageDescriptor *type, byte_span packed, const char *what,
                              arena *memory, void **message);

#endif
