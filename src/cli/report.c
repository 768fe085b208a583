/* Errors and warnings on stderr. */
#include "report.h"

#include <stdarg.h>
#include <stdio.h>

void report(const char *label, const char *format, ...) {
    if (!is_first_rank() && strcmp(label, "error") != 0)
        return;
    fflush(stdout); /* Keeps the order when both streams go to one file. */
    if (is_first_rank())
        fprintf(stderr, "tpukeras: %s: ", label);
    else
        fprintf(stderr, "tpukeras on rank %d: %s: ", tpk_launched_ranks().rank, label);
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
