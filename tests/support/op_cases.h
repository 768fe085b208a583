/* A small graph for each op and variant that has a gradient. */
#ifndef TESTS_SUPPORT_OP_CASES_H
#define TESTS_SUPPORT_OP_CASES_H

#include "support/trial.h"

/* The rows of each case's batch. */
enum { CASE_ROWS = 6 };

typedef struct {
    const char *name;
    ir_value *(*build)(trial *t, int variant); /* The result depends on each float parameter. */
    int variant;
} op_case;

/* NULL past the last. */
const op_case *op_case_at(int index);

/* Those of them that are in recurrence_cases.c. */
const op_case *recurrence_case_at(int index);

/* And in image_cases.c. */
const op_case *image_case_at(int index);

/* A trial whose outputs are the gradients of a loss for each float that the case reads, then the case's
 * result, then the loss, which is a weighted total of that result. */
trial differentiated_case(const op_case *row);

#endif
