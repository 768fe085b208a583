/* The logs' values as Python writes them, in any locale. */
#include "model/log_text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 17, MAX_WIDTH = 99 };

static const char DIGITS[] = "0123456789";

static number_text TPK_PRINTF(1, 2) print_plainly(const char *format, ...) {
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

number_text tpk_number_text(double value) {
    if (!isfinite(value))
        return print_plainly("%g", isnan(value) ? fabs(value) : value);
    /* The search writes and reads in the caller's locale, whichever that is. */
    char trial[64];
    int decimals = 0;
    for (;; decimals++) {
        snprintf(trial, sizeof trial, "%.*e", decimals, value);
        if (decimals == MAX_DIGITS - 1 || strtod(trial, NULL) == value)
            break;
    }
    const int exponent = (int)strtol(strrchr(trial, 'e') + 1, NULL, 10);
    if (exponent < -4 || exponent >= 16)
        return print_plainly("%.*e", decimals, value);
    return print_plainly("%.*f", decimals > exponent ? decimals - exponent : 1, value);
}

typedef struct {
    bool zeros;
    int width, precision; /* The precision is -1 if it is not given. */
    char type;            /* Or 0. */
} field_format;

static int read_digits(const char **text) {
    int value = 0;
    for (size_t count = strspn(*text, DIGITS); count > 0; count--, ++*text)
        value = value > MAX_WIDTH ? value : 10 * value + (**text - '0');
    return value;
}

static bool parse_format(const char *text, bool whole, field_format *format) {
    *format = (field_format){.zeros = *text == '0', .precision = -1};
    format->width = read_digits(&text);
    if (*text == '.' && strspn(text + 1, DIGITS) > 0) {
        text++;
        format->precision = read_digits(&text);
    }
    format->type = *text;
    if (format->width > MAX_WIDTH || format->precision > MAX_WIDTH || (*text && text[1]))
        return false;
    if (format->type == 'd' || format->type == 0)
        return format->precision < 0 && (whole || format->type == 0);
    return strchr("efg", format->type) != NULL;
}

static number_text format_field(field_format format, double value, bool whole) {
    const int precision = format.precision < 0 ? 6 : format.precision;
    value = isnan(value) ? fabs(value) : value;
    const number_text bare = format.type == 'e'   ? print_plainly("%.*e", precision, value)
                             : format.type == 'f' ? print_plainly("%.*f", precision, value)
                             : format.type == 'g' ? print_plainly("%.*g", precision, value)
                             : whole              ? print_plainly("%.0f", value)
                                                  : tpk_number_text(value);
    char padding[MAX_WIDTH + 1] = "";
    const int missing = format.width - (int)strlen(bare.text), sign = format.zeros && bare.text[0] == '-';
    memset(padding, format.zeros ? '0' : ' ', missing > 0 ? (size_t)missing : 0);
    return print_plainly("%.*s%s%s", sign, bare.text, padding, bare.text + sign);
}

/* `*at` starts at the field's opening brace, and ends after its closing one. */
static tpk_status fill_field(const char **at, field_reader read, const void *context, number_text *piece) {
    char name[PATH_MAX];
    const size_t length = strcspn(*at + 1, "{}");
    if (**at != '{' || (*at)[1 + length] != '}' || length >= sizeof name)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a brace has no partner; write {{ or }} for a plain one");
    snprintf(name, sizeof name, "%.*s", (int)length, *at + 1);
    *at += length + 2;
    char *colon = strchr(name, ':');
    const char *format_text = colon ? colon + 1 : "";
    if (colon)
        *colon = '\0';
    double value = 0;
    bool whole = false;
    field_format format;
    TPK_TRY(read(context, name, &value, &whole));
    if (!parse_format(format_text, whole, &format))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%s\" is not a format for %s, as %s would be", format_text,
                        name, whole ? "02d" : ".3f, .2e or .4g");
    *piece = format_field(format, value, whole);
    return TPK_OK;
}

tpk_status tpk_fill_pattern(const char *pattern, field_reader read, const void *context,
                            char path[PATH_MAX]) {
    size_t used = 0;
    path[0] = '\0';
    for (const char *at = pattern; *at;) {
        number_text piece = {{*at}};
        const bool brace = *at == '{' || *at == '}';
        if (brace && at[1] != *at)
            TPK_TRY(fill_field(&at, read, context, &piece));
        else
            at += 1 + brace;
        used += (size_t)snprintf(path + used, PATH_MAX - used, "%s", piece.text);
        if (used >= PATH_MAX)
            return TPK_FAIL(TPK_ERROR_IO, "the path is too long");
    }
    return TPK_OK;
}
