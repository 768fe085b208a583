/* The runs of a scenario, and the checks that all scenarios share. */
#include "faults/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS_PER_LASTING_FAULT = 7 };

static char place[1024];

void fail_at_point(const char *what) {
    fail_test("%s: expected %s", place, what);
}

static void run_once(const scenario *run, fault_kind kind, int64_t point, bool lasting) {
    const int64_t blocks = live_blocks(), descriptors = open_descriptors();
    if (run->prepare)
        run->prepare();
    begin_faults(kind, point, lasting);
    const tpk_status status = run->call();
    const fault_record fault = end_faults();
    const char *message = status == TPK_OK ? "" : tpk_last_error();
    snprintf(place, sizeof place, "%s, %s fault at point %lld (%s) gave status %d \"%s\"", run->name,
             lasting ? "lasting" : "single", (long long)point, fault.call ? fault.call : "not reached",
             (int)status, message);
    if (status == TPK_OK)
        expect(fault.is_harmless || run->reads_ahead);
    else if (kind == FAULT_MEMORY)
        expect(status == TPK_ERROR_MEMORY && strstr(message, "memory"));
    else
        expect(status == TPK_ERROR_IO && strstr(message, "Input/output error"));
    run->finish(status);
    expect(live_blocks() == blocks);
    expect(open_descriptors() == descriptors);
}

static int64_t count_points(const scenario *run, fault_kind kind) {
    snprintf(place, sizeof place, "%s, without a fault", run->name);
    if (run->prepare)
        run->prepare();
    begin_census(kind);
    const tpk_status status = run->call();
    const int64_t points = end_faults().points;
    assert_ok(status);
    run->finish(status);
    return points;
}

void sweep(const scenario *run, fault_kind kind) {
    const int64_t points = count_points(run, kind);
    int64_t runs = 0;
    expect(points > 0);
    for (int64_t point = 0; point < points; point++) {
        if (!is_worth_failing(point))
            continue;
        run_once(run, kind, point, false);
        if (runs++ % RUNS_PER_LASTING_FAULT == 0 || kind == FAULT_FILES)
            run_once(run, kind, point, true);
    }
    print_message("%s: failed %lld of %lld %s\n", run->name, (long long)runs, (long long)points,
                  kind == FAULT_FILES ? "calls on files" : "allocations");
}
