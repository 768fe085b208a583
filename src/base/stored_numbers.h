/* Numbers as files store them. */
#ifndef TPK_BASE_STORED_NUMBERS_H
#define TPK_BASE_STORED_NUMBERS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

static inline uint64_t little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

/* float16 has a sign, five bits of exponent with a bias of 15, and ten of fraction. */
static inline float float_from_half(uint16_t half) {
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude = fraction ? NAN : INFINITY;
    if (exponent < 31)
        magnitude = exponent ? ldexpf((float)(1024 + fraction), exponent - 25) : ldexpf((float)fraction, -24);
    return half >> 15 ? -magnitude : magnitude;
}

#endif
