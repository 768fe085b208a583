/* A data set's local gzip file: telling it from others, and reading it. */
#ifndef TPK_FILES_GZIP_FILE_H
#define TPK_FILES_GZIP_FILE_H

#include "base/error.h"

/* What tells one archive from another without reading it. */
typedef struct {
    int64_t size, modified_seconds, modified_nanoseconds;
    uint8_t trailer[8]; /* gzip ends with the CRC-32 and the length of what it holds. */
} gzip_identity;

/* TPK_ERROR_NOT_FOUND if there is no such file. One that is not gzip is refused as what it is. */
tpk_status tpk_gzip_identify(const char *path, gzip_identity *identity);

typedef struct {
    struct gzFile_s *zlib; /* NULL unless it is open. */
    const char *path;      /* Borrowed. */
} gzip_file;

tpk_status tpk_gzip_open(const char *path, gzip_file *file);
void tpk_gzip_close(gzip_file file);

/* `*got` is less than `size` only at the end. Only a read that reaches the end checks the checksum. */
tpk_status tpk_gzip_read(gzip_file file, void *bytes, int size, int *got);

/* Extends gzip's CRC-32 of the bytes so far, which is 0 at the start. */
uint32_t tpk_gzip_crc(uint32_t crc, const void *bytes, size_t size);

#endif
