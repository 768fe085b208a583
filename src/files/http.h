/* HTTP requests whose replies are read as they arrive, and the rules for tokens, redirects and retries. */
#ifndef TPK_FILES_HTTP_H
#define TPK_FILES_HTTP_H

#include "base/byte_buffer.h"

/* One request after another on behalf of a file. Messages name that file, and no URL that a server gave,
 * since it may hold a secret. */
typedef struct http_client http_client;

enum { MAX_REQUEST_HEADERS = 2 };

typedef struct {
    const char *method; /* NULL for GET, which alone follows redirects. */
    const char *url;
    bool to_cloud_storage; /* Its token goes to the origin of `url`. Otherwise the web's goes to its own. */
    const char *headers[MAX_REQUEST_HEADERS];
    const void *body;
    size_t body_size;
} http_request;

/* `action` and `path` make messages such as "cannot read gs://a/b". Both are borrowed. */
tpk_status tpk_http_new(const char *action, const char *path, http_client **client);
void tpk_http_free(http_client *client); /* Takes NULL. */

/* Sends a request once, and waits for the reply's status code, whichever it is. */
tpk_status tpk_http_send(http_client *client, const http_request *request, long *code);

/* A header of that reply, until the next request. NULL if it has none. */
const char *tpk_http_header(const http_client *client, const char *name);

/* Gives at least one byte of its body, or none at the end or with a failure. NULL `bytes` drops them. */
tpk_status tpk_http_read(http_client *client, void *bytes, size_t size, size_t *got);

/* Replaces the buffer's contents with the rest of the body and a NUL. */
tpk_status tpk_http_read_all(http_client *client, size_t max_bytes, byte_buffer *body);

/* Fails for a reply with an unwanted code, with the server's reason and what the user can do. */
tpk_status tpk_http_refusal(http_client *client, long code);

/* Fails in a way that no retry would mend. */
tpk_status tpk_http_fail(http_client *client, tpk_status status, const char *format, ...) TPK_PRINTF(3, 4);

/* Fails in a way that a retry may mend. */
tpk_status tpk_http_fail_for_now(http_client *client, const char *reason);

/* After one of those has failed: if the cause may pass and retries are left, waits and returns true. */
bool tpk_http_wait_to_retry(http_client *client);

/* Notes that the file's bytes have moved, so that the retries and their delays start again. */
void tpk_http_note_progress(http_client *client);

#endif
