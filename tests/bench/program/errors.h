/* Ending the benchmark with a message. */
#ifndef BENCH_ERRORS_H
#define BENCH_ERRORS_H

#include <tpukeras/tpukeras.h>

enum { EXIT_USAGE = 2 };

_Noreturn void stop(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Stops with the library's message unless the call succeeded. */
void check(tpk_status status);

/* realloc that stops if there is no memory. */
void *resize(void *memory, int64_t count, size_t size) __attribute__((returns_nonnull));

#endif
