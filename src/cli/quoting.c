/* Printing names and values as JSON and Graphviz need them. */
#include "quoting.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>

static const char REPLACEMENT[] = "\xef\xbf\xbd";

/* The length of the UTF-8 sequence that starts with a byte above ASCII; 0 if it is not valid. */
static size_t sequence_length(const unsigned char *bytes) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0 : length;
}

/* Both languages put a backslash before a quote or a backslash. `print_ascii` gets the rest of ASCII. */
static void print_escaped(const char *text, void (*print_ascii)(int letter)) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            fputs(REPLACEMENT, stdout);
        else if (length > 1)
            fwrite(at, 1, length, stdout);
        else if (*at == '"' || *at == '\\')
            printf("\\%c", *at);
        else
            print_ascii(*at);
        at += length ? length : 1;
    }
}

static void print_json_ascii(int letter) {
    if (letter < ' ')
        printf("\\u%04x", (unsigned)letter);
    else
        putchar(letter);
}

/* Graphviz reads HTML's entities in any label, and has no way to show a control character. */
static void print_dot_ascii(int letter) {
    if (letter == '&')
        fputs("&amp;", stdout);
    else if (letter < ' ')
        fputs(REPLACEMENT, stdout);
    else
        putchar(letter);
}

void print_json_string(const char *text) {
    putchar('"');
    print_escaped(text, print_json_ascii);
    putchar('"');
}

void print_json_number(double value) {
    if (isfinite(value))
        printf("%.17g", value);
    else
        fputs("null", stdout);
}

void print_dot_text(const char *text) {
    print_escaped(text, print_dot_ascii);
}
