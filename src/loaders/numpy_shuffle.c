/* NumPy's shuffle: SeedSequence seeds PCG64 (O'Neill, 2014), which drives a Fisher-Yates shuffle. */
#include "loaders/numpy_shuffle.h"

#include <stdbool.h>

__extension__ typedef unsigned __int128 uint128;

enum { POOL_WORDS = 4 };

/* A hash whose key moves on with each use. */
typedef struct {
    uint32_t key, step;
} rolling_hash;

static uint32_t hash_next(rolling_hash *hash, uint32_t value) {
    value ^= hash->key;
    hash->key *= hash->step;
    value *= hash->key;
    return value ^ (value >> 16);
}

/* SeedSequence(seed).generate_state(4, uint64). */
static void expand_seed(uint32_t seed, uint64_t words[4]) {
    rolling_hash absorb = {0x43b0d7e5, 0x931e8875}, emit = {0x8b51f9dd, 0x58f38ded};
    uint32_t pool[POOL_WORDS];
    for (int i = 0; i < POOL_WORDS; i++)
        pool[i] = hash_next(&absorb, i == 0 ? seed : 0);
    for (int from = 0; from < POOL_WORDS; from++)
        for (int to = 0; to < POOL_WORDS; to++)
            if (from != to) {
                const uint32_t mixed = 0xca01f9ddU * pool[to] - 0x4973f715U * hash_next(&absorb, pool[from]);
                pool[to] = mixed ^ (mixed >> 16);
            }
    for (int i = 0; i < 4; i++) {
        const uint64_t low = hash_next(&emit, pool[2 * i % POOL_WORDS]);
        words[i] = low | (uint64_t)hash_next(&emit, pool[(2 * i + 1) % POOL_WORDS]) << 32;
    }
}

typedef struct {
    uint128 state, increment;
    uint32_t spare; /* A draw has 64 bits, and the upper half is kept for the next call. */
    bool has_spare;
} pcg64;

static uint128 join(uint64_t high, uint64_t low) {
    return (uint128)high << 64 | low;
}

static void advance(pcg64 *generator) {
    generator->state = generator->state * join(0x2360ed051fc65da4, 0x4385df649fccf645) + generator->increment;
}

static pcg64 seeded(uint32_t seed) {
    uint64_t words[4];
    expand_seed(seed, words);
    pcg64 generator = {.increment = join(words[2], words[3]) << 1 | 1};
    advance(&generator);
    generator.state += join(words[0], words[1]);
    advance(&generator);
    return generator;
}

static uint32_t next_32_bits(pcg64 *generator) {
    generator->has_spare = !generator->has_spare;
    if (!generator->has_spare)
        return generator->spare;
    advance(generator);
    const uint64_t folded = (uint64_t)(generator->state >> 64) ^ (uint64_t)generator->state;
    const unsigned turn = (unsigned)(generator->state >> 122);
    const uint64_t bits = folded >> turn | folded << (-turn & 63);
    generator->spare = (uint32_t)(bits >> 32);
    return (uint32_t)bits;
}

/* Uniform from 0 to `highest`, which is at least 1, by masking and rejecting. */
static uint32_t next_up_to(pcg64 *generator, uint32_t highest) {
    const uint32_t mask = UINT32_MAX >> __builtin_clz(highest);
    for (;;) {
        const uint32_t value = next_32_bits(generator) & mask;
        if (value <= highest)
            return value;
    }
}

void tpk_numpy_permutation(uint32_t seed, uint32_t *order, uint32_t count) {
    pcg64 generator = seeded(seed);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    for (uint32_t left = count; left > 1; left--) {
        const uint32_t chosen = next_up_to(&generator, left - 1), last = order[left - 1];
        order[left - 1] = order[chosen];
        order[chosen] = last;
    }
}
