/* XLA's CompileOptionsProto, which is how PJRT takes a program's options. */
#ifndef TPK_PJRT_COMPILE_OPTIONS_H
#define TPK_PJRT_COMPILE_OPTIONS_H

#include "pjrt/pjrt.h"

/* The options for a replica on each of the client's devices, in a block for tpk_release. */
tpk_status tpk_pjrt_compile_options(const pjrt_client *client, char **bytes, size_t *size);

#endif
