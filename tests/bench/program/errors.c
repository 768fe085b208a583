/* Ending the benchmark with a message. */
#include "errors.h"

#include <stdarg.h>
#include <stdlib.h>

void stop(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(exit_status);
}

void check(tpk_status status) {
    if (status != TPK_OK)
        stop(EXIT_FAILURE, "%s", tpk_last_error());
}

void *resize(void *memory, int64_t count, size_t size) {
    void *resized = reallocarray(memory, (size_t)count, size);
    if (!resized)
        stop(EXIT_FAILURE, "there is no memory for %lld values", (long long)count);
    return resized;
}
