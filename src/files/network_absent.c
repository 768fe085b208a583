/* What takes the place of download.c and http.c in a build without libcurl. */
#include "base/unused.h"
#include "files/download.h"
#include "files/http.h"

static tpk_status refuse(const char *action, const char *what) {
    return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                    "cannot %s %s: this libtpukeras was built without libcurl; use a local copy, or build it "
                    "again with -DTPUKERAS_CURL=ON",
                    action, what);
}

tpk_status tpk_download(const download_request *request, const char *path UNUSED) {
    return refuse("download", request->url);
}

tpk_status tpk_http_new(const char *action, const char *path, http_client **client UNUSED) {
    return refuse(action, path);
}

void tpk_http_free(http_client *client UNUSED) {
}

/* The rest need a client, and there is never one. */

tpk_status tpk_http_send(http_client *client UNUSED, const http_request *request UNUSED, long *code) {
    *code = 0;
    return TPK_ERROR_UNSUPPORTED;
}

const char *tpk_http_header(const http_client *client UNUSED, const char *name UNUSED) {
    return NULL;
}

tpk_status tpk_http_read(http_client *client UNUSED, void *bytes UNUSED, size_t size UNUSED, size_t *got) {
    *got = 0;
    return TPK_ERROR_UNSUPPORTED;
}

tpk_status tpk_http_read_all(http_client *client UNUSED, size_t max_bytes UNUSED, byte_buffer *body UNUSED) {
    return TPK_ERROR_UNSUPPORTED;
}

tpk_status tpk_http_refusal(http_client *client UNUSED, long code UNUSED) {
    return TPK_ERROR_UNSUPPORTED;
}

tpk_status tpk_http_fail(http_client *client UNUSED, tpk_status status, const char *format UNUSED, ...) {
    return status;
}

tpk_status tpk_http_fail_for_now(http_client *client UNUSED, const char *reason UNUSED) {
    return TPK_ERROR_UNSUPPORTED;
}

bool tpk_http_wait_to_retry(http_client *client UNUSED) {
    return false;
}

void tpk_http_note_progress(http_client *client UNUSED) {
}
