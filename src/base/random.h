/* Counter-based random numbers: a draw depends on its key and its index, never on the draws before it. */
#ifndef TPK_BASE_RANDOM_H
#define TPK_BASE_RANDOM_H

#include <stdint.h>

/* What the numbers are for. Each use has its own streams. */
typedef enum { RANDOM_WEIGHTS, RANDOM_SHUFFLE, RANDOM_SAMPLE } random_use;

typedef struct {
    uint64_t seed;
    random_use use;
    uint32_t stream; /* The weight, the epoch, or whatever else the use counts. */
} random_key;

/* Philox4x32-10 (Salmon et al., 2011), which replaces the counter with 128 random bits. */
void tpk_philox(uint32_t counter[4], uint64_t key);

uint64_t tpk_random_bits(random_key key, uint64_t index);

/* Fills `out` with draws 0 to count - 1, uniform in (-limit, limit). */
void tpk_random_uniform(random_key key, float limit, float *out, int64_t count);

/* A draw from the standard normal distribution. */
double tpk_random_normal(random_key key, uint64_t index);

/* Fills `order` with a permutation of 0 to count - 1. */
void tpk_random_permutation(random_key key, int64_t *order, int64_t count);

#endif
