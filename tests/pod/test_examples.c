/* An example under mpirun, with a loop of its own. */
#include "pod/launching.h"

TEST(the_examples_run_unchanged) {
#ifdef UNET
    child_result run = RUN_PROGRAM(NULL, UNET, "--steps", "2", "--batch", "8", "--output", "one.png");
    expect_success(&run);
    run = LAUNCH(TCP, "2", UNET, "--steps", "2", "--batch", "8", "--output", "two.png");
    expect_success(&run);
    assert_int_equal(count_of(run.output, "mask IoU"), 1);
    expect_same_files("one.png", "two.png");
#else
    skip_without("the examples");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_examples_run_unchanged)};
    return cmocka_run_group_tests(tests, enter_job_folder, leave_job_folder);
}
