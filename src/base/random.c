/* Counter-based random numbers. */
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

draw_key tpk_threefry(draw_key key, uint32_t first, uint32_t second) {
    const uint32_t schedule[3] = {key.low, key.high, key.low ^ key.high ^ THREEFRY_PARITY};
    uint32_t a = first + key.low, b = second + key.high;
    for (uint32_t group = 1; group <= THREEFRY_GROUPS; group++) {
        for (uint32_t round = 0; round < 4; round++) {
            const uint32_t turn = threefry_rotation(group, round);
            a += b;
            b = (b << turn | b >> (32 - turn)) ^ a;
        }
        a += schedule[group % 3];
        b += schedule[(group + 1) % 3] + group;
    }
    return (draw_key){a, b};
}

draw_key tpk_draw_key(const uint32_t step_key[RANDOM_KEY_WORDS], uint32_t draw) {
    return tpk_threefry((draw_key){step_key[0], step_key[1]}, step_key[2], draw);
}

float tpk_draw(draw_key key, uint32_t row, uint32_t element) {
    const draw_key words = tpk_threefry(key, element / (2 * DRAW_RUN) * DRAW_RUN + element % DRAW_RUN, row);
    return ((float)((element / DRAW_RUN % 2 ? words.high : words.low) >> 9) + 0.5F) * 0x1p-23F;
}
