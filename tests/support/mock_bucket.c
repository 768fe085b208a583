/* A mock of Cloud Storage's JSON API: downloads, listings and resumable uploads. */
#include "support/mock_bucket.h"

#include <nettle/base64.h>
#include <nettle/md5.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tpukeras/remote.h"

enum { MAX_OBJECTS = 128, PAGE_OBJECTS = 3, QUANTUM = 256 << 10 };

/* An upload is an object that is not yet live. */
typedef struct {
    path_text name;
    char *bytes;
    size_t size;
    bool live, finished;
} object;

typedef struct {
    mock_bucket shown;
    pthread_mutex_t lock;
    object objects[MAX_OBJECTS]; /* A place here is a generation, and no version is freed before the end. */
    int count;
} storage;

static object *find_object(storage *self, const char *name) {
    for (int i = self->count - 1; i >= 0; i--)
        if (self->objects[i].live && strcmp(self->objects[i].name.text, name) == 0)
            return &self->objects[i];
    return NULL;
}

static object *add_object(storage *self, const char *name) {
    if (self->count == MAX_OBJECTS)
        fail_test("the mock bucket is full");
    object *added = &self->objects[self->count++];
    memmove(added->name.text, name, strlen(name) + 1);
    added->bytes = allocate(1, 1);
    return added;
}

static void extend(object *target, const void *bytes, size_t size) {
    char *longer = allocate((int64_t)(target->size + size + 1), 1);
    memcpy(longer, target->bytes, target->size);
    memcpy(longer + target->size, bytes, size);
    free(target->bytes);
    target->bytes = longer;
    target->size += size;
}

void put_object(mock_bucket *bucket, const char *name, const void *bytes, size_t size) {
    object *added = add_object((storage *)bucket, name);
    extend(added, bytes, size);
    added->live = true;
}

const char *object_bytes(mock_bucket *bucket, const char *name, size_t *size) {
    const object *found = find_object((storage *)bucket, name);
    *size = found ? found->size : 0;
    return found ? found->bytes : NULL;
}

/* The percent-decoded text after `key`, up to one of `ends`; "" if the key is not there. */
static path_text field(const web_request *request, const char *key, const char *ends) {
    path_text value = {""};
    const char *at = strstr(request->head, key);
    at = at ? at + strlen(key) : "";
    for (char *out = value.text; *at && !strchr(ends, *at); at += *at == '%' ? 3 : 1)
        *out++ = (char)(*at == '%' ? strtol((const char[]){at[1], at[2], 0}, NULL, 16) : *at);
    return value;
}

static bool reply(const web_request *request, int code, const char *headers, const char *text) {
    return web_reply(request, code, headers, text, strlen(text), strlen(text));
}

static bool download(storage *self, const web_request *request, const char *name, char fault) {
    const object *found = find_object(self, name);
    if (!found)
        return reply(request, 404, "", "No such object");
    if (fault == 'r')
        put_object(&self->shown, name, found->bytes, found->size);
    found = find_object(self, name);
    const path_text range = field(request, "Range: bytes=", "-");
    const bool partial = range.text[0] && fault != 'i';
    const size_t first = partial ? strtoul(range.text, NULL, 10) : 0;
    if (partial && first >= found->size)
        return reply(request, 416, "", "");
    char headers[256] = "";
    if (fault != 'v')
        snprintf(headers, sizeof headers, "%s: %td\r\n",
                 strstr(request->head, "/web/") ? "etag" : "x-goog-generation", found - self->objects);
    if (partial)
        snprintf(headers + strlen(headers), 128, "Content-Range: bytes %zu-%zu/%zu\r\n", first,
                 found->size - 1, found->size);
    const size_t size = found->size - first, sent = strchr("csv", fault) ? size / 2 : size;
    self->shown.bytes_moved += sent;
    pthread_mutex_unlock(&self->lock);
    const bool whole = web_reply(request, partial ? 206 : 200, headers, found->bytes + first, size, sent);
    if (fault == 's')
        web_stall(request);
    pthread_mutex_lock(&self->lock);
    return whole;
}

/* A page covers a few generations, so some are empty. Its token needs encoding, as Google's do. */
static bool list(storage *self, const web_request *request) {
    const path_text prefix = field(request, "prefix=", "& ");
    const bool shallow = strcmp(field(request, "delimiter=", "& ").text, "/") == 0;
    const int first = (int)strtol(field(request, "pageToken=%2B%3D", "& ").text, NULL, 10);
    char page[8192] = "{\"items\": [", *end = page + strlen(page);
    for (int i = first; i < first + PAGE_OBJECTS && i < self->count; i++) {
        const char *name = self->objects[i].name.text;
        if (find_object(self, name) == &self->objects[i] && strstr(name, prefix.text) == name &&
            !(shallow && strchr(name + strlen(prefix.text), '/')))
            end += snprintf(end, 1100, "%s{\"name\": \"%s\"}", end[-1] == '[' ? "" : ", ", name);
    }
    snprintf(end, 64, first + PAGE_OBJECTS < self->count ? "], \"nextPageToken\": \"+=%d\"}" : "]}",
             first + PAGE_OBJECTS);
    return reply(request, 200, "", page);
}

static bool has_md5(const object *upload, const char *expected) {
    struct md5_ctx hash;
    uint8_t digest[MD5_DIGEST_SIZE];
    char text[32] = "";
    md5_init(&hash);
    md5_update(&hash, upload->size, (const uint8_t *)upload->bytes);
    md5_digest(&hash, sizeof digest, digest);
    base64_encode_raw(text, sizeof digest, digest);
    return strcmp(text, expected) == 0;
}

static bool continue_upload(storage *self, const web_request *request, char fault) {
    object *upload = &self->objects[strtol(field(request, "/session/", " ").text, NULL, 10)];
    if (strstr(request->head, "DELETE ") == request->head) {
        self->shown.open_uploads--;
        return reply(request, 499, "", "");
    }
    const path_text range = field(request, "Content-Range: bytes ", "\r");
    const char *total = strchr(range.text, '/');
    const size_t first = strtoul(range.text, NULL, 10),
                 end = first + (fault == 'h' ? request->body_size / 2 : request->body_size);
    if (!total || first > upload->size || (total[1] == '*' && request->body_size % QUANTUM))
        return reply(request, 400, "", "Invalid Content-Range");
    if (end > upload->size) /* Bytes that it has already are ignored. */
        extend(upload, request->body + (upload->size - first), end - upload->size);
    upload->bytes[0] = (char)(upload->bytes[0] ^ (fault == 'x'));
    self->shown.bytes_moved += request->body_size;
    if (!upload->finished && total[1] != '*' && strtoul(total + 1, NULL, 10) == upload->size) {
        if (!has_md5(upload, field(request, "X-Goog-Hash: md5=", "\r").text))
            return reply(request, 400, "", "{\"error\": {\"message\": \"The MD5 hash differs\"}}");
        upload->finished = true;
        self->shown.open_uploads--;
        put_object(&self->shown, upload->name.text, upload->bytes, upload->size);
    }
    char kept[64] = "";
    if (upload->size > 0)
        snprintf(kept, sizeof kept, "Range: bytes=0-%zu\r\n", upload->size - 1);
    return fault != 'l' && reply(request, fault == 'k' ? 503 : upload->finished ? 200 : 308, kept, "");
}

static bool route(storage *self, const web_request *request) {
    mock_bucket *shown = &self->shown;
    const char *head = request->head, fault = (char)(*shown->faults ? *shown->faults++ : '.');
    const path_text token = field(request, "Authorization: Bearer ", "\r");
    char location[sizeof(path_text) + 32];
    shown->tokens_seen += token.text[0] != '\0';
    if (fault == 'b' || fault == 't')
        return reply(request, fault == 'b' ? 503 : 429, "", "{\"error\": {\"message\": \"Try later\"}}");
    if (strstr(head, " /session/"))
        return continue_upload(self, request, fault);
    if (shown->token && strcmp(token.text, shown->token) != 0)
        return reply(request, 401, "", "{\"error\": {\"code\": 401, \"message\": \"Invalid Credentials\"}}");
    if (strstr(head, "GET /to/")) {
        snprintf(location, sizeof location, "Location: %s\r\n", field(request, "/to/", " ").text);
        return reply(request, 302, location, "Moved");
    }
    if (strstr(head, "GET /web/"))
        return download(self, request, field(request, "/web/", " ").text, fault);
    if (strstr(head, "GET /download/storage/v1/b/bucket/o/") && strstr(head, "?alt=media "))
        return download(self, request, field(request, "/o/", "/?").text, fault);
    if (strstr(head, "GET /storage/v1/b/bucket/o?"))
        return list(self, request);
    if (!strstr(head, "POST /upload/storage/v1/b/bucket/o?uploadType=resumable&"))
        return reply(request, 404, "",
                     "{\"error\": {\"message\": \"The specified bucket does not exist.\"}}");
    shown->open_uploads++;
    snprintf(location, sizeof location, "Location: %s/session/%td\r\n", shown->origin,
             add_object(self, field(request, "name=", "& ").text) - self->objects);
    return reply(request, 200, location, "");
}

static bool handle(const web_request *request, void *context) {
    storage *self = context;
    pthread_mutex_lock(&self->lock);
    const bool kept = route(self, request);
    pthread_mutex_unlock(&self->lock);
    return kept;
}

mock_bucket *start_bucket(void) {
    storage *self = allocate(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    self->shown.faults = "";
    self->shown.server = start_web_server(handle, self);
    snprintf(self->shown.origin, sizeof self->shown.origin, "http://127.0.0.1:%d",
             web_port(self->shown.server));
    setenv("STORAGE_EMULATOR_HOST", self->shown.origin, 1);
    unsetenv("TPUKERAS_GCS_TOKEN");
    unsetenv("TPUKERAS_HTTPS_TOKEN");
    assert_ok(tpk_set_remote_options(TPK_OPTS(remote, .first_delay_seconds = 1e-3)));
    return &self->shown;
}

void stop_bucket(mock_bucket *bucket) {
    storage *self = (storage *)bucket;
    stop_web_server(bucket->server);
    for (int i = 0; i < self->count; i++)
        free(self->objects[i].bytes);
    free(self);
}
