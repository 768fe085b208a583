/* Comparing strings. Case is ASCII's, since the C library's answer for 'I' depends on the locale. */
#ifndef TPK_BASE_TEXT_H
#define TPK_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

/* False if `text` is NULL. */
static inline bool text_is(const char *text, const char *expected) {
    return text && strcmp(text, expected) == 0;
}

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && text_is(text + length - ending_length, ending);
}

static inline char ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool starts_ignoring_case(const char *text, const char *start, size_t start_length) {
    for (size_t i = 0; i < start_length; i++)
        if (!text[i] || ascii_lower(text[i]) != ascii_lower(start[i]))
            return false;
    return true;
}

static inline bool same_ignoring_case(const char *a, const char *b) {
    for (; *a && ascii_lower(*a) == ascii_lower(*b); a++)
        b++;
    return *a == *b;
}

#endif
