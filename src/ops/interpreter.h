/* The reference interpreter: slow, plain, and the oracle for everything that the host does faster. */
#ifndef TPK_OPS_INTERPRETER_H
#define TPK_OPS_INTERPRETER_H

#include "ir/ir.h"

/* Runs a graph on `replicas` replicas. An argument or result of SCOPE_REPLICA holds each replica's elements
 * in turn; any other is shared. Unless `float64`, every argument and result is rounded to float32 with
 * subnormals flushed, and products follow the MXU's contract. */
tpk_status tpk_ir_interpret(const ir_graph *graph, int64_t replicas, bool float64,
                            const double *const *arguments, double *const *results);

#endif
