/* Setting aside rows of every class, for validation. */
#ifndef TPK_CLI_HELD_OUT_H
#define TPK_CLI_HELD_OUT_H

#include "text_table.h"

typedef struct {
    size_t first, count;
    size_t by_class[MAX_CLASSES];
} table_part;

/* Shuffles the table's rows, and moves about `share` of each class to the end. Every class keeps a row to
 * train on. If fewer than `least` would be held out, none is. */
void hold_out(text_table *table, double share, size_t least, uint64_t seed, table_part *training,
              table_part *held);

#endif
