/* Recording expected values, and comparing with them. */
#include "stored/ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char PATH[] = "expected.txt";
static FILE *recording;

void start_ledger(void) {
    recording = fopen(PATH, "wxe");
    assert_non_null(recording);
}

void finish_ledger(void) {
    assert_int_equal(fclose(recording), 0);
    recording = NULL;
}

/* The line that starts so, for free(). */
static char *find_line(const char *start) {
    char *line = NULL;
    size_t capacity = 0;
    FILE *file = fopen(PATH, "re");
    do {
        if (!file || getline(&line, &capacity, file) < 0)
            fail_test("%s has no %s", PATH, start);
    } while (strncmp(line, start, strlen(start)) != 0);
    fclose(file);
    return line;
}

static void compare(const char *start, const float *values, int64_t count, double tolerance) {
    float *expected = allocate(count, sizeof *expected);
    char *line = find_line(start), *next = line + strlen(start);
    int64_t found = 0;
    while (found < count && *next == ' ')
        expected[found++] = strtof(next, &next);
    if (found < count || *next != '\n')
        fail_test("%s %lld values are not as many as were recorded", start, (long long)count);
    const double error = relative_error(values, expected, count);
    if (!(error <= tolerance))
        fail_test("%s the values differ by %g of their norm", start, error);
    free(line);
    free(expected);
}

void note_values(const char *owner, const char *name, const float *values, int64_t count, double tolerance) {
    char start[512];
    snprintf(start, sizeof start, "%s/%s:", owner, name);
    if (!recording) {
        compare(start, values, count, tolerance);
        return;
    }
    fputs(start, recording);
    for (int64_t i = 0; i < count; i++)
        fprintf(recording, " %.9g", (double)values[i]);
    fputc('\n', recording);
}

void note_weights(const char *owner, tpk_model *model, float (*origin)(const char *name, int64_t index),
                  double tolerance) {
    note_values(owner, "weights", &(float){(float)tpk_model_weight_count(model)}, 1, 0);
    for (size_t i = 0; i < tpk_model_weight_count(model); i++) {
        const char *name = tpk_model_weight_name(model, i);
        const int64_t count = weight_size(model, i);
        const float *now = weight_values(model, i);
        float *values = allocate(count, sizeof *values);
        for (int64_t j = 0; j < count; j++)
            values[j] = now[j] - (origin ? origin(name, j) : 0);
        note_values(owner, name, values, count, tolerance);
        free(values);
    }
}
