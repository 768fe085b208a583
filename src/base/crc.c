/* Cyclic redundancy checks: by table, or by the CPU's instructions if it has them. */
#include "base/crc.h"

#include <endian.h>
#include <pthread.h>
#include <string.h>

#if defined(__x86_64__)
#include <nmmintrin.h>
#include <wmmintrin.h>
#define WITH_INSTRUCTION __attribute__((target("sse4.2")))
#define EXTEND_BY_WORD(crc, word) (uint32_t) _mm_crc32_u64(crc, word)
#define EXTEND_BY_BYTE _mm_crc32_u8
#define HAS_INSTRUCTION() __builtin_cpu_supports("sse4.2")
#elif defined(__aarch64__) && !defined(__clang__)
#include <arm_acle.h>
#include <sys/auxv.h>
#define WITH_INSTRUCTION __attribute__((target("+crc")))
#define EXTEND_BY_WORD __crc32cd
#define EXTEND_BY_BYTE __crc32cb
#define HAS_INSTRUCTION() (getauxval(AT_HWCAP) & HWCAP_CRC32)
#endif

#define ECMA_182 UINT64_C(0xc96c5795d7870f42) /* Reflected. */

/* remainders[n][b] is the remainder of byte b followed by n zero bytes, so a step takes eight at once. */
typedef struct {
    uint64_t remainders[8][256];
} crc_table;

static crc_table castagnoli, ecma_182;

/* Multiplies a remainder by x to the power of `bits`. */
static uint64_t shifted(uint64_t remainder, int bits, uint64_t reflected_polynomial) {
    for (int bit = 0; bit < bits; bit++)
        remainder = (remainder >> 1) ^ (remainder & 1 ? reflected_polynomial : 0);
    return remainder;
}

static void fill_table(crc_table *table, uint64_t reflected_polynomial) {
    for (unsigned byte = 0; byte < 256; byte++) {
        uint64_t remainder = byte;
        for (int zeros = 0; zeros < 8; zeros++) {
            remainder = shifted(remainder, 8, reflected_polynomial);
            table->remainders[zeros][byte] = remainder;
        }
    }
}

static void fill_tables(void) {
    fill_table(&castagnoli, 0x82f63b78);
    fill_table(&ecma_182, ECMA_182);
}

/* A reflected CRC of fewer than 64 bits stays in the low ones. */
static uint64_t by_table(const crc_table *table, uint64_t crc, const uint8_t *at, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    for (; size >= 8; size -= 8, at += 8) {
        uint64_t word = 0;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ crc;
        crc = 0;
        for (int i = 0; i < 8; i++)
            crc ^= table->remainders[7 - i][(uint8_t)(word >> (8 * i))];
    }
    for (size_t i = 0; i < size; i++)
        crc = (crc >> 8) ^ table->remainders[0][(uint8_t)crc ^ at[i]];
    return crc;
}

#if defined(__x86_64__)
enum { FOLD_LANES = 4, FOLD_BYTES = FOLD_LANES * sizeof(__m128i) };

/* Multiplying a block by x^512 without carries and adding it to the next keeps the whole's remainder. That
 * leaves one block and the tail for the table. A product of reflected operands holds one more factor x. */
static __attribute__((target("pclmul"))) uint64_t by_folding(uint64_t crc, const uint8_t *at, size_t size) {
    const uint64_t one = UINT64_C(1) << 63, for_later_half = shifted(one, 8 * FOLD_BYTES - 1, ECMA_182);
    const __m128i factors =
        _mm_set_epi64x((long long)for_later_half, (long long)shifted(for_later_half, 64, ECMA_182));
    __m128i block[FOLD_LANES];
    memcpy(block, at, FOLD_BYTES);
    block[0] ^= _mm_cvtsi64_si128((long long)crc);
    size_t done = FOLD_BYTES;
    for (; size - done >= FOLD_BYTES; done += FOLD_BYTES)
        for (size_t lane = 0; lane < FOLD_LANES; lane++) {
            __m128i next;
            memcpy(&next, at + done + lane * sizeof next, sizeof next);
            block[lane] = next ^ _mm_clmulepi64_si128(block[lane], factors, 0x00) ^
                          _mm_clmulepi64_si128(block[lane], factors, 0x11);
        }
    crc = by_table(&ecma_182, 0, (const uint8_t *)block, FOLD_BYTES);
    return by_table(&ecma_182, crc, at + done, size - done);
}
#endif

uint64_t tpk_crc64(const void *bytes, size_t size) {
#if defined(__x86_64__)
    if (size >= FOLD_BYTES && __builtin_cpu_supports("pclmul"))
        return ~by_folding(UINT64_MAX, bytes, size);
#endif
    return ~by_table(&ecma_182, UINT64_MAX, bytes, size);
}

uint32_t tpk_crc32c_by_table(uint32_t crc, const void *bytes, size_t size) {
    return ~(uint32_t)by_table(&castagnoli, ~crc, bytes, size);
}

#ifdef WITH_INSTRUCTION
static WITH_INSTRUCTION uint32_t by_instruction(uint32_t crc, const uint8_t *at, size_t size) {
    crc = ~crc;
    for (; size >= 8; size -= 8, at += 8) {
        uint64_t word = 0;
        memcpy(&word, at, sizeof word);
        crc = EXTEND_BY_WORD(crc, word);
    }
    for (size_t i = 0; i < size; i++)
        crc = EXTEND_BY_BYTE(crc, at[i]);
    return ~crc;
}
#endif

uint32_t tpk_crc32c(uint32_t crc, const void *bytes, size_t size) {
#ifdef WITH_INSTRUCTION
    if (HAS_INSTRUCTION())
        return by_instruction(crc, bytes, size);
#endif
    return tpk_crc32c_by_table(crc, bytes, size);
}
