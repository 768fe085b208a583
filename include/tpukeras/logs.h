/* What fit and evaluate report. */
#ifndef TPUKERAS_LOGS_H
#define TPUKERAS_LOGS_H

#include "tpukeras/status.h"

/* Named values: "loss", then each metric as tpk_model_compile was given it. With several outputs a metric
 * starts with its output's name ("head_accuracy"), and each output has a loss ("head_loss"). In a history,
 * an epoch that was validated repeats them all with "val_" in front. */
typedef struct tpk_logs tpk_logs;

TPK_API size_t tpk_logs_count(const tpk_logs *logs);

/* NULL if out of range. */
TPK_API const char *tpk_logs_name(const tpk_logs *logs, size_t index);

/* NaN if there is no such name, or `logs` is NULL. */
TPK_API double tpk_logs_get(const tpk_logs *logs, const char *name);

/* For a hook of fit: gives a value to one of its callback's log_names. */
TPK_API tpk_status tpk_logs_set(tpk_logs *logs, const char *name, double value);

TPK_API void tpk_logs_free(tpk_logs *logs);

/* The logs of each epoch of one call of fit. */
typedef struct tpk_history tpk_history;

TPK_API int64_t tpk_history_epoch_count(const tpk_history *history);

/* Epochs count from 0, which is the call's initial_epoch. The history owns the logs; NULL if out of range. */
TPK_API const tpk_logs *tpk_history_logs(const tpk_history *history, int64_t epoch);

TPK_API void tpk_history_free(tpk_history *history);

#endif
