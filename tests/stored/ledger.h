/* What the objects in memory gave when the samples were written from them, so from no reader of ours. It is
 * the text file "expected.txt", with a name and its numbers on each line. */
#ifndef TESTS_STORED_LEDGER_H
#define TESTS_STORED_LEDGER_H

#include "support/models.h"

/* Between these two calls the functions below record their values. At other times they compare them. */
void start_ledger(void);
void finish_ledger(void);

/* The tolerance is a share of the norm of the recorded values. Neither part of the name has a space. */
void note_values(const char *owner, const char *name, const float *values, int64_t count, double tolerance);

/* Each weight, by name, less the values that `origin` gives it. */
void note_weights(const char *owner, tpk_model *model, float (*origin)(const char *name, int64_t index),
                  double tolerance);

#endif
