/* A text, split into records of cells. */
#ifndef TPK_TEXT_CSV_RECORDS_H
#define TPK_TEXT_CSV_RECORDS_H

#include "base/error.h"

/* The separator of a table with one column. No UTF-8 has this byte. */
#define NO_SEPARATOR '\xff'

typedef struct {
    char separator;
    bool literal_quotes;
    bool verbatim;           /* Otherwise a cell is trimmed, and its accents are composed. */
    bool keeps_quoted_empty; /* A line of "" is then the empty cell of a table of one column. */
} csv_dialect;

typedef enum { QUOTES_FINE, QUOTE_STRAY, QUOTE_OPEN } quoting;

typedef struct {
    size_t count;  /* 0 at the end of the text. */
    size_t filled; /* How many cells are left without the empty ones at the end. */
    int64_t line;
    /* With broken quoting, the record is its first line alone, with the quotes as text. */
    quoting quotes;
    const char *text;
    const size_t *starts;
} csv_record;

static inline const char *record_cell(const csv_record *record, size_t index) {
    return index < record->count ? record->text + record->starts[index] : "";
}

typedef struct csv_records csv_records;

tpk_status tpk_csv_records_open(const char *path, const char *encoding, int64_t skip_lines,
                                csv_records **opened);
void tpk_csv_records_close(csv_records *records); /* Takes NULL. */
const char *tpk_csv_records_path(const csv_records *records);

/* Gives the next record that is not blank. It lasts until the next call. */
tpk_status tpk_csv_records_next(csv_records *records, csv_dialect dialect, csv_record *record);

/* Whether only blank records are left. */
tpk_status tpk_csv_records_at_end(csv_records *records, csv_dialect dialect, bool *at_end);

/* All that has been read is kept until the first rewind without `keep`, so that the start of a text, even a
 * pipe's, can be tried in several dialects. */
void tpk_csv_records_rewind(csv_records *records, bool keep);
size_t tpk_csv_records_kept_bytes(const csv_records *records);

#endif
