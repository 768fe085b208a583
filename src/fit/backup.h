/* BackupAndRestore, as fit calls it. It has no hooks, since a checkpoint must come after every callback's.
 * Each of these takes a run without that callback. */
#ifndef TPK_FIT_BACKUP_H
#define TPK_FIT_BACKUP_H

#include "fit/fit_run.h"

/* Finds the callback among the run's, takes its folder, and sets `resumes` and the position if there is a
 * checkpoint to go on from. A refusal leaves the model and the files as they were. */
tpk_status tpk_backup_open(fit_run *run);

/* After on_train_begin: restores that checkpoint, or else saves the first. */
tpk_status tpk_backup_begin(fit_run *run);

/* Saves if a checkpoint is due, after an execution of steps or an epoch. */
tpk_status tpk_backup_if_due(fit_run *run);

/* Saves unless the last checkpoint is of this position. */
tpk_status tpk_backup_now(fit_run *run);

/* The path of the last checkpoint; NULL without the callback. */
const char *tpk_backup_path(const fit_run *run);

#endif
