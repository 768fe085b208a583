/* A folder of checkpoints, which one run at a time holds. Each is a file named for its number of steps. */
#ifndef TPK_FIT_CHECKPOINT_FOLDER_H
#define TPK_FIT_CHECKPOINT_FOLDER_H

#include "base/error.h"

typedef struct checkpoint_folder checkpoint_folder;

/* Makes the folder if need be, and locks it until it is closed or the process ends. */
tpk_status tpk_checkpoint_folder_open(const char *path, bool verbose, checkpoint_folder **opened);
void tpk_checkpoint_folder_close(checkpoint_folder *folder); /* Takes NULL. */

/* Reads the newest checkpoint that is whole into a block for tpk_release, warning of any that is damaged.
 * The block is NULL if the folder has no checkpoints, and it is an error if it has only damaged ones. */
tpk_status tpk_checkpoint_folder_read(checkpoint_folder *folder, void **bytes, size_t *size);

/* Whether that read passed over any. */
bool tpk_checkpoint_folder_has_damage(const checkpoint_folder *folder);

/* Adds a checkpoint, atomically and durably, and only then removes all but the newest `kept`. Those that the
 * read found damaged are renamed, so that they do not count. */
tpk_status tpk_checkpoint_folder_write(checkpoint_folder *folder, int64_t steps, const void *bytes,
                                       size_t size, int64_t kept);

/* The path of the checkpoint that was last read or written. */
const char *tpk_checkpoint_folder_latest(const checkpoint_folder *folder);

#endif
