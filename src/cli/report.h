/* Errors and warnings on stderr, and the exit statuses that go with them. */
#ifndef TPK_CLI_REPORT_H
#define TPK_CLI_REPORT_H

#include <string.h>

#include "needs.h"
#include "tpukeras/strategy.h"

/* The last is no exit status: the program ends by the signal that interrupted it. */
typedef enum { SUCCEEDED = 0, FAILED = 1, MISUSED = 2, INTERRUPTED } outcome;

/* Under mpirun, only rank 0 writes files and prints anything but its errors. */
static inline bool is_first_rank(void) {
    return tpk_launched_ranks().rank == 0;
}

/* Prints "tpukeras: <label>: <message>". */
void report(const char *label, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A sink for the library's warnings. */
void print_warning(const char *message, void *user_data);

/* Macros, so that static analysis sees which outcome is returned. */
#define FAIL(...) (report("error", __VA_ARGS__), (outcome)FAILED)
#define MISUSE(...) (report("error", __VA_ARGS__), (outcome)MISUSED)

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                     \
    do {                              \
        const outcome tried = (call); \
        if (tried != SUCCEEDED)       \
            return tried;             \
    } while (0)

/* Reports the library's message if its call failed. */
static inline outcome check(tpk_status status) {
    if (status == TPK_OK)
        return SUCCEEDED;
    report("error", "%s", tpk_last_error());
    if (needs_more_hbm(status))
        report("note", "--no-memory-check does that");
    return FAILED;
}

#endif
