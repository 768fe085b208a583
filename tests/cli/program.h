/* Running the tpukeras program. */
#ifndef TESTS_CLI_PROGRAM_H
#define TESTS_CLI_PROGRAM_H

#include "support/testing.h"

typedef struct {
    char out[16384], errors[16384];
} printed;

/* Runs the program on the words of `line`, and fails the test unless it exits with `status`. What it printed
 * lasts until the next run. */
const printed *run(int status, const char *line);

/* The same, with standard output sent to `path` and not read. */
const printed *run_into(const char *path, int status, const char *line);

/* Sends it the signal once it has printed `cue`, and fails the test unless that signal then ends it. */
const printed *interrupt(int signal_number, const char *cue, const char *line);

#endif
