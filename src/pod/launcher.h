/* What mpirun or Slurm has told this process, which can be read without MPI. */
#ifndef TPK_POD_LAUNCHER_H
#define TPK_POD_LAUNCHER_H

#include "tpukeras/strategy.h"

/* -1 unless the environment variable holds a whole number that is not negative. `name` may be NULL. */
int tpk_count_in_variable(const char *name);

/* The CPUs that are available, but no more than this rank's share of its machine. */
int tpk_launched_cpus(void);

#endif
