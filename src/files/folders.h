/* Where data sets are looked for and kept, as the environment says. An empty variable counts as unset. */
#ifndef TPK_FILES_FOLDERS_H
#define TPK_FILES_FOLDERS_H

#include <limits.h>

#include "base/error.h"

/* The path of `name` in $TPUKERAS_DATA_DIR. TPK_ERROR_NOT_FOUND if that is unset. */
tpk_status tpk_data_path(const char *name, char path[PATH_MAX]);

/* The path of `name` in the cache folder. TPK_ERROR_NOT_FOUND if no variable leads to one. */
tpk_status tpk_cache_path(const char *name, char path[PATH_MAX]);

/* The same, for a file about to be written: makes the folder and its parents. */
tpk_status tpk_prepare_cache_path(const char *name, char path[PATH_MAX]);

/* Makes the folders above a path, which is not empty; a remote one needs none. A failure leaves the path cut
 * short. */
tpk_status tpk_make_parents(char *path);

/* Whether $TPUKERAS_OFFLINE is set to anything but 0. */
bool tpk_is_offline(void);

#endif
