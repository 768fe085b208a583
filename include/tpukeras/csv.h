/* Tables in CSV and TSV files: reading them as people save them, and writing them safely for a
 * spreadsheet. */
#ifndef TPUKERAS_CSV_H
#define TPUKERAS_CSV_H

#include <stdio.h>

#include "tpukeras/dataset.h"

/* Reads a row at a time, so its memory does not grow with the file. For one thread at a time. */
typedef struct tpk_csv tpk_csv;

/* What is left zero is found from the file. */
typedef struct tpk_csv_options {
    size_t struct_size;
    /* The columns to read, in this order; by default, all. They also show which line is the header. A name
     * matches in any case, and with spaces, hyphens or underscores between its words. */
    tpk_names columns;
    tpk_names column_names; /* The names of all the columns, for a file that has no header. */
    const char *separator;  /* One ASCII character. A comma, semicolon, tab or bar is found by itself. */
    const char *encoding;   /* A name that iconv knows. UTF-8, UTF-16, UTF-32 and Windows-1252 are found. */
    const char *decimal;    /* "." or ",". */
    int64_t skip_lines;     /* Lines to pass over before looking for the header. */
    /* The number for a cell that is empty, NA, N/A, #N/A, NaN, null or None. By default that is an error. */
    tpk_optional_double missing_value;
    bool literal_quotes; /* Quotes are text like any other, and every separator and line break counts. */
    /* Keeps the spaces around a cell, accents that are apart from their letters, a repeated header and a last
     * row of totals. */
    bool verbatim;
    uint8_t reserved[6];
} tpk_csv_options;

/* Opens a table, plain or gzip, and finds its header. A column that it lacks is TPK_ERROR_NOT_FOUND, and the
 * message lists those that it has. */
TPK_API tpk_status tpk_csv_open(const char *path, const tpk_csv_options *options, tpk_csv **csv);
TPK_API void tpk_csv_free(tpk_csv *csv);

/* The columns being read. A name is as the file spells it; NULL if there is no such column. */
TPK_API size_t tpk_csv_column_count(const tpk_csv *csv);
TPK_API const char *tpk_csv_column_name(const tpk_csv *csv, size_t column);

/* Finds one of them by name. */
TPK_API tpk_status tpk_csv_find_column(const tpk_csv *csv, const char *name, size_t *column);

/* Moves to the next row that is not blank, or sets `*has_row` to false at the end. A row with too few or too
 * many cells, or a quote left open, is TPK_ERROR_DATA, and the next call goes on after it. In a table of one
 * column, a line of "" is a row. */
TPK_API tpk_status tpk_csv_next(tpk_csv *csv, bool *has_row);

/* The line of the file on which the row starts, counted from 1. */
TPK_API int64_t tpk_csv_line(const tpk_csv *csv);

/* A cell of the row in UTF-8, until the next call of tpk_csv_next. NULL if there is no row or no such
 * column. */
TPK_API const char *tpk_csv_text(const tpk_csv *csv, size_t column);

/* A cell as a number: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5, 1.2e3, inf, true or false. A column keeps to
 * one decimal mark. Anything else is TPK_ERROR_DATA, as is 1,234 where the column's other cells leave open
 * what it means. */
TPK_API tpk_status tpk_csv_number(tpk_csv *csv, size_t column, double *value);

/* One array of a dataset's item: a vector with a number for each column or, for TPK_UINT8, one column's
 * text. */
typedef struct tpk_csv_field {
    tpk_names columns;
    tpk_dtype dtype;
} tpk_csv_field;

typedef struct tpk_csv_fields {
    const tpk_csv_field *items;
    size_t count;
    size_t item_size; /* sizeof(tpk_csv_field), which may grow at its end. */
} tpk_csv_fields;

/* TPK_CSV_FIELDS({TPK_NAMES("width", "height"), TPK_FLOAT32}, {TPK_NAMES("label"), TPK_INT32}) */
#define TPK_CSV_FIELDS(...)                                                           \
    ((tpk_csv_fields){(const tpk_csv_field[]){__VA_ARGS__},                           \
                      sizeof((tpk_csv_field[]){__VA_ARGS__}) / sizeof(tpk_csv_field), \
                      sizeof(tpk_csv_field)})

/* An item for each row of the files whose paths `files` gives. Each file has its own header and layout. A bad
 * row or cell is TPK_ERROR_DATA, which tpk_dataset_ignore_errors leaves out; a file that cannot be read ends
 * the reading. */
TPK_API tpk_dataset *tpk_dataset_read_csv(tpk_dataset *files, tpk_csv_fields fields,
                                          const tpk_csv_options *options);

/* Writes UTF-8 cells between commas. It keeps its first error for tpk_csv_writer_finish. */
typedef struct tpk_csv_writer tpk_csv_writer;

typedef struct tpk_csv_writer_options {
    size_t struct_size;
    FILE *stream; /* In place of a path: a stream, such as stdout, which stays open. */
} tpk_csv_writer_options;

/* The file is replaced whole when the writer finishes. `path` is NULL if there is a stream. */
TPK_API tpk_status tpk_csv_writer_new(const char *path, const tpk_csv_writer_options *options,
                                      tpk_csv_writer **writer);

/* Discards a file that has not been finished. */
TPK_API void tpk_csv_writer_free(tpk_csv_writer *writer);

/* Text that a spreadsheet would take for a formula, since it starts with =, +, - or @ and is no plain number,
 * gets an apostrophe in front. So does such text after a semicolon, a tab or a line break, where a
 * spreadsheet with other settings starts a cell. */
TPK_API tpk_status tpk_csv_write_text(tpk_csv_writer *writer, const char *text);

/* A whole number in full; any other in the fewest digits that give back the same float, if it is one, or
 * double. */
TPK_API tpk_status tpk_csv_write_number(tpk_csv_writer *writer, double value);

TPK_API tpk_status tpk_csv_end_row(tpk_csv_writer *writer);

/* Puts the file in place, or flushes the stream. The writer must still be freed. */
TPK_API tpk_status tpk_csv_writer_finish(tpk_csv_writer *writer);

#endif
