/* A clock for waits and progress reports. No result depends on it. */
#ifndef TPK_BASE_CLOCK_H
#define TPK_BASE_CLOCK_H

#include <time.h>

static inline double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
