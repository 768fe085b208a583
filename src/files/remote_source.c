/* The bytes of a URL or an object. When the connection breaks it asks for the rest, of the same version. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "files/byte_source.h"
#include "files/cloud_storage.h"
#include "files/http.h"

typedef struct {
    byte_source source;
    http_client *client;
    arena memory;
    http_request request;
    int64_t offset;      /* Of the next byte. */
    const char *version; /* Of the bytes given so far; "" if the server does not say. */
    bool connected, has_given;
} remote_source;

static const char *version_of_reply(const http_client *client) {
    static const char *const headers[] = {"X-Goog-Generation", "ETag", "Last-Modified"};
    for (size_t i = 0; i < TPK_COUNT(headers); i++)
        if (tpk_http_header(client, headers[i]))
            return tpk_http_header(client, headers[i]);
    return "";
}

static tpk_status fail_as_changed(remote_source *self) {
    return tpk_http_fail(self->client, TPK_ERROR_IO, "it changed while it was being read, at byte %" PRId64,
                         self->offset);
}

static tpk_status fail_as_short(remote_source *self) {
    return self->has_given
               ? fail_as_changed(self)
               : tpk_http_fail(self->client, TPK_ERROR_FORMAT, "it ends before byte %" PRId64, self->offset);
}

static tpk_status check_version(remote_source *self) {
    const char *version = version_of_reply(self->client);
    if (self->has_given && !self->version[0])
        return tpk_http_fail(self->client, TPK_ERROR_IO,
                             "the connection broke at byte %" PRId64
                             ", and the server gives no ETag or date by which to resume",
                             self->offset);
    if (self->has_given)
        return strcmp(version, self->version) == 0 ? TPK_OK : fail_as_changed(self);
    self->version = tpk_arena_format(&self->memory, "%s", version);
    return self->version ? TPK_OK : TPK_OUT_OF_MEMORY();
}

/* The range starts a byte early, since one that starts at the very end would be refused. A server may ignore
 * it, as Cloud Storage does when it decompresses an object. */
static tpk_status connect_at_offset(remote_source *self) {
    char range[48];
    snprintf(range, sizeof range, "Range: bytes=%" PRId64 "-", self->offset - 1);
    http_request request = self->request;
    request.headers[0] = self->offset > 0 ? range : NULL;
    long code = 0;
    TPK_TRY(tpk_http_send(self->client, &request, &code));
    if (code == 416)
        return fail_as_short(self);
    if (code != 200 && code != 206)
        return tpk_http_refusal(self->client, code);
    TPK_TRY(check_version(self));
    const char *given = tpk_http_header(self->client, "Content-Range");
    const char *digits = given ? strpbrk(given, "0123456789") : NULL;
    int64_t at = code == 200 ? 0 : digits ? strtoll(digits, NULL, 10) : INT64_MAX;
    if (at > self->offset)
        return tpk_http_fail(self->client, TPK_ERROR_IO, "the server sent another range than was asked for");
    for (size_t got = 0; at < self->offset; at += (int64_t)got) {
        TPK_TRY(tpk_http_read(self->client, NULL, (size_t)(self->offset - at), &got));
        if (got == 0)
            return fail_as_short(self);
    }
    self->connected = true;
    return TPK_OK;
}

/* A server may end a range before the file's end, which it names after the slash. */
static bool has_more(const remote_source *self) {
    const char *range = tpk_http_header(self->client, "Content-Range");
    const char *slash = range ? strchr(range, '/') : NULL;
    return slash && strtoll(slash + 1, NULL, 10) > self->offset;
}

static tpk_status try_reading(remote_source *self, void *bytes, size_t size, size_t *got) {
    if (!self->connected)
        TPK_TRY(connect_at_offset(self));
    TPK_TRY(tpk_http_read(self->client, bytes, size, got));
    return *got == 0 && size > 0 && has_more(self)
               ? tpk_http_fail_for_now(self->client, "the server sent only a part")
               : TPK_OK;
}

/* A size of 0 only connects. */
static tpk_status read_remote(byte_source *source, void *bytes, size_t size, size_t *got) {
    remote_source *self = (remote_source *)source;
    *got = 0;
    for (tpk_status status = TPK_OK; (status = try_reading(self, bytes, size, got)) != TPK_OK;) {
        self->connected = false;
        if (!tpk_http_wait_to_retry(self->client))
            return status;
    }
    self->offset += (int64_t)*got;
    self->has_given |= *got > 0;
    if (*got > 0)
        tpk_http_note_progress(self->client);
    return TPK_OK;
}

static void close_remote(byte_source *source) {
    remote_source *self = (remote_source *)source;
    tpk_http_free(self->client);
    tpk_arena_clear(&self->memory);
    tpk_release(self);
}

static tpk_status start_reading(remote_source *self, const char *path) {
    self->request = (http_request){.url = path, .to_cloud_storage = is_in_cloud_storage(path)};
    if (self->request.to_cloud_storage)
        TPK_TRY(tpk_cloud_download_url(&self->memory, path, &self->request.url));
    TPK_TRY(tpk_http_new("read", path, &self->client));
    size_t got = 0;
    return read_remote(&self->source, NULL, 0, &got);
}

tpk_status tpk_open_remote_source(const char *path, int64_t offset, byte_source **source, int64_t *reached) {
    remote_source *self = tpk_allocate(1, sizeof *self);
    if (!self)
        return TPK_OUT_OF_MEMORY();
    *self = (remote_source){.source = {read_remote, close_remote}, .offset = offset};
    const tpk_status status = start_reading(self, path);
    if (status == TPK_OK)
        *source = &self->source;
    else
        close_remote(&self->source);
    *reached = offset;
    return status;
}
