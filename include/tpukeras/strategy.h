/* A distribution strategy: the cores over which each batch is split, emulated or a PJRT plugin's. */
#ifndef TPUKERAS_STRATEGY_H
#define TPUKERAS_STRATEGY_H

#include "tpukeras/status.h"

#define TPK_MAX_CORES 32768

typedef struct tpk_strategy tpk_strategy;

/* An MPI_Comm for the option below, in a program that includes mpi.h. From C++, cast the address of one. */
typedef struct tpk_mpi_comm tpk_mpi_comm;
#define TPK_MPI_COMM(comm) ((const tpk_mpi_comm *)&(MPI_Comm){comm})

typedef struct tpk_strategy_options {
    size_t struct_size;
    /* An accelerator type: v2, v3, v4, v5e (or v5litepod), v5p or v6e, a dash, and the number of cores.
     * The default is "v2-8". */
    const char *tpu;
    int64_t cores; /* Emulates this many cores of that generation, in place of the number in the name. */
    /* The path of a PJRT plugin, whose devices then compile and run the steps in place of emulated cores.
     * Without `tpu` or `cores`, it is all that the plugin has. The plugin is code that runs in this process,
     * and stays loaded. A build without PJRT gives TPK_ERROR_UNSUPPORTED. */
    const char *pjrt_plugin;
    /* The communicator over whose ranks the cores are spread. Without it, they are spread over the
     * ranks that mpirun or srun started, if any. Every rank must make the strategy, and the same calls on its
     * models. */
    const tpk_mpi_comm *mpi_communicator;
    /* How long a rank waits for the others before it takes one for dead. The default is the environment's
     * TPUKERAS_MPI_TIMEOUT, or else 300. It holds for all the strategies on those ranks. */
    double timeout_seconds;
} tpk_strategy_options;

TPK_API tpk_status tpk_strategy_new(const tpk_strategy_options *options, tpk_strategy **strategy);
TPK_API void tpk_strategy_free(tpk_strategy *strategy);

/* One replica runs on each core. 1 for a NULL strategy. */
TPK_API int64_t tpk_strategy_replica_count(const tpk_strategy *strategy);

/* This process's place among those that share the cores. */
typedef struct tpk_ranks {
    int32_t rank, count;
} tpk_ranks;

/* Rank 0 of 1 for a strategy in one process, or for NULL. */
TPK_API tpk_ranks tpk_strategy_ranks(const tpk_strategy *strategy);

/* What the launcher has told this process, without starting MPI: for a program to print on rank 0 alone. It
 * is rank 0 of 1 if there is no launcher, or if TPUKERAS_MPI is 0. */
TPK_API tpk_ranks tpk_launched_ranks(void);

/* Such as "/device:TPU:3 (emulated v2, chip 1, core 1)", owned by the strategy; NULL if out of range. */
TPK_API const char *tpk_strategy_device_name(const tpk_strategy *strategy, int64_t replica);

#endif
