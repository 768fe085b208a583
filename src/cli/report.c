/* Errors and warnings on stderr. */
#include "report.h"

#include <stdarg.h>
#include <stdio.h>

void report(const char *label, const char *format, ...) {
    fflush(stdout); /* Keeps the order when both streams go to one file. */
    fprintf(stderr, "tpukeras: %s: ", label);
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
}

void print_warning(const char *message, void *user_data) {
    (void)user_data;
    report("warning", "%s", message);
}
