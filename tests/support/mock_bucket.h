/* A mock of Cloud Storage's JSON API on the loopback interface, with the one bucket gs://bucket. It also
 * serves each object as /web/NAME, and redirects /to/URL to that URL. */
#ifndef TESTS_SUPPORT_MOCK_BUCKET_H
#define TESTS_SUPPORT_MOCK_BUCKET_H

#include "support/web_server.h"

typedef struct {
    web_server *server;
    char origin[64];
    /* What goes wrong with the next requests, a letter for each:
     *
     *     .  nothing                  b  503, busy              t  429, too many
     *     c  cuts a body halfway      s  stalls halfway         i  ignores the range
     *     r  replaces the object      v  gives no version, and cuts
     *     h  keeps half of a chunk    k  keeps it, but says 503  l  keeps it, and hangs up
     *     x  damages a chunk */
    const char *faults;
    const char *token; /* If set, any request without it gets 401, except within an upload's session. */
    int tokens_seen, open_uploads;
    size_t bytes_moved; /* Of objects, either way. */
} mock_bucket;

/* Points STORAGE_EMULATOR_HOST at it, and makes the delays between retries short. */
mock_bucket *start_bucket(void);
void stop_bucket(mock_bucket *bucket);

void put_object(mock_bucket *bucket, const char *name, const void *bytes, size_t size);

/* NULL if there is no such object. */
const char *object_bytes(mock_bucket *bucket, const char *name, size_t *size);

#endif
