/* Finding a table's separator and header from its first records. */
#ifndef TPK_TEXT_CSV_LAYOUT_H
#define TPK_TEXT_CSV_LAYOUT_H

#include "text/csv_records.h"
#include "tpukeras/csv.h"

typedef struct {
    csv_dialect dialect;
    int64_t header; /* How many records come before it. */
} csv_layout;

/* If no record has the options' columns, it gives the likeliest header, for the caller to report. */
tpk_status tpk_find_csv_layout(csv_records *records, const tpk_csv_options *options, csv_layout *layout);

/* Gives record number `index` after a rewind, or one of no cells where the sample ends. */
tpk_status tpk_next_sample_record(csv_records *records, csv_dialect dialect, int64_t index,
                                  csv_record *record);

/* Whether two names differ only in case, in Unicode's forms, and in what is between their words. */
bool tpk_same_column_name(const char *a, const char *b);

#endif
