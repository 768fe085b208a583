/* Fits the constants of src/tpu/timing.c to measured steps, and cross-validates the fit by depth. Each row is
 * planned once, by the library; the search then only times those plans, with the library's own function. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tpu/paradnn.h"

static const struct {
    const char *name;
    double start, most;
} CONSTANTS[TPU_CONSTANTS] = {
    [MXU_SHARE] = {"MXU_SHARE", 0.8, 1},
    [UPDATE_SHARE] = {"UPDATE_SHARE", 0.8, 1},
    [INFEED_SHARE] = {"INFEED_SHARE", 0.1, 1},
    [KERNEL_SECONDS] = {"KERNEL_SECONDS", 1e-6, 1},
    [DISPATCH_SECONDS] = {"DISPATCH_SECONDS", 1e-3, 1},
    [OVERLAP] = {"OVERLAP", 2, 100},
};

static measured_step steps[MAX_MEASURED_STEPS];
static tpu_plan plans[MAX_MEASURED_STEPS];
static size_t step_count;

static double misfit(const double *constants, int64_t held_out) {
    return misfit_of(steps, plans, step_count, constants, held_out);
}

/* Moves each constant by the factor, up or down, if that fits better. Returns the new misfit. */
static double explore(double *constants, double factor, int64_t held_out) {
    double least = misfit(constants, held_out);
    for (int i = 0; i < TPU_CONSTANTS; i++) {
        const double old = constants[i];
        for (int side = 0; side < 2 && constants[i] == old; side++) {
            constants[i] = fmin(side ? old / factor : old * factor, CONSTANTS[i].most);
            const double found = misfit(constants, held_out);
            constants[i] = found < least ? constants[i] : old;
            least = fmin(least, found);
        }
    }
    return least;
}

/* Hooke and Jeeves's pattern search, on the constants' logarithms. Returns the misfit. */
static double search(int64_t held_out, double *best) {
    double least = misfit(best, held_out), next[TPU_CONSTANTS];
    for (int halvings = 1; halvings <= 9; halvings++)
        for (bool improved = true; improved;) {
            memcpy(next, best, sizeof next);
            improved = false;
            for (double found = 0;
                 (found = explore(next, exp(ldexp(1, -halvings)), held_out)) < least - 1e-3;) {
                least = found;
                improved = true;
                for (int i = 0; i < TPU_CONSTANTS; i++) {
                    const double onward = fmin(next[i] * next[i] / best[i], CONSTANTS[i].most);
                    best[i] = next[i];
                    next[i] = onward;
                }
            }
        }
    return least;
}

/* A search can drive a constant so near to zero that no factor brings it back, so there are three. */
static void fit(int64_t held_out, double *best) {
    double least = INFINITY;
    for (int doublings = -2; doublings <= 2; doublings += 2) {
        double constants[TPU_CONSTANTS];
        for (int i = 0; i < TPU_CONSTANTS; i++)
            constants[i] = fmin(ldexp(CONSTANTS[i].start, doublings), CONSTANTS[i].most);
        const double found = search(held_out, constants);
        if (found < least)
            memcpy(best, constants, sizeof constants);
        least = fmin(least, found);
    }
}

/* Appends those of one depth, or for 0 of all. */
static size_t add_errors(const double *constants, int64_t depth, double *errors) {
    size_t count = 0;
    for (size_t i = 0; i < step_count; i++)
        if (steps[i].ms > 0 && (depth == 0 || steps[i].layers == depth))
            errors[count++] = fabs(modelled_ms(&plans[i], constants) / steps[i].ms - 1);
    return count;
}

static void print_errors(const char *label, double *errors, size_t count) {
    const error_summary summary = summarize_errors(errors, count);
    printf("%-22s %5zu %7.1f%% %7.1f%% %10.1f%%\n", label, count, 100 * summary.median,
           100 * summary.ninetieth, 100 * summary.within_a_fifth);
}

static bool is_first_of_depth(size_t row) {
    for (size_t i = 0; i < row; i++)
        if (steps[i].layers == steps[row].layers)
            return false;
    return true;
}

int main(int argc, char **argv) {
    static double errors[MAX_MEASURED_STEPS];
    double constants[TPU_CONSTANTS] = {0};
    step_count = argc == 2 ? read_measured_steps(argv[1], steps) : 0;
    if (step_count == 0 || plan_measured_steps(steps, step_count, plans) != TPK_OK) {
        fprintf(stderr, "%s\n", step_count ? tpk_last_error() : "give the path of a sound paradnn_v2-8.csv");
        return 1;
    }
    printf("%-22s %5s %8s %8s %11s\n", "Error in step time", "Rows", "Median", "90th", "Within 20%");
    size_t count = 0, rightly_called = 0;
    for (size_t i = 0; i < step_count; i++) {
        rightly_called += plan_fits(&plans[i]) == (steps[i].ms > 0);
        if (!is_first_of_depth(i))
            continue;
        char label[64];
        snprintf(label, sizeof label, "%lld layers, held out", (long long)steps[i].layers);
        fit(steps[i].layers, constants);
        const size_t added = add_errors(constants, steps[i].layers, errors + count);
        print_errors(label, errors + count, added);
        count += added;
    }
    print_errors("All those together", errors, count);
    fit(0, constants);
    print_errors("Fitted to every row", errors, add_errors(constants, 0, errors));
    printf("\nOut of memory, or not, is called rightly for %zu of %zu rows.\n\n", rightly_called, step_count);
    for (int i = 0; i < TPU_CONSTANTS; i++)
        printf("    [%s] = %.3g,\n", CONSTANTS[i].name, constants[i]);
    return 0;
}
