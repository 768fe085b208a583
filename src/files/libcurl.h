/* libcurl, opened on demand: linking it adds about 7 ms and 6 MiB to every program's start. */
#ifndef TPK_FILES_LIBCURL_H
#define TPK_FILES_LIBCURL_H

#include <curl/curl.h>

#include "base/error.h"

enum { MAX_REDIRECTS = 10 };

/* Each is the function of that name with curl_ in front. */
// clang-format off
#define LIBCURL_FUNCTIONS(X) \
    X(easy_cleanup) \
    X(easy_getinfo) \
    X(easy_init) \
    X(easy_perform) \
    X(easy_setopt) \
    X(easy_strerror) \
    X(free) \
    X(multi_add_handle) \
    X(multi_cleanup) \
    X(multi_info_read) \
    X(multi_init) \
    X(multi_perform) \
    X(multi_poll) \
    X(multi_remove_handle) \
    X(url) \
    X(url_cleanup) \
    X(url_get) \
    X(url_set)
// clang-format on

typedef struct {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the name is being declared.
#define POINTER(name) __typeof__(curl_##name) *name;
    LIBCURL_FUNCTIONS(POINTER)
#undef POINTER
} curl_functions;

/* Opens the library `name`, or for NULL tries its usual names. TPK_ERROR_UNSUPPORTED if it is missing. */
tpk_status tpk_open_libcurl(const char *name, curl_functions *curl);

/* A handle for `url` that raises no signals and writes the reason for a failure in `reason`. */
tpk_status tpk_new_curl_handle(const curl_functions *curl, const char *url, char reason[CURL_ERROR_SIZE],
                               CURL **handle);

#endif
