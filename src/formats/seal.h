/* The seal that ends each file we write: a marker, and a checksum of every byte before it. It is checked
 * before any parser sees the file. libhdf5 ignores it, and in a zip it is the archive's comment. */
#ifndef TPK_FORMATS_SEAL_H
#define TPK_FORMATS_SEAL_H

#include "base/error.h"

#define SEAL_MARKER "libtpukeras checksum, CRC-64/XZ: "
enum { SEAL_DIGITS = 16, SEAL_BYTES = sizeof SEAL_MARKER - 1 + SEAL_DIGITS };

/* Overwrites the last SEAL_BYTES of a file with its seal. */
void tpk_write_seal(uint8_t *bytes, size_t size);

/* Refuses a file whose seal does not match it. A file without one passes. */
tpk_status tpk_check_seal(const char *name, const uint8_t *bytes, size_t size, bool *is_sealed);

#endif
