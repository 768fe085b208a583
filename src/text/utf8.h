/* Checking that text is UTF-8. */
#ifndef TPK_TEXT_UTF8_H
#define TPK_TEXT_UTF8_H

#include "base/error.h"

/* How many of the bytes, from the first, are whole characters. */
size_t tpk_utf8_length(const char *bytes, size_t size);

/* Refuses other text with TPK_ERROR_DATA, naming the offset of the first bad sequence. */
tpk_status tpk_check_utf8(const char *text);

#endif
