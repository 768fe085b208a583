/* A per-core program as a StableHLO module, in MLIR's text. */
#ifndef TPK_STABLEHLO_STABLEHLO_H
#define TPK_STABLEHLO_STABLEHLO_H

#include "ir/ir.h"

/* Gives a string for tpk_release. Its function `main` has the graph's parameters and outputs, in order. A
 * truth value among them is the float 0 or 1, as on the host, and an output that updates a parameter may take
 * that one's memory. */
tpk_status tpk_write_stablehlo(const ir_graph *per_core, int64_t replicas, char **text);

#endif
