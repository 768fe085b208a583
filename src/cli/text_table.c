/* Reading the texts of --csv, and their classes. */
#include "text_table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end > text && !*end && isfinite(*number) && !text[strspn(text, "+-.0123456789")];
}

/* Numbers come first and by value, so that 2 is before 10, and 1.0 is the same class as 1. */
static int compare_labels(const char *a, const char *b) {
    double x = 0, y = 0;
    const bool a_is_number = read_number(a, &x), b_is_number = read_number(b, &y);
    if (a_is_number && b_is_number && strlen(a) < 16 && strlen(b) < 16)
        return (x > y) - (x < y);
    return a_is_number != b_is_number ? b_is_number - a_is_number : strcmp(a, b);
}

/* The number of classes if there is no such one. */
static size_t find_class(const text_table *table, const char *label) {
    for (size_t i = 0; i < table->class_count; i++)
        if (strcmp(table->names[i], label) == 0)
            return i;
    size_t place = 0;
    while (place < table->class_count && compare_labels(table->names[place], label) != 0)
        place++;
    return place;
}

static outcome add_class(text_table *table, const char *label) {
    if (table->class_count == MAX_CLASSES)
        return FAIL("%s has more than %d different labels; is --label-column the column of classes?",
                    table->path, MAX_CLASSES);
    table->names[table->class_count] = strdup(label);
    return table->names[table->class_count++] ? SUCCEEDED : FAIL("out of memory");
}

static outcome refuse_label(const text_table *table, const tpk_csv *csv, const char *label) {
    report("error", "%s, line %" PRId64 ": the label \"%.80s\" is none of the model's classes:", table->path,
           tpk_csv_line(csv), label);
    for (size_t i = 0; i < table->class_count; i++)
        fprintf(stderr, "  %s\n", table->names[i]);
    return FAILED;
}

static outcome add_row(text_table *table, const char *text, size_t class) {
    if (table->count == table->capacity) {
        const size_t capacity = 2 * table->capacity + 1024;
        char **texts = realloc(table->texts, capacity * sizeof *texts);
        table->texts = texts ? texts : table->texts;
        int32_t *classes = realloc(table->classes, capacity * sizeof *classes);
        table->classes = classes ? classes : table->classes;
        if (!texts || !classes)
            return FAIL("out of memory");
        table->capacity = capacity;
    }
    table->classes[table->count] = (int32_t) class;
    table->texts[table->count] = strdup(text);
    return table->texts[table->count++] ? SUCCEEDED : FAIL("out of memory");
}

static outcome read_rows(tpk_csv *csv, bool takes_new_labels, text_table *table) {
    int64_t unlabelled = 0, first_unlabelled = 0;
    bool has_row = false;
    for (;;) {
        TRY(check(tpk_csv_next(csv, &has_row)));
        if (!has_row)
            break;
        const char *label = tpk_csv_text(csv, 1);
        if (label && !*label) {
            first_unlabelled = unlabelled++ ? first_unlabelled : tpk_csv_line(csv);
            continue;
        }
        const size_t class = label ? find_class(table, label) : 0;
        if (label && class == table->class_count)
            TRY(takes_new_labels ? add_class(table, label) : refuse_label(table, csv, label));
        TRY(add_row(table, tpk_csv_text(csv, 0), class));
    }
    size_t empty = 0;
    for (size_t row = 0; row < table->count; row++)
        empty += !*table->texts[row];
    if (empty > 0)
        report("warning", "%s: %zu of the %zu texts %s empty", table->path, empty, table->count,
               empty == 1 ? "is" : "are");
    if (unlabelled > 0)
        report("warning", "%s: left out %" PRId64 " row%s without a label, the first on line %" PRId64,
               table->path, unlabelled, unlabelled == 1 ? "" : "s", first_unlabelled);
    return SUCCEEDED;
}

/* So that the classes do not depend on the order of the rows. */
static void sort_classes(text_table *table) {
    char *sorted[MAX_CLASSES];
    int32_t places[MAX_CLASSES];
    size_t order[MAX_CLASSES];
    for (size_t i = 0; i < table->class_count; i++) {
        size_t at = i;
        for (; at > 0 && compare_labels(table->names[order[at - 1]], table->names[i]) > 0; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    for (size_t i = 0; i < table->class_count; i++) {
        sorted[i] = table->names[order[i]];
        places[order[i]] = (int32_t)i;
    }
    memcpy(table->names, sorted, table->class_count * sizeof *sorted);
    for (size_t row = 0; table->class_count > 0 && row < table->count; row++)
        table->classes[row] = places[table->classes[row]];
}

outcome read_text_table(const arguments *given, tpk_names known, text_table *table) {
    const char *columns[] = {flag_text(given, FLAG_TEXT_COLUMN), flag_text(given, FLAG_LABEL_COLUMN)};
    if (columns[0] && columns[1] && strcasecmp(columns[0], columns[1]) == 0)
        return MISUSE("--text-column and --label-column name the same column");
    table->path = flag_text(given, FLAG_CSV);
    if (known.count > MAX_CLASSES)
        return FAIL("the model has %zu classes; the limit is %d", known.count, MAX_CLASSES);
    for (size_t i = 0; i < known.count; i++)
        TRY(add_class(table, known.items[i]));
    tpk_csv *csv = NULL;
    TRY(check(tpk_csv_open(table->path,
                           TPK_OPTS(csv, .columns = {columns, columns[1] ? 2 : 1},
                                    .separator = flag_text(given, FLAG_SEPARATOR),
                                    .encoding = flag_text(given, FLAG_ENCODING),
                                    .literal_quotes = has_flag(given, FLAG_LITERAL_QUOTES)),
                           &csv)));
    const outcome result = read_rows(csv, known.count == 0, table);
    tpk_csv_free(csv);
    TRY(result);
    if (columns[1] && table->count == 0)
        return FAIL("%s has no rows with a label", table->path);
    if (known.count == 0)
        sort_classes(table);
    return SUCCEEDED;
}

void free_text_table(text_table *table) {
    for (size_t i = 0; i < table->count; i++)
        free(table->texts[i]);
    for (size_t i = 0; i < table->class_count; i++)
        free(table->names[i]);
    free(table->texts);
    free(table->classes);
}
