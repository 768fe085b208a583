/* A plugin that passes every call on to the one that TPUKERAS_PJRT_PLUGIN names, and keeps this record. */
#ifndef TESTS_PJRT_SPY_H
#define TESTS_PJRT_SPY_H

#include <stdint.h>

typedef enum { NO_FAULT, FAIL_TO_COMPILE, FAIL_BEFORE_RUNNING, FAIL_AFTER_RUNNING } spy_fault;

/* Its symbol is spy_record. */
typedef struct {
    int64_t bytes_sent, bytes_fetched, runs;
    int64_t clients, programs, buffers; /* Those that have not been destroyed. */
    spy_fault fault;                    /* For the test to set. */
} spy_counts;

#endif
