/* Random networks with random batches, each decided by a seed. */
#ifndef TESTS_CPU_NETWORKS_H
#define TESTS_CPU_NETWORKS_H

#include "support/trial.h"

typedef enum {
    GIVE_PREDICTIONS,
    GIVE_GRADIENTS, /* Of every weight, initial state and float input. */
    GIVE_MAGNITUDES /* For each of those gradients, the sum of the absolute values of its terms. */
} network_outputs;

typedef struct {
    uint64_t seed;
    unsigned precision; /* 0 or PRODUCT_BF16. */
    network_outputs outputs;
    bool on_images; /* In place of recurrences. */
    bool is_mixed;  /* Each layer's output is rounded, and what the gradient reads. */
    bool in_waves;  /* It has more replicas than a wave. */
} network_design;

typedef struct {
    network_design design;
    trial trial;
    int64_t replicas;
    int products;  /* Outside the recurrences; and the outputs that are rounded. */
    int64_t steps; /* Of all the recurrences together. */
} network;

/* Neither the precision nor the outputs change the layers or the data. */
network design_network(network_design design);

/* A recurrent one. */
network random_network(uint64_t seed, unsigned precision, network_outputs outputs);

/* An output's distance from the interpreter's may be allowed_error of the norm of its error_scale. */
outcome error_scale(const network *net);
double allowed_error(const network *net);

/* TPUKERAS_TEST_FIRST_SEED, or 0; TPUKERAS_TEST_SEEDS, or the usual number. */
uint64_t first_test_seed(void);
uint64_t test_seed_count(uint64_t usual);

#endif
