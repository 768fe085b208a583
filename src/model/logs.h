/* Making logs and histories. */
#ifndef TPK_MODEL_LOGS_H
#define TPK_MODEL_LOGS_H

#include "model/compile.h"
#include "tpukeras/logs.h"

typedef enum { LOG_TRAINING, LOG_VALIDATION, LOG_RATE, LOG_CALLBACK } log_source;

typedef struct {
    const char *name;
    double value;
    log_source source;
    bool higher_is_better;
    bool known; /* The public calls see only the entries that are. */
} log_entry;

#define VALIDATION_PREFIX "val_"

/* "loss" for both "loss" and "val_loss". */
static inline const char *statistic_name(const log_entry *entry) {
    return entry->name + (entry->source == LOG_VALIDATION ? sizeof VALIDATION_PREFIX - 1 : 0);
}

struct tpk_logs {
    size_t count;
    log_entry entries[]; /* The names follow them, in the same block. */
};

/* Logs with an entry for each statistic, and with `validation` a second for each. */
tpk_status tpk_logs_new(const compilation *compiled, bool validation, tpk_logs **logs);

/* Replaces the logs with ones that have another entry. A name that is taken is refused. */
tpk_status tpk_logs_extend(tpk_logs **logs, const char *name, log_source source);

/* Gives the entries of that source, which is not LOG_CALLBACK, their present values. Takes NULL logs. */
void tpk_logs_update(tpk_logs *logs, const tpk_model *model, log_source source);

void tpk_logs_forget(tpk_logs *logs);

/* NULL unless there is such an entry and it has a value. */
const log_entry *tpk_logs_known(const tpk_logs *logs, const char *name);

/* Finds an entry, with a value or not, or lists the names that there are. */
tpk_status tpk_logs_require(const tpk_logs *logs, const char *name, const log_entry **entry);

tpk_status tpk_history_new(tpk_history **history);

/* Adds a copy of an epoch's logs. */
tpk_status tpk_history_add(tpk_history *history, const tpk_logs *logs);

/* For an epoch that it has. */
tpk_logs *tpk_history_at(tpk_history *history, int64_t epoch);

/* NULL if there is no epoch. */
tpk_logs *tpk_history_last(tpk_history *history);

#endif
