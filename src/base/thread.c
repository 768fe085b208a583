/* Starting a thread. */
#include "base/thread.h"

#include <fenv.h>
#include <signal.h>
#include <string.h>

/* A new thread inherits its signal mask and its floating-point mode. */
tpk_status tpk_start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t all, signals;
    fenv_t mode;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &signals);
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    const int error = pthread_create(thread, NULL, run, argument);
    fesetenv(&mode);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return error ? TPK_FAIL(TPK_ERROR_MEMORY, "cannot start a thread: %s", strerror(error)) : TPK_OK;
}
