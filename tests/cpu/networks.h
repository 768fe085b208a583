/* Random recurrent networks with random batches, each decided by a seed. */
#ifndef TESTS_CPU_NETWORKS_H
#define TESTS_CPU_NETWORKS_H

#include "support/trial.h"

typedef enum {
    GIVE_PREDICTIONS,
    GIVE_GRADIENTS, /* Of every weight, initial state and float input. */
    GIVE_MAGNITUDES /* For each of those gradients, the sum of the absolute values of its terms. */
} network_outputs;

typedef struct {
    trial trial;
    int64_t replicas;
    int products;  /* Outside the recurrences. */
    int64_t steps; /* Of all the recurrences together. */
} network;

/* The graph and the data depend on the seed alone. `precision` is 0 or PRODUCT_BF16. */
network random_network(uint64_t seed, unsigned precision, network_outputs outputs);

#endif
