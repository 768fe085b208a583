/* Checking that text is UTF-8. */
#include "text/utf8.h"

#include <string.h>
#include <utf8proc.h>

size_t tpk_utf8_length(const char *bytes, size_t size) {
    size_t at = 0;
    while (at < size) {
        const uint8_t *next = (const uint8_t *)bytes + at;
        utf8proc_int32_t point = 0;
        const utf8proc_ssize_t length =
            *next < 0x80 ? 1 : utf8proc_iterate(next, (utf8proc_ssize_t)(size - at), &point);
        if (length < 0)
            break;
        at += (size_t)length;
    }
    return at;
}

tpk_status tpk_check_utf8(const char *text) {
    const size_t valid = tpk_utf8_length(text, strlen(text));
    if (text[valid])
        return TPK_FAIL(TPK_ERROR_DATA, "the text is not UTF-8 at byte offset %zu (0x%02x)", valid,
                        (uint8_t)text[valid]);
    return TPK_OK;
}
