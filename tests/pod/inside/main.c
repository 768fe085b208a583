/* A program that starts MPI itself: `pod_inside TESTS FOLDER`. */
#include <mpi.h>
#include <string.h>

#include "pod/inside/inside.h"

static MPI_Comm groups[WORLD + 1];
static const char *folder;

int world_rank(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

const char *shared_folder(void) {
    return folder;
}

void compile_on_ranks(tpk_model *model, int ranks, int64_t cores, const tpk_compile_options *options) {
    tpk_strategy *strategy = NULL;
    assert_ok(
        tpk_strategy_new(TPK_OPTS(strategy, .cores = cores, .mpi_communicator = TPK_MPI_COMM(groups[ranks]),
                                  .timeout_seconds = 100),
                         &strategy));
    assert_int_equal(tpk_strategy_ranks(strategy).rank, world_rank() % ranks);
    tpk_compile_options with_strategy = *options;
    with_strategy.strategy = strategy;
    assert_ok(tpk_model_compile(model, &with_strategy));
    tpk_strategy_free(strategy);
}

int main(int argc, char **argv) {
    int provided = 0;
    if (argc != 3)
        return 2;
    if (strcmp(argv[1], "lose") == 0)
        return lose_a_rank(argv[2]);
    folder = argv[2];
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    for (int ranks = 1; ranks <= WORLD; ranks++)
        MPI_Comm_split(MPI_COMM_WORLD, world_rank() / ranks, 0, &groups[ranks]);
    const int failures = strcmp(argv[1], "bits") == 0 ? test_same_bits() : test_faults();
    if (failures > 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
    return 0;
}
