/* Finding a table's separator and header: the sample is split with each separator, and the one that gives
 * most records the same width wins. */
#include "text/csv_layout.h"

#include <string.h>
#include <utf8proc.h>

#include "base/sizes.h"

enum { SAMPLE_RECORDS = 500, FEWEST_SAMPLE_RECORDS = 20, SAMPLE_BYTES = 1 << 20, MAX_NAME_POINTS = 256 };

/* Returns how many code points are left, or -1 for a name that is too long. */
static int fold_name(const char *name, utf8proc_int32_t points[MAX_NAME_POINTS]) {
    const utf8proc_ssize_t count = utf8proc_decompose(
        (const uint8_t *)name, 0, points, MAX_NAME_POINTS,
        UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    if (count < 0 || count > MAX_NAME_POINTS)
        return -1;
    int kept = 0;
    for (utf8proc_ssize_t i = 0; i < count; i++) {
        const bool gap = points[i] <= ' ' || points[i] == '_' || points[i] == '-';
        if (!gap || (kept > 0 && points[kept - 1] != ' '))
            points[kept++] = gap ? ' ' : points[i];
    }
    return kept - (kept > 0 && points[kept - 1] == ' ');
}

bool tpk_same_column_name(const char *a, const char *b) {
    if (strcmp(a, b) == 0)
        return true;
    utf8proc_int32_t first[MAX_NAME_POINTS], second[MAX_NAME_POINTS];
    const int count = fold_name(a, first);
    return count > 0 && fold_name(b, second) == count &&
           memcmp(first, second, (size_t)count * sizeof *first) == 0;
}

tpk_status tpk_next_sample_record(csv_records *records, csv_dialect dialect, int64_t index,
                                  csv_record *record) {
    *record = (csv_record){0};
    if (index >= SAMPLE_RECORDS ||
        (index >= FEWEST_SAMPLE_RECORDS && tpk_csv_records_kept_bytes(records) > SAMPLE_BYTES))
        return TPK_OK;
    return tpk_csv_records_next(records, dialect, record);
}

static bool has_columns(const csv_record *record, tpk_names columns) {
    for (size_t i = 0, at = 0; i < columns.count; i++, at++) { /* They are often in the file's order. */
        size_t tried = 0;
        for (; tried < record->count &&
               !tpk_same_column_name(columns.items[i], record_cell(record, at % record->count));
             at++)
            tried++;
        if (tried == record->count)
            return false;
    }
    return columns.count > 0;
}

typedef struct {
    size_t count, filled;
    /* Cells that are not empty. The first counts anyway, since pandas leaves it empty for its index. */
    size_t names;
    bool has_columns;
} record_outline;

typedef struct {
    record_outline records[SAMPLE_RECORDS];
    int64_t count;
} sample;

static tpk_status take_sample(csv_records *records, csv_dialect dialect, tpk_names columns, sample *taken) {
    tpk_csv_records_rewind(records, true);
    bool found = false;
    for (taken->count = 0;; taken->count++) {
        csv_record record;
        TPK_TRY(tpk_next_sample_record(records, dialect, taken->count, &record));
        if (record.count == 0)
            return TPK_OK;
        record_outline *outline = &taken->records[taken->count];
        *outline = (record_outline){record.count, record.filled, 1, !found && has_columns(&record, columns)};
        found |= outline->has_columns && record.count > 1;
        for (size_t i = 1; i < record.filled; i++)
            outline->names += record_cell(&record, i)[0] != '\0';
    }
}

/* How many records have as many cells as this one, apart from empty ones at the end of either. */
static int64_t support(const sample *taken, const record_outline *header) {
    int64_t count = 0;
    for (const record_outline *row = header; row < taken->records + taken->count; row++)
        count += row->count >= header->filled && row->filled <= header->count;
    return count;
}

/* The first record that names over half of the columns of the rows after it, and that most of them fit. A
 * title or the details of an export do not, even when a spreadsheet has padded them to the table's width. */
static const record_outline *likely_header(const sample *taken) {
    const record_outline *end = taken->records + taken->count;
    for (const record_outline *header = taken->records; header < end; header++) {
        int64_t wider = 0;
        for (const record_outline *row = header; row < end; row++)
            wider += row->filled >= 2 * header->names;
        const int64_t rows = end - header, fitting = support(taken, header);
        const bool enough =
            header == taken->records ? 2 * fitting >= rows : 2 * fitting > rows && fitting >= 2;
        if (header->count > 1 && enough && 2 * wider < rows)
            return header;
    }
    return NULL;
}

/* Of two layouts, the better has the higher rank, and then the more support. */
typedef struct {
    enum { NO_TABLE, LIKELY, ONE_NAMED_COLUMN, NAMED } rank;
    int64_t support, header;
} verdict;

static verdict judge(const sample *taken, const tpk_csv_options *options, char separator) {
    if (options->column_names.count > 0) {
        verdict headless = {NO_TABLE, 0, 0};
        for (int64_t i = 0; i < taken->count; i++)
            headless.support += taken->records[i].count == options->column_names.count &&
                                (options->column_names.count > 1 || separator == NO_SEPARATOR);
        return headless;
    }
    /* A line that is just the wanted name may be a title, and one that starts with it and a comma may be a
     * row. */
    verdict named = {NO_TABLE, 0, 0};
    for (int64_t i = 0; i < taken->count && named.rank != NAMED; i++) {
        const record_outline *record = &taken->records[i];
        const int64_t fitting = record->has_columns ? support(taken, record) : 0;
        if (record->has_columns && record->count > 1 &&
            (named.rank == NO_TABLE || 2 * fitting > taken->count - i))
            named = (verdict){NAMED, fitting, i};
        else if (record->has_columns && named.rank == NO_TABLE)
            named = (verdict){ONE_NAMED_COLUMN, separator == NO_SEPARATOR, i};
    }
    if (named.rank != NO_TABLE)
        return named;
    const record_outline *header = likely_header(taken);
    /* A share, since a wrong separator makes several records of each that has a quoted line break. */
    if (header)
        return (verdict){LIKELY, SAMPLE_RECORDS * support(taken, header) / taken->count,
                         header - taken->records};
    /* Ragged rows: the separator is that of the first line, and the rows that do not fit will be named. */
    return (verdict){
        NO_TABLE,
        taken->count > 0 ? 2 * (int64_t)(taken->records[0].count - 1) + (separator == NO_SEPARATOR) : 0, 0};
}

/* Excel's first line "sep=;" names the separator. */
static tpk_status read_separator_line(csv_records *records, char *separator) {
    csv_record record;
    tpk_csv_records_rewind(records, true);
    TPK_TRY(tpk_csv_records_next(records, (csv_dialect){NO_SEPARATOR, .verbatim = true}, &record));
    const char *line = record_cell(&record, 0);
    *separator =
        (char)(strlen(line) == 5 && strncmp(line, "sep=", 4) == 0 && line[4] != '"' ? line[4] : '\0');
    return TPK_OK;
}

tpk_status tpk_find_csv_layout(csv_records *records, const tpk_csv_options *options, csv_layout *layout) {
    /* In a tie the earlier wins: a comma is the likeliest to be in every cell of a column by chance. */
    static const char usual[] = {'\t', ';', ',', '|', NO_SEPARATOR, '\0'};
    char declared[2] = "";
    TPK_TRY(read_separator_line(records, declared));
    const char *separators = options->separator ? options->separator : declared[0] ? declared : usual;
    verdict best = {NO_TABLE, -1, 0};
    for (; *separators; separators++) {
        const csv_dialect dialect = {*separators, options->literal_quotes, options->verbatim, false};
        sample taken;
        TPK_TRY(take_sample(records, dialect, options->columns, &taken));
        const verdict found = judge(&taken, options, *separators);
        if (found.rank > best.rank || (found.rank == best.rank && found.support > best.support)) {
            best = found;
            *layout = (csv_layout){dialect, max64(found.header, declared[0] != '\0')};
        }
    }
    return TPK_OK;
}
