/* The models that are compared with Keras. Both sides build them from these descriptions. */
#ifndef TESTS_PARITY_CASES_H
#define TESTS_PARITY_CASES_H

#include "tpukeras/tpukeras.h"

enum { MAX_LAYERS = 12, MAX_ENDS = 2, MAX_OPTIMIZERS = 6, STEPS = 10 };

/* A field left zero takes each side's own default, so that the defaults are compared too. */
typedef struct {
    const char *kind; /* Keras's class; NULL for another call of the layer `shares`. */
    const char *name;
    const char *from; /* The row whose result it takes. The default is the row above. */
    const char *shares;
    tpk_shape shape; /* Of an input. */
    int64_t ids;     /* How many an input draws from, if it is not of floats, or an embedding holds. */
    int64_t units;
    const char *activation, *recurrent_activation;
    bool return_sequences, without_bias;
} layer_row;

typedef struct {
    const char *name;
    const char *keras; /* The class, by its path in reference.py. */
    tpk_optimizer_options options;
} optimizer_row;

/* Each list ends at its first empty entry. The inputs are the rows of kind "Input", in order. */
typedef struct {
    const char *name;
    layer_row layers[MAX_LAYERS + 1];
    const char *outputs[MAX_ENDS + 1];
    const char *loss;
    int64_t rows; /* In a batch: a multiple of 8. */
    bool has_sample_weights;
    const optimizer_row *optimizers[MAX_OPTIMIZERS + 1]; /* Each takes STEPS steps. */
} parity_case;

extern const parity_case cases[];
extern const size_t case_count;

#endif
