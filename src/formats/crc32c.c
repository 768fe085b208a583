/* CRC-32C by table, eight bytes at a time. */
#include "formats/crc32c.h"

#include <pthread.h>

#define REVERSED_POLYNOMIAL 0x82f63b78U

/* remainders[n][b] is the remainder of byte b followed by n zero bytes. */
static uint32_t remainders[8][256];

static void fill_remainders(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int zeros = 0; zeros < 8; zeros++) {
            for (int bit = 0; bit < 8; bit++)
                remainder = (remainder >> 1) ^ (remainder & 1 ? REVERSED_POLYNOMIAL : 0);
            remainders[zeros][byte] = remainder;
        }
    }
}

uint32_t tpk_crc32c(uint32_t crc, const void *bytes, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_remainders);
    const uint8_t *at = bytes;
    crc = ~crc;
    for (; size >= 8; size -= 8, at += 8) {
        const uint64_t before = crc;
        crc = 0;
        for (int i = 0; i < 8; i++)
            crc ^= remainders[7 - i][(uint8_t)(before >> (8 * i)) ^ at[i]];
    }
    for (size_t i = 0; i < size; i++)
        crc = (crc >> 8) ^ remainders[0][(uint8_t)crc ^ at[i]];
    return ~crc;
}
