/* Running programs under mpirun, on loopback. Without MPI, a test that tries is skipped. */
#ifndef TESTS_POD_LAUNCHING_H
#define TESTS_POD_LAUNCHING_H

#include "support/model_process.h"

#ifndef MPIRUN
#define MPIRUN NULL
#define INSIDE ""
#endif

#define SHARED_MEMORY "self,vader"
#define TCP "self,tcp"

/* Fixtures for a group: Open MPI's settings, and an empty folder to work in. */
int enter_job_folder(void **state);
int leave_job_folder(void **state);

#define LAUNCH(network, ranks, ...) RUN_PROGRAM(NULL, launcher(network), "-n", ranks, __VA_ARGS__)
const char *launcher(const char *network);

void expect_success(const child_result *run);
void expect_same_files(const char *a, const char *b);
int count_of(const char *text, const char *part);

#endif
