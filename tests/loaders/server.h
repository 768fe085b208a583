/* A web server on the loopback interface, for a test to download from. */
#ifndef TESTS_LOADERS_SERVER_H
#define TESTS_LOADERS_SERVER_H

#include "support/testing.h"

typedef struct server server;

/* Where a model hub would have the file. It redirects to it too. */
#define HUB_PATH "/owner/model/resolve/refs%2Fpr%2F1/sub/a%20file"

/* Also clears the proxy variables, which would send requests elsewhere. /file gives `body`, /moved redirects
 * to it, /loop redirects to itself, /short hangs up halfway, /stall goes quiet halfway, and the rest is 404.
 */
server *start_server(void);
void set_body(server *host, const void *body, size_t size); /* Borrowed. */
void stop_server(server *host);

path_text url_of(const server *host, const char *name);
int requests_served(const server *host);

#endif
