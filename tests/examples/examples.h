/* What the tests of the examples share. The build defines each program's name, in capitals, as its path. */
#ifndef TESTS_EXAMPLES_EXAMPLES_H
#define TESTS_EXAMPLES_EXAMPLES_H

#include "support/model_process.h"

/* Makes a folder for remove_folder, and keeps programs from finding a data set anywhere else. */
char *make_folder_without_data(void);

/* Requires a run that succeeded and whose last line is "NAME: 0.xxxx", and returns that number. */
double final_figure(const child_result *run, const char *name);

/* Requires that figure to be at least `target`, on real data, and prints it. */
void assert_reaches(const child_result *run, const char *name, double target);

#endif
