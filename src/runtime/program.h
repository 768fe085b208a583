/* A compiled program: one kind of step, for one shape. It holds no weights and is not changed by a run. */
#ifndef TPK_RUNTIME_PROGRAM_H
#define TPK_RUNTIME_PROGRAM_H

#include "cpu/schedule.h"

/* All of it lives in the module of the graph that it was compiled from. */
typedef struct {
    const ir_graph *per_core;
    const schedule *schedule; /* Its graph is the host's program. */
} program;

/* Simplifies and shards a graph, for a caller that makes the schedule itself. */
tpk_status tpk_make_per_core(const ir_graph *global, int64_t rows_per_core, const ir_graph **per_core);

/* Compiles the graph of a global batch, of `rows_per_core` rows for each of the host's replicas. */
tpk_status tpk_compile_program(const ir_graph *global, int64_t rows_per_core, const host_target *host,
                               program *compiled);

#endif
