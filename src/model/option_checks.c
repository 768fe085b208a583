/* Checks of options that several calls have. */
#include "model/option_checks.h"

#include "base/options.h"

tpk_status tpk_check_count(int64_t count, const char *option) {
    return tpk_check_between(count, 0, INT32_MAX, option);
}

tpk_status tpk_check_list(const void *items, size_t count, size_t most, const char *option) {
    if (count > 0 && !items)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has a count of %zu, but no items", option, count);
    if (count > most)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s must list at most %zu items", option, most);
    return TPK_OK;
}

tpk_status tpk_check_precision(tpk_precision precision) {
    return (unsigned)precision <= TPK_PRECISION_MIXED_BF16
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_ARGUMENT, "precision is %d, which is not a tpk_precision",
                          (int)precision);
}

tpk_status tpk_check_threads(int32_t threads) {
    if (threads < 0 || threads > TPK_MAX_THREADS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "threads is %d; it must be from 1 to %d, or 0 for the default",
                        threads, TPK_MAX_THREADS);
    return TPK_OK;
}

tpk_status tpk_check_step(tpk_step kind) {
    return (unsigned)kind <= TPK_STEP_PREDICT
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_ARGUMENT, "step is %d, which is not a tpk_step", (int)kind);
}

tpk_status tpk_check_verbose(int32_t verbose) {
    return verbose >= 0 && verbose <= 2
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_ARGUMENT, "verbose is %d; it must be 0, 1 or 2", verbose);
}
