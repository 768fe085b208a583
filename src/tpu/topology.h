/* TPU generations, and the names of their slices. */
#ifndef TPK_TPU_TOPOLOGY_H
#define TPK_TPU_TOPOLOGY_H

#include "base/error.h"

/* A TPU lays values out in tiles of SUBLANES rows by LANES columns. */
enum { SUBLANES = 8, LANES = 128 };

/* docs/tpu.md says which of the figures are second-hand. */
typedef struct {
    const char *name;
    int cores_per_chip;
    int mxu_side, megahertz, vector_alus;
    double teraflops; /* Of a chip, in bfloat16. */
    int vmem_mib;     /* Of a core. */
    int hbm_gib;      /* Of a chip, as are the rates that follow, which are in GB/s. */
    double hbm_rate, link_rate, host_rate;
    int torus_axes, pod_chips;
    double index_nanoseconds; /* For each index of a scatter. */
    bool is_measured;         /* The model's constants were fitted to it. */
} tpu_generation;

typedef struct {
    const tpu_generation *generation;
    int64_t cores;
} tpu_topology;

/* Reads an accelerator type such as "v2-8". */
tpk_status tpk_resolve_topology(const char *name, tpu_topology *topology);

/* Checks the option `cores`, which unless it is 0 takes the place of the number in the name. */
tpk_status tpk_override_cores(int64_t cores, tpu_topology *topology);

/* From the oldest on; NULL past the last. */
const tpu_generation *tpk_generation_at(size_t index);

/* These four are of one core. */

static inline double peak_flops(const tpu_generation *generation) {
    return generation->teraflops * 1e12 / generation->cores_per_chip;
}

static inline double peak_vector_ops(const tpu_generation *generation) {
    return generation->megahertz * 1e6 * SUBLANES * LANES * generation->vector_alus;
}

static inline double peak_hbm_rate(const tpu_generation *generation) {
    return generation->hbm_rate * 1e9 / generation->cores_per_chip;
}

/* The runtime keeps 0.52 GiB of each core's on v2 and v3, and is taken to do so on the others. */
static inline double usable_hbm_bytes(const tpu_generation *generation) {
    return ((double)generation->hbm_gib / generation->cores_per_chip - 0.52) * 0x1p30;
}

static inline int64_t pod_cores(const tpu_generation *generation) {
    return (int64_t)generation->pod_chips * generation->cores_per_chip;
}

#endif
