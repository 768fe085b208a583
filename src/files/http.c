/* HTTP through libcurl's multi interface, which lets the reader decide when more bytes come. Redirects are
 * followed here and not by libcurl, so that the rules for tokens and for being offline hold at each hop. */
#include "files/http.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/config_json.h"
#include "base/sizes.h"
#include "base/text.h"
#include "files/folders.h"
#include "files/http_origin.h"
#include "files/remote_settings.h"

enum {
    MAX_IDLE_CONNECTIONS = 32,
    MAX_HEADER_BYTES = 1 << 18,
    MAX_REFUSAL_BYTES = 1 << 16,
    RECEIVE_BYTES = 1 << 16,
    MAX_DOUBLINGS = 6,
    MAX_RETRY_AFTER_SECONDS = 60,
    RETRIES_TO_REACH = 2 /* A server that has never answered is more likely mistyped than busy. */
};

struct http_client {
    curl_functions curl;
    const char *action, *path;
    CURLM *connections;
    /* The request under way. */
    CURL *transfer;
    arena memory;
    tpk_remote_options settings;
    struct curl_slist request_headers[MAX_REQUEST_HEADERS + 3];
    bool to_cloud_storage, sent_token;
    byte_buffer headers, body; /* Each header ends with a NUL. */
    size_t taken;
    bool done, out_of_memory;
    CURLcode result;
    char reason[CURL_ERROR_SIZE];
    /* What decides on a retry. */
    bool may_pass, was_answered;
    int64_t failures;
};

/* Connections outlast a client, since a handshake costs more than a small file. After a fork they are the
 * parent's. */
static struct {
    pthread_mutex_t lock;
    pid_t owner;
    CURLM *items[MAX_IDLE_CONNECTIONS];
    size_t count;
} idle = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Takes idle connections for NULL. Otherwise keeps those given, or returns them if there is no room. */
static CURLM *exchange_idle(CURLM *connections) {
    pthread_mutex_lock(&idle.lock);
    if (idle.owner != getpid())
        idle.count = 0;
    idle.owner = getpid();
    if (!connections && idle.count > 0) {
        connections = idle.items[--idle.count];
    } else if (connections && idle.count < MAX_IDLE_CONNECTIONS) {
        idle.items[idle.count++] = connections;
        connections = NULL;
    }
    pthread_mutex_unlock(&idle.lock);
    return connections;
}

tpk_status tpk_http_new(const char *action, const char *path, http_client **client) {
    curl_functions curl;
    TPK_TRY(tpk_open_libcurl(NULL, &curl));
    *client = tpk_allocate(1, sizeof **client);
    if (!*client)
        return TPK_OUT_OF_MEMORY();
    **client =
        (http_client){.curl = curl, .action = action, .path = path, .connections = exchange_idle(NULL)};
    return TPK_OK;
}

static void end_transfer(http_client *self) {
    if (self->transfer && self->connections)
        self->curl.multi_remove_handle(self->connections, self->transfer);
    self->curl.easy_cleanup(self->transfer);
    self->transfer = NULL;
    self->headers.size = self->body.size = self->taken = 0;
    self->done = self->out_of_memory = false;
}

void tpk_http_free(http_client *client) {
    if (!client)
        return;
    end_transfer(client);
    if (client->connections && exchange_idle(client->connections))
        client->curl.multi_cleanup(client->connections);
    tpk_arena_clear(&client->memory);
    tpk_release(client->headers.bytes);
    tpk_release(client->body.bytes);
    tpk_release(client);
}

tpk_status tpk_http_fail(http_client *client, tpk_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tpk_set_error_v(format, arguments);
    va_end(arguments);
    client->may_pass = false;
    return TPK_FAIL(status, "cannot %s %s: %s", client->action, client->path, tpk_last_error());
}

tpk_status tpk_http_fail_for_now(http_client *client, const char *reason) {
    const tpk_status status = tpk_http_fail(client, TPK_ERROR_IO, "%s", reason);
    client->may_pass = true;
    return status;
}

/* A status line starts the headers again, after those of a proxy or of an interim reply. */
static size_t take_header(char *line, size_t size, size_t count, void *context) {
    http_client *self = context;
    size_t length = size * count;
    if (length > 5 && memcmp(line, "HTTP/", 5) == 0)
        self->headers.size = 0;
    while (length > 0 && (uint8_t)line[length - 1] <= ' ')
        length--;
    self->out_of_memory =
        append_bytes(&self->headers, line, length) != TPK_OK || append_bytes(&self->headers, "", 1) != TPK_OK;
    return self->out_of_memory || self->headers.size > MAX_HEADER_BYTES ? 0 : size * count;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context) {
    http_client *self = context;
    self->out_of_memory = append_bytes(&self->body, bytes, size * count) != TPK_OK;
    return self->out_of_memory ? 0 : size * count;
}

const char *tpk_http_header(const http_client *client, const char *name) {
    const size_t length = strlen(name);
    for (size_t at = 0; at < client->headers.size; at += strlen(client->headers.bytes + at) + 1) {
        const char *line = client->headers.bytes + at;
        if (starts_ignoring_case(line, name, length) && line[length] == ':')
            return line + length + 1 + strspn(line + length + 1, " \t");
    }
    return NULL;
}

static tpk_status fail_in_transfer(http_client *self) {
    static const CURLcode passing[] = {
        CURLE_COULDNT_RESOLVE_PROXY, CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT,
        CURLE_PARTIAL_FILE,          CURLE_OPERATION_TIMEDOUT,   CURLE_SSL_CONNECT_ERROR,
        CURLE_GOT_NOTHING,           CURLE_SEND_ERROR,           CURLE_RECV_ERROR};
    const tpk_status status =
        self->out_of_memory
            ? tpk_http_fail(self, TPK_ERROR_MEMORY, "out of memory")
            : tpk_http_fail(self, TPK_ERROR_IO, "%s",
                            self->reason[0] ? self->reason : self->curl.easy_strerror(self->result));
    for (size_t i = 0; i < TPK_COUNT(passing); i++)
        self->may_pass |= self->result == passing[i];
    return status;
}

/* Runs the transfer until there is more of the body, or its end. Only the time spent here counts for the
 * timeout, so a reader may pause for as long as it likes. */
static tpk_status await_body(http_client *self) {
    const curl_functions *curl = &self->curl;
    double last_move = monotonic_seconds();
    for (curl_off_t sent = 0, sent_before = 0; self->taken == self->body.size && !self->done;
         sent_before = sent) {
        self->taken = self->body.size = 0;
        int count = 0;
        if (curl->multi_perform(self->connections, &count) != CURLM_OK)
            return tpk_http_fail(self, TPK_ERROR_IO, "libcurl failed");
        const CURLMsg *message = curl->multi_info_read(self->connections, &count);
        curl->easy_getinfo(self->transfer, CURLINFO_SIZE_UPLOAD_T, &sent);
        last_move = sent != sent_before ? monotonic_seconds() : last_move;
        const double left = last_move + self->settings.timeout_seconds - monotonic_seconds();
        self->done = message || (self->body.size == 0 && left <= 0);
        self->result = message ? message->data.result : self->done ? CURLE_OPERATION_TIMEDOUT : CURLE_OK;
        if (self->body.size == 0 && !self->done)
            curl->multi_poll(self->connections, NULL, 0, (int)ceil(1000 * fmin(left, 1)), NULL);
    }
    return self->taken < self->body.size || self->result == CURLE_OK ? TPK_OK : fail_in_transfer(self);
}

/* A token goes only to its own origin, and never unencrypted over a network. */
static const char *token_for(const http_client *self, const http_request *request,
                             const http_origin *origin) {
    const char *home_url = request->to_cloud_storage ? request->url : self->settings.https_origin;
    http_origin home;
    if (!home_url || !tpk_find_origin(&self->curl, home_url, &home) ||
        !same_ignoring_case(home.text, origin->text) || !(origin->is_encrypted || origin->is_loopback))
        return NULL;
    return request->to_cloud_storage ? self->settings.gcs_token : self->settings.https_token;
}

static tpk_status set_headers(http_client *self, const http_request *request, const char *token) {
    const char *lines[MAX_REQUEST_HEADERS + 3] = {"Expect:", "Content-Type:"}; /* Not libcurl's defaults. */
    size_t count = 2;
    for (size_t i = 0; i < MAX_REQUEST_HEADERS && request->headers[i]; i++)
        lines[count++] = request->headers[i];
    self->sent_token = token != NULL;
    for (size_t i = 0; i < count + self->sent_token; i++) {
        char *line = i < count ? tpk_arena_format(&self->memory, "%s", lines[i])
                               : tpk_arena_format(&self->memory, "Authorization: Bearer %s", token);
        if (!line)
            return TPK_OUT_OF_MEMORY();
        self->request_headers[i] = (struct curl_slist){
            line, i + 1 < count + self->sent_token ? &self->request_headers[i + 1] : NULL};
    }
    self->curl.easy_setopt(self->transfer, CURLOPT_HTTPHEADER, self->request_headers);
    return TPK_OK;
}

static tpk_status begin_transfer(http_client *self, const http_request *request, const char *url,
                                 const http_origin *origin) {
    const curl_functions *curl = &self->curl;
    TPK_TRY(tpk_new_curl_handle(curl, url, self->reason, &self->transfer));
    CURL *transfer = self->transfer;
    TPK_TRY(set_headers(self, request, token_for(self, request, origin)));
    curl->easy_setopt(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl->easy_setopt(transfer, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES);
    curl->easy_setopt(transfer, CURLOPT_HEADERFUNCTION, take_header);
    curl->easy_setopt(transfer, CURLOPT_HEADERDATA, self);
    curl->easy_setopt(transfer, CURLOPT_WRITEFUNCTION, take_body);
    curl->easy_setopt(transfer, CURLOPT_WRITEDATA, self);
    const char *authorities = getenv("CURL_CA_BUNDLE");
    if (authorities && authorities[0])
        curl->easy_setopt(transfer, CURLOPT_CAINFO, authorities);
    if (origin->is_loopback)
        curl->easy_setopt(transfer, CURLOPT_PROXY, "");
    if (request->method) {
        curl->easy_setopt(transfer, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size);
        curl->easy_setopt(transfer, CURLOPT_POSTFIELDS, request->body ? request->body : "");
        curl->easy_setopt(transfer, CURLOPT_CUSTOMREQUEST, request->method);
    }
    self->connections = self->connections ? self->connections : curl->multi_init();
    return self->connections && curl->multi_add_handle(self->connections, transfer) == CURLM_OK
               ? TPK_OK
               : TPK_OUT_OF_MEMORY();
}

static tpk_status check_hop(http_client *self, const char *url, bool redirected, http_origin *origin) {
    const bool was_encrypted = origin->is_encrypted;
    if (!tpk_find_origin(&self->curl, url, origin))
        return tpk_http_fail(self, redirected ? TPK_ERROR_IO : TPK_ERROR_ARGUMENT,
                             "%s not a valid http or https URL; a space, for one, is written %%20",
                             redirected ? "it redirects to what is" : "its address is");
    if (was_encrypted && !origin->is_encrypted)
        return tpk_http_fail(self, TPK_ERROR_IO, "it redirects to %s, which is not encrypted", origin->text);
    if (tpk_is_offline() && !origin->is_loopback)
        return tpk_http_fail(self, TPK_ERROR_IO, "TPUKERAS_OFFLINE forbids connecting to %s", origin->text);
    return TPK_OK;
}

tpk_status tpk_http_send(http_client *client, const http_request *request, long *code) {
    end_transfer(client);
    tpk_arena_clear(&client->memory);
    client->may_pass = false;
    client->to_cloud_storage = request->to_cloud_storage;
    TPK_TRY(tpk_remote_settings(&client->memory, &client->settings));
    http_origin origin = {0};
    const char *url = request->url;
    for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
        TPK_TRY(check_hop(client, url, hop > 0, &origin));
        TPK_TRY(begin_transfer(client, request, url, &origin));
        const tpk_status status = await_body(client);
        client->was_answered |= client->headers.size > 0;
        TPK_TRY(status);
        char *next = NULL;
        client->curl.easy_getinfo(client->transfer, CURLINFO_RESPONSE_CODE, code);
        if (request->method || *code / 100 != 3 || !tpk_http_header(client, "Location"))
            return TPK_OK;
        for (size_t got = 1; got > 0;) /* libcurl resolves the new URL only at the body's end. */
            TPK_TRY(tpk_http_read(client, NULL, SIZE_MAX, &got));
        client->curl.easy_getinfo(client->transfer, CURLINFO_REDIRECT_URL, &next);
        url = tpk_arena_format(&client->memory, "%s", next ? next : "");
        if (!url)
            return TPK_OUT_OF_MEMORY();
        end_transfer(client);
    }
    return tpk_http_fail(client, TPK_ERROR_IO, "it redirects more than %d times", MAX_REDIRECTS);
}

tpk_status tpk_http_read(http_client *client, void *bytes, size_t size, size_t *got) {
    *got = 0;
    TPK_TRY(await_body(client));
    *got = size < client->body.size - client->taken ? size : client->body.size - client->taken;
    if (bytes && *got > 0)
        memcpy(bytes, client->body.bytes + client->taken, *got);
    client->taken += *got;
    return TPK_OK;
}

tpk_status tpk_http_read_all(http_client *client, size_t max_bytes, byte_buffer *body) {
    body->size = 0;
    for (size_t got = 1; got > 0; body->size += got) {
        if (body->size > max_bytes)
            return tpk_http_fail(client, TPK_ERROR_IO, "the server's reply is longer than %zu bytes",
                                 max_bytes);
        TPK_TRY(reserve_bytes(body, RECEIVE_BYTES));
        TPK_TRY(tpk_http_read(client, body->bytes + body->size, RECEIVE_BYTES, &got));
    }
    return append_bytes(body, "", 0);
}

/* The first line of a reply in plain text or in Google's JSON; otherwise "". */
static const char *stated_reason(http_client *self) {
    byte_buffer body = {0};
    config *tree = NULL;
    const char *reason = tpk_http_read_all(self, MAX_REFUSAL_BYTES, &body) == TPK_OK ? body.bytes : "";
    if (tpk_config_from_json(&self->memory, reason, "the reply", &tree) == TPK_OK)
        reason = tpk_config_get_string(tpk_config_get(tree, "error"), "message");
    int length = 0;
    while (reason && reason[0] != '<' && length < 400 && reason[length] >= ' ' && reason[length] <= '~')
        length++;
    reason = length > 0 ? tpk_arena_format(&self->memory, " (%.*s)", length, reason) : NULL;
    tpk_release(body.bytes);
    return reason ? reason : "";
}

tpk_status tpk_http_refusal(http_client *client, long code) {
    const char *advice =
        code != 401 && code != 403 ? ""
        : client->sent_token
            ? (code == 401 ? "; the token may have expired" : "; the token may lack the permission")
        : client->to_cloud_storage
            ? "; no token was sent: set TPUKERAS_GCS_TOKEN to what `gcloud auth print-access-token` prints"
            : "; no token was sent: see TPUKERAS_HTTPS_TOKEN and TPUKERAS_HTTPS_ORIGIN";
    const tpk_status status =
        tpk_http_fail(client, code == 404 ? TPK_ERROR_NOT_FOUND : TPK_ERROR_IO, "%sHTTP %ld%s%s",
                      code == 404 ? "not found: " : "", code, stated_reason(client), advice);
    client->may_pass = code == 408 || code == 429 || (code >= 500 && code != 501);
    return status;
}

bool tpk_http_wait_to_retry(http_client *client) {
    if (!client->may_pass)
        return false;
    client->may_pass = false;
    if (client->failures >= client->settings.retries.value ||
        (!client->was_answered && client->failures >= RETRIES_TO_REACH)) {
        tpk_set_error("%s; tried %lld time%s", tpk_last_error(), (long long)client->failures + 1,
                      client->failures ? "s" : "");
        return false;
    }
    /* The clock's microseconds spread out the retries of readers that failed together. */
    const double jitter = 0.5 + 0.5 * fmod(1e3 * monotonic_seconds(), 1);
    const char *asked = tpk_http_header(client, "Retry-After");
    const double seconds = fmax(jitter * ldexp(client->settings.first_delay_seconds,
                                               (int)fmin((double)client->failures++, MAX_DOUBLINGS)),
                                asked ? fmin((double)strtol(asked, NULL, 10), MAX_RETRY_AFTER_SECONDS) : 0);
    tpk_warn(false, "%s; trying again in %.0f ms", tpk_last_error(), 1e3 * seconds);
    end_transfer(client);
    struct timespec left = {(time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
    return true;
}

void tpk_http_note_progress(http_client *client) {
    client->failures = 0;
}
