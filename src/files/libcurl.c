/* Opening libcurl. */
#include "files/libcurl.h"

#include <pthread.h>

#include "base/shared_library.h"
#include "base/sizes.h"

#define FUNCTION(name) {"curl_" #name, offsetof(curl_functions, name)},

static const library_function functions[] = {LIBCURL_FUNCTIONS(FUNCTION)};

tpk_status tpk_open_libcurl(const char *name, curl_functions *curl) {
    return tpk_open_shared_library(&(shared_library){
        .files = {name ? name : "libcurl.so.4", name ? NULL : "libcurl-gnutls.so.4"},
        .need = "using the network needs libcurl 7.66 or later (Debian's libcurl4)",
        .functions = functions,
        .function_count = TPK_COUNT(functions),
        .table = curl,
    });
}

/* The first handle sets up libcurl's globals, which before version 7.84 only one thread may do. */
tpk_status tpk_new_curl_handle(const curl_functions *curl, const char *url, char reason[CURL_ERROR_SIZE],
                               CURL **handle) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    *handle = curl->easy_init();
    pthread_mutex_unlock(&lock);
    if (!*handle)
        return TPK_FAIL(TPK_ERROR_IO, "libcurl did not start");
    reason[0] = '\0';
    curl->easy_setopt(*handle, CURLOPT_ERRORBUFFER, reason);
    curl->easy_setopt(*handle, CURLOPT_URL, url);
    curl->easy_setopt(*handle, CURLOPT_USERAGENT, "libtpukeras/" TPK_VERSION);
    curl->easy_setopt(*handle, CURLOPT_NOSIGNAL, 1L);
    return TPK_OK;
}
