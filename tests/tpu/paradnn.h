/* The steps that Wang, Wei and Brooks measured on a TPU v2-8 (ParaDnn, 2019), and the model's errors on them.
 */
#ifndef TESTS_TPU_PARADNN_H
#define TESTS_TPU_PARADNN_H

#include "model/tpu_question.h"

typedef struct {
    int64_t layers, nodes, input, output, batch;
    double ms; /* 0 if it ran out of memory. */
} measured_step;

enum { MAX_MEASURED_STEPS = 4096 };

/* Reads the rows of the CSV file, and counts them; 0 if it is missing or has a row that cannot be read. */
size_t read_measured_steps(const char *path, measured_step steps[MAX_MEASURED_STEPS]);

/* The row's network, compiled as it was measured. Free it with tpk_model_free. */
tpk_status make_measured_model(const measured_step *row, tpk_model **model);

/* Plans each row from the program of its model. Each plan's memory is the caller's to clear, and its buffers
 * are not to be read. */
tpk_status plan_measured_steps(const measured_step *steps, size_t count, tpu_plan *plans);

double modelled_ms(const tpu_plan *plan, const double *constants);

/* What the fit minimizes, over the timed rows that do not have `held_out` layers. */
double misfit_of(const measured_step *steps, const tpu_plan *plans, size_t count, const double *constants,
                 int64_t held_out);

/* Shares, of the errors relative to the measured times. */
typedef struct {
    double median, ninetieth, within_a_fifth;
} error_summary;

/* Sorts the errors. */
error_summary summarize_errors(double *errors, size_t count);

#endif
