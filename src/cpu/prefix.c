/* Finding the shared prefix of a group of rows. */
#include "cpu/prefix.h"

#include <string.h>

static int32_t common_length(const int32_t *a, const int32_t *b, int64_t limit) {
    enum { STRIDE = 8 };
    int64_t length = 0;
    while (length + STRIDE <= limit && memcmp(a + length, b + length, STRIDE * sizeof *a) == 0)
        length += STRIDE;
    while (length < limit && a[length] == b[length])
        length++;
    return (int32_t)length;
}

/* How many times a row's first id stands at its front. */
static int32_t opening_run(const int32_t *row, int64_t steps) {
    return 1 + common_length(row, row + 1, steps - 1);
}

/* Stable, so a leader stays first. Groups are small. */
void tpk_sort_starts(row_start *starts, int64_t rows) {
    for (int64_t i = 1; i < rows; i++) {
        const row_start moving = starts[i];
        int64_t at = i;
        for (; at > 0 && starts[at - 1].start > moving.start; at--)
            starts[at] = starts[at - 1];
        starts[at] = moving;
    }
}

/* The row with the longest run of one id at its front leads: any other padded row leaves it where its own
 * padding ends. Returns the steps saved. */
static int64_t follow_leader(const int32_t *ids, int64_t rows, int64_t steps, row_start *starts) {
    int32_t leader = 0, longest = 0;
    for (int32_t row = 0; row < rows; row++) {
        const int32_t run = opening_run(ids + row * steps, steps);
        if (run > longest) {
            leader = row;
            longest = run;
        }
    }
    int64_t saved = 0, listed = 0;
    starts[listed++] = (row_start){leader, 0};
    for (int32_t row = 0; row < rows; row++)
        if (row != leader) {
            starts[listed] = (row_start){row, common_length(ids + row * steps, ids + leader * steps, steps)};
            saved += starts[listed++].start;
        }
    return saved;
}

static int32_t opening_zeros(const int32_t *row, int64_t steps) {
    return row[0] == 0 ? opening_run(row, steps) : 0;
}

join_kind tpk_find_starts(const int32_t *ids, int64_t rows, int64_t steps, bool has_kept_run,
                          row_start *starts) {
    if (!ids) {
        for (int32_t row = 0; row < rows; row++)
            starts[row] = (row_start){row, 0};
        return JOIN_INITIAL;
    }
    const int64_t saved_by_leader = follow_leader(ids, rows, steps, starts);
    int64_t saved_by_kept = 0;
    for (int32_t row = 0; has_kept_run && row < rows; row++)
        saved_by_kept += opening_zeros(ids + row * steps, steps);
    const join_kind kind = saved_by_kept > saved_by_leader ? JOIN_KEPT : JOIN_LEADER;
    for (int32_t row = 0; kind == JOIN_KEPT && row < rows; row++)
        starts[row] = (row_start){row, opening_zeros(ids + row * steps, steps)};
    tpk_sort_starts(starts, rows);
    return kind;
}
