/* The texts of --csv, and their classes. */
#ifndef TPK_CLI_TEXT_TABLE_H
#define TPK_CLI_TEXT_TABLE_H

#include "session.h"

#define TABLE_FLAGS (BIT(FLAG_SEPARATOR) | BIT(FLAG_ENCODING) | BIT(FLAG_LITERAL_QUOTES))

enum { MAX_CLASSES = 1000 };

/* A zeroed table is empty. It needs free_text_table whatever the outcome of a call. */
typedef struct {
    const char *path;
    char **texts;
    int32_t *classes; /* Of each row: a place in `names`. */
    size_t count, capacity;
    char *names[MAX_CLASSES];
    size_t class_count;
} text_table;

/* Reads --text-column, and --label-column if that is given; a row without a label is then left out, with a
 * warning. Each label must be one of `known`, whose order the classes take. If that is empty they are the
 * distinct labels, sorted. */
outcome read_text_table(const arguments *given, tpk_names known, text_table *table);

void free_text_table(text_table *table);

static inline tpk_names texts_of(const text_table *table, size_t first, size_t count) {
    return (tpk_names){(const char *const *)table->texts + first, count};
}

static inline tpk_names class_names_of(const text_table *table) {
    return (tpk_names){(const char *const *)table->names, table->class_count};
}

#endif
