/* Fingerprints, which tell whether values of different graphs are computed alike. */
#ifndef TPK_IR_FINGERPRINT_H
#define TPK_IR_FINGERPRINT_H

#include "ir/ir.h"

static inline uint64_t mix_bits(uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return (hash ^ (hash >> 29)) * UINT64_C(0xbf58476d1ce4e5b9);
}

/* For each value, by id, a hash of its type and of all that computes it from the numbered parameters. It
 * holds within one process. NULL if the module fails. */
const uint64_t *tpk_ir_fingerprints(const ir_graph *graph);

#endif
