/* Splitting a text with libcsv. It is fed a line at a time, so that a record has a line number and broken
 * quoting costs one line, not all those up to the next quote. */
#include "text/csv_records.h"

#include <csv.h>
#include <inttypes.h>
#include <utf8proc.h>

#include "base/sizes.h"
#include "base/unused.h"
#include "text/text_stream.h"

enum { MAX_RECORD_BYTES = 64 << 20, MAX_CELLS = 1 << 20, PARSER_BLOCK_BYTES = 1 << 16 };

struct csv_records {
    stream *input;
    byte_buffer lines; /* Whole lines, each with its \n. */
    size_t at;         /* Where in them the next record starts. */
    int64_t line, first_line;
    bool keep;
    /* The last record with broken quoting: what was wrong, and the line on which that showed. Another that is
     * within quotes at the start of a line up to there would come to the same, so it is not read that far. */
    quoting broken;
    int64_t broken_line;
    struct csv_parser parser;
    /* The record being split. */
    byte_buffer text, starts, points;
    bool verbatim, ended;
    tpk_status status;
};

static void *reallocate_for_parser(void *block, size_t size) {
    return tpk_reallocate(block, size, 1);
}

static int is_never_space(unsigned char c UNUSED) {
    return 0;
}

/* Files that were joined have byte order marks within them. */
static void trim(const char **text, size_t *size) {
    static const char *const spaces[] = {" ", "\t", "\n", "\u00a0", "\u3000", "\ufeff"};
    for (size_t i = 0; i < TPK_COUNT(spaces);) {
        const size_t length = strlen(spaces[i]);
        const bool leads = *size >= length && memcmp(*text, spaces[i], length) == 0;
        const bool trails = *size >= length && memcmp(*text + *size - length, spaces[i], length) == 0;
        *text += leads ? length : 0;
        *size -= leads || trails ? length : 0;
        i = leads || trails ? 0 : i + 1;
    }
}

/* Brings a text to Unicode's form C, in `points`. All below U+0300 is in that form already. */
static tpk_status compose(byte_buffer *points, const char **text, size_t *size) {
    size_t plain = 0;
    while (plain < *size && (uint8_t)(*text)[plain] < 0xcc)
        plain++;
    if (plain == *size)
        return TPK_OK;
    const utf8proc_option_t form = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    utf8proc_ssize_t count = (utf8proc_ssize_t)*size;
    for (utf8proc_ssize_t room = 0; count > room;) {
        room = count;
        TPK_TRY(reserve_bytes(points, (size_t)room * sizeof(utf8proc_int32_t)));
        count = utf8proc_decompose((const uint8_t *)*text, (utf8proc_ssize_t)*size, (void *)points->bytes,
                                   room, form);
    }
    count = count < 0 ? count : utf8proc_reencode((void *)points->bytes, count, form);
    if (count >= 0) {
        *text = points->bytes;
        *size = (size_t)count;
    }
    return TPK_OK;
}

static tpk_status add_cell(csv_records *self, const char *text, size_t size) {
    if (self->starts.size == MAX_CELLS * sizeof(size_t))
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s, line %" PRId64 ": the row has more than %d cells",
                        tpk_stream_path(self->input), self->line, MAX_CELLS);
    if (!self->verbatim) {
        trim(&text, &size);
        TPK_TRY(compose(&self->points, &text, &size));
    }
    TPK_TRY(append_bytes(&self->starts, &self->text.size, sizeof self->text.size));
    TPK_TRY(append_bytes(&self->text, text, size));
    return append_bytes(&self->text, "", 1);
}

static void take_cell(void *text, size_t size, void *context) {
    csv_records *self = context;
    if (self->status == TPK_OK)
        self->status = add_cell(self, text, size);
}

static void end_record(int terminator UNUSED, void *context) {
    ((csv_records *)context)->ended = true;
}

/* The size of the line at `at`, which is read if need be; 0 at the end. */
static tpk_status find_line(csv_records *self, size_t at, size_t *size) {
    byte_buffer *lines = &self->lines;
    if (at == lines->size) {
        TPK_TRY(tpk_stream_read_line(self->input, MAX_RECORD_BYTES, lines));
        if (lines->size > at && lines->bytes[lines->size - 1] != '\n')
            TPK_TRY(append_bytes(lines, "\n", 1));
    }
    const char *end = memchr(lines->bytes + at, '\n', lines->size - at);
    *size = end ? (size_t)(end - lines->bytes) + 1 - at : 0;
    return TPK_OK;
}

/* Returns false for text after a closing quote. The strict parser stops there, but also at a quote within an
 * unquoted cell, as in 5" disk, which it is helped over. */
static bool feed(csv_records *self, const char *line, size_t size) {
    struct csv_parser *parser = &self->parser;
    for (size_t done = 0;
         (done += csv_parse(parser, line + done, size - done, take_cell, end_record, self)) < size;) {
        if (csv_error(parser) != CSV_EPARSE)
            self->status = TPK_OUT_OF_MEMORY();
        if (self->status != TPK_OK || parser->quoted)
            return false;
        csv_set_opts(parser, CSV_REPALL_NL);
        done += csv_parse(parser, line + done, 1, take_cell, end_record, self);
        csv_set_opts(parser, CSV_REPALL_NL | CSV_STRICT);
    }
    return true;
}

static tpk_status note_broken(csv_records *self, quoting how, int64_t line, csv_record *record) {
    record->quotes = how;
    if (line > self->broken_line) {
        self->broken = how;
        self->broken_line = line;
    }
    return TPK_OK;
}

/* Splits the next record, and passes it unless its quoting is broken. */
static tpk_status split(csv_records *self, csv_dialect dialect, csv_record *record) {
    csv_fini(&self->parser, NULL, NULL, NULL);
    csv_set_delim(&self->parser, (unsigned char)dialect.separator);
    csv_set_quote(&self->parser, dialect.literal_quotes ? 0 : '"'); /* The text has no NULs. */
    csv_set_space_func(&self->parser, dialect.verbatim ? is_never_space : NULL);
    self->text.size = self->starts.size = 0;
    self->verbatim = dialect.verbatim;
    self->ended = false;
    size_t at = self->at;
    int64_t lines = 0;
    for (size_t size = 0; !self->ended; at += size, lines++) {
        if (lines > 0 && self->line + lines <= self->broken_line)
            return note_broken(self, self->broken, self->broken_line, record);
        TPK_TRY(find_line(self, at, &size));
        if (size == 0 || at - self->at > MAX_RECORD_BYTES)
            return note_broken(self, lines > 0 ? QUOTE_OPEN : QUOTES_FINE, self->line + lines, record);
        const bool fine = feed(self, self->lines.bytes + at, size);
        TPK_TRY(self->status);
        if (!fine)
            return note_broken(self, QUOTE_STRAY, self->line + lines, record);
    }
    self->at = at;
    self->line += lines;
    return TPK_OK;
}

static void forget_passed_lines(csv_records *self) {
    byte_buffer *lines = &self->lines;
    if (self->keep || self->at == 0 || self->at < lines->size / 2)
        return;
    lines->size -= self->at;
    memmove(lines->bytes, lines->bytes + self->at, lines->size + 1);
    self->at = 0;
}

tpk_status tpk_csv_records_next(csv_records *records, csv_dialect dialect, csv_record *record) {
    bool is_kept = false;
    do {
        forget_passed_lines(records);
        const size_t start = records->at;
        *record = (csv_record){.line = records->line};
        TPK_TRY(split(records, dialect, record));
        if (record->quotes != QUOTES_FINE)
            TPK_TRY(split(records,
                          (csv_dialect){.separator = dialect.separator,
                                        .literal_quotes = true,
                                        .verbatim = dialect.verbatim},
                          record));
        record->text = records->text.bytes;
        record->starts = (const void *)records->starts.bytes;
        record->filled = record->count = records->starts.size / sizeof(size_t);
        while (record->filled > 0 && !record_cell(record, record->filled - 1)[0])
            record->filled--;
        is_kept = dialect.keeps_quoted_empty && record->count == 1 && records->lines.bytes[start] == '"';
    } while (records->ended && record->filled == 0 && !is_kept);
    return TPK_OK;
}

tpk_status tpk_csv_records_at_end(csv_records *records, csv_dialect dialect, bool *at_end) {
    const char blank[] = {' ', '\t', '\n', dialect.separator, '\0'};
    *at_end = true;
    for (size_t at = records->at, size = 1; size > 0 && *at_end; at += size) {
        TPK_TRY(find_line(records, at, &size));
        *at_end = strspn(records->lines.bytes + at, blank) >= size && at - records->at <= MAX_RECORD_BYTES;
    }
    return TPK_OK;
}

void tpk_csv_records_rewind(csv_records *records, bool keep) {
    records->at = 0;
    records->line = records->first_line;
    records->keep = keep;
    records->broken_line = 0; /* The dialect may change. */
}

size_t tpk_csv_records_kept_bytes(const csv_records *records) {
    return records->at;
}

static tpk_status start(csv_records *self, const char *path, const char *encoding, int64_t skip_lines) {
    csv_init(&self->parser, CSV_REPALL_NL | CSV_STRICT);
    csv_set_realloc_func(&self->parser, reallocate_for_parser);
    csv_set_free_func(&self->parser, tpk_release);
    csv_set_blk_size(&self->parser, PARSER_BLOCK_BYTES);
    TPK_TRY(tpk_text_open(path, encoding, &self->input));
    self->first_line = 1;
    for (size_t size = 1; size > 0 && self->first_line <= skip_lines; self->first_line++) {
        TPK_TRY(find_line(self, 0, &size));
        self->lines.size = 0;
    }
    tpk_csv_records_rewind(self, true);
    return TPK_OK;
}

tpk_status tpk_csv_records_open(const char *path, const char *encoding, int64_t skip_lines,
                                csv_records **opened) {
    csv_records *records = tpk_allocate(1, sizeof *records);
    if (!records)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = start(records, path, encoding, skip_lines);
    if (status == TPK_OK)
        *opened = records;
    else
        tpk_csv_records_close(records);
    return status;
}

void tpk_csv_records_close(csv_records *records) {
    if (!records)
        return;
    csv_free(&records->parser);
    tpk_stream_close(records->input);
    tpk_release(records->lines.bytes);
    tpk_release(records->text.bytes);
    tpk_release(records->starts.bytes);
    tpk_release(records->points.bytes);
    tpk_release(records);
}

const char *tpk_csv_records_path(const csv_records *records) {
    return tpk_stream_path(records->input);
}
