/* The CSVLogger callback. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number_text.h"
#include "fit/callback.h"
#include "tpukeras/remote.h"

static tpk_status fail_to_write(const char *path) {
    return TPK_FAIL(TPK_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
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

static tpk_status configure_logger(tpk_callback *base) {
    csv_logger *self = base->user_data;
    tpk_csv_logger_options *given = &self->given;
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
                                        CALLBACK_TYPES(csv_logger, tpk_csv_logger_options),
                                        .configure = configure_logger,
                                        .hooks = {[ON_TRAIN_BEGIN] = open_log, [ON_EPOCH_END] = log_epoch},
                                        .check = check_logger,
                                        .release = close_log,
                                        .transfer = transfer_logger,
                                        .replays = true,
                                        .only_writes_files = true};
    return tpk_make_callback(&kind, options, callback);
}
