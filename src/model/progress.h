/* Keras's progress bar, on stdout. */
#ifndef TPK_MODEL_PROGRESS_H
#define TPK_MODEL_PROGRESS_H

#include "model/logs.h"

typedef struct {
    bool visible, redraws;
    int64_t steps, done;
    int64_t untimed; /* Of those done: the steps that a resumed epoch took before this bar. */
    double started, last_step, last_drawn;
} progress;

/* `steps` is -1 if their number is not known. */
progress tpk_progress_begin(int32_t verbose, int64_t steps);

/* Notes how many steps are done. A terminal shows that, with those of the logs (which may be NULL) that have
 * a value. */
void tpk_progress_step(progress *bar, int64_t done, const tpk_logs *logs);

/* Prints the line that stays. */
void tpk_progress_end(const progress *bar, const tpk_logs *logs);

/* Prints a callback's line about an epoch, if `verbose`. */
void tpk_announce(const tpk_model *model, bool verbose, int64_t epoch, const char *format, ...)
    TPK_PRINTF(4, 5);

#endif
