/* The random numbers of NumPy's default_rng(0). */
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 uint128;

/* PCG64 (O'Neill, 2014). */
typedef struct {
    uint128 state, increment;
    uint32_t spare; /* A draw has 64 bits, and the upper half is kept for the next call. */
    bool has_spare;
} generator;

generator default_generator(void);

/* The values of integers(0, limit). */
uint32_t next_below(generator *random, uint32_t limit);

/* The distribution of standard_normal, but not its values, which come from large tables. */
float next_normal(generator *random);

#endif
