/* A web server on the loopback interface. */
#include "support/web_server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_CONNECTIONS = 512 };

typedef struct {
    web_server *server;
    int client;
    pthread_t thread;
} connection;

struct web_server {
    int listener, port;
    pthread_t thread;
    web_handler handle;
    void *context;
    _Atomic int requests, count;
    connection connections[MAX_CONNECTIONS];
};

bool web_reply(const web_request *request, int code, const char *headers, const void *body, size_t size,
               size_t sent) {
    char head[2048];
    snprintf(head, sizeof head, "HTTP/1.1 %d Reply\r\nContent-Length: %zu\r\n%s\r\n", code, size, headers);
    send(request->client, head, strlen(head), MSG_NOSIGNAL);
    return (sent == 0 || send(request->client, body, sent, MSG_NOSIGNAL) == (ssize_t)sent) && sent == size;
}

void web_stall(const web_request *request) {
    char byte = 0;
    recv(request->client, &byte, 1, 0);
}

static bool answer(web_server *server, int client) {
    web_request request = {.client = client};
    for (size_t used = 0; used < 4 || strcmp(request.head + used - 4, "\r\n\r\n") != 0; used++)
        if (used + 1 == sizeof request.head || recv(client, request.head + used, 1, 0) != 1)
            return false;
    const char *length = strstr(request.head, "Content-Length:");
    request.body_size = length ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0;
    char *body = allocate((int64_t)request.body_size + 1, 1);
    request.body = body;
    server->requests++;
    const bool kept = (request.body_size == 0 ||
                       recv(client, body, request.body_size, MSG_WAITALL) == (ssize_t)request.body_size) &&
                      server->handle(&request, server->context);
    free(body);
    return kept;
}

static void *converse(void *context) {
    const connection *self = context;
    setsockopt(self->client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    while (answer(self->server, self->client))
        continue;
    shutdown(self->client, SHUT_RDWR);
    return NULL;
}

static void *serve(void *context) {
    web_server *server = context;
    for (int client; server->count < MAX_CONNECTIONS &&
                     (client = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        connection *next = &server->connections[server->count++];
        *next = (connection){.server = server, .client = client};
        pthread_create(&next->thread, NULL, converse, next);
    }
    return NULL;
}

web_server *start_web_server(web_handler handle, void *context) {
    unsetenv("http_proxy");
    unsetenv("all_proxy");
    unsetenv("ALL_PROXY");
    web_server *server = allocate(1, sizeof *server);
    server->handle = handle;
    server->context = context;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server->listener < 0 || bind(server->listener, (struct sockaddr *)&address, size) != 0 ||
        listen(server->listener, 64) != 0 ||
        getsockname(server->listener, (struct sockaddr *)&address, &size) != 0)
        fail_test("cannot listen on the loopback interface");
    server->port = ntohs(address.sin_port);
    assert_int_equal(pthread_create(&server->thread, NULL, serve, server), 0);
    return server;
}

void stop_web_server(web_server *server) {
    shutdown(server->listener, SHUT_RDWR); /* Makes accept fail. */
    pthread_join(server->thread, NULL);
    close(server->listener);
    for (int i = 0; i < server->count; i++) {
        shutdown(server->connections[i].client, SHUT_RDWR);
        pthread_join(server->connections[i].thread, NULL);
        close(server->connections[i].client);
    }
    free(server);
}

int web_port(const web_server *server) {
    return server->port;
}

int web_requests(const web_server *server) {
    return server->requests;
}

int web_connections(const web_server *server) {
    return server->count;
}
