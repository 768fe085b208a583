/* A server's replies to a download, a listing and an upload. libcurl parses HTTP, so an input gives only what
 * reaches our code: each reply's status, the values of the headers that we read, and its body. It has no say
 * in where a request goes. */
#include <pthread.h>
#include <stdio.h>

#include "base/memory.h"
#include "files/glob.h"
#include "files/output_stream.h"
#include "files/stream.h"
#include "fuzz/harness.h"
#include "support/web_server.h"

enum { MAX_REPLIES = 8, MAX_VALUE_BYTES = 200, CONNECTIONS_EACH = 64 };

static const int CODES[] = {200, 201, 206, 302, 308, 401, 403, 404, 412, 416, 429, 503};
static const char *const HEADERS[] = {"Content-Range", "Range", "X-Goog-Generation", "ETag", "Last-Modified"};

static struct {
    pthread_mutex_t lock;
    char origin[64];
    slice replies;
    int left;
} script = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A line end in a value would start a header of the input's choosing. */
static void append_header(pile *to, const char *name, slice value) {
    append(to, name, strlen(name));
    append(to, ": ", 2);
    for (size_t i = 0; i < value.size && i < MAX_VALUE_BYTES; i++)
        append(to, (uint8_t)value.bytes[i] < ' ' ? " " : &value.bytes[i], 1);
    append(to, "\r\n", 2);
}

/* A reply is a part: its code's index, how many bytes of its body never come, a line for each header, and the
 * body. */
static bool reply(const web_request *request, void *context) {
    (void)context;
    pile headers = {0}, body = {0};
    append_header(&headers, "Location", slice_of(script.origin));
    pthread_mutex_lock(&script.lock);
    const bool is_scripted = script.left-- > 0 && script.replies.size > 0;
    slice part = is_scripted ? take_part(&script.replies) : SLICE("");
    const int code = is_scripted ? CODES[take_byte(&part) % TPK_COUNT(CODES)] : 404;
    const size_t missing = take_byte(&part);
    for (size_t i = 0; i < TPK_COUNT(HEADERS); i++) {
        const slice value = take_until(&part, '\n');
        if (value.size > 0)
            append_header(&headers, HEADERS[i], value);
    }
    append(&body, part.bytes, part.size);
    pthread_mutex_unlock(&script.lock);
    web_reply(request, code, headers.bytes, body.bytes, body.size + missing, body.size);
    free(headers.bytes);
    free(body.bytes);
    return missing == 0;
}

static web_server *server;

static void stop_server(void) {
    stop_web_server(server);
}

/* A server takes only so many connections, so a new one follows it. */
static void prepare_server(void) {
    if (server && web_connections(server) < CONNECTIONS_EACH)
        return;
    if (server)
        stop_server();
    else
        assert_int_equal(atexit(stop_server), 0);
    server = start_web_server(reply, NULL);
    snprintf(script.origin, sizeof script.origin, "http://127.0.0.1:%d", web_port(server));
    setenv("STORAGE_EMULATOR_HOST", script.origin, 1);
    unsetenv("TPUKERAS_GCS_TOKEN");
    assert_ok(tpk_set_remote_options(TPK_OPTS(remote, .retries = TPK_SET(2), .first_delay_seconds = 1e-6)));
}

static void follow(slice replies) {
    prepare_server();
    pthread_mutex_lock(&script.lock);
    script.replies = replies;
    script.left = MAX_REPLIES;
    pthread_mutex_unlock(&script.lock);
}

/* The input is about to be freed. */
static bool finished(tpk_status status) {
    follow(SLICE(""));
    return succeeded(status);
}

static bool download(slice input) {
    void *bytes = NULL;
    size_t size = 0;
    follow(input);
    const bool accepted = finished(tpk_read_path("gs://bucket/name", &bytes, &size));
    if (accepted)
        read_bytes(bytes, size);
    tpk_release(bytes);
    return accepted;
}

static bool list(slice input) {
    path_list found = {0};
    follow(input);
    const bool accepted = finished(tpk_glob("gs://bucket/part-*", &found));
    for (size_t i = 0; accepted && i < found.count; i++)
        read_string(found.paths[i]);
    tpk_arena_clear(&found.memory);
    return accepted;
}

static bool upload(slice input) {
    follow(input);
    return finished(tpk_write_path("gs://bucket/name", "0123456789", 10));
}

static void add_replies(fuzz_reader reader, slice first, slice second, slice third) {
    pile replies = {0};
    append_part(&replies, first);
    append_part(&replies, second);
    append_part(&replies, third);
    add_seed(reader, slice_over(replies));
    free(replies.bytes);
}

static void seed(void) {
    const slice busy = SLICE("\x0b\0\n\n\n\n\n{\"error\":{\"message\":\"busy\"}}");
    add_replies(download, busy, SLICE("\0\5\n\n7\n\n\nfirst"), SLICE("\2\0bytes 5-9/10\n\n7\n\n\nlater"));
    add_replies(list, busy,
                SLICE("\0\0\n\n\n\n\n{\"items\":[{\"name\":\"part-1\"}],\"nextPageToken\":\"a b\"}"),
                SLICE("\0\0\n\n\n\n\n{\"items\":[{\"name\":\"part-0\"},{\"name\":\"other\"}]}"));
    add_replies(upload, SLICE("\0\0"), SLICE("\4\0\nbytes=0-3\n"), SLICE("\0\0"));
}

const fuzz_target replies_target = {
    "replies",
    {download, list, upload},
    seed,
    .dictionary = "bytes= 9223372036854775807 -1 items name nextPageToken error message"};
