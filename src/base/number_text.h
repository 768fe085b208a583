/* Numbers as text, with a decimal point in any locale. */
#ifndef TPK_BASE_NUMBER_TEXT_H
#define TPK_BASE_NUMBER_TEXT_H

#include "base/error.h"

typedef struct {
    char text[512];
} number_text;

/* As snprintf in the C locale. */
number_text tpk_print_plainly(const char *format, ...) TPK_PRINTF(1, 2);

/* As Python's repr: the fewest digits that read back as the same double, or the same float. */
number_text tpk_number_text(double value);
number_text tpk_float_text(float value);

#endif
