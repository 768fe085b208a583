/* Training that survives being killed. docs/checkpoints.md has the details. */
#ifndef TPUKERAS_CHECKPOINTS_H
#define TPUKERAS_CHECKPOINTS_H

#include "tpukeras/callbacks.h"

typedef struct tpk_backup_and_restore_options {
    size_t struct_size;
    const char *backup_dir; /* Required. A local folder for this one run, which is made if need be. */
    int64_t save_freq;      /* In steps; by default, at the end of each epoch. */
    int64_t max_to_keep;    /* 3 */
    bool skip_data_check;   /* For data that is not the same twice, or cannot be read twice. */
    bool verbose;           /* Says on stdout where a run resumes. */
    uint8_t reserved[6];
} tpk_backup_and_restore_options;

/* Saves the whole state of a fit: as it begins, every so often, on a stop request, and as it ends. A fit that
 * finds a checkpoint goes on from it, and ends with the bits of an unbroken run. It refuses one of another
 * model, other data or other options with TPK_ERROR_STATE, as it does a folder that another fit is using.
 * A fit takes one of these, anywhere in its list. */
TPK_API tpk_status tpk_backup_and_restore_new(const tpk_backup_and_restore_options *options,
                                              tpk_callback **callback);

/* Asks the model's fit, or else its next one, to finish its execution of steps, save a checkpoint if it has
 * the callback above, and return TPK_ERROR_INTERRUPTED. Safe in a signal handler and on any thread. Takes
 * NULL. */
TPK_API void tpk_model_request_stop(tpk_model *model);

#endif
