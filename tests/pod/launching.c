/* Running programs under mpirun. */
#include "pod/launching.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *folder;

int enter_job_folder(void **state) {
    (void)state;
    static const char *const settings[][2] = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl_tcp_if_include", "lo"},
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"}, /* Containers often forbid the others. */
        {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
        {"ASAN_OPTIONS", "detect_leaks=0"}, /* Open MPI keeps memory to the end. */
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        setenv(settings[i][0], settings[i][1], 1);
    folder = make_folder();
    setenv("TPUKERAS_DATA_DIR", folder, 1);
    return chdir(folder);
}

int leave_job_folder(void **state) {
    (void)state;
    remove_folder(folder);
    return 0;
}

const char *launcher(const char *network) {
    const char *path = MPIRUN;
    if (!path)
        skip_without("Open MPI");
    setenv("OMPI_MCA_btl", network, 1);
    return path;
}

void expect_success(const child_result *run) {
    if (run->status != 0)
        fail_test("it ended with %d:\n%s\n%s", run->status, run->output, run->errors);
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void expect_same_files(const char *a, const char *b) {
    const child_result run = RUN_PROGRAM(NULL, "/usr/bin/cmp", a, b);
    expect_success(&run);
}
