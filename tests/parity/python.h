/* Running this folder's scripts under TPUKERAS_PYTHON. */
#ifndef TESTS_PARITY_PYTHON_H
#define TESTS_PARITY_PYTHON_H

#include <stdbool.h>
#include <sys/types.h>

bool has_python(void);

/* What main returns if there is no Python: the result of one skipped test. */
int skip_all_without_python(void);

/* Starts `script folder version extra...`. `extra` ends with NULL, or is NULL. */
pid_t start_script(const char *script, const char *folder, int version, char *const *extra);

/* Waits for it, and says whether it succeeded. */
bool finish_script(pid_t child);

#endif
