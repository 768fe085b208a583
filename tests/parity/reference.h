/* Asking Keras for its answers. reference.py lists the files that go each way. */
#ifndef TESTS_PARITY_REFERENCE_H
#define TESTS_PARITY_REFERENCE_H

#include "cases.h"
#include "support/testing.h"

/* Writes every case into `folder`, and starts Python once for them all. */
void ask_keras(const char *python, const char *folder);

path_text case_file(const char *folder, const parity_case *spec, const char *name);

/* Reads one of Keras's answers, for free(). Fails the test unless it has just `count` floats. */
float *read_answer(const char *folder, const parity_case *spec, int64_t count, const char *name_format, ...)
    __attribute__((format(printf, 4, 5)));

#endif
