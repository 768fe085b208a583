/* The benchmark's command line. */
#ifndef BENCH_FLAGS_H
#define BENCH_FLAGS_H

#include "workloads.h"

enum { MAX_DISABLED = 32 };

typedef struct {
    workload work; /* With --rows and --length applied. */
    tpk_precision precision;
    int64_t threads; /* Zero for the library's default. */
    int64_t cores;   /* Zero for no strategy. */
    int64_t seconds, steps;
    const char *disabled[MAX_DISABLED];
    size_t disabled_count;
    const char *dump_folder;
} flags;

/* Ends the program after --help, --list or a mistake. */
extern const char *const precision_names[TPK_PRECISION_MIXED_BF16 + 1];

flags parse_flags(int argc, char **argv);

#endif
