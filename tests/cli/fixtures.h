/* The folder in which the program's tests run. It holds:
 *
 *     model.h5       features (4) to hidden (3) to head (1); RMSProp at 0.02, cross-entropy and accuracy
 *     bare.h5        the same, not compiled
 *     model.json     the same architecture
 *     pair.h5        left (4) to first (1), and right (2) to second (3); SGD and mean squared error
 *     x.npy, y.npy   ROWS rows of 4 and of 1
 *     x2.npy, y2.npy ROWS rows of 2 and of 3 */
#ifndef TESTS_CLI_FIXTURES_H
#define TESTS_CLI_FIXTURES_H

#include "cli/program.h"
#include "tpukeras/tpukeras.h"

enum { ROWS = 70 };

/* The values of x.npy and x2.npy, and of y.npy and y2.npy. */
extern const tpk_array inputs[2], targets[2];

int enter_folder(void **state);
int leave_folder(void **state);

tpk_model *load_model(const char *path, uint64_t seed);
void save_and_free(tpk_model *model, const char *path);

/* features (4) to a tanh layer of this name (3) to head (`units`). Not compiled. */
tpk_model *make_classifier(const char *hidden_name, int64_t units, uint64_t seed);

/* The relative error of the weight of this index. */
double weight_error(tpk_model *got, tpk_model *expected, size_t index);

/* Every weight in the file is within the relative tolerance of the model's. Frees the model. */
void expect_weights_and_free(const char *path, tpk_model *expected, double tolerance);

/* How many names in the folder match the pattern of a shell. */
size_t count_files(const char *pattern);

#endif
