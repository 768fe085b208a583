/* Running a call once for each point at which it can fail. */
#ifndef TESTS_FAULTS_SWEEP_H
#define TESTS_FAULTS_SWEEP_H

#include "faults/injection.h"
#include "support/testing.h"

/* Only `call` meets the fault. `finish` checks what it left, given its status, and frees all that the run
 * made. */
typedef struct {
    const char *name;
    void (*prepare)(void); /* Optional. */
    tpk_status (*call)(void);
    void (*finish)(tpk_status status);
    bool reads_ahead; /* Then a fault can be in work that nobody waits for, and the call may succeed. */
} scenario;

/* Each run must give the fault's status and a message, and leave no block or descriptor behind. Some of the
 * runs are repeated with a fault that lasts. */
void sweep(const scenario *run, fault_kind kind);

/* Fails the test, naming the scenario and the point. */
#define expect(condition) ((condition) ? (void)0 : fail_at_point(#condition))
_Noreturn void fail_at_point(const char *what);

#endif
