/* Libraries that are opened when first needed, so that other programs do not pay for them as they start. */
#ifndef TPK_BASE_SHARED_LIBRARY_H
#define TPK_BASE_SHARED_LIBRARY_H

#include "base/error.h"

typedef struct {
    const char *name;
    size_t offset; /* Of its pointer in the table. */
} library_function;

typedef struct {
    const char *files[2]; /* The second, if there is one, is tried when the first is missing. */
    const char *need;     /* How the message begins if the library or a function is missing. */
    const library_function *functions;
    size_t function_count;
    void *table;
    bool is_global; /* Its symbols join the program's, and one that the program already has is used. */
    bool is_open;
} shared_library;

/* Fills the table, unless an earlier call has, or fails with TPK_ERROR_UNSUPPORTED. Any thread may call it.
 * The library is never closed, since it may have started threads or registered handlers for exit. */
tpk_status tpk_open_shared_library(shared_library *library);

#endif
