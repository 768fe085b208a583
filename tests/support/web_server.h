/* A web server on the loopback interface, with a thread for each connection. */
#ifndef TESTS_SUPPORT_WEB_SERVER_H
#define TESTS_SUPPORT_WEB_SERVER_H

#include <stdbool.h>

#include "support/testing.h"

typedef struct {
    char head[8192]; /* From "GET /path?query HTTP/1.1" to the blank line. */
    const char *body;
    size_t body_size;
    int client; /* The socket. */
} web_request;

/* Returns whether to keep the connection open. */
typedef bool (*web_handler)(const web_request *request, void *context);

typedef struct web_server web_server;

/* Also clears the proxy variables, which would send requests elsewhere. */
web_server *start_web_server(web_handler handle, void *context);
void stop_web_server(web_server *server);

int web_port(const web_server *server);
int web_requests(const web_server *server);
int web_connections(const web_server *server);

/* Sends a head that promises `size` bytes, and the first `sent` of them. Each of `headers` ends with \r\n.
 * Returns whether that was all. */
bool web_reply(const web_request *request, int code, const char *headers, const void *body, size_t size,
               size_t sent);

/* Returns when the client hangs up. */
void web_stall(const web_request *request);

#endif
