/* TPU generations, and the names of their slices. */
#ifndef TPK_TPU_TOPOLOGY_H
#define TPK_TPU_TOPOLOGY_H

#include "base/error.h"

/* A TPU lays rows out in tiles of this many. */
enum { SUBLANES = 8 };

typedef struct {
    const char *name;
    int cores_per_chip;
} tpu_generation;

typedef struct {
    const tpu_generation *generation;
    int64_t cores;
} tpu_topology;

/* Reads an accelerator type such as "v2-8". */
tpk_status tpk_resolve_topology(const char *name, tpu_topology *topology);

#endif
