/* The message of each thread's last error, and the sink for warnings. */
#include "base/error.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[MESSAGE_BYTES];

static pthread_mutex_t sink_lock = PTHREAD_MUTEX_INITIALIZER;
static tpk_warning_sink warning_sink;
static void *warning_user_data;

const char *tpk_last_error(void) {
    return last_error;
}

void tpk_set_error_v(const char *format, va_list arguments) {
    char message[MESSAGE_BYTES]; /* An argument may point into last_error. */
    vsnprintf(message, sizeof message, format, arguments);
    memcpy(last_error, message, strlen(message) + 1);
}

void tpk_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tpk_set_error_v(format, arguments);
    va_end(arguments);
}

void tpk_set_warning_sink(tpk_warning_sink sink, void *user_data) {
    pthread_mutex_lock(&sink_lock);
    warning_sink = sink;
    warning_user_data = user_data;
    pthread_mutex_unlock(&sink_lock);
}

void tpk_warn(bool verbose, const char *format, ...) {
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&sink_lock);
    const tpk_warning_sink sink = warning_sink;
    void *user_data = warning_user_data;
    pthread_mutex_unlock(&sink_lock);
    if (sink)
        sink(message, user_data);
    else if (verbose)
        fprintf(stderr, "warning: %s\n", message);
}
