/* Making the library's allocations and its calls on files fail, one point of a run at a time. */
#ifndef TESTS_FAULTS_INJECTION_H
#define TESTS_FAULTS_INJECTION_H

#include <stdbool.h>
#include <stdint.h>

/* A point is one request, for a block or for an object in an arena; or else one call on a file. */
typedef enum { FAULT_MEMORY, FAULT_FILES } fault_kind;

/* Call this before anything else of the library. */
void install_failing_allocator(void);

/* Numbers the points from here to end_faults, and fails none. */
void begin_census(fault_kind kind);

/* Whether the last census found that point worth a run. Each call on a file and each block is. An arena's
 * object is if its chain of callers is new; under AddressSanitizer, which is slow, so must a block's be.
 * With TPUKERAS_TEST_EVERY_FAULT set, all are. */
bool is_worth_failing(int64_t point);
bool fails_every_point(void);

/* Fails that point, and if the fault is `lasting` all those after it. */
void begin_faults(fault_kind kind, int64_t point, bool lasting);

typedef struct {
    int64_t points;
    const char *call; /* The first that failed; NULL if the run ended before its point. */
    bool is_harmless; /* It did no more than close what was read, set permissions or flush a folder. */
} fault_record;

fault_record end_faults(void);

/* What the library has taken and not given back. */
int64_t live_blocks(void);
int64_t open_descriptors(void);

#endif
