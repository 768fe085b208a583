/* Starting a thread of the library's own. */
#ifndef TPK_BASE_THREAD_H
#define TPK_BASE_THREAD_H

#include <pthread.h>

#include "base/error.h"

/* It takes no signals, so that the host program's handlers run on the host's threads, and it has C's default
 * rounding whatever its maker's is. */
tpk_status tpk_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
