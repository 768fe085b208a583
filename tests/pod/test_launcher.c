/* What a process makes of its launcher's variables, before any MPI. */
#include <stdlib.h>

#include "base/cpus.h"
#include "pod/launcher.h"
#include "support/testing.h"

static void expect_ranks(int rank, int count) {
    assert_int_equal(tpk_launched_ranks().rank, rank);
    assert_int_equal(tpk_launched_ranks().count, count);
}

TEST(each_launcher_is_recognised) {
    static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}};
    for (int i = 0; i < 3; i++) {
        clearenv();
        setenv(variables[i][1], "4", 1);
        expect_ranks(0, 1);
        setenv(variables[i][0], "3", 1);
        expect_ranks(3, 4);
        setenv(variables[i][0], "4", 1);
        expect_ranks(0, 1);
    }
}

TEST(a_rank_can_be_a_job_of_its_own) {
    tpk_strategy *strategy = NULL;
    clearenv();
    setenv("PMI_RANK", "1", 1);
    setenv("PMI_SIZE", "3", 1);
    setenv("TPUKERAS_MPI_TIMEOUT", "5m", 1);
    assert_fails(tpk_strategy_new(NULL, &strategy), TPK_ERROR_ARGUMENT, "TPUKERAS_MPI_TIMEOUT is \"5m\"");
    setenv("TPUKERAS_MPI", "0", 1);
    assert_fails(tpk_strategy_new(TPK_OPTS(strategy, .timeout_seconds = -1), &strategy), TPK_ERROR_ARGUMENT,
                 "timeout_seconds is -1");
    assert_ok(tpk_strategy_new(NULL, &strategy));
    assert_int_equal(tpk_strategy_ranks(strategy).count, 1);
    tpk_strategy_free(strategy);
}

TEST(ranks_on_one_machine_share_its_cpus) {
    clearenv();
    assert_int_equal(tpk_launched_cpus(), tpk_available_cpus());
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "100000", 1);
    assert_int_equal(tpk_launched_cpus(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_launcher_is_recognised),
        cmocka_unit_test(a_rank_can_be_a_job_of_its_own),
        cmocka_unit_test(ranks_on_one_machine_share_its_cpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
