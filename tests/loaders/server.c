/* The pages that a test downloads. */
#include "loaders/server.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/web_server.h"

struct server {
    web_server *web;
    const void *_Atomic body;
    _Atomic size_t size;
};

static bool answer(const web_request *request, void *context) {
    const server *host = context;
    const char *head = request->head;
    const bool whole = strstr(head, "GET /file "), stalls = strstr(head, "GET /stall ");
    if (whole || stalls || strstr(head, "GET /short "))
        web_reply(request, 200, "", host->body, host->size, whole ? host->size : host->size / 2);
    else if (strstr(head, "GET /moved ") || strstr(head, "GET " HUB_PATH " "))
        return web_reply(request, 302, "Location: /file\r\n", NULL, 0, 0);
    else if (strstr(head, "GET /loop "))
        return web_reply(request, 302, "Location: /loop\r\n", NULL, 0, 0);
    else
        web_reply(request, 404, "", NULL, 0, 0);
    if (stalls)
        web_stall(request);
    return false;
}

server *start_server(void) {
    server *host = allocate(1, sizeof *host);
    host->web = start_web_server(answer, host);
    return host;
}

void set_body(server *host, const void *body, size_t size) {
    host->body = body;
    host->size = size;
}

void stop_server(server *host) {
    stop_web_server(host->web);
    free(host);
}

path_text url_of(const server *host, const char *name) {
    path_text url;
    snprintf(url.text, sizeof url.text, "http://127.0.0.1:%d/%s", web_port(host->web), name);
    return url;
}

int requests_served(const server *host) {
    return web_requests(host->web);
}
