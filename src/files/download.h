/* Downloading a file whose checksum is known. */
#ifndef TPK_FILES_DOWNLOAD_H
#define TPK_FILES_DOWNLOAD_H

#include "base/error.h"

typedef struct {
    const char *url;
    const char *sha256; /* 64 lower-case hexadecimal digits. */
    size_t max_bytes;
    long stall_seconds;  /* How long to wait for a connection, or to put up with less than 1 KiB a second. */
    const char *libcurl; /* The shared library to open. NULL tries its usual names. */
} download_request;

/* Streams the file to `path`, which appears only if it is whole and has the checksum. Follows redirects and
 * libcurl's proxy variables. TPK_ERROR_UNSUPPORTED means that libcurl is not installed. */
tpk_status tpk_download(const download_request *request, const char *path);

#endif
