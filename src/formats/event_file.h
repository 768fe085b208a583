/* Writing TensorBoard's event files. */
#ifndef TPK_FORMATS_EVENT_FILE_H
#define TPK_FORMATS_EVENT_FILE_H

#include "base/error.h"

typedef struct event_file event_file;

/* Starts a new file in the folder `run` of `log_dir`, which it makes if need be. */
tpk_status tpk_event_file_open(const char *log_dir, const char *run, event_file **opened);
void tpk_event_file_free(event_file *file); /* Takes NULL. Drops what has not been flushed. */

/* How far a file had come. */
typedef struct {
    char name[256];
    uint64_t size;
} event_mark;

/* Makes all that has been added durable. */
tpk_status tpk_event_file_mark(event_file *file, event_mark *mark);

/* Goes on with the marked file, without what came after the mark; or starts a new one if that much is no
 * longer there. */
tpk_status tpk_event_file_reopen(const char *log_dir, const char *run, const event_mark *mark,
                                 event_file **opened);

/* The tag is the three parts, joined. */
typedef struct {
    const char *prefix, *name, *suffix;
} event_tag;

tpk_status tpk_add_scalar(event_file *file, event_tag tag, int64_t step, double value);

/* Of those values that are finite. */
tpk_status tpk_add_histogram(event_file *file, event_tag tag, int64_t step, const float *values,
                             int64_t count);

/* Shows TensorBoard what has been added. A remote file cannot grow, so it is written again whole: only now
 * and then, unless `finally`. Takes NULL. */
tpk_status tpk_event_file_flush(event_file *file, bool finally);

#endif
