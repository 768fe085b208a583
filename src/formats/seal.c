/* Writing and checking seals. */
#include "formats/seal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/crc.h"

enum { MARKER_BYTES = SEAL_BYTES - SEAL_DIGITS };

typedef struct {
    char text[SEAL_BYTES + 1];
} seal_text;

static seal_text seal_of(const uint8_t *bytes, size_t size) {
    seal_text seal;
    snprintf(seal.text, sizeof seal.text, SEAL_MARKER "%016" PRIx64, tpk_crc64(bytes, size - SEAL_BYTES));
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
