/* Files in Cloud Storage and on the web. A call that reads a file also takes gs://bucket/name or an https://
 * URL, and one that writes a file takes gs://bucket/name. docs/remote.md has the details. */
#ifndef TPUKERAS_REMOTE_H
#define TPUKERAS_REMOTE_H

#include "tpukeras/status.h"

typedef struct tpk_remote_options {
    size_t struct_size;
    /* An OAuth access token for gs:// paths; by default $TPUKERAS_GCS_TOKEN. No other source of credentials
     * is tried, so without one only public objects can be read. */
    const char *gcs_token;
    /* A bearer token for URLs, and the one origin that gets it, such as "https://data.example.com"; by
     * default $TPUKERAS_HTTPS_TOKEN and $TPUKERAS_HTTPS_ORIGIN. */
    const char *https_token, *https_origin;
    tpk_optional_int64 retries; /* 8: how often a request is repeated while nothing gets through. */
    double first_delay_seconds; /* 0.5. It doubles with each retry, up to 64 times itself. */
    double timeout_seconds;     /* 60: of waiting in which no byte moves. */
} tpk_remote_options;

/* Replaces the process's settings, for every request from now on. Any thread may call it at any time, as to
 * renew a token during fit. NULL brings back the defaults. */
TPK_API tpk_status tpk_set_remote_options(const tpk_remote_options *options);

/* Whether a path starts with gs://, https:// or http://. */
TPK_API bool tpk_path_is_remote(const char *path);

/* Asks whether an object may be written, by starting an upload and cancelling it. */
TPK_API tpk_status tpk_remote_check_writable(const char *path);

#endif
