/* The process's settings for remote files. */
#include "files/remote_settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "base/text.h"

enum { MAX_RETRIES = 1000, MAX_SECONDS = 86400 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static tpk_remote_options current;
static arena current_memory;

/* Copies a setting, or else its variable. The text goes into a header, and is never shown in a message. */
static tpk_status keep_word(arena *memory, const char **text, const char *variable, const char *name) {
    const char *given = *text || !variable ? *text : getenv(variable);
    const size_t length = given ? strcspn(given, " \t\r\n") : 0;
    if (given && given[length + strspn(given + length, " \t\r\n")])
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has a space or a line break within it",
                        *text ? name : variable);
    *text = length > 0 ? tpk_arena_format(memory, "%.*s", (int)length, given) : NULL;
    return *text || length == 0 ? TPK_OK : TPK_OUT_OF_MEMORY();
}

/* A token and its origin come from the same place, so that neither is paired with another's. */
static tpk_status keep_words(arena *memory, tpk_remote_options *settings, bool with_environment) {
    TPK_TRY(
        keep_word(memory, &settings->gcs_token, with_environment ? "TPUKERAS_GCS_TOKEN" : NULL, "gcs_token"));
    with_environment &= !settings->https_token && !settings->https_origin;
    TPK_TRY(keep_word(memory, &settings->https_token, with_environment ? "TPUKERAS_HTTPS_TOKEN" : NULL,
                      "https_token"));
    TPK_TRY(keep_word(memory, &settings->https_origin, with_environment ? "TPUKERAS_HTTPS_ORIGIN" : NULL,
                      "https_origin"));
    if (settings->https_token && !tpk_path_is_remote(settings->https_origin))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "%s must name the server that gets the token, as in https://data.example.com",
                        with_environment ? "TPUKERAS_HTTPS_ORIGIN" : "https_origin");
    return TPK_OK;
}

tpk_status tpk_set_remote_options(const tpk_remote_options *options) {
    tpk_remote_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_remote_options"));
    TPK_TRY(tpk_check_between(given.retries.value, 0, MAX_RETRIES, "retries"));
    if (!(given.first_delay_seconds >= 0 && given.first_delay_seconds <= MAX_SECONDS &&
          given.timeout_seconds >= 0 && given.timeout_seconds <= MAX_SECONDS))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "first_delay_seconds and timeout_seconds must be from 0 to %d",
                        MAX_SECONDS);
    arena memory = {0};
    const tpk_status status = keep_words(&memory, &given, false);
    if (status == TPK_OK) {
        pthread_mutex_lock(&lock);
        const arena old = current_memory;
        current = given;
        current_memory = memory;
        memory = old;
        pthread_mutex_unlock(&lock);
    }
    tpk_arena_clear(&memory);
    return status;
}

tpk_status tpk_remote_settings(arena *memory, tpk_remote_options *settings) {
    pthread_mutex_lock(&lock);
    *settings = current;
    const tpk_status status = keep_words(memory, settings, true);
    pthread_mutex_unlock(&lock);
    settings->retries.value = int64_or(settings->retries, 8);
    settings->first_delay_seconds = settings->first_delay_seconds > 0 ? settings->first_delay_seconds : 0.5;
    settings->timeout_seconds = settings->timeout_seconds > 0 ? settings->timeout_seconds : 60;
    return status;
}

bool tpk_path_is_remote(const char *path) {
    static const char *const schemes[] = {"gs://", "https://", "http://"};
    for (size_t i = 0; path && i < TPK_COUNT(schemes); i++)
        if (starts_with(path, schemes[i]))
            return true;
    return false;
}
