/* What fit and evaluate report. */
#ifndef TPUKERAS_LOGS_H
#define TPUKERAS_LOGS_H

#include "tpukeras/common.h"

/* Named values: "loss", then each metric as tpk_model_compile was given it. With several outputs a metric
 * starts with its output's name ("head_accuracy"), and each output has a loss ("head_loss"). In a history,
 * validation repeats them all with "val_" in front. */
typedef struct tpk_logs tpk_logs;

TPK_API size_t tpk_logs_count(const tpk_logs *logs);

/* NULL if out of range. */
TPK_API const char *tpk_logs_name(const tpk_logs *logs, size_t index);

/* NaN if there is no such name, or `logs` is NULL. */
TPK_API double tpk_logs_get(const tpk_logs *logs, const char *name);

TPK_API void tpk_logs_free(tpk_logs *logs);

/* The logs of each epoch of one call of fit. */
typedef struct tpk_history tpk_history;

TPK_API int64_t tpk_history_epochs(const tpk_history *history);

/* Epochs count from 0. The history owns the logs; NULL if out of range. */
TPK_API const tpk_logs *tpk_history_logs(const tpk_history *history, int64_t epoch);

TPK_API void tpk_history_free(tpk_history *history);

#endif
