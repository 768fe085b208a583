/* Cloud Storage's resumable uploads. A session takes the object in chunks, and after a failure says how much
 * it has. The last chunk brings the total size and an MD5, and only then does the object replace an older
 * one. */
#include <inttypes.h>
#include <nettle/base64.h>
#include <nettle/md5.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/saved_error.h"
#include "files/cloud_storage.h"
#include "files/http.h"
#include "tpukeras/remote.h"

/* Every chunk but the last must be a multiple of 256 KiB. */
enum { CHUNK_BYTES = 8 << 20, RESUME_INCOMPLETE = 308 };

struct cloud_upload {
    http_client *client;
    arena memory;
    const char *session; /* A URL that stands in for the token. */
    byte_buffer pending;
    int64_t stored; /* How many bytes the server has, which is where the pending ones start. */
    struct md5_ctx hash;
    char hash_header[64]; /* Empty until the commit. */
    bool complete;
};

static tpk_status start_session(cloud_upload *self, const char *url) {
    long code = 0;
    TPK_TRY(tpk_http_send(self->client, &(http_request){"POST", url, .to_cloud_storage = true}, &code));
    const char *session = tpk_http_header(self->client, "Location");
    if (code / 100 != 2 || !session)
        return tpk_http_refusal(self->client, code);
    self->session = tpk_arena_format(&self->memory, "%s", session);
    return self->session ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status start_upload(cloud_upload *self, const char *path) {
    if (!is_in_cloud_storage(path))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "cannot write %s: of remote files, only those at gs:// can be written", path);
    const char *url = NULL, *kept = tpk_arena_format(&self->memory, "%s", path);
    if (!kept)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_cloud_upload_url(&self->memory, path, &url));
    TPK_TRY(tpk_http_new("write", kept, &self->client));
    for (tpk_status status = TPK_OK; (status = start_session(self, url)) != TPK_OK;)
        if (!tpk_http_wait_to_retry(self->client))
            return status;
    tpk_http_note_progress(self->client);
    md5_init(&self->hash);
    return TPK_OK;
}

tpk_status tpk_upload_open(const char *path, cloud_upload **opened) {
    cloud_upload *upload = tpk_allocate(1, sizeof *upload);
    if (!upload)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = start_upload(upload, path);
    if (status == TPK_OK)
        *opened = upload;
    else
        tpk_upload_free(upload);
    return status;
}

/* Drops the pending bytes that the server has kept, which may be fewer than were sent. */
static tpk_status take_receipt(cloud_upload *self) {
    const char *range = tpk_http_header(self->client, "Range"), *dash = range ? strchr(range, '-') : NULL;
    const int64_t last = dash ? strtoll(dash + 1, NULL, 10) : -1;
    if (last < self->stored - 1 || last >= self->stored + (int64_t)self->pending.size)
        return tpk_http_fail(self->client, TPK_ERROR_IO, "the server has lost its place in the upload");
    const size_t kept = (size_t)(last + 1 - self->stored);
    if (kept > 0) {
        self->pending.size -= kept;
        memmove(self->pending.bytes, self->pending.bytes + kept, self->pending.size);
        self->stored = last + 1;
        tpk_http_note_progress(self->client);
    }
    return TPK_OK;
}

/* With no bytes, it only asks how many the server has. */
static tpk_status send_chunk(cloud_upload *self, size_t size, bool is_last) {
    char range[96] = "Content-Range: bytes */", total[24] = "*";
    if (size > 0)
        snprintf(range, sizeof range, "Content-Range: bytes %" PRId64 "-%" PRId64 "/", self->stored,
                 self->stored + (int64_t)size - 1);
    if (is_last)
        snprintf(total, sizeof total, "%" PRId64, self->stored + (int64_t)size);
    snprintf(range + strlen(range), sizeof range - strlen(range), "%s", total);
    const http_request request = {"PUT", self->session,
                                  .headers = {range, is_last ? self->hash_header : NULL},
                                  .body = self->pending.bytes, .body_size = size};
    long code = 0;
    TPK_TRY(tpk_http_send(self->client, &request, &code));
    self->complete = (code == 200 || code == 201) && self->hash_header[0];
    if (self->complete)
        return TPK_OK;
    if (code != RESUME_INCOMPLETE)
        return tpk_http_refusal(self->client, code);
    const int64_t before = self->stored;
    TPK_TRY(take_receipt(self));
    /* A chunk that came to nothing counts as a failure, or this could go on for ever. */
    return self->stored == before && (size > 0 || is_last)
               ? tpk_http_fail_for_now(self->client, "the server kept none of a chunk")
               : TPK_OK;
}

/* Until the commit, it holds back at least a byte for the last chunk. */
static tpk_status send_pending(cloud_upload *self) {
    const bool committing = self->hash_header[0];
    for (bool unsure = false; committing ? !self->complete : self->pending.size > CHUNK_BYTES;) {
        const tpk_status status =
            unsure ? send_chunk(self, 0, false)
                   : send_chunk(self, committing ? self->pending.size : CHUNK_BYTES, committing);
        unsure = status != TPK_OK;
        if (unsure && !tpk_http_wait_to_retry(self->client))
            return status;
    }
    return TPK_OK;
}

tpk_status tpk_upload_write(cloud_upload *upload, const void *bytes, size_t size) {
    md5_update(&upload->hash, size, bytes);
    for (size_t done = 0, piece = 0; done < size; done += piece) {
        const size_t room = CHUNK_BYTES + 1 - upload->pending.size;
        piece = size - done < room ? size - done : room;
        TPK_TRY(append_bytes(&upload->pending, (const char *)bytes + done, piece));
        TPK_TRY(send_pending(upload));
    }
    return TPK_OK;
}

tpk_status tpk_upload_commit(cloud_upload *upload) {
    uint8_t digest[MD5_DIGEST_SIZE];
    char text[BASE64_ENCODE_RAW_LENGTH(MD5_DIGEST_SIZE) + 1] = "";
    md5_digest(&upload->hash, sizeof digest, digest);
    base64_encode_raw(text, sizeof digest, digest);
    snprintf(upload->hash_header, sizeof upload->hash_header, "X-Goog-Hash: md5=%s", text);
    return send_pending(upload);
}

/* A session that cannot be cancelled expires by itself. */
void tpk_upload_free(cloud_upload *upload) {
    if (!upload)
        return;
    if (upload->session && !upload->complete) {
        saved_error error;
        save_error(&error);
        long code = 0;
        tpk_http_send(upload->client, &(http_request){.method = "DELETE", .url = upload->session}, &code);
        restore_error(&error, TPK_OK);
    }
    tpk_http_free(upload->client);
    tpk_release(upload->pending.bytes);
    tpk_arena_clear(&upload->memory);
    tpk_release(upload);
}

tpk_status tpk_remote_check_writable(const char *path) {
    if (!path)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_remote_check_writable needs a path");
    cloud_upload *upload = NULL;
    TPK_TRY(tpk_upload_open(path, &upload));
    tpk_upload_free(upload);
    return TPK_OK;
}
