/* Running our model on a folder's batches, and comparing the results with a record of Keras's. records.py
 * gives the files. `record` is the name of a folder inside `folder`. Each comparison prints its largest
 * error.
 */
#ifndef TESTS_PARITY_RECORDS_H
#define TESTS_PARITY_RECORDS_H

#include "support/models.h"

/* The text of a small file; empty if there is no such file. */
typedef struct {
    char text[3072];
} note;
note read_note(const char *folder, const char *name);

bool has_file(const char *folder, const char *name);

/* Fails the test with Keras's traceback, if it left one in this folder. */
void assert_keras_succeeded(const char *folder);

/* Takes the step on that batch. `loss` may be NULL. */
tpk_status train_on_step(tpk_model *model, const char *folder, int step, double *loss);

/* The predictions on the first batch are close to the record's. */
void compare_outputs(tpk_model *model, const char *folder, const char *record);

/* These two reset any stateful layers first. */

/* The weights are the record's, bit for bit, and the predictions are close to its. */
void compare_predictions(tpk_model *model, const char *folder, const char *record);

/* Trains on these batches, and compares each loss and the change in each weight. */
void compare_training(tpk_model *model, const char *folder, const char *record, int first_step, int steps);

/* Compiles the model anew, and compares its gradients on the first batch with the record's weights. */
void compare_gradients(tpk_model *model, const char *folder, const char *record, const char *loss,
                       int64_t cores);

#endif
