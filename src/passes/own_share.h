/* Leaving the last sums over the cores out of a per-core program, for the caller to take. */
#ifndef TPK_PASSES_OWN_SHARE_H
#define TPK_PASSES_OWN_SHARE_H

#include "ir/ir.h"

/* Makes `count` outputs, from `first` on, each replica's own share of what they were: the shares add up to
 * it. A part that comes from no sum over rows, such as a regularizer's gradient, is shared equally. */
const ir_graph *tpk_give_own_shares(const ir_graph *per_core, int first, int count, int64_t replicas);

#endif
