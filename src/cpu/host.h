/* From the per-core program to the host's: rewrites that are exact in real arithmetic, and the choice of
 * kernels. */
#ifndef TPK_CPU_HOST_H
#define TPK_CPU_HOST_H

#include "ir/ir.h"
#include "pod/pod.h"

/* docs/architecture.md describes each. */
enum {
    REWRITE_DISTINCT_IDS = 1,
    REWRITE_SHARED_PREFIX = 2,
    REWRITE_ROW_GROUPS = 4,
    REWRITE_SHARED_PACKING = 8,
    REWRITE_FUSION = 16,
    REWRITE_KEPT_TABLES = 32,
    REWRITE_WINOGRAD = 64,
    ALL_REWRITES = 127
};

/* All that decides a host program. The number of threads is not part of it. */
typedef struct {
    const kernel_set *kernels;
    int64_t replicas;  /* On all the ranks. Whatever decides the order of a sum looks at this alone. */
    unsigned rewrites; /* REWRITE_KEPT_TABLES is for programs that leave the weights alone. */
    pod *pod;          /* NULL if this process has all the replicas. */
} host_target;

/* Those that this process runs. */
static inline replica_range own_replicas(const host_target *host) {
    return share_of_cores(tpk_pod_ranks(host->pod), host->replicas);
}

static inline bool applies(const host_target *host, unsigned rewrite) {
    return (host->rewrites & rewrite) != 0;
}

tpk_status tpk_find_rewrite(const char *name, unsigned *rewrite);

/* Runs the passes below, with decomposition and fusion, and verifies each. */
const ir_graph *tpk_host_program(const ir_graph *per_core, const host_target *host);

/* Moves products with an embedding from its gathered rows to its distinct ones, or to the whole table. */
const ir_graph *tpk_project_distinct_ids(const ir_graph *graph, const host_target *host);

/* Puts the host's own ops in place of products, convolutions, recurrences and scatters. */
const ir_graph *tpk_select_kernels(const ir_graph *graph, const host_target *host);

/* Joins each op that makes tiles to the fused op that alone reads it. */
const ir_graph *tpk_fuse_products(const ir_graph *graph);

/* Stores what is rounded to bfloat16 in two bytes. */
const ir_graph *tpk_narrow_storage(const ir_graph *graph);

/* Moves the ops that work through their rows on one thread into loops over groups of rows. */
const ir_graph *tpk_group_rows(const ir_graph *graph, const host_target *host);

/* Puts each sum over replicas straight after the op that makes its terms, so that those need not last. What
 * the replicas share is computed from the sums as late as it can be, so that they have time to cross a
 * network. */
const ir_graph *tpk_order_sums(const ir_graph *graph);

#endif
