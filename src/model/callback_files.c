/* The callbacks that write files: ModelCheckpoint and CSVLogger. */
#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "files/folders.h"
#include "model/callback.h"
#include "model/log_text.h"
#include "model/progress.h"
#include "tpukeras/remote.h"
#include "tpukeras/saving.h"

static tpk_status fail_to_write(const char *path) {
    return TPK_FAIL(TPK_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
}

typedef struct {
    tpk_callback base;
    tpk_model_checkpoint_options given;
    int64_t first_batch, steps_since_saving;
} checkpoint;

/* What a path's fields are read from. A rehearsal has no values, and asks whether every save will. */
typedef struct {
    const checkpoint *self;
    const tpk_logs *logs;
    int64_t epoch, batch;
    bool rehearsal, validated;
} path_fields;

static tpk_status check_timing(const checkpoint *self, const log_entry *entry) {
    if (self->given.save_freq == 0 || entry->source == LOG_TRAINING)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT,
                    "\"%s\" is known only at the end of an epoch, but save_freq saves between steps",
                    entry->name);
}

static tpk_status read_field(const void *context, const char *name, double *value, bool *whole) {
    const path_fields *fields = context;
    *whole = strcmp(name, "epoch") == 0 || (fields->self->given.save_freq > 0 && strcmp(name, "batch") == 0);
    if (*whole) {
        *value = (double)(name[0] == 'e' ? fields->epoch : fields->batch) + 1;
        return TPK_OK;
    }
    const log_entry *entry = NULL;
    TPK_TRY(tpk_logs_require(fields->logs, name, &entry));
    TPK_TRY(check_timing(fields->self, entry));
    if (fields->rehearsal ? entry->source == LOG_VALIDATION && !fields->validated : !entry->known)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "not every epoch that is saved has a value for \"%s\"", name);
    *value = fields->rehearsal ? 0 : entry->value;
    return TPK_OK;
}

static tpk_status fill_path(const path_fields *fields, char path[PATH_MAX]) {
    const char *pattern = fields->self->given.filepath;
    const tpk_status status = tpk_fill_pattern(pattern, read_field, fields, path);
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "in the filepath %s, %s", pattern, tpk_last_error());
}

static tpk_status save_to(const checkpoint *self, tpk_model *model, const char *path) {
    tpk_pod_set_alone(pod_of(model), true);
    const tpk_status status = self->given.save_weights_only ? tpk_model_save_weights(model, path, NULL)
                                                            : tpk_model_save(model, path, NULL);
    tpk_pod_set_alone(pod_of(model), false);
    return status;
}

/* Puts the user's path in place of the trial's in the last error. */
static tpk_status fail_as(tpk_status status, const char *trial, const char *path) {
    const char *message = tpk_last_error(), *found = strstr(message, trial);
    if (!found)
        return TPK_FAIL(status, "cannot save %s: %s", path, message);
    return TPK_FAIL(status, "%.*s%s%s", (int)(found - message), message, path, found + strlen(trial));
}

/* The nearest folder that exists; for a remote path, once its bucket has agreed, the temporary folder. */
static tpk_status find_trial_folder(const char *path, char folder[PATH_MAX]) {
    if (tpk_path_is_remote(path)) {
        const char *temporary = getenv("TMPDIR");
        snprintf(folder, PATH_MAX, "%s", temporary && temporary[0] ? temporary : P_tmpdir);
        return tpk_remote_check_writable(path);
    }
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    if (!exists && errno != ENOENT)
        return fail_to_write(path);
    if (exists && !S_ISREG(info.st_mode))
        return TPK_FAIL(TPK_ERROR_IO, "cannot write %s: it is not a regular file", path);
    snprintf(folder, PATH_MAX, "%s", path);
    do {
        char *slash = strrchr(folder, '/');
        *(slash ? slash : folder) = '\0';
    } while (folder[0] && lstat(folder, &info) != 0);
    return TPK_OK;
}

/* Saves under another name. That finds whatever would refuse a later save: the folder, the ending, or a model
 * that the format cannot express. */
static tpk_status try_saving(const checkpoint *self, tpk_model *model, const char *path) {
    static _Atomic unsigned serial;
    char folder[PATH_MAX], trial[PATH_MAX + 64];
    TPK_TRY(find_trial_folder(path, folder));
    const size_t length = strlen(path), longest_ending = strlen(".weights.h5");
    const char *ending = path + (length > longest_ending ? length - longest_ending : 0),
               *slash = strrchr(ending, '/');
    snprintf(trial, sizeof trial, "%s/.trial-%ld-%u-%s", folder[0] || path[0] == '/' ? folder : ".",
             (long)getpid(), serial++, slash ? slash + 1 : ending);
    const tpk_status status = save_to(self, model, trial);
    if (status != TPK_OK)
        return fail_as(status, trial, path);
    unlink(trial);
    return TPK_OK;
}

static tpk_status check_checkpoint(tpk_callback *base, const fit_outline *outline) {
    const checkpoint *self = base->user_data;
    path_fields fields = {self, outline->logs, .rehearsal = true, .validated = outline->always_validates};
    if (self->given.save_best_only || self->given.monitor) {
        const log_entry *entry = NULL;
        TPK_TRY(tpk_monitor_check(base, outline));
        TPK_TRY(tpk_logs_require(outline->logs, base->watched.name, &entry));
        TPK_TRY(self->given.save_best_only ? check_timing(self, entry) : TPK_OK);
        fields.validated |= self->given.save_best_only && entry->source == LOG_VALIDATION;
    }
    char path[PATH_MAX];
    TPK_TRY(fill_path(&fields, path));
    return is_chief(pod_of(outline->model)) ? try_saving(self, outline->model, path) : TPK_OK;
}

static tpk_status consider_saving(checkpoint *self, const tpk_fit_event *event) {
    monitor watched = self->base.watched;
    if (self->given.save_best_only) {
        const log_entry *entry = tpk_logs_known(event->logs, watched.name);
        if (!entry)
            return TPK_OK;
        if (!tpk_monitor_record(&watched, entry->value, event->epoch)) {
            tpk_announce(event->model, self->given.verbose, event->epoch, "%s did not improve from %.5f",
                         watched.name, watched.best);
            return TPK_OK;
        }
        tpk_announce(event->model, self->given.verbose, event->epoch, "%s improved to %.5f", watched.name,
                     watched.best);
    }
    char path[PATH_MAX];
    TPK_TRY(fill_path(&(path_fields){self, event->logs, .epoch = event->epoch, .batch = event->batch}, path));
    if (is_chief(pod_of(event->model))) {
        TPK_TRY(tpk_make_parents(path));
        TPK_TRY(save_to(self, event->model, path));
    }
    tpk_announce(event->model, self->given.verbose, event->epoch, "saved %s", path);
    self->base.watched = watched; /* Only now, since the best is what the file holds. */
    return TPK_OK;
}

static tpk_status save_after_epoch(tpk_fit_event *event) {
    checkpoint *self = event->user_data;
    return self->given.save_freq == 0 ? consider_saving(self, event) : TPK_OK;
}

static tpk_status note_first_batch(tpk_fit_event *event) {
    ((checkpoint *)event->user_data)->first_batch = event->batch;
    return TPK_OK;
}

static tpk_status save_after_steps(tpk_fit_event *event) {
    checkpoint *self = event->user_data;
    self->steps_since_saving += event->batch - self->first_batch + 1;
    if (self->given.save_freq == 0 || self->steps_since_saving < self->given.save_freq)
        return TPK_OK;
    self->steps_since_saving = 0;
    return consider_saving(self, event);
}

static tpk_status transfer_checkpoint(tpk_callback *base, tpk_model *model, state_stream *state) {
    (void)model;
    TRANSFER(state, ((checkpoint *)base)->steps_since_saving);
    return state->status;
}

static tpk_status set_checkpoint(checkpoint *self, const tpk_model_checkpoint_options *options) {
    tpk_model_checkpoint_options *given = &self->given;
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_model_checkpoint_options"));
    TPK_TRY(tpk_callback_keep(&self->base, &given->filepath, "filepath"));
    TPK_TRY(tpk_check_count(given->save_freq, "save_freq"));
    TPK_TRY(tpk_monitor_set(&self->base, given->monitor, given->mode, 0));
    given->monitor = given->monitor ? self->base.watched.name : NULL;
    if (isnan(given->initial_value_threshold.value))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "initial_value_threshold is NaN");
    self->base.watched.best = double_or(given->initial_value_threshold, (double)NAN);
    return TPK_OK;
}

tpk_status tpk_model_checkpoint_new(const tpk_model_checkpoint_options *options, tpk_callback **callback) {
    static const callback_class kind = {"ModelCheckpoint", sizeof(checkpoint),
                                        .hooks = {[ON_EPOCH_END] = save_after_epoch,
                                                  [ON_BATCH_BEGIN] = note_first_batch,
                                                  [ON_BATCH_END] = save_after_steps},
                                        .check = check_checkpoint, .transfer = transfer_checkpoint};
    tpk_callback *made = NULL;
    TPK_TRY(tpk_callback_start(&kind, callback, &made));
    return tpk_callback_finish(made, set_checkpoint(made->user_data, options), callback);
}

typedef struct {
    tpk_callback base;
    tpk_csv_logger_options given;
    size_t column_count; /* The logs' first entries: not those that later callbacks add. */
    bool has_header;
    FILE *file;
    int64_t start;                   /* The offset of the run's first row; -1 if the file has no offsets. */
    int64_t first_epoch, next_epoch; /* Those of that row, and of the first that the file lacks. */
} csv_logger;

/* The entry whose name follows that of `previous`, or the first for NULL. */
static const log_entry *next_column(const csv_logger *self, const tpk_logs *logs, const log_entry *previous) {
    const log_entry *next = NULL;
    for (const log_entry *entry = logs->entries; entry < logs->entries + self->column_count; entry++)
        if ((!previous || strcmp(entry->name, previous->name) > 0) &&
            (!next || strcmp(entry->name, next->name) < 0))
            next = entry;
    return next;
}

static void put_cell(const csv_logger *self, const char *text, FILE *file) {
    const bool quoted = strpbrk(text, "\"\r\n") || strpbrk(text, self->given.separator);
    fputs(quoted ? "\"" : "", file);
    for (; *text; text++)
        fprintf(file, *text == '"' ? "%c\"" : "%c", *text);
    fputs(quoted ? "\"" : "", file);
}

/* Writes the header for an epoch of -1. Lines end as in Keras and RFC 4180. */
static void put_row(const csv_logger *self, const tpk_logs *logs, int64_t epoch, FILE *file) {
    char number[32];
    snprintf(number, sizeof number, "%lld", (long long)epoch);
    put_cell(self, epoch < 0 ? "epoch" : number, file);
    for (const log_entry *entry = next_column(self, logs, NULL); entry;
         entry = next_column(self, logs, entry)) {
        const number_text value = tpk_number_text(entry->value);
        fputs(self->given.separator, file);
        put_cell(self, epoch < 0 ? entry->name : entry->known ? value.text : "NA", file);
    }
    fputs("\r\n", file);
}

static tpk_status check_header(const csv_logger *self, const tpk_logs *logs) {
    char *header = NULL, *line = NULL;
    size_t size = 0, capacity = 0;
    FILE *text = open_memstream(&header, &size);
    if (!text)
        return TPK_OUT_OF_MEMORY();
    put_row(self, logs, -1, text);
    tpk_status status = fclose(text) == 0 && header ? TPK_OK : TPK_OUT_OF_MEMORY();
    FILE *old = fopen(self->given.filename, "re");
    if (status == TPK_OK && old && getline(&line, &capacity, old) > 0) {
        header[strcspn(header, "\r\n")] = line[strcspn(line, "\r\n")] = '\0';
        if (strcmp(header, line) != 0)
            status = TPK_FAIL(TPK_ERROR_FORMAT, "cannot append to %s, which has the columns %.500s, not %s",
                              self->given.filename, line, header);
    }
    if (old)
        fclose(old);
    free(header);
    free(line);
    return status;
}

static tpk_status check_logger(tpk_callback *base, const fit_outline *outline) {
    csv_logger *self = base->user_data;
    const char *path = self->given.filename;
    struct stat info;
    self->column_count = outline->logs->count;
    self->has_header = false;
    if (stat(path, &info) != 0) {
        atomic_file *trial = NULL;
        TPK_TRY(errno == ENOENT ? tpk_atomic_file_open(path, &trial) : fail_to_write(path));
        tpk_atomic_file_discard(trial);
        return TPK_OK;
    }
    errno = EISDIR;
    if (S_ISDIR(info.st_mode) || access(path, W_OK) != 0)
        return fail_to_write(path);
    self->has_header = self->given.append && S_ISREG(info.st_mode) && info.st_size > 0;
    return self->has_header ? check_header(self, outline->logs) : TPK_OK;
}

static tpk_status write_row(const csv_logger *self, const tpk_logs *logs, int64_t epoch) {
    put_row(self, logs, epoch, self->file);
    return fflush(self->file) == 0 && !ferror(self->file) ? TPK_OK : fail_to_write(self->given.filename);
}

static tpk_status open_log(tpk_fit_event *event) {
    csv_logger *self = event->user_data;
    self->file = fopen(self->given.filename, self->given.append ? "ae" : "we");
    if (!self->file)
        return fail_to_write(self->given.filename);
    TPK_TRY(self->has_header ? TPK_OK : write_row(self, event->logs, -1));
    struct stat info;
    self->start = fstat(fileno(self->file), &info) == 0 && S_ISREG(info.st_mode) ? info.st_size : -1;
    self->first_epoch = self->next_epoch = event->epoch;
    return TPK_OK;
}

static tpk_status log_epoch(tpk_fit_event *event) {
    const csv_logger *self = event->user_data;
    return event->epoch >= self->next_epoch ? write_row(self, event->logs, event->epoch) : TPK_OK;
}

/* Counts the rows that the run has left in the file, and drops half of one. Whole rows from after the
 * checkpoint stay, since the run will come to the same, and so do any that others have appended. */
static tpk_status find_own_rows(csv_logger *self) {
    FILE *old = fopen(self->given.filename, "re");
    if (!old)
        return fail_to_read(self->given.filename);
    char *line = NULL, opening[32];
    size_t capacity = 0;
    int64_t end = self->start;
    bool is_torn = false;
    fseeko(old, end, SEEK_SET);
    for (ssize_t length = 0; (length = getline(&line, &capacity, old)) > 0; end += length) {
        snprintf(opening, sizeof opening, "%lld%s", (long long)self->next_epoch, self->given.separator);
        const bool is_next = strncmp(line, opening, (size_t)min64(length, (int64_t)strlen(opening))) == 0;
        is_torn = is_next && line[length - 1] != '\n';
        if (!is_next || is_torn)
            break;
        self->next_epoch++;
    }
    free(line);
    fclose(old);
    return !is_torn || ftruncate(fileno(self->file), end) == 0 ? TPK_OK : fail_to_write(self->given.filename);
}

/* The replay of the history then writes the rows that the file lacks: all of them, unless it appends. */
static tpk_status transfer_logger(tpk_callback *base, tpk_model *model, state_stream *state) {
    csv_logger *self = base->user_data;
    int64_t start = self->start;
    (void)model;
    TRANSFER(state, start);
    TRANSFER(state, self->first_epoch);
    if (!state->reads || state->status != TPK_OK)
        return state->status;
    self->next_epoch = self->first_epoch;
    if (start < 0 || start >= self->start)
        return TPK_OK;
    self->start = start;
    return find_own_rows(self);
}

static void close_log(tpk_callback *base) {
    csv_logger *self = base->user_data;
    if (self->file)
        fclose(self->file);
    self->file = NULL;
}

static tpk_status set_logger(csv_logger *self, const tpk_csv_logger_options *options) {
    tpk_csv_logger_options *given = &self->given;
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_csv_logger_options"));
    if (tpk_path_is_remote(given->filename))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s is remote, and rows can be added only to a local file",
                        given->filename);
    given->separator = given->separator ? given->separator : ",";
    if (strlen(given->separator) != 1 || strpbrk(given->separator, "\"\r\n"))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "separator is \"%s\"; it must be one character, and no quote or line break",
                        given->separator);
    TPK_TRY(tpk_callback_keep(&self->base, &given->separator, "separator"));
    return tpk_callback_keep(&self->base, &given->filename, "filename");
}

tpk_status tpk_csv_logger_new(const tpk_csv_logger_options *options, tpk_callback **callback) {
    static const callback_class kind = {"CSVLogger",
                                        sizeof(csv_logger),
                                        .hooks = {[ON_TRAIN_BEGIN] = open_log, [ON_EPOCH_END] = log_epoch},
                                        .check = check_logger,
                                        .release = close_log,
                                        .transfer = transfer_logger,
                                        .replays = true,
                                        .only_writes_files = true};
    tpk_callback *made = NULL;
    TPK_TRY(tpk_callback_start(&kind, callback, &made));
    return tpk_callback_finish(made, set_logger(made->user_data, options), callback);
}
