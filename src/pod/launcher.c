/* Reading the launcher's environment variables. */
#include "pod/launcher.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cpus.h"
#include "base/sizes.h"

/* Open MPI; MPICH, and srun with PMI; srun with PMIx. MPI cannot join the tasks of any other srun. */
static const struct {
    const char *rank, *ranks, *ranks_here;
} launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
                 {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"},
                 {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", NULL}};

int tpk_count_in_variable(const char *name) {
    const char *text = name ? getenv(name) : NULL;
    char *end = NULL;
    const long count = text ? strtol(text, &end, 10) : -1;
    return text && end != text && *end == '\0' && count >= 0 && count <= INT_MAX ? (int)count : -1;
}

tpk_ranks tpk_launched_ranks(void) {
    for (size_t i = 0; tpk_count_in_variable("TPUKERAS_MPI") != 0 && i < TPK_COUNT(launchers); i++) {
        const tpk_ranks found = {tpk_count_in_variable(launchers[i].rank),
                                 tpk_count_in_variable(launchers[i].ranks)};
        if (found.rank >= 0 && found.rank < found.count)
            return found;
    }
    return (tpk_ranks){0, 1};
}

int tpk_launched_cpus(void) {
    int64_t here = 1;
    for (size_t i = 0; i < TPK_COUNT(launchers); i++)
        here = max64(here, tpk_count_in_variable(launchers[i].ranks_here));
    const int available = tpk_available_cpus();
    return here == 1 ? available : (int)min64(available, max64(1, sysconf(_SC_NPROCESSORS_ONLN) / here));
}
