/* Keeping this thread's last error through calls that may replace it. */
#ifndef TPK_BASE_SAVED_ERROR_H
#define TPK_BASE_SAVED_ERROR_H

#include <stdio.h>

#include "base/error.h"

typedef struct {
    char text[MESSAGE_BYTES];
} saved_error;

static inline void save_error(saved_error *saved) {
    snprintf(saved->text, sizeof saved->text, "%s", tpk_last_error());
}

static inline tpk_status restore_error(const saved_error *saved, tpk_status status) {
    return TPK_FAIL(status, "%s", saved->text);
}

#endif
