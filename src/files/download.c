/* Downloading a file whose checksum is known. */
#include "files/download.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

#include "base/file.h"
#include "files/libcurl.h"

enum { STALLED_BYTES_PER_SECOND = 1024 };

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
    CURL *handle = NULL;
    char reason[CURL_ERROR_SIZE];
    TPK_TRY(tpk_new_curl_handle(curl, job->request->url, reason, &handle));
    curl->easy_setopt(handle, CURLOPT_FAILONERROR, 1L);
    curl->easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl->easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl->easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, job->request->stall_seconds);
    curl->easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, job->request->stall_seconds);
    curl->easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, (long)STALLED_BYTES_PER_SECOND);
    curl->easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl->easy_setopt(handle, CURLOPT_WRITEDATA, job);
    const CURLcode result = curl->easy_perform(handle);
    curl->easy_cleanup(handle);
    if (result == CURLE_OK || job->status != TPK_OK)
        return job->status;
    return TPK_FAIL(TPK_ERROR_IO, "cannot download %s: %s", job->request->url,
                    reason[0] ? reason : curl->easy_strerror(result));
}

static tpk_status check_hash(transfer *job) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&job->hash, sizeof digest, digest);
    char found[2 * sizeof digest + 1] = "";
    base16_encode_update(found, sizeof digest, digest);
    if (strcmp(found, job->request->sha256) == 0)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_FORMAT, "the %zu bytes from %s have the SHA-256 %s, not %s", job->received,
                    job->request->url, found, job->request->sha256);
}

tpk_status tpk_download(const download_request *request, const char *path) {
    curl_functions curl;
    TPK_TRY(tpk_open_libcurl(request->libcurl, &curl));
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
