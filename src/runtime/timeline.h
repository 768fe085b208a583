/* A timeline: when each of the host's threads worked on each op. */
#ifndef TPK_RUNTIME_TIMELINE_H
#define TPK_RUNTIME_TIMELINE_H

#include "base/error.h"

enum { MAX_SPANS = 1000000 };

/* Its texts are static, or last as long as the model's graph. */
typedef struct {
    const char *name, *layer; /* The layer may be NULL. */
    double start, end;        /* As monotonic_seconds gives them. */
    int64_t tasks;
    int thread; /* The pool's number for it. The caller is 0. */
} timed_span;

/* A zeroed timeline is empty. tpk_release(timeline.spans) frees it. */
typedef struct {
    timed_span *spans;
    size_t count, capacity;
} timeline;

/* Makes room for so many more spans. */
tpk_status tpk_timeline_reserve(timeline *self, size_t more);

#endif
