/* Running a parser in a child process, where a crash, a hang or a hunger for memory becomes an error. */
#ifndef TPK_FORMATS_ISOLATION_H
#define TPK_FORMATS_ISOLATION_H

#include "formats/containers.h"

/* Runs in the child, which exits right after it, so it need free nothing. */
typedef tpk_status (*isolated_work)(const void *context, byte_block *reply);

/* Gives the work's status and message, or its reply, whose bytes are put in `memory`. Both limits must be
 * positive; the memory is counted on top of what the process has mapped already. */
tpk_status tpk_run_isolated(isolated_work work, const void *context, read_limits limits, arena *memory,
                            byte_block *reply);

#endif
