/* Counter-based random numbers on Philox. */
#include "base/random.h"

#include <math.h>

void tpk_philox(uint32_t counter[4], uint64_t key) {
    uint32_t low = (uint32_t)key, high = (uint32_t)(key >> 32);
    for (int round = 0; round < 10; round++) {
        const uint64_t first = UINT64_C(0xd2511f53) * counter[0], second = UINT64_C(0xcd9e8d57) * counter[2];
        counter[0] = (uint32_t)(second >> 32) ^ counter[1] ^ low;
        counter[1] = (uint32_t)second;
        counter[2] = (uint32_t)(first >> 32) ^ counter[3] ^ high;
        counter[3] = (uint32_t)first;
        low += 0x9e3779b9U;
        high += 0xbb67ae85U;
    }
}

static void draw(random_key key, uint64_t index, uint32_t words[4]) {
    words[0] = (uint32_t)index;
    words[1] = (uint32_t)(index >> 32);
    words[2] = key.stream;
    words[3] = key.use;
    tpk_philox(words, key.seed);
}

uint64_t tpk_random_bits(random_key key, uint64_t index) {
    uint32_t words[4];
    draw(key, index, words);
    return (uint64_t)words[1] << 32 | words[0];
}

void tpk_random_uniform(random_key key, float limit, float *out, int64_t count) {
    for (int64_t first = 0; first < count; first += 4) {
        uint32_t words[4];
        draw(key, (uint64_t)first / 4, words);
        for (int i = 0; i < 4 && first + i < count; i++)
            out[first + i] = limit * (((float)(words[i] >> 9) + 0.5F) * 0x1p-22F - 1);
    }
}

double tpk_random_normal(random_key key, uint64_t index) {
    uint32_t words[4];
    draw(key, index, words);
    const double radius = sqrt(-2 * log((words[0] + 0.5) * 0x1p-32)); /* Box and Muller's transform. */
    return radius * cos(2 * M_PI * words[1] * 0x1p-32);
}

void tpk_random_permutation(random_key key, int64_t *order, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        /* The remainder's bias is below count / 2^64. */
        const int64_t j = (int64_t)(tpk_random_bits(key, (uint64_t)i) % (uint64_t)(i + 1));
        order[i] = j == i ? i : order[j];
        order[j] = i;
    }
}
