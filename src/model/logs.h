/* Making logs and histories. */
#ifndef TPK_MODEL_LOGS_H
#define TPK_MODEL_LOGS_H

#include "model/compile.h"
#include "tpukeras/logs.h"

typedef struct {
    const char *name;
    double value;
} log_entry;

struct tpk_logs {
    size_t count;
    log_entry entries[]; /* The names follow them, in the same block. */
};

/* Logs with an entry for each statistic, and with `validation` a second for each. */
tpk_status tpk_logs_new(const compilation *compiled, bool validation, tpk_logs **logs);

/* Sets the entries of the first or, for `validation`, the second kind to the statistics' values. */
void tpk_logs_set(tpk_logs *logs, const compilation *compiled, bool validation);

tpk_status tpk_history_new(tpk_history **history);

/* Adds an epoch's logs, as tpk_logs_new makes them. The history owns them. */
tpk_status tpk_history_add(tpk_history *history, const compilation *compiled, bool validation,
                           tpk_logs **logs);

#endif
