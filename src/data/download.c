/* Downloading with libcurl, opened on demand: linking it adds about 7 ms and 6 MiB to every program's
 * start. */
#include "data/download.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <nettle/sha2.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"

enum { MAX_REDIRECTS = 10, STALLED_BYTES_PER_SECOND = 1024 };

typedef struct {
    CURL *(*init)(void);
    CURLcode (*setopt)(CURL *, CURLoption, ...);
    CURLcode (*perform)(CURL *);
    void (*cleanup)(CURL *);
    const char *(*strerror)(CURLcode);
} curl_functions;

/* ISO C has no cast from dlsym's result to a pointer to a function. */
static bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* The library stays loaded, since the TLS libraries under it register handlers for exit. */
static tpk_status open_libcurl(const char *name, curl_functions *curl) {
    void *library = dlopen(name ? name : "libcurl.so.4", RTLD_NOW);
    if (!library && !name)
        library = dlopen("libcurl-gnutls.so.4", RTLD_NOW);
    if (!library || !find_function(library, "curl_easy_init", &curl->init) ||
        !find_function(library, "curl_easy_setopt", &curl->setopt) ||
        !find_function(library, "curl_easy_perform", &curl->perform) ||
        !find_function(library, "curl_easy_cleanup", &curl->cleanup) ||
        !find_function(library, "curl_easy_strerror", &curl->strerror))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "downloading needs libcurl (Debian's libcurl4): %s",
                        dlerror());
    return TPK_OK;
}

/* The first handle sets up libcurl's globals, which before version 7.84 only one thread may do. */
static CURL *new_handle(const curl_functions *curl) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    CURL *handle = curl->init();
    pthread_mutex_unlock(&lock);
    return handle;
}

typedef struct {
    const download_request *request;
    atomic_file *file;
    struct sha256_ctx hash;
    size_t received;
    tpk_status status; /* Why `receive` stopped the transfer. */
} transfer;

static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    transfer *job = context;
    const size_t length = size * count;
    job->received += length;
    if (job->received > job->request->max_bytes)
        job->status = TPK_FAIL(TPK_ERROR_IO, "%s is larger than the %zu bytes expected", job->request->url,
                               job->request->max_bytes);
    else
        job->status = tpk_atomic_file_write(job->file, bytes, length);
    sha256_update(&job->hash, length, (const uint8_t *)bytes);
    return job->status == TPK_OK ? length : 0;
}

static tpk_status fetch(const curl_functions *curl, transfer *job) {
    CURL *handle = new_handle(curl);
    if (!handle)
        return TPK_FAIL(TPK_ERROR_IO, "libcurl did not start");
    char reason[CURL_ERROR_SIZE] = "";
    curl->setopt(handle, CURLOPT_ERRORBUFFER, reason);
    curl->setopt(handle, CURLOPT_URL, job->request->url);
    curl->setopt(handle, CURLOPT_USERAGENT, "libtpukeras/" TPK_VERSION);
    curl->setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl->setopt(handle, CURLOPT_FAILONERROR, 1L);
    curl->setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl->setopt(handle, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl->setopt(handle, CURLOPT_CONNECTTIMEOUT, job->request->stall_seconds);
    curl->setopt(handle, CURLOPT_LOW_SPEED_TIME, job->request->stall_seconds);
    curl->setopt(handle, CURLOPT_LOW_SPEED_LIMIT, (long)STALLED_BYTES_PER_SECOND);
    curl->setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl->setopt(handle, CURLOPT_WRITEDATA, job);
    const CURLcode result = curl->perform(handle);
    curl->cleanup(handle);
    if (result == CURLE_OK || job->status != TPK_OK)
        return job->status;
    return TPK_FAIL(TPK_ERROR_IO, "cannot download %s: %s", job->request->url,
                    reason[0] ? reason : curl->strerror(result));
}

static tpk_status check_hash(transfer *job) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&job->hash, sizeof digest, digest);
    char found[2 * sizeof digest + 1];
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(found + 2 * i, 3, "%02x", digest[i]);
    if (strcmp(found, job->request->sha256) == 0)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_FORMAT, "the %zu bytes from %s have the SHA-256 %s, not %s", job->received,
                    job->request->url, found, job->request->sha256);
}

tpk_status tpk_download(const download_request *request, const char *path) {
    curl_functions curl;
    TPK_TRY(open_libcurl(request->libcurl, &curl));
    transfer job = {.request = request};
    sha256_init(&job.hash);
    TPK_TRY(tpk_atomic_file_open(path, &job.file));
    tpk_status status = fetch(&curl, &job);
    if (status == TPK_OK)
        status = check_hash(&job);
    if (status == TPK_OK)
        return tpk_atomic_file_commit(job.file);
    tpk_atomic_file_discard(job.file);
    return status;
}
