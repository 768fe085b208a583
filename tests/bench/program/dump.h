/* Writing a workload out for the peers, so that they run the same model on the same batches. */
#ifndef BENCH_DUMP_H
#define BENCH_DUMP_H

#include "batches.h"

/* Writes x.npy, y.npy and workload.json into `folder`, which it makes if need be. */
void dump_workload(const workload *work, const batches *all, const char *folder);

#endif
