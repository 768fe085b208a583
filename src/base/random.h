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

/* The draws within a step, such as dropout's, are Threefry-2x32-20 (also Salmon et al.), which needs no wide
 * multiplication and so suits vectors. Its rounds come in groups of four. */
enum { THREEFRY_GROUPS = 5, THREEFRY_PARITY = 0x1bd11bda };

static inline uint32_t threefry_rotation(uint32_t group, uint32_t round) {
    static const uint32_t rotations[2][4] = {{17, 29, 16, 24}, {13, 15, 26, 6}};
    return rotations[group % 2][round];
}

typedef struct {
    uint32_t low, high;
} draw_key;

draw_key tpk_threefry(draw_key key, uint32_t first, uint32_t second);

/* A step's key is the two halves of the seed, then the number of the step. */
enum { RANDOM_KEY_WORDS = 3 };

draw_key tpk_draw_key(const uint32_t step_key[RANDOM_KEY_WORDS], uint32_t draw);

/* Each run of this many counters gives twice as many elements: all their first words, then their second. */
enum { DRAW_RUN = 16 };

/* One element of a row, uniform in (0, 1). */
float tpk_draw(draw_key key, uint32_t row, uint32_t element);

#endif
