/* A few models that between them have every family of layers, each compiled for eight cores. */
#ifndef TESTS_STABLEHLO_FAMILIES_H
#define TESTS_STABLEHLO_FAMILIES_H

#include "support/models.h"

enum { CORES = 8, BATCH_ROWS = 16 };

typedef struct {
    const char *name;
    tpk_model *(*build)(tpk_precision precision);
    tpk_precision precision;
    int64_t words; /* Its input has ids below this, after some zeros; or with 0, floats. */
    int64_t rows;  /* Fewer than BATCH_ROWS leave padding. */
    /* Of the predictions, loss and metrics, and of each update's change, as shares of their norms. */
    double tolerance, change_tolerance;
} family;

/* NULL past the last. */
const family *family_at(int index);

#endif
