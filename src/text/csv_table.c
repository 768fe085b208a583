/* Reading a table: its columns by name, its rows, and their cells as numbers. */
#include "text/csv_table.h"

#include <inttypes.h>
#include <string.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/text.h"
#include "text/csv_layout.h"
#include "text/csv_number.h"

enum { SHOWN_BYTES = 60, SHOWN_NAMES = 20 };

typedef struct {
    size_t cell;
    decimal_marks mark; /* MARK_NONE until a cell shows it. */
    int64_t mark_line;  /* Where; or 0 if the options gave it. */
} table_column;

struct tpk_csv {
    csv_records *records;
    const char *path;
    csv_dialect dialect;
    tpk_optional_double missing_value;
    arena memory;
    const char **names; /* Of all the file's columns. */
    size_t width;
    size_t fewest_cells, first_row_cells; /* A row may lack the unnamed cells at the header's end. */
    table_column *columns;
    const char **column_names;
    size_t column_count;
    decimal_marks marks; /* That any column shows. */
    csv_record row;
    bool has_header, has_row, warned_of_quotes;
};

/* The start of a text, cut between characters and at a line's end, for a message. */
typedef struct {
    char text[SHOWN_BYTES + 6];
} excerpt;

static excerpt quoted(const char *text) {
    size_t size = strcspn(text, "\n");
    for (size = size < SHOWN_BYTES ? size : SHOWN_BYTES; size > 0 && ((uint8_t)text[size] & 0xc0) == 0x80;)
        size--;
    excerpt shown;
    snprintf(shown.text, sizeof shown.text, "\"%.*s%s\"", (int)size, text, text[size] ? "..." : "");
    return shown;
}

static tpk_status fail_to_find(const tpk_csv *csv, const char *const *names, size_t count, const char *name) {
    char list[SHOWN_NAMES * (sizeof(excerpt) + 2)] = "";
    for (size_t i = 0, used = 0; i < count && i < SHOWN_NAMES; i++)
        used +=
            (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", quoted(names[i]).text);
    return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s has no column %s; it has %s%s", csv->path, quoted(name).text,
                    list, count > SHOWN_NAMES ? " and more" : "");
}

/* A name as it is spelled goes before one in another case. */
static tpk_status find_name(const tpk_csv *csv, const char *const *names, size_t count, const char *name,
                            size_t *index) {
    for (int loosely = 0; loosely < 2; loosely++) {
        size_t found = count;
        for (size_t i = 0; i < count; i++) {
            if (loosely ? !tpk_same_column_name(name, names[i]) : strcmp(name, names[i]) != 0)
                continue;
            if (found < count && names[found] != names[i])
                return TPK_FAIL(TPK_ERROR_FORMAT, "%s: columns %zu and %zu are both named %s; rename one",
                                csv->path, found + 1, i + 1, quoted(name).text);
            found = found < count ? found : i;
        }
        if (found < count) {
            *index = found;
            return TPK_OK;
        }
    }
    return fail_to_find(csv, names, count, name);
}

static tpk_status keep_names(tpk_csv *csv, tpk_names given, const csv_record *header) {
    csv->has_header = given.count == 0;
    csv->width = csv->has_header ? header->count : given.count;
    csv->fewest_cells = csv->has_header ? header->filled : given.count;
    csv->names = tpk_arena_allocate(&csv->memory, csv->width, sizeof *csv->names);
    if (!csv->names)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < csv->width; i++) {
        csv->names[i] =
            tpk_arena_format(&csv->memory, "%s", csv->has_header ? record_cell(header, i) : given.items[i]);
        if (!csv->names[i])
            return TPK_OUT_OF_MEMORY();
    }
    return TPK_OK;
}

static tpk_status choose_columns(tpk_csv *csv, const tpk_csv_options *options) {
    csv->column_count = options->columns.count ? options->columns.count : csv->fewest_cells;
    csv->columns = tpk_arena_allocate(&csv->memory, csv->column_count, sizeof *csv->columns);
    csv->column_names = tpk_arena_allocate(&csv->memory, csv->column_count, sizeof *csv->column_names);
    if (!csv->columns || !csv->column_names)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < csv->column_count; i++) {
        table_column *column = &csv->columns[i];
        column->cell = i;
        if (options->columns.count)
            TPK_TRY(find_name(csv, csv->names, csv->width, options->columns.items[i], &column->cell));
        csv->column_names[i] = csv->names[column->cell];
        if (options->decimal)
            column->mark = options->decimal[0] == '.' ? MARK_POINT : MARK_COMMA;
    }
    return TPK_OK;
}

/* Goes to the first row, past the header, which it gives unless the options name the columns. */
static tpk_status pass_header(tpk_csv *csv, const csv_layout *layout, bool has_header, bool keep,
                              csv_record *header) {
    tpk_csv_records_rewind(csv->records, keep);
    for (int64_t i = 0; i < layout->header + has_header; i++)
        TPK_TRY(tpk_csv_records_next(csv->records, csv->dialect, header));
    return TPK_OK;
}

static tpk_status learn_marks(tpk_csv *csv) {
    for (int64_t index = 0;; index++) {
        csv_record row;
        TPK_TRY(tpk_next_sample_record(csv->records, csv->dialect, index, &row));
        if (row.count == 0)
            return TPK_OK;
        for (size_t i = 0; i < row.count; i++) {
            const decimal_marks marks = tpk_possible_marks(record_cell(&row, i));
            csv->marks |= marks == MARK_EITHER ? MARK_NONE : marks;
        }
        for (table_column *column = csv->columns; column < csv->columns + csv->column_count; column++) {
            if (column->mark || column->cell >= row.filled)
                continue;
            const decimal_marks marks = tpk_possible_marks(record_cell(&row, column->cell));
            if (marks == MARK_POINT || marks == MARK_COMMA)
                *column = (table_column){column->cell, marks, row.line};
        }
    }
}

/* Looks over a header that no name has vouched for. */
static tpk_status check_guessed_header(const tpk_csv *csv, const csv_layout *layout,
                                       const csv_record *header) {
    size_t numbers = 0;
    for (size_t i = 0; i < header->filled; i++)
        numbers += tpk_possible_marks(record_cell(header, i)) != MARK_NONE;
    if (numbers == header->filled)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "%s, line %" PRId64 ": there are numbers where the header should be; add a line of "
                        "column names, or give them as an option",
                        csv->path, header->line);
    if (layout->header > 0)
        tpk_warn(false, "%s: line %" PRId64 " is taken for the header, and what is above it is left out",
                 csv->path, header->line);
    return TPK_OK;
}

static tpk_status start_table(tpk_csv *csv, const char *path, const tpk_csv_options *options) {
    TPK_TRY(tpk_csv_records_open(path, options->encoding, options->skip_lines, &csv->records));
    csv->path = tpk_csv_records_path(csv->records);
    csv->missing_value = options->missing_value;
    csv_layout layout = {0};
    TPK_TRY(tpk_find_csv_layout(csv->records, options, &layout));
    csv->dialect = layout.dialect;
    csv_record header = {0};
    const bool has_header = options->column_names.count == 0;
    TPK_TRY(pass_header(csv, &layout, has_header, true, &header));
    if (has_header && header.count == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is empty%s", path,
                        options->skip_lines ? " after the lines to skip" : "");
    if (has_header && options->columns.count == 0)
        TPK_TRY(check_guessed_header(csv, &layout, &header));
    TPK_TRY(keep_names(csv, options->column_names, &header));
    TPK_TRY(choose_columns(csv, options));
    TPK_TRY(learn_marks(csv));
    return pass_header(csv, &layout, has_header, false, &header);
}

tpk_status tpk_check_column_names(tpk_names names, const char *option) {
    for (size_t i = 0; i < names.count; i++)
        if (!names.items || !names.items[i])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s[%zu] is NULL", option, i);
    return TPK_OK;
}

tpk_status tpk_read_csv_options(tpk_csv_options *options, const tpk_csv_options *given) {
    TPK_TRY(tpk_read_options(options, sizeof *options, given, "tpk_csv_options"));
    const char *separator = options->separator, *decimal = options->decimal;
    if (separator && strcmp(separator, "\\t") == 0) /* As a shell passes it on. */
        options->separator = "\t";
    else if (separator &&
             (strlen(separator) != 1 || (uint8_t)separator[0] >= 0x80 || strpbrk(separator, "\"\r\n")))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "separator is \"%s\"; it must be one ASCII character, and no quote or line break",
                        separator);
    if (decimal && strcmp(decimal, ".") != 0 && strcmp(decimal, ",") != 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "decimal is \"%s\"; it must be \".\" or \",\"", decimal);
    TPK_TRY(tpk_check_between(options->skip_lines, 0, INT64_MAX, "skip_lines"));
    TPK_TRY(tpk_check_column_names(options->columns, "columns"));
    return tpk_check_column_names(options->column_names, "column_names");
}

tpk_status tpk_csv_open(const char *path, const tpk_csv_options *options, tpk_csv **csv) {
    if (!path || !csv)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_csv_open needs a path and a place for the handle");
    tpk_csv_options given;
    TPK_TRY(tpk_read_csv_options(&given, options));
    tpk_csv *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = start_table(made, path, &given);
    if (status == TPK_OK)
        *csv = made;
    else
        tpk_csv_free(made);
    return status;
}

void tpk_csv_free(tpk_csv *csv) {
    if (!csv)
        return;
    tpk_csv_records_close(csv->records);
    tpk_arena_clear(&csv->memory);
    tpk_release(csv);
}

size_t tpk_csv_column_count(const tpk_csv *csv) {
    return csv ? csv->column_count : 0;
}

const char *tpk_csv_column_name(const tpk_csv *csv, size_t column) {
    return column < tpk_csv_column_count(csv) ? csv->column_names[column] : NULL;
}

tpk_status tpk_csv_find_column(const tpk_csv *csv, const char *name, size_t *column) {
    if (!csv || !name || !column)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_csv_find_column needs a table, a name and a place for the column");
    return find_name(csv, csv->column_names, csv->column_count, name, column);
}

/* As files that were joined have. With one column it could as well be a row. */
static bool repeats_header(const tpk_csv *csv) {
    bool same = csv->has_header && csv->fewest_cells > 1 && csv->row.filled == csv->fewest_cells;
    for (size_t i = 0; same && i < csv->row.filled; i++)
        same = strcmp(record_cell(&csv->row, i), csv->names[i]) == 0;
    return same;
}

static bool looks_like_totals(const tpk_csv *csv) {
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum"};
    bool found = false;
    for (size_t i = 0; csv->fewest_cells > 1 && i < TPK_COUNT(words); i++)
        found |= same_ignoring_case(record_cell(&csv->row, 0), words[i]);
    for (size_t i = 1; found && i < csv->row.filled; i++)
        found = !record_cell(&csv->row, i)[0] || tpk_possible_marks(record_cell(&csv->row, i)) != MARK_NONE;
    return found;
}

/* Empty cells beyond the header's are allowed if the first row had them too: in one row alone, they are more
 * likely to have been pushed there by a separator within a text. */
static tpk_status check_row(tpk_csv *csv) {
    const csv_record *row = &csv->row;
    csv->first_row_cells = csv->first_row_cells ? csv->first_row_cells : row->count;
    const bool fits =
        row->count >= csv->fewest_cells &&
        (row->count <= csv->width || (row->filled <= csv->width && row->count == csv->first_row_cells));
    /* Many programs write tabs without quoting, so there a text may well start with a quote. */
    if (row->quotes == QUOTE_OPEN && (!fits || csv->dialect.separator != '\t'))
        return TPK_FAIL(TPK_ERROR_DATA,
                        "%s, line %" PRId64 ": a quote is never closed; is the file cut short?", csv->path,
                        row->line);
    if (row->quotes == QUOTE_STRAY && !fits)
        return TPK_FAIL(TPK_ERROR_DATA,
                        "%s, line %" PRId64
                        ": a quoted cell is not closed, or has a quote within it that is not doubled",
                        csv->path, row->line);
    if (!fits)
        return TPK_FAIL(TPK_ERROR_DATA,
                        "%s, line %" PRId64
                        ": the row that starts %s has %zu cell%s, but the table has %zu columns%s",
                        csv->path, row->line, quoted(record_cell(row, 0)).text, row->count,
                        row->count == 1 ? "" : "s", csv->fewest_cells,
                        row->count > csv->width ? "; a cell with the separator in it needs quotes" : "");
    if (row->quotes != QUOTES_FINE && !csv->warned_of_quotes)
        tpk_warn(false,
                 "%s, line %" PRId64 ": quotes that do not enclose a cell are read as text, here and below",
                 csv->path, row->line);
    csv->warned_of_quotes |= row->quotes != QUOTES_FINE;
    return TPK_OK;
}

tpk_status tpk_csv_next(tpk_csv *csv, bool *has_row) {
    if (!csv || !has_row)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_csv_next needs a table and a place for the answer");
    *has_row = csv->has_row = false;
    csv->dialect.keeps_quoted_empty = csv->width == 1;
    do
        TPK_TRY(tpk_csv_records_next(csv->records, csv->dialect, &csv->row));
    while (!csv->dialect.verbatim && repeats_header(csv));
    bool at_end = csv->row.count == 0;
    if (!csv->dialect.verbatim && looks_like_totals(csv)) {
        TPK_TRY(tpk_csv_records_at_end(csv->records, csv->dialect, &at_end));
        if (at_end)
            tpk_warn(false, "%s, line %" PRId64 ": the last row holds totals, and is left out", csv->path,
                     csv->row.line);
    }
    TPK_TRY(at_end ? TPK_OK : check_row(csv));
    *has_row = csv->has_row = !at_end;
    return TPK_OK;
}

int64_t tpk_csv_line(const tpk_csv *csv) {
    return csv ? csv->row.line : 0;
}

const char *tpk_csv_text(const tpk_csv *csv, size_t column) {
    return column < tpk_csv_column_count(csv) && csv->has_row
               ? record_cell(&csv->row, csv->columns[column].cell)
               : NULL;
}

/* The mark of 1.234 or 1,234 in a column that has shown none. Other columns can vouch for a decimal mark, but
 * not for a mark between thousands, since their 1,2 may be a list. */
static decimal_marks assume_mark(const tpk_csv *csv, const char *text) {
    if (strchr(text, ','))
        return csv->marks == MARK_COMMA ? MARK_COMMA : MARK_NONE;
    const char separator = csv->dialect.separator;
    const bool point =
        separator == ',' || csv->marks == MARK_POINT || (csv->marks == MARK_NONE && separator != ';');
    return point ? MARK_POINT : MARK_NONE;
}

/* A message from here is what follows the cell's place and text. */
static tpk_status read_number(tpk_csv *csv, table_column *column, const char *text, double *value) {
    if (tpk_parse_number(text, column->mark ? column->mark : MARK_POINT, value) &&
        (column->mark || !strpbrk(text, ".,")))
        return TPK_OK;
    decimal_marks marks = tpk_possible_marks(text);
    if (marks == MARK_NONE) {
        const bool missing = tpk_is_missing(text);
        *value = missing ? csv->missing_value.value : same_ignoring_case(text, "true");
        if (missing ? double_is_given(csv->missing_value) : *value != 0 || same_ignoring_case(text, "false"))
            return TPK_OK;
        return TPK_FAIL(TPK_ERROR_DATA,
                        missing ? "stands for a missing number; fill it in, or give a value for such cells"
                                : "is not a number");
    }
    const char *other = column->mark == MARK_POINT ? "point" : "comma";
    if (column->mark && column->mark_line == 0)
        return TPK_FAIL(TPK_ERROR_DATA, "is not a number with a decimal %s", other);
    if (column->mark)
        return TPK_FAIL(TPK_ERROR_DATA, "does not go with the decimal %s of line %" PRId64, other,
                        column->mark_line);
    marks = marks == MARK_EITHER ? assume_mark(csv, text) : marks;
    if (marks == MARK_NONE)
        return TPK_FAIL(TPK_ERROR_DATA,
                        "may have decimals or thousands; say whether the decimal mark is a point or a comma");
    *column = (table_column){column->cell, marks, csv->row.line};
    tpk_parse_number(text, marks, value);
    return TPK_OK;
}

tpk_status tpk_blame_csv_cell(const tpk_csv *csv, size_t column, tpk_status status) {
    return TPK_FAIL(status, "%s, line %" PRId64 ", column %s: %s %s", csv->path, csv->row.line,
                    quoted(csv->column_names[column]).text, quoted(tpk_csv_text(csv, column)).text,
                    tpk_last_error());
}

tpk_status tpk_csv_number(tpk_csv *csv, size_t column, double *value) {
    const char *text = tpk_csv_text(csv, column);
    if (!text || !value)
        return TPK_FAIL(
            TPK_ERROR_ARGUMENT,
            "tpk_csv_number needs a table that is at a row, one of its columns, and a place for the value");
    double number = 0;
    const tpk_status status = read_number(csv, &csv->columns[column], text, &number);
    if (status != TPK_OK)
        return tpk_blame_csv_cell(csv, column, status);
    *value = number;
    return TPK_OK;
}
