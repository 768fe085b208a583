/* Numbers as people write them in tables. */
#include "text/csv_number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "base/text.h"

enum { MAX_NUMBER_BYTES = 400, MAX_EXPONENT_DIGITS = 5 };

static const char DIGITS[] = "0123456789";

bool tpk_is_missing(const char *text) {
    static const char *const words[] = {"", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none"};
    for (size_t i = 0; i < TPK_COUNT(words); i++)
        if (same_ignoring_case(text, words[i]))
            return true;
    return false;
}

static bool skip(const char **at, const char *prefix) {
    const bool there = starts_with(*at, prefix);
    *at += there ? strlen(prefix) : 0;
    return there;
}

static size_t copy_digits(const char **at, char **out) {
    const size_t count = strspn(*at, DIGITS);
    memcpy(*out, *at, count);
    *at += count;
    *out += count;
    return count;
}

/* Thousands are in threes, after a first group that does not start with 0. */
static bool copy_whole_part(const char **at, char **out, decimal_marks mark) {
    const char *const gaps[] = {mark == MARK_POINT ? "," : ".", " ", "\u00a0", "\u202f", "'", "\u2019"};
    const bool zero_first = **at == '0';
    const size_t first = copy_digits(at, out);
    for (size_t i = 0; i < TPK_COUNT(gaps) && **at; i++) {
        const char *before = *at;
        while (skip(at, gaps[i]))
            if (zero_first || first < 1 || first > 3 || copy_digits(at, out) != 3)
                return false;
        if (*at != before)
            break;
    }
    return true;
}

static bool read_exponent(const char **at, long *exponent) {
    if (!skip(at, "e") && !skip(at, "E"))
        return true;
    const size_t sign = **at == '+' || **at == '-', count = strspn(*at + sign, DIGITS);
    *exponent = strtol(*at, NULL, 10);
    *at += sign + count;
    return count > 0 && count <= MAX_EXPONENT_DIGITS;
}

bool tpk_parse_number(const char *text, decimal_marks mark, double *value) {
    const char *at = text + strspn(text, " ");
    const double sign = skip(&at, "-") || skip(&at, "\u2212") ? -1 : (skip(&at, "+"), 1);
    if (same_ignoring_case(at, "inf") || same_ignoring_case(at, "infinity")) {
        *value = sign * (double)INFINITY;
        return true;
    }
    /* strtod gets the digits and an exponent, with no mark for its locale to differ about. */
    char plain[MAX_NUMBER_BYTES + 32], *out = plain;
    if (strnlen(at, MAX_NUMBER_BYTES) == MAX_NUMBER_BYTES || !copy_whole_part(&at, &out, mark))
        return false;
    const size_t decimals = skip(&at, mark == MARK_POINT ? "." : ",") ? copy_digits(&at, &out) : 0;
    long exponent = 0;
    if (out == plain || !read_exponent(&at, &exponent) || at[strspn(at, " ")])
        return false;
    snprintf(out, 32, "e%ld", exponent - (long)decimals);
    *value = sign * strtod(plain, NULL);
    return isfinite(*value);
}

decimal_marks tpk_possible_marks(const char *text) {
    double value = 0;
    return (tpk_parse_number(text, MARK_POINT, &value) ? MARK_POINT : MARK_NONE) |
           (tpk_parse_number(text, MARK_COMMA, &value) ? MARK_COMMA : MARK_NONE);
}
