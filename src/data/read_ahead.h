/* A cursor that reads another on a thread of its own, a bounded way ahead. */
#ifndef TPK_DATA_READ_AHEAD_H
#define TPK_DATA_READ_AHEAD_H

#include "data/stage.h"

typedef struct {
    bool finishes;            /* Has the crew finish the items. Otherwise their maps stay pending. */
    tpk_share_function share; /* Optional. Cuts down the batches whose rows are still apart. */
    void *user_data;
} read_ahead_options;

/* The thread starts with the first item that is asked for, so a seek before that is the input's own. */
tpk_status tpk_read_ahead_open(const tpk_dataset *stage, cursor_scope scope, read_ahead_options options,
                               cursor **opened);

/* A cursor whose items are finished, which reads ahead only if they need it. */
static inline tpk_status open_finished(const tpk_dataset *stage, cursor_scope scope, cursor **opened) {
    return stage->defers ? tpk_read_ahead_open(stage, scope, (read_ahead_options){.finishes = true}, opened)
                         : tpk_cursor_open(stage, scope, opened);
}

/* Starts the thread of a cursor from tpk_read_ahead_open now. */
tpk_status tpk_read_ahead_start(cursor *opened);

/* Calls `share`, and checks what it gives. */
tpk_status tpk_choose_rows(read_ahead_options options, int64_t rows, tpk_row_range *range);

#endif
