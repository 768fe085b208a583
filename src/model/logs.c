/* Logs and histories. */
#include "model/logs.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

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
        const statistic *reported = &compiled->statistics[i % statistics];
        made->entries[i] = (log_entry){text, .source = i < statistics ? LOG_TRAINING : LOG_VALIDATION,
                                       .higher_is_better = reported->higher_is_better};
        text = stpcpy(stpcpy(text, i < statistics ? "" : VALIDATION_PREFIX), reported->name) + 1;
    }
    *logs = made;
    return TPK_OK;
}

/* `added`, unless NULL, follows the copied entries. NULL if out of memory. */
static tpk_logs *copy_logs(const tpk_logs *logs, const log_entry *added) {
    const size_t count = logs->count + (added != NULL);
    size_t text_bytes = added ? strlen(added->name) + 1 : 0;
    for (size_t i = 0; i < logs->count; i++)
        text_bytes += strlen(logs->entries[i].name) + 1;
    tpk_logs *made = tpk_allocate(1, sizeof *made + count * sizeof(log_entry) + text_bytes);
    if (!made)
        return NULL;
    made->count = count;
    char *text = (char *)(made->entries + count);
    for (size_t i = 0; i < count; i++) {
        const log_entry *entry = added && i == logs->count ? added : &logs->entries[i];
        made->entries[i] = *entry;
        made->entries[i].name = text;
        text = stpcpy(text, entry->name) + 1;
    }
    return made;
}

static const log_entry *find_entry(const tpk_logs *logs, const char *name) {
    for (size_t i = 0; logs && name && i < logs->count; i++)
        if (strcmp(logs->entries[i].name, name) == 0)
            return &logs->entries[i];
    return NULL;
}

tpk_status tpk_logs_extend(tpk_logs **logs, const char *name, log_source source) {
    if (find_entry(*logs, name))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the logs already have \"%s\"", name);
    tpk_logs *made = copy_logs(*logs, &(log_entry){name, .source = source});
    if (!made)
        return TPK_OUT_OF_MEMORY();
    tpk_logs_free(*logs);
    *logs = made;
    return TPK_OK;
}

void tpk_logs_update(tpk_logs *logs, const tpk_model *model, log_source source) {
    int index = 0;
    for (size_t i = 0; logs && i < logs->count; i++) {
        log_entry *entry = &logs->entries[i];
        if (entry->source != source)
            continue;
        entry->value = source == LOG_RATE ? tpk_model_learning_rate(model)
                                          : tpk_statistic_value(model->compiled, index++);
        entry->known = true;
    }
}

void tpk_logs_forget(tpk_logs *logs) {
    for (size_t i = 0; i < logs->count; i++)
        logs->entries[i].known = false;
}

const log_entry *tpk_logs_known(const tpk_logs *logs, const char *name) {
    const log_entry *entry = find_entry(logs, name);
    return entry && entry->known ? entry : NULL;
}

tpk_status tpk_logs_require(const tpk_logs *logs, const char *name, const log_entry **entry) {
    *entry = find_entry(logs, name);
    if (*entry)
        return TPK_OK;
    const size_t prefix = strlen(VALIDATION_PREFIX);
    if (strncmp(name, VALIDATION_PREFIX, prefix) == 0 && find_entry(logs, name + prefix) &&
        !find_entry(logs, "val_loss"))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%s\" needs validation_data or a validation_split", name);
    tpk_set_error("there is no \"%s\" in the logs, which have", name);
    for (size_t i = 0; i < logs->count; i++)
        tpk_set_error("%s%s %s", tpk_last_error(), i > 0 ? "," : "", logs->entries[i].name);
    return TPK_ERROR_ARGUMENT;
}

size_t tpk_logs_count(const tpk_logs *logs) {
    size_t count = 0;
    for (size_t i = 0; logs && i < logs->count; i++)
        count += logs->entries[i].known;
    return count;
}

const char *tpk_logs_name(const tpk_logs *logs, size_t index) {
    for (size_t i = 0; logs && i < logs->count; i++)
        if (logs->entries[i].known && index-- == 0)
            return logs->entries[i].name;
    return NULL;
}

double tpk_logs_get(const tpk_logs *logs, const char *name) {
    const log_entry *entry = tpk_logs_known(logs, name);
    return entry ? entry->value : (double)NAN;
}

tpk_status tpk_logs_set(tpk_logs *logs, const char *name, double value) {
    const log_entry *found = find_entry(logs, name);
    if (!found || found->source != LOG_CALLBACK)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%s\" is not among a callback's log_names", name ? name : "");
    log_entry *entry = &logs->entries[found - logs->entries];
    entry->value = value;
    entry->known = true;
    return TPK_OK;
}

void tpk_logs_free(tpk_logs *logs) {
    tpk_release(logs);
}

tpk_status tpk_history_new(tpk_history **history) {
    *history = tpk_allocate(1, sizeof **history);
    return *history ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_history_add(tpk_history *history, const tpk_logs *logs) {
    tpk_logs **epochs =
        tpk_arena_grow(&history->memory, history->epochs, (size_t)history->count, sizeof(tpk_logs *));
    if (!epochs)
        return TPK_OUT_OF_MEMORY();
    history->epochs = epochs;
    epochs[history->count] = copy_logs(logs, NULL);
    if (!epochs[history->count])
        return TPK_OUT_OF_MEMORY();
    history->count++;
    return TPK_OK;
}

tpk_logs *tpk_history_at(tpk_history *history, int64_t epoch) {
    return history->epochs[epoch];
}

tpk_logs *tpk_history_last(tpk_history *history) {
    return history->count > 0 ? history->epochs[history->count - 1] : NULL;
}

int64_t tpk_history_epoch_count(const tpk_history *history) {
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
