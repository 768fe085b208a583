/* The server that a URL leads to. */
#ifndef TPK_FILES_HTTP_ORIGIN_H
#define TPK_FILES_HTTP_ORIGIN_H

#include "files/libcurl.h"

typedef struct {
    char text[320]; /* scheme://host:port */
    bool is_encrypted, is_loopback;
} http_origin;

/* Parses as libcurl will when it connects. False unless the URL is valid, and http or https. */
bool tpk_find_origin(const curl_functions *curl, const char *url, http_origin *origin);

#endif
