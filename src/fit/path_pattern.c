/* Filling in the fields of a path. */
#include "fit/path_pattern.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WIDTH = 99 };

static const char DIGITS[] = "0123456789";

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
    const number_text bare = format.type == 'e'   ? tpk_print_plainly("%.*e", precision, value)
                             : format.type == 'f' ? tpk_print_plainly("%.*f", precision, value)
                             : format.type == 'g' ? tpk_print_plainly("%.*g", precision, value)
                             : whole              ? tpk_print_plainly("%.0f", value)
                                                  : tpk_number_text(value);
    char padding[MAX_WIDTH + 1] = "";
    const int missing = format.width - (int)strlen(bare.text), sign = format.zeros && bare.text[0] == '-';
    memset(padding, format.zeros ? '0' : ' ', missing > 0 ? (size_t)missing : 0);
    return tpk_print_plainly("%.*s%s%s", sign, bare.text, padding, bare.text + sign);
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
