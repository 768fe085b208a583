/* Running a trial with guard bytes around each buffer of the arena, and each piece of the scratch. */
#ifndef TESTS_FAULTS_GUARDS_H
#define TESTS_FAULTS_GUARDS_H

#include "support/host_trial.h"

/* As run_on_host, but no two buffers share memory, in the bodies of loops either, and all start as NaN. So a
 * task that writes out of its bounds fails the test, and one that uses what it reads there, or what it has
 * not written, gives other bits than it does in the planned memory. */
outcome run_guarded(const trial *t, host_target host);

#endif
