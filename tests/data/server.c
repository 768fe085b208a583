/* A web server on the loopback interface. */
#include "data/server.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct server {
    int listener, port;
    pthread_t thread;
    const void *_Atomic body;
    _Atomic size_t size;
    _Atomic int requests;
};

static void respond(int client, const char *status, size_t length, const char *extra) {
    char head[256];
    snprintf(head, sizeof head, "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %zu\r\n%s\r\n", status,
             length, extra);
    send(client, head, strlen(head), MSG_NOSIGNAL);
}

static void answer(server *host, int client) {
    char request[4096] = "";
    for (size_t used = 0; !strstr(request, "\r\n\r\n");) {
        const ssize_t got = recv(client, request + used, sizeof request - 1 - used, 0);
        if (got <= 0)
            return;
        used += (size_t)got;
    }
    host->requests++;
    const bool whole = strstr(request, "GET /file "), stalls = strstr(request, "GET /stall ");
    if (whole || stalls || strstr(request, "GET /short ")) {
        respond(client, "200 OK", host->size, "");
        send(client, host->body, whole ? host->size : host->size / 2, MSG_NOSIGNAL);
        if (stalls)
            recv(client, request, 1, 0); /* Returns when the client gives up. */
    } else if (strstr(request, "GET /moved ") || strstr(request, "GET " HUB_PATH " ")) {
        respond(client, "302 Found", 0, "Location: /file\r\n");
    } else if (strstr(request, "GET /loop ")) {
        respond(client, "302 Found", 0, "Location: /loop\r\n");
    } else {
        respond(client, "404 Not Found", 0, "");
    }
}

static void *serve(void *context) {
    server *host = context;
    for (int client; (client = accept(host->listener, NULL, NULL)) >= 0; close(client))
        answer(host, client);
    return NULL;
}

server *start_server(void) {
    unsetenv("http_proxy");
    unsetenv("all_proxy");
    unsetenv("ALL_PROXY");
    server *host = allocate(1, sizeof *host);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    host->listener = socket(AF_INET, SOCK_STREAM, 0);
    if (host->listener < 0 || bind(host->listener, (struct sockaddr *)&address, size) != 0 ||
        listen(host->listener, 4) != 0 ||
        getsockname(host->listener, (struct sockaddr *)&address, &size) != 0)
        fail_test("cannot listen on the loopback interface");
    host->port = ntohs(address.sin_port);
    assert_int_equal(pthread_create(&host->thread, NULL, serve, host), 0);
    return host;
}

void set_body(server *host, const void *body, size_t size) {
    host->body = body;
    host->size = size;
}

void stop_server(server *host) {
    shutdown(host->listener, SHUT_RDWR); /* Makes accept fail. */
    pthread_join(host->thread, NULL);
    close(host->listener);
    free(host);
}

path_text url_of(const server *host, const char *name) {
    path_text url;
    snprintf(url.text, sizeof url.text, "http://127.0.0.1:%d/%s", host->port, name);
    return url;
}

int requests_served(const server *host) {
    return host->requests;
}
