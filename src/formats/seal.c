/* Writing and checking seals. */
#include "formats/seal.h"

#include <endian.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MARKER_BYTES = SEAL_BYTES - SEAL_DIGITS };

/* Row k holds the remainder of each byte followed by k zero bytes, so that a step takes eight at once. */
static uint64_t remainders[8][256];

static void fill_remainders(void) {
    const uint64_t polynomial = UINT64_C(0xc96c5795d7870f42); /* ECMA-182's, reflected. */
    for (unsigned byte = 0; byte < 256; byte++) {
        uint64_t remainder = byte;
        for (int row = 0; row < 8; row++) {
            for (int bit = 0; bit < 8; bit++)
                remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
            remainders[row][byte] = remainder;
        }
    }
}

static uint64_t crc64(const uint8_t *bytes, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_remainders);
    uint64_t crc = UINT64_MAX;
    for (; size >= 8; bytes += 8, size -= 8) {
        uint64_t word = 0;
        memcpy(&word, bytes, sizeof word);
        word = le64toh(word) ^ crc;
        crc = 0;
        for (int i = 0; i < 8; i++)
            crc ^= remainders[7 - i][word >> 8 * i & 0xff];
    }
    for (size_t i = 0; i < size; i++)
        crc = crc >> 8 ^ remainders[0][(crc ^ bytes[i]) & 0xff];
    return ~crc;
}

typedef struct {
    char text[SEAL_BYTES + 1];
} seal_text;

static seal_text seal_of(const uint8_t *bytes, size_t size) {
    seal_text seal;
    snprintf(seal.text, sizeof seal.text, SEAL_MARKER "%016" PRIx64, crc64(bytes, size - SEAL_BYTES));
    return seal;
}

void tpk_write_seal(uint8_t *bytes, size_t size) {
    memcpy(bytes + size - SEAL_BYTES, seal_of(bytes, size).text, SEAL_BYTES);
}

/* Most of the marker is enough, or damage to it would turn the check off. */
static bool resembles_marker(const uint8_t *bytes) {
    int alike = 0;
    for (int i = 0; i < MARKER_BYTES; i++)
        alike += bytes[i] == (uint8_t)SEAL_MARKER[i];
    return alike > MARKER_BYTES / 2;
}

tpk_status tpk_check_seal(const char *name, const uint8_t *bytes, size_t size, bool *is_sealed) {
    *is_sealed = size >= SEAL_BYTES && resembles_marker(bytes + size - SEAL_BYTES);
    if (*is_sealed && memcmp(bytes + size - SEAL_BYTES, seal_of(bytes, size).text, SEAL_BYTES) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "%s does not match its checksum: it is damaged, or another program has changed it "
                        "since libtpukeras saved it; if that was meant, load and save it in Keras",
                        name);
    return TPK_OK;
}
