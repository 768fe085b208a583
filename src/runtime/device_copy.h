/* A weight or an optimizer's slot as a plugin's devices keep it from step to step. */
#ifndef TPK_RUNTIME_DEVICE_COPY_H
#define TPK_RUNTIME_DEVICE_COPY_H

#include "pjrt/pjrt.h"

/* Zeroed, there is none. */
typedef struct {
    pjrt_array *array;
    bool is_newer; /* A step has changed it, and the host's values are behind. */
} device_copy;

/* Brings the host's values up to date. */
static inline tpk_status fetch_copy(device_copy *copy, float *host) {
    if (copy->is_newer)
        TPK_TRY(tpk_pjrt_download(copy->array, host));
    copy->is_newer = false;
    return TPK_OK;
}

static inline void drop_copy(device_copy *copy) {
    tpk_pjrt_array_free(copy->array);
    *copy = (device_copy){NULL, false};
}

#endif
