/* What a refused call lacked, where a flag can supply it. Only the library's message tells these apart, so
 * each has a test. */
#ifndef TPK_CLI_NEEDS_H
#define TPK_CLI_NEEDS_H

#include <string.h>

#include "tpukeras/status.h"

static inline bool failed_saying(tpk_status status, tpk_status expected, const char *words) {
    return status == expected && strstr(tpk_last_error(), words);
}

static inline bool needs_loss(tpk_status status) {
    return failed_saying(status, TPK_ERROR_STATE, "has no loss") ||
           failed_saying(status, TPK_ERROR_STATE, "needs another loss");
}

static inline bool needs_optimizer(tpk_status status) {
    return failed_saying(status, TPK_ERROR_STATE, "with an optimizer");
}

static inline bool needs_weights_to_train(tpk_status status) {
    return failed_saying(status, TPK_ERROR_STATE, "no weights to train");
}

static inline bool needs_open_size(tpk_status status) {
    return failed_saying(status, TPK_ERROR_ARGUMENT, "open_size");
}

static inline bool needs_more_hbm(tpk_status status) {
    return failed_saying(status, TPK_ERROR_MEMORY, "check_memory");
}

#endif
