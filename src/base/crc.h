/* Checksums: CRC-32C (Castagnoli), as in TensorFlow's files, and CRC-64/XZ. */
#ifndef TPK_BASE_CRC_H
#define TPK_BASE_CRC_H

#include <stddef.h>
#include <stdint.h>

/* Extends `crc`, the checksum of the bytes so far, which is 0 at the start. */
uint32_t tpk_crc32c(uint32_t crc, const void *bytes, size_t size);

/* What that does on a CPU without an instruction for it. */
uint32_t tpk_crc32c_by_table(uint32_t crc, const void *bytes, size_t size);

/* The form in which LevelDB and TensorFlow store a checksum. */
static inline uint32_t masked_crc(uint32_t crc) {
    return ((crc >> 15) | (crc << 17)) + 0xa282ead8U;
}

uint64_t tpk_crc64(const void *bytes, size_t size);

#endif
