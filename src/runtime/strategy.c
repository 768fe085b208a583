/* The strategy: a topology, the names of its cores, and the plugin's devices or the ranks that run them. */
#include "runtime/strategy.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/options.h"

enum { DEVICE_NAME_BYTES = 80 };

struct tpk_strategy {
    tpu_topology topology;
    pjrt_client *devices;
    pod *pod;
    char device_names[][DEVICE_NAME_BYTES];
};

static tpk_status name_devices(tpk_strategy *self) {
    const tpu_generation *generation = self->topology.generation;
    for (int core = 0; core < self->topology.cores; core++)
        if (self->devices)
            TPK_TRY(tpk_pjrt_name_device(self->devices, core, self->device_names[core], DEVICE_NAME_BYTES));
        else
            snprintf(self->device_names[core], DEVICE_NAME_BYTES,
                     "/device:TPU:%d (emulated %s, chip %d, core %d)", core, generation->name,
                     core / generation->cores_per_chip, core % generation->cores_per_chip);
    return TPK_OK;
}

static tpk_status join_pod(const tpk_strategy_options *given, int64_t cores, pod **joined) {
    TPK_TRY(tpk_pod_join(given->mpi_communicator, given->timeout_seconds, joined));
    const int ranks = tpk_pod_ranks(*joined).count;
    if (*joined && given->pjrt_plugin)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "a PJRT plugin runs in one process, not on %d MPI ranks",
                        ranks);
    if (cores % ranks != 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "%lld cores do not divide among %d ranks; use a multiple, such as %lld",
                        (long long)cores, ranks, (long long)round_up(cores, ranks));
    return TPK_OK;
}

tpk_status tpk_strategy_new(const tpk_strategy_options *options, tpk_strategy **strategy) {
    tpk_strategy_options given;
    tpu_topology topology;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_strategy_options"));
    if (!strategy)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_strategy_new needs a place for the strategy");
    TPK_TRY(tpk_resolve_topology(given.tpu ? given.tpu : "v2-8", &topology));
    TPK_TRY(tpk_override_cores(given.cores, &topology));
    pod *joined = NULL;
    TPK_TRY(join_pod(&given, topology.cores, &joined));
    pjrt_client *devices = NULL;
    if (given.pjrt_plugin) {
        TPK_TRY(tpk_pjrt_open(given.pjrt_plugin, given.tpu || given.cores ? topology.cores : 0, &devices));
        topology.cores = tpk_pjrt_replicas(devices);
    }

    tpk_strategy *made = tpk_allocate(1, sizeof *made + (size_t)topology.cores * DEVICE_NAME_BYTES);
    if (!made) {
        tpk_pjrt_release(devices);
        return TPK_OUT_OF_MEMORY();
    }
    made->topology = topology;
    made->devices = devices;
    made->pod = joined;
    const tpk_status status = name_devices(made);
    if (status == TPK_OK)
        *strategy = made;
    else
        tpk_strategy_free(made);
    return status;
}

void tpk_strategy_free(tpk_strategy *strategy) {
    tpk_pjrt_release(strategy ? strategy->devices : NULL);
    tpk_release(strategy);
}

pjrt_client *tpk_strategy_devices(const tpk_strategy *strategy) {
    return strategy->devices;
}

pod *tpk_strategy_pod(const tpk_strategy *strategy) {
    return strategy->pod;
}

tpk_ranks tpk_strategy_ranks(const tpk_strategy *strategy) {
    return tpk_pod_ranks(strategy ? strategy->pod : NULL);
}

const tpu_generation *tpk_strategy_generation(const tpk_strategy *strategy) {
    return strategy->topology.generation;
}

int64_t tpk_strategy_replica_count(const tpk_strategy *strategy) {
    return strategy ? strategy->topology.cores : 1;
}

const char *tpk_strategy_device_name(const tpk_strategy *strategy, int64_t replica) {
    return strategy && replica >= 0 && replica < strategy->topology.cores ? strategy->device_names[replica]
                                                                          : NULL;
}
