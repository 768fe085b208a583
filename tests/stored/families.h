/* The samples, by family. Each function works in the current folder: a `write_` one fills a new release's,
 * and a `check_` one opens a copy of any release's.
 *
 * The models, data and runs in these files stand for a user's program, which an upgrade does not change. So
 * they may be added to, but never altered, and they take nothing from the other tests' recipes. */
#ifndef TESTS_STORED_FAMILIES_H
#define TESTS_STORED_FAMILIES_H

#include "support/models.h"

/* Whole models and weights, with their vocabulary, vectorizer and class names. */
void write_models(void);
void check_models(void);

/* Arrays, tables, records, images, cached reviews, and positions in datasets of them. */
void write_data(void);
void check_data(void);

/* Runs that were stopped midway, with their checkpoints, logs and events. They need the two above. */
void write_runs(void);
void check_runs(void);

/* The JSON that is for other programs. It needs the first two. */
void write_reports(void);
void check_reports(void);

/* Rows that "model.keras" takes: ids, and their classes. */
enum { SAMPLE_ROWS = 8, SAMPLE_STEPS = 6 };
const tpk_array *sample_ids(void);
const tpk_array *sample_classes(void);

#endif
