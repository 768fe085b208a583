/* What the tests of the examples share. The build defines IMDB_LSTM and IMDB_PREDICT as the programs' paths.
 */
#ifndef TESTS_EXAMPLES_EXAMPLES_H
#define TESTS_EXAMPLES_EXAMPLES_H

#include "support/model_process.h"

/* Makes a folder for remove_folder, and keeps programs from finding the reviews anywhere else. */
char *make_folder_without_reviews(void);

/* Requires a run that succeeded and whose last line is "test accuracy: 0.xxxx", and returns that number. */
double final_accuracy(const child_result *run);

#endif
