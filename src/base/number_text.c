/* Numbers as text, with a decimal point in any locale. */
#include "base/number_text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 17 };

number_text tpk_print_plainly(const char *format, ...) {
    number_text number;
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL), callers = uselocale(plain);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(number.text, sizeof number.text, format, arguments);
    va_end(arguments);
    uselocale(callers);
    if (plain)
        freelocale(plain);
    return number;
}

static number_text shortest_text(double value, bool is_float) {
    if (!isfinite(value))
        return tpk_print_plainly("%g", isnan(value) ? fabs(value) : value);
    /* The search writes and reads in the caller's locale, whichever that is. */
    char trial[64];
    int decimals = 0;
    for (;; decimals++) {
        snprintf(trial, sizeof trial, "%.*e", decimals, value);
        if (decimals == MAX_DIGITS - 1 ||
            (is_float ? (double)strtof(trial, NULL) : strtod(trial, NULL)) == value)
            break;
    }
    const int exponent = (int)strtol(strrchr(trial, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 16)
        return tpk_print_plainly("%.*e", decimals, value);
    return tpk_print_plainly("%.*f", decimals > exponent ? decimals - exponent : 1, value);
}

number_text tpk_number_text(double value) {
    return shortest_text(value, false);
}

number_text tpk_float_text(float value) {
    return shortest_text((double)value, true);
}
