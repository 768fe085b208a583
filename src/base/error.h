/* Raising errors and warnings. */
#ifndef TPK_BASE_ERROR_H
#define TPK_BASE_ERROR_H

#include <stdarg.h>

#include "tpukeras/status.h"

#define TPK_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Longer messages are cut. */
enum { MESSAGE_BYTES = 4096 };

/* Sets this thread's message. tpk_last_error() may be among the arguments, to put a context before it. */
void tpk_set_error(const char *format, ...) TPK_PRINTF(1, 2);
void tpk_set_error_v(const char *format, va_list arguments) TPK_PRINTF(1, 0);

/* Sets the message and gives `status`. A macro, so that static analysis sees which status is returned. */
#define TPK_FAIL(status, ...) (tpk_set_error(__VA_ARGS__), (tpk_status)(status))
#define TPK_OUT_OF_MEMORY() TPK_FAIL(TPK_ERROR_MEMORY, "out of memory")

/* Returns from the calling function if `call` fails. */
#define TPK_TRY(call)                    \
    do {                                 \
        const tpk_status tried = (call); \
        if (tried != TPK_OK)             \
            return tried;                \
    } while (0)

/* Gives a warning to the user's sink. With no sink, prints it only if `verbose`. */
void tpk_warn(bool verbose, const char *format, ...) TPK_PRINTF(2, 3);

#endif
