/* How a TFRecord file frames a record: its length in 8 bytes, a checksum of those, the record, and a checksum
 * of that. The checksums are masked CRC-32Cs, and all numbers are little-endian. */
#ifndef TPK_DATA_TFRECORD_FRAME_H
#define TPK_DATA_TFRECORD_FRAME_H

#include <endian.h>

#include "base/crc.h"

enum { LENGTH_BYTES = 8, CHECKSUM_BYTES = 4, HEADER_BYTES = LENGTH_BYTES + CHECKSUM_BYTES };

/* Protobuf's limit on a message. */
enum { MAX_RECORD_BYTES = INT32_MAX };

/* As it is stored. */
static inline uint32_t frame_checksum(const void *bytes, size_t size) {
    return htole32(masked_crc(tpk_crc32c(0, bytes, size)));
}

#endif
