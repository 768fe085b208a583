/* Signals as requests to stop a fit. */
#include "interrupts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "tpukeras/checkpoints.h"

/* Signals this close are one request: timeout(1), for one, sends to the process and then to its group. */
enum { ECHO_MILLISECONDS = 500 };

static tpk_model *_Atomic stopped_model;
static _Atomic int caught;
static _Atomic long long first_caught_at;

/* mpirun passes the last on as it is. It follows the others with SIGKILL. */
static const int SIGNALS[] = {SIGINT, SIGTERM, SIGUSR1};
enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };
static struct sigaction old_actions[SIGNAL_COUNT];

static void on_signal(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long long milliseconds = now.tv_sec * 1000LL + now.tv_nsec / 1000000;
    long long first = 0;
    if (atomic_compare_exchange_strong(&first_caught_at, &first, milliseconds)) {
        caught = number;
        tpk_model_request_stop(stopped_model);
    } else if (number == SIGINT && milliseconds - first > ECHO_MILLISECONDS) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

void catch_interrupts(tpk_model *model) {
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    stopped_model = model;
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &action, &old_actions[i]);
}

void release_interrupts(void) {
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(SIGNALS[i], &old_actions[i], NULL);
}

void end_as_interrupted(void) {
    const int number = caught ? caught : SIGTERM;
    fflush(stdout);
    signal(number, SIG_DFL);
    raise(number);
    exit(128 + number); /* The first process of a container is not ended so. */
}
