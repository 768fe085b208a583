/* Logs and histories. */
#include "model/logs.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

static const char VALIDATION_PREFIX[] = "val_";

struct tpk_history {
    arena memory;
    tpk_logs **epochs;
    int64_t count;
};

tpk_status tpk_logs_new(const compilation *compiled, bool validation, tpk_logs **logs) {
    const size_t statistics = (size_t)compiled->statistic_count,
                 count = validation ? 2 * statistics : statistics;
    size_t text_bytes = 0;
    for (size_t i = 0; i < count; i++)
        text_bytes += sizeof VALIDATION_PREFIX + strlen(compiled->statistics[i % statistics].name);
    tpk_logs *made = tpk_allocate(1, sizeof *made + count * sizeof(log_entry) + text_bytes);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->count = count;
    char *text = (char *)(made->entries + count);
    for (size_t i = 0; i < count; i++) {
        made->entries[i] = (log_entry){text, (double)NAN};
        text = stpcpy(stpcpy(text, i < statistics ? "" : VALIDATION_PREFIX),
                      compiled->statistics[i % statistics].name) +
               1;
    }
    *logs = made;
    return TPK_OK;
}

void tpk_logs_set(tpk_logs *logs, const compilation *compiled, bool validation) {
    for (int i = 0; logs && i < compiled->statistic_count; i++)
        logs->entries[i + (validation ? compiled->statistic_count : 0)].value =
            tpk_statistic_value(compiled, i);
}

size_t tpk_logs_count(const tpk_logs *logs) {
    return logs ? logs->count : 0;
}

const char *tpk_logs_name(const tpk_logs *logs, size_t index) {
    return logs && index < logs->count ? logs->entries[index].name : NULL;
}

double tpk_logs_get(const tpk_logs *logs, const char *name) {
    for (size_t i = 0; logs && name && i < logs->count; i++)
        if (strcmp(logs->entries[i].name, name) == 0)
            return logs->entries[i].value;
    return (double)NAN;
}

void tpk_logs_free(tpk_logs *logs) {
    tpk_release(logs);
}

tpk_status tpk_history_new(tpk_history **history) {
    *history = tpk_allocate(1, sizeof **history);
    return *history ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_history_add(tpk_history *history, const compilation *compiled, bool validation,
                           tpk_logs **logs) {
    tpk_logs **epochs =
        tpk_arena_grow(&history->memory, history->epochs, (size_t)history->count, sizeof(tpk_logs *));
    if (!epochs)
        return TPK_OUT_OF_MEMORY();
    history->epochs = epochs;
    TPK_TRY(tpk_logs_new(compiled, validation, logs));
    epochs[history->count++] = *logs;
    return TPK_OK;
}

int64_t tpk_history_epochs(const tpk_history *history) {
    return history ? history->count : 0;
}

const tpk_logs *tpk_history_logs(const tpk_history *history, int64_t epoch) {
    return history && epoch >= 0 && epoch < history->count ? history->epochs[epoch] : NULL;
}

void tpk_history_free(tpk_history *history) {
    if (!history)
        return;
    for (int64_t i = 0; i < history->count; i++)
        tpk_logs_free(history->epochs[i]);
    tpk_arena_clear(&history->memory);
    tpk_release(history);
}
