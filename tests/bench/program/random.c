/* The random numbers of NumPy's default_rng(0). */
#include "random.h"

#include <math.h>

static uint128 join(uint64_t high, uint64_t low) {
    return (uint128)high << 64 | low;
}

generator default_generator(void) {
    /* default_rng(0).bit_generator.state */
    return (generator){.state = join(0x1aa1b5345996452d, 0x09585eb7a69561e3),
                       .increment = join(0x418ddadb3af71a82, 0x588133bc447873a9)};
}

static uint32_t next_32_bits(generator *random) {
    random->has_spare = !random->has_spare;
    if (!random->has_spare)
        return random->spare;
    random->state = random->state * join(0x2360ed051fc65da4, 0x4385df649fccf645) + random->increment;
    const uint64_t folded = (uint64_t)(random->state >> 64) ^ (uint64_t)random->state;
    const unsigned turn = (unsigned)(random->state >> 122);
    const uint64_t bits = folded >> turn | folded << (-turn & 63);
    random->spare = (uint32_t)(bits >> 32);
    return (uint32_t)bits;
}

/* Lemire's method: multiply, and reject the few products that would bias the upper half. */
uint32_t next_below(generator *random, uint32_t limit) {
    for (;;) {
        const uint64_t product = (uint64_t)next_32_bits(random) * limit;
        if ((uint32_t)product >= limit || (uint32_t)product >= -limit % limit)
            return (uint32_t)(product >> 32);
    }
}

/* Box and Muller's transform. */
float next_normal(generator *random) {
    const float radius = sqrtf(-2 * logf(((float)next_32_bits(random) + 1) * 0x1p-32F));
    return radius * cosf((float)next_32_bits(random) * (float)(2 * M_PI * 0x1p-32));
}
