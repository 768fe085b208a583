/* The addresses of Cloud Storage's objects, and listing them. */
#include "files/cloud_storage.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/config_json.h"
#include "files/http.h"

enum { MAX_PAGE_BYTES = 16 << 20 };

#define LOWER_AND_DIGITS "abcdefghijklmnopqrstuvwxyz0123456789"

typedef struct {
    const char *endpoint, *bucket, *name;
} object_address;

/* Percent-encodes the first `length` bytes. NULL if out of memory. */
static const char *encoded(arena *memory, const char *text, size_t length) {
    char *result = tpk_arena_allocate(memory, length + 1, 3), *out = result;
    for (size_t i = 0; result && i < length; i++)
        out += snprintf(out, 4,
                        strchr(LOWER_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ-._~", text[i]) ? "%c" : "%%%02X",
                        (uint8_t)text[i]);
    return result;
}

/* As in Google's own clients, the emulator's scheme may be left out. */
static const char *find_endpoint(arena *memory) {
    const char *host = getenv("STORAGE_EMULATOR_HOST");
    if (!host || !host[0])
        return "https://storage.googleapis.com";
    const int length = (int)strlen(host) - (host[strlen(host) - 1] == '/');
    return tpk_arena_format(memory, "%s%.*s", strstr(host, "://") ? "" : "http://", length, host);
}

static tpk_status find_address(arena *memory, const char *path, object_address *address) {
    const char *bucket = path + strlen("gs://");
    const size_t length = strspn(bucket, LOWER_AND_DIGITS "-._");
    if (!strspn(bucket, LOWER_AND_DIGITS) || (bucket[length] && bucket[length] != '/'))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "%s: a bucket's name is of lower-case letters, digits, dots, hyphens and underscores",
                        path);
    if (!bucket[length] || path[strlen(path) - 1] == '/')
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s names a bucket or a folder, not a file", path);
    *address = (object_address){find_endpoint(memory), tpk_arena_format(memory, "%.*s", (int)length, bucket),
                                bucket + length + 1};
    return address->endpoint && address->bucket ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_cloud_download_url(arena *memory, const char *path, const char **url) {
    object_address at;
    TPK_TRY(find_address(memory, path, &at));
    const char *name = encoded(memory, at.name, strlen(at.name));
    *url = name ? tpk_arena_format(memory, "%s/download/storage/v1/b/%s/o/%s?alt=media", at.endpoint,
                                   at.bucket, name)
                : NULL;
    return *url ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_cloud_upload_url(arena *memory, const char *path, const char **url) {
    object_address at;
    TPK_TRY(find_address(memory, path, &at));
    const char *name = encoded(memory, at.name, strlen(at.name));
    *url = name ? tpk_arena_format(memory, "%s/upload/storage/v1/b/%s/o?uploadType=resumable&name=%s",
                                   at.endpoint, at.bucket, name)
                : NULL;
    return *url ? TPK_OK : TPK_OUT_OF_MEMORY();
}

typedef struct {
    http_client *client;
    arena memory, page_memory;
    byte_buffer page;
    object_address at;
    const char *first_url;
    const char *token; /* Of the next page, encoded; "" for the first, and NULL after the last. */
} listing;

static tpk_status fetch_page(listing *self, const char *url) {
    long code = 0;
    TPK_TRY(tpk_http_send(self->client, &(http_request){.url = url, .to_cloud_storage = true}, &code));
    return code == 200 ? tpk_http_read_all(self->client, MAX_PAGE_BYTES, &self->page)
                       : tpk_http_refusal(self->client, code);
}

/* A page may be empty and still have another after it. */
static tpk_status list_page(listing *self, path_visitor visit, void *context) {
    tpk_arena_clear(&self->page_memory);
    const char *url = tpk_arena_format(&self->page_memory, "%s%s%s", self->first_url,
                                       self->token[0] ? "&pageToken=" : "", self->token);
    if (!url)
        return TPK_OUT_OF_MEMORY();
    for (tpk_status status = TPK_OK; (status = fetch_page(self, url)) != TPK_OK;)
        if (!tpk_http_wait_to_retry(self->client))
            return status;
    tpk_http_note_progress(self->client);
    config *page = NULL;
    const tpk_status parsed =
        tpk_config_from_json(&self->page_memory, self->page.bytes, "the listing", &page);
    if (parsed != TPK_OK)
        return tpk_http_fail(self->client, parsed == TPK_ERROR_MEMORY ? parsed : TPK_ERROR_IO, "%s",
                             tpk_last_error());
    const config *items = tpk_config_get(page, "items");
    for (const config *item = items ? items->first : NULL; item; item = item->next) {
        const char *name = tpk_config_get_string(item, "name");
        if (!name)
            return tpk_http_fail(self->client, TPK_ERROR_IO, "the listing has an object without a name");
        const char *path = tpk_arena_format(&self->page_memory, "gs://%s/%s", self->at.bucket, name);
        TPK_TRY(path ? visit(path, context) : TPK_OUT_OF_MEMORY());
    }
    const char *token = tpk_config_get_string(page, "nextPageToken"), *before = self->token;
    self->token = NULL;
    if (!token || !token[0])
        return TPK_OK;
    self->token = encoded(&self->memory, token, strlen(token));
    if (!self->token)
        return TPK_OUT_OF_MEMORY();
    return strcmp(self->token, before) != 0
               ? TPK_OK
               : tpk_http_fail(self->client, TPK_ERROR_IO, "the server repeats a page");
}

static tpk_status list_pages(listing *self, const char *pattern, path_visitor visit, void *context) {
    TPK_TRY(find_address(&self->memory, pattern, &self->at));
    TPK_TRY(tpk_http_new("list", pattern, &self->client));
    const size_t fixed = strcspn(self->at.name, "*?[\\");
    const char *prefix = encoded(&self->memory, self->at.name, fixed);
    /* A delimiter leaves out what is in deeper folders. */
    self->first_url =
        prefix ? tpk_arena_format(&self->memory,
                                  "%s/storage/v1/b/%s/o?fields=items(name),nextPageToken&prefix=%s%s",
                                  self->at.endpoint, self->at.bucket, prefix,
                                  strchr(self->at.name + fixed, '/') ? "" : "&delimiter=%2F")
               : NULL;
    if (!self->first_url)
        return TPK_OUT_OF_MEMORY();
    while (self->token)
        TPK_TRY(list_page(self, visit, context));
    return TPK_OK;
}

tpk_status tpk_cloud_list(const char *pattern, path_visitor visit, void *context) {
    listing self = {.token = ""};
    const tpk_status status = list_pages(&self, pattern, visit, context);
    tpk_http_free(self.client);
    tpk_release(self.page.bytes);
    tpk_arena_clear(&self.page_memory);
    tpk_arena_clear(&self.memory);
    return status;
}
