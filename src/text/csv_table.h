/* What a dataset shares with the reader of tables. */
#ifndef TPK_TEXT_CSV_TABLE_H
#define TPK_TEXT_CSV_TABLE_H

#include "tpukeras/csv.h"

/* Copies and checks the options, but not their strings. */
tpk_status tpk_read_csv_options(tpk_csv_options *options, const tpk_csv_options *given);

tpk_status tpk_check_column_names(tpk_names names, const char *option);

/* Puts a cell's place and text before the last error, and returns `status`. */
tpk_status tpk_blame_csv_cell(const tpk_csv *csv, size_t column, tpk_status status);

#endif
