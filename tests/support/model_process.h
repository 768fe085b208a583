/* Running a function or a program in a child process, and keeping what it prints. */
#ifndef TESTS_SUPPORT_MODEL_PROCESS_H
#define TESTS_SUPPORT_MODEL_PROCESS_H

#include "support/testing.h"

typedef struct {
    int status; /* As a shell gives it: the exit code, or 128 plus the signal. */
    char output[16384], errors[4096];
} child_result;

/* The child exits with what `body` returns, so `body` must not use cmocka's checks. With a width, its
 * standard output is a terminal of that many columns. A child that hangs is ended by SIGALRM. */
child_result run_in_child(int (*body)(void *context), void *context, int terminal_width);

/* RUN_PROGRAM(input, "ls", "-l") runs a program with the file `input`, or nothing for NULL, as its stdin. */
#define RUN_PROGRAM(input, ...) run_program(input, (const char *const[]){__VA_ARGS__, NULL})
child_result run_program(const char *input, const char *const *arguments);

/* Writes folder/name, and returns its path. */
path_text write_bytes(const char *folder, const char *name, const void *bytes, size_t size);
path_text write_text(const char *folder, const char *name, const char *text);

/* Sets LC_NUMERIC to a locale whose only trait is the decimal comma. Few machines have one, so it is built in
 * the folder. */
void use_decimal_commas(const char *folder);

#endif
