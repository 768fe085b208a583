/* The process's settings for remote files, from tpk_set_remote_options and the environment. */
#ifndef TPK_FILES_REMOTE_SETTINGS_H
#define TPK_FILES_REMOTE_SETTINGS_H

#include "base/arena.h"
#include "tpukeras/remote.h"

/* Gives them with every default filled in. The strings are copies in `memory`, or NULL. */
tpk_status tpk_remote_settings(arena *memory, tpk_remote_options *settings);

#endif
