/* The shared prefix: where each row of a group has to start computing.
 *
 * Rows that start from the same state and begin with the same ids have the same states until their ids
 * differ. This is exact, and it is not masking: padding moves the state like any other id, but only once. */
#ifndef TPK_CPU_PREFIX_H
#define TPK_CPU_PREFIX_H

#include <stdbool.h>
#include <stdint.h>

/* A group's rows are listed by rising start, so those running at any step are the first few. */
typedef struct {
    int32_t row, start;
} row_start;

typedef enum {
    JOIN_INITIAL, /* Every row starts from its initial state. */
    JOIN_LEADER,  /* The first row listed starts at 0. Each other takes its state from that one. */
    JOIN_KEPT     /* Each row takes its state from a kept run of id 0. */
} join_kind;

/* Lists `rows` rows of `steps` ids in the way that saves the most steps. With NULL ids nothing is shared. */
join_kind tpk_find_starts(const int32_t *ids, int64_t rows, int64_t steps, bool has_kept_run,
                          row_start *starts);

void tpk_sort_starts(row_start *starts, int64_t rows);

#endif
