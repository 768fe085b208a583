/* variables.index as a container: a sorted table of keys and values in LevelDB's layout. */
#ifndef TPK_FORMATS_SAVED_MODEL_TABLE_H
#define TPK_FORMATS_SAVED_MODEL_TABLE_H

#include "base/arena.h"
#include "formats/byte_span.h"

typedef struct {
    byte_span key, value; /* A zero byte follows the key, so that messages can print it. */
} table_row;

typedef struct {
    table_row *rows; /* In ascending order of their keys. */
    size_t row_count;
} sorted_table;

/* Verifies every block that it reads. Rows and keys are made in `memory`; values point into `file`. */
tpk_status tpk_read_table(byte_span file, arena *memory, sorted_table *table);

/* NULL if no row has this key. */
const table_row *tpk_find_table_row(const sorted_table *table, const char *key);

#endif
