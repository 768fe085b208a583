/* tpk_draw of base/random.h, a vector at a time. */
#ifndef TPK_KERNELS_RANDOM_H
#define TPK_KERNELS_RANDOM_H

#include "kernels/vector.h"

/* The rounds are one long chain, so several vectors go through them abreast. */
enum { DRAW_VECTORS = 4, DRAW_BLOCK = 2 * DRAW_VECTORS * LANES };

_Static_assert(DRAW_BLOCK / 2 % DRAW_RUN == 0, "a block must hold whole runs");

INLINE vector unit_interval(vector_bits bits) {
    return (__builtin_convertvector((vector_integers)(bits >> 9), vector) + splat(0.5F)) * splat(0x1p-23F);
}

INLINE void draw_block(float *out, draw_key key, uint32_t row, uint32_t first) {
    const uint32_t schedule[3] = {key.low, key.high, key.low ^ key.high ^ THREEFRY_PARITY};
    vector_bits a[DRAW_VECTORS], b[DRAW_VECTORS], lanes = {0};
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes[lane] = lane;
    UNROLLED
    for (uint32_t v = 0; v < DRAW_VECTORS; v++) {
        a[v] = lanes + (first / 2 + v * LANES + key.low);
        b[v] = (vector_bits){0} + (row + key.high);
    }
    UNROLLED
    for (uint32_t group = 1; group <= THREEFRY_GROUPS; group++) {
        UNROLLED
        for (uint32_t i = 0; i < 4 * DRAW_VECTORS; i++) {
            const uint32_t v = i % DRAW_VECTORS, turn = threefry_rotation(group, i / DRAW_VECTORS);
            a[v] += b[v];
            b[v] = (b[v] << turn | b[v] >> (32 - turn)) ^ a[v];
        }
        UNROLLED
        for (uint32_t v = 0; v < DRAW_VECTORS; v++) {
            a[v] += schedule[group % 3];
            b[v] += schedule[(group + 1) % 3] + group;
        }
    }
    UNROLLED
    for (int64_t v = 0; v < DRAW_VECTORS; v++) {
        float *to = out + v * LANES / DRAW_RUN * 2 * DRAW_RUN + v * LANES % DRAW_RUN;
        store(to, unit_interval(a[v]));
        store(to + DRAW_RUN, unit_interval(b[v]));
    }
}

static void draw_uniform(float *out, draw_key key, uint32_t row, int64_t first, int64_t count) {
    float spare[DRAW_BLOCK];
    for (int64_t done = 0, taken = 0; done < count; done += taken) {
        const int64_t skipped = (first + done) % DRAW_BLOCK;
        taken = min64(DRAW_BLOCK - skipped, count - done);
        draw_block(taken == DRAW_BLOCK ? out + done : spare, key, row, (uint32_t)(first + done - skipped));
        if (taken < DRAW_BLOCK)
            memcpy(out + done, spare + skipped, (size_t)taken * sizeof *out);
    }
}

#endif
