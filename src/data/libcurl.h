/* libcurl, opened on demand: linking it adds about 7 ms and 6 MiB to every program's start. */
#ifndef TPK_DATA_LIBCURL_H
#define TPK_DATA_LIBCURL_H

#include <curl/curl.h>

#include "base/error.h"

enum { MAX_REDIRECTS = 10 };

/* Each is the function of that name with curl_ in front. */
typedef struct {
    CURL *(*easy_init)(void);
    CURLcode (*easy_setopt)(CURL *, CURLoption, ...);
    CURLcode (*easy_getinfo)(CURL *, CURLINFO, ...);
    CURLcode (*easy_perform)(CURL *);
    void (*easy_cleanup)(CURL *);
    const char *(*easy_strerror)(CURLcode);
    CURLM *(*multi_init)(void);
    CURLMcode (*multi_add_handle)(CURLM *, CURL *);
    CURLMcode (*multi_remove_handle)(CURLM *, CURL *);
    CURLMcode (*multi_perform)(CURLM *, int *);
    CURLMcode (*multi_poll)(CURLM *, struct curl_waitfd *, unsigned, int, int *);
    CURLMsg *(*multi_info_read)(CURLM *, int *);
    CURLMcode (*multi_cleanup)(CURLM *);
    CURLU *(*url)(void);
    CURLUcode (*url_set)(CURLU *, CURLUPart, const char *, unsigned);
    CURLUcode (*url_get)(CURLU *, CURLUPart, char **, unsigned);
    void (*url_cleanup)(CURLU *);
    void (*free)(void *);
} curl_functions;

/* Opens the shared library `name`, or for NULL tries its usual names. TPK_ERROR_UNSUPPORTED if it is missing.
 */
tpk_status tpk_open_libcurl(const char *name, curl_functions *curl);

/* A handle for `url` that raises no signals and writes the reason for a failure in `reason`. */
tpk_status tpk_new_curl_handle(const curl_functions *curl, const char *url, char reason[CURL_ERROR_SIZE],
                               CURL **handle);

#endif
