/* Fingerprints, which tell whether values of different graphs are computed alike. */
#ifndef TPK_IR_FINGERPRINT_H
#define TPK_IR_FINGERPRINT_H

#include "base/hash.h"
#include "ir/ir.h"

/* For each value, by id, a hash of its type and of all that computes it from the numbered parameters. It
 * is the same in every process. NULL if the module fails. */
const uint64_t *tpk_ir_fingerprints(const ir_graph *graph);

/* The same for all the outputs together. */
uint64_t tpk_ir_graph_fingerprint(const ir_graph *graph);

#endif
