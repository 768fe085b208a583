/* Writing a timeline in the Trace Event format, which Perfetto and chrome://tracing open. */
#ifndef TPK_FIT_TIMELINE_FILE_H
#define TPK_FIT_TIMELINE_FILE_H

#include "runtime/timeline.h"

/* Times in the file count from `start`. */
tpk_status tpk_write_timeline(const timeline *recorded, double start, const char *path);

#endif
