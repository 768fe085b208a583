/* The strategy: a topology and the names of its emulated cores. */
#include "tpukeras/strategy.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/options.h"
#include "tpu/topology.h"

enum { DEVICE_NAME_BYTES = 80 };

struct tpk_strategy {
    tpu_topology topology;
    char device_names[][DEVICE_NAME_BYTES];
};

tpk_status tpk_strategy_new(const tpk_strategy_options *options, tpk_strategy **strategy) {
    tpk_strategy_options given;
    tpu_topology topology;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_strategy_options"));
    if (!strategy)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_strategy_new needs a place for the strategy");
    TPK_TRY(tpk_resolve_topology(given.tpu ? given.tpu : "v2-8", &topology));
    if (given.cores < 0 || given.cores > TPK_MAX_CORES)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "cores is %lld; it must be from 1 to %d", (long long)given.cores,
                        TPK_MAX_CORES);
    if (given.cores > 0)
        topology.cores = given.cores;
    tpk_strategy *made = tpk_allocate(1, sizeof *made + (size_t)topology.cores * DEVICE_NAME_BYTES);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->topology = topology;
    const tpu_generation *generation = topology.generation;
    for (int core = 0; core < topology.cores; core++)
        snprintf(made->device_names[core], DEVICE_NAME_BYTES,
                 "/device:TPU:%d (emulated %s, chip %d, core %d)", core, generation->name,
                 core / generation->cores_per_chip, core % generation->cores_per_chip);
    *strategy = made;
    return TPK_OK;
}

void tpk_strategy_free(tpk_strategy *strategy) {
    tpk_release(strategy);
}

int64_t tpk_strategy_num_replicas(const tpk_strategy *strategy) {
    return strategy ? strategy->topology.cores : 1;
}

const char *tpk_strategy_device_name(const tpk_strategy *strategy, int64_t replica) {
    return strategy && replica >= 0 && replica < strategy->topology.cores ? strategy->device_names[replica]
                                                                          : NULL;
}
