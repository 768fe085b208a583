/* The server that a URL leads to. */
#include "files/http_origin.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/text.h"

static bool is_loopback(const char *host) {
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
    return same_ignoring_case(host, "localhost") || strcmp(host, "[::1]") == 0;
}

bool tpk_find_origin(const curl_functions *curl, const char *url, http_origin *origin) {
    CURLU *parsed = curl->url();
    char *scheme = NULL, *host = NULL, *port = NULL;
    bool valid = parsed && curl->url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK &&
                 curl->url_get(parsed, CURLUPART_SCHEME, &scheme, 0) == CURLUE_OK &&
                 curl->url_get(parsed, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
                 curl->url_get(parsed, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) == CURLUE_OK;
    if (valid) {
        *origin =
            (http_origin){.is_encrypted = strcmp(scheme, "https") == 0, .is_loopback = is_loopback(host)};
        valid = (origin->is_encrypted || strcmp(scheme, "http") == 0) &&
                (size_t)snprintf(origin->text, sizeof origin->text, "%s://%s:%s", scheme, host, port) <
                    sizeof origin->text;
    }
    curl->free(scheme);
    curl->free(host);
    curl->free(port);
    curl->url_cleanup(parsed);
    return valid;
}
