/* Finding a text's encoding, and decoding it. */
#include "text/text_stream.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>

#include "base/sizes.h"
#include "base/text.h"
#include "files/byte_source.h"
#include "text/utf8.h"

enum { LONGEST_CHARACTER = 8, WORD_LETTERS = 4 };

typedef struct {
    byte_source source;
    stream *raw;
    /* A text is ASCII_SO_FAR until its first other byte, however late that comes. */
    enum { ASCII_SO_FAR, UTF8, CONVERTED } state;
    iconv_t converter;
    char encoding[64];
    int64_t line;
    bool after_return;
    size_t start, end;
    char decoded[STREAM_BUFFER_BYTES];
} decoder;

typedef struct {
    const char *bytes;
    size_t size;
    const char *name;
} signature;

static const signature byte_order_marks[] = {{"\xef\xbb\xbf", 3, "UTF-8"},
                                             {"\xff\xfe\0\0", 4, "UTF-32LE"},
                                             {"\0\0\xfe\xff", 4, "UTF-32BE"},
                                             {"\xff\xfe", 2, "UTF-16LE"},
                                             {"\xfe\xff", 2, "UTF-16BE"}};

static const signature other_files[] = {
    {"PK\3\4", 4, "a zip archive or a workbook; unpack it, or save its sheet as CSV"},
    {"\xd0\xcf\x11\xe0", 4, "an Office document; save it as text or CSV"},
    {"PAR1\x15", 5, "a Parquet file; save it as CSV"},
    {"version https://git-lfs", 23, "a Git LFS pointer; fetch the file with git lfs pull"},
    {"<!DOCTYPE html", 14, "a web page; download the raw file"},
    {"<!doctype html", 14, "a web page; download the raw file"},
};

static const signature *find_signature(const signature *table, size_t count, const char *bytes, size_t size) {
    for (size_t i = 0; i < count; i++)
        if (size >= table[i].size && memcmp(bytes, table[i].bytes, table[i].size) == 0)
            return &table[i];
    return NULL;
}

static tpk_status use_encoding(decoder *self, const char *name) {
    strncpy(self->encoding, name, sizeof self->encoding - 1);
    self->state = UTF8;
    if (same_ignoring_case(name, "UTF-8"))
        return TPK_OK;
    self->converter = iconv_open("UTF-8", name);
    if ((intptr_t)self->converter == -1)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "%s: the encoding \"%s\" is unknown; iconv --list gives the names",
                        tpk_stream_path(self->raw), name);
    self->state = CONVERTED;
    return TPK_OK;
}

static size_t ascii_length(const char *bytes, size_t size) {
    size_t at = 0;
    while (at < size && (uint8_t)bytes[at] < 0x80)
        at++;
    return at;
}

/* Chooses at the first byte that is not ASCII. Western text has such bytes one or two at a time, and they
 * seldom make UTF-8 by chance; the code pages of other scripts have whole words of them. */
static tpk_status choose_encoding(decoder *self) {
    const char *bytes = NULL;
    size_t size = 0, fitting = 0, stray = 0, in_words = 0;
    TPK_TRY(tpk_stream_peek(self->raw, STREAM_BUFFER_BYTES, &bytes, &size));
    for (size_t at = 0, run = 0; at < size; at += run) {
        at += ascii_length(bytes + at, size - at);
        for (run = 0; at + run < size && (uint8_t)bytes[at + run] >= 0x80;)
            run++;
        if (at + run == STREAM_BUFFER_BYTES && at > 0) /* The buffer may end within a character. */
            break;
        const bool fits = tpk_utf8_length(bytes + at, run) == run || run == STREAM_BUFFER_BYTES;
        *(fits ? &fitting : &stray) += run;
        in_words += !fits && run >= WORD_LETTERS ? run : 0;
    }
    if (fitting >= stray)
        return use_encoding(self, "UTF-8");
    if (2 * in_words > stray)
        return TPK_FAIL(
            TPK_ERROR_FORMAT,
            "%s, line %" PRId64
            ": the text is not UTF-8, UTF-16 or Windows-1252; save it as UTF-8, or name its encoding",
            tpk_stream_path(self->raw), self->line);
    tpk_warn(false, "%s is not UTF-8 at line %" PRId64 ", so it is read as Windows-1252",
             tpk_stream_path(self->raw), self->line);
    return use_encoding(self, "WINDOWS-1252");
}

/* Without a mark, UTF-16 shows by the zeros in the high bytes of its ASCII. */
static tpk_status check_unmarked(decoder *self, const char *bytes, size_t size) {
    size_t zeros[2] = {0}, controls = 0;
    for (size_t i = 0; i < size; i++) {
        zeros[i % 2] += bytes[i] == 0;
        controls += bytes[i] > 0 && bytes[i] < '\t';
    }
    for (int odd = 0; odd < 2; odd++)
        if (zeros[odd] > size / 16 + 1 && zeros[odd] > 8 * zeros[!odd])
            return use_encoding(self, odd ? "UTF-16LE" : "UTF-16BE");
    if (controls > size / 64 + 1 && zeros[0] + zeros[1] > 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is not a text file", tpk_stream_path(self->raw));
    return TPK_OK;
}

static tpk_status start_decoding(decoder *self, const char *path, const char *encoding) {
    const char *bytes = NULL;
    size_t size = 0;
    TPK_TRY(tpk_stream_open(path, 0, &self->raw));
    TPK_TRY(tpk_stream_inflate_if_gzip(self->raw));
    TPK_TRY(tpk_stream_peek(self->raw, STREAM_BUFFER_BYTES, &bytes, &size));
    const signature *found = find_signature(other_files, TPK_COUNT(other_files), bytes, size);
    if (found)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is %s", path, found->name);
    found = find_signature(byte_order_marks, TPK_COUNT(byte_order_marks), bytes, size);
    if (!found)
        return encoding ? use_encoding(self, encoding) : check_unmarked(self, bytes, size);
    TPK_TRY(tpk_stream_skip(self->raw, (int64_t)found->size));
    return use_encoding(self, found->name);
}

/* Returns how many bytes it took. With none to take, it gives up what the converter has held back. */
static size_t convert(decoder *self, const char *bytes, size_t size) {
    char *in = NULL, *out = self->decoded;
    memcpy(&in, &bytes, sizeof in); /* iconv only reads them, but its parameter is not const. */
    size_t left = size, room = sizeof self->decoded;
    iconv(self->converter, size > 0 ? &in : NULL, &left, &out, &room);
    self->end = sizeof self->decoded - room;
    return size - left;
}

/* Also drops the NULs with which fixed-width exports pad a text. */
static void unify_line_ends(decoder *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->end; i++) {
        const char c = self->decoded[i];
        if (c != '\0' && !(c == '\n' && self->after_return)) {
            self->decoded[kept] = (char)(c == '\r' ? '\n' : c);
            self->line += self->decoded[kept++] == '\n';
        }
        self->after_return = c == '\r';
    }
    self->end = kept;
}

static tpk_status decode_more(decoder *self, bool *at_end) {
    const char *bytes = NULL;
    size_t size = 0, taken = 0;
    self->start = self->end = 0;
    TPK_TRY(tpk_stream_peek(self->raw, LONGEST_CHARACTER, &bytes, &size));
    *at_end = size == 0;
    if (self->state == CONVERTED) {
        taken = convert(self, bytes, size);
    } else {
        taken = self->end = self->state == UTF8 ? tpk_utf8_length(bytes, size) : ascii_length(bytes, size);
        memcpy(self->decoded, bytes, taken);
    }
    unify_line_ends(self);
    if (taken > 0 || size == 0)
        return tpk_stream_skip(self->raw, (int64_t)taken);
    if (self->state == ASCII_SO_FAR)
        return choose_encoding(self);
    return TPK_FAIL(TPK_ERROR_FORMAT,
                    "%s, line %" PRId64
                    ": the byte 0x%02X is not %s; the file is damaged, or has another encoding or several",
                    tpk_stream_path(self->raw), self->line, (uint8_t)bytes[0], self->encoding);
}

static tpk_status read_decoded(byte_source *source, void *bytes, size_t size, size_t *got) {
    decoder *self = (decoder *)source;
    *got = 0;
    for (bool at_end = false; self->start == self->end && !at_end;)
        TPK_TRY(decode_more(self, &at_end));
    *got = size < self->end - self->start ? size : self->end - self->start;
    memcpy(bytes, self->decoded + self->start, *got);
    self->start += *got;
    return TPK_OK;
}

static void close_decoder(byte_source *source) {
    decoder *self = (decoder *)source;
    if (self->state == CONVERTED)
        iconv_close(self->converter);
    tpk_stream_close(self->raw);
    tpk_release(self);
}

tpk_status tpk_text_open(const char *path, const char *encoding, stream **opened) {
    decoder *self = tpk_allocate(1, sizeof *self);
    if (!self)
        return TPK_OUT_OF_MEMORY();
    self->source = (byte_source){read_decoded, close_decoder};
    self->line = 1;
    tpk_status status = start_decoding(self, path, encoding);
    if (status == TPK_OK)
        status = tpk_stream_over(&self->source, path, opened);
    if (status != TPK_OK)
        close_decoder(&self->source);
    return status;
}

tpk_status tpk_stream_read_line(stream *input, size_t max_bytes, byte_buffer *line) {
    const size_t start = line->size;
    for (const char *end = NULL, *bytes = NULL; !end;) {
        size_t size = 0;
        TPK_TRY(tpk_stream_peek(input, 1, &bytes, &size));
        end = memchr(bytes, '\n', size);
        size = end ? (size_t)(end - bytes) + 1 : size;
        if (line->size - start + size > max_bytes)
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s has a line of more than %zu bytes", tpk_stream_path(input),
                            max_bytes);
        TPK_TRY(append_bytes(line, bytes, size));
        TPK_TRY(tpk_stream_skip(input, (int64_t)size));
        if (size == 0)
            break;
    }
    return TPK_OK;
}
