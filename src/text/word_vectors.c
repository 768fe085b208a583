/* Reading word vectors as text: on each line a word and then its numbers, after an optional line that gives
 * the number of words and of dimensions. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/word_table.h"
#include "text/text_stream.h"
#include "tpukeras/preprocessing.h"

enum { MAX_LINE_BYTES = 1 << 22 };

static const char BLANKS[] = " \t", DIGITS[] = "0123456789";

typedef struct {
    const char *path;
    stream *input;
    byte_buffer line;
    long long line_number, vector_count, declared_count;
    int64_t dimension;
    word_table wanted;
    float *vectors; /* By a word's number in `wanted`, as is `seen`. */
    bool *seen;
} reader;

#define FAIL_AT(self, format, ...) \
    TPK_FAIL(TPK_ERROR_FORMAT, "%s, line %lld: " format, (self)->path, (self)->line_number, __VA_ARGS__)

/* Gives the next line that is not blank, trimmed; NULL at the end. */
static tpk_status next_line(reader *self, char **line) {
    byte_buffer *text = &self->line;
    for (*line = NULL; !*line;) {
        text->size = 0;
        self->line_number++;
        TPK_TRY(tpk_stream_read_line(self->input, MAX_LINE_BYTES, text));
        if (text->size == 0)
            return TPK_OK;
        while (text->size > 0 && strchr(" \t\n", text->bytes[text->size - 1]))
            text->bytes[--text->size] = '\0';
        *line = text->size > 0 ? text->bytes + strspn(text->bytes, BLANKS) : NULL;
    }
    return TPK_OK;
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

/* Where the field that ends at `end` starts. */
static char *field_start(const char *line, char *end) {
    while (end > line && !is_blank(end[-1]))
        end--;
    return end;
}

static char *before_blanks(const char *line, char *end) {
    while (end > line && is_blank(end[-1]))
        end--;
    return end;
}

static bool read_number(const char *field, float *value) {
    char *end = NULL;
    *value = strtof(field, &end);
    return end > field && (!*end || is_blank(*end)) && isfinite(*value);
}

/* The numbers are counted from the end, since some of GloVe's words have spaces in them. */
static tpk_status read_vector(reader *self, char *line) {
    char *word_end = line + strlen(line), *numbers = word_end;
    int64_t fields = 0;
    for (; fields < self->dimension && word_end > line; fields++) {
        numbers = field_start(line, word_end);
        word_end = before_blanks(line, numbers);
    }
    float extra = 0;
    const char *last_part = field_start(line, word_end);
    if (word_end == line || (last_part > line && read_number(last_part, &extra)))
        return FAIL_AT(self, "it has %s than the %lld numbers of a vector after its word",
                       word_end == line ? "fewer" : "more", (long long)self->dimension);
    *word_end = '\0';
    if (!self->vectors) /* Only now has a line borne out the dimension that a header gives. */
        self->vectors = tpk_allocate((size_t)self->wanted.count, (size_t)self->dimension * sizeof(float));
    if (!self->vectors)
        return TPK_OUT_OF_MEMORY();
    const int32_t number = tpk_word_table_find(&self->wanted, line);
    const bool is_wanted = number >= 0 && !self->seen[number];
    /* The first line is always parsed, so that a file of another kind is named as such. */
    for (int64_t i = 0; (is_wanted || self->vector_count == 0) && i < self->dimension; i++) {
        const size_t length = strcspn(numbers, BLANKS);
        if (!read_number(numbers, is_wanted ? &self->vectors[number * self->dimension + i] : &extra))
            return FAIL_AT(self, "\"%.*s\" is not a finite number with a decimal point",
                           (int)min64((int64_t)length, 40), numbers);
        numbers += length + strspn(numbers + length, BLANKS);
    }
    if (is_wanted)
        self->seen[number] = true;
    self->vector_count++;
    return TPK_OK;
}

/* Finds the dimension, and says whether the line is word2vec's header: two whole numbers. */
static bool read_first_line(reader *self, const char *line) {
    const char *second = line + strspn(line, DIGITS);
    second += is_blank(*second) ? strspn(second, BLANKS) : 0;
    if (second > line && *second && !second[strspn(second, DIGITS)]) {
        self->declared_count = strtoll(line, NULL, 10);
        self->dimension = strtoll(second, NULL, 10);
        return true;
    }
    for (; *line; line++)
        self->dimension += is_blank(line[0]) && !is_blank(line[1]);
    return false;
}

static tpk_status read_lines(reader *self) {
    char *line = NULL;
    TPK_TRY(next_line(self, &line));
    if (!line)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is empty", self->path);
    const bool has_header = read_first_line(self, line);
    if (self->dimension < 1 || self->dimension > MAX_LINE_BYTES / 2)
        return FAIL_AT(self, "%s",
                       "it is neither a word and its numbers with spaces between them, nor a count of words "
                       "and of dimensions");
    self->seen = tpk_allocate((size_t)self->wanted.count, sizeof(bool));
    if (!self->seen)
        return TPK_OUT_OF_MEMORY();
    if (has_header)
        TPK_TRY(next_line(self, &line));
    while (line) {
        TPK_TRY(read_vector(self, line));
        TPK_TRY(next_line(self, &line));
    }
    if (has_header && self->vector_count != self->declared_count)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s has %lld vectors, but its first line says %lld", self->path,
                        self->vector_count, self->declared_count);
    return TPK_OK;
}

static tpk_status read_file(reader *self, tpk_names words) {
    for (size_t i = 0; i < words.count; i++)
        if (words.items[i] && *words.items[i])
            TPK_TRY(tpk_word_table_add(&self->wanted, words.items[i], &(int32_t){0}));
    TPK_TRY(tpk_text_open(self->path, NULL, &self->input));
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (!plain)
        return TPK_OUT_OF_MEMORY();
    const locale_t callers = uselocale(plain);
    const tpk_status status = read_lines(self);
    uselocale(callers);
    freelocale(plain);
    return status;
}

static tpk_status place_vectors(const reader *self, const tpk_word_vectors_options *given,
                                tpk_array **embeddings, int64_t *found) {
    tpk_array *made = NULL;
    const size_t dimension = (size_t)self->dimension;
    int64_t count = 0;
    if (!self->vectors || !memchr(self->seen, true, (size_t)self->wanted.count))
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s has none of the words among its %lld", self->path,
                        self->vector_count);
    TPK_TRY(tpk_array_new(TPK_FLOAT32,
                          TPK_SHAPE(max64(given->input_dim, (int64_t)given->words.count), self->dimension),
                          &made));
    for (size_t id = 0; id < given->words.count; id++) {
        const int32_t number =
            given->words.items[id] ? tpk_word_table_find(&self->wanted, given->words.items[id]) : -1;
        if (number < 0 || !self->seen[number])
            continue;
        memcpy((float *)made_values(made) + id * dimension, self->vectors + (size_t)number * dimension,
               dimension * sizeof(float));
        count++;
    }
    *embeddings = made;
    if (found)
        *found = count;
    return TPK_OK;
}

tpk_status tpk_word_vectors_load(const char *path, const tpk_word_vectors_options *options,
                                 tpk_array **embeddings, int64_t *found) {
    tpk_word_vectors_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_word_vectors_options"));
    if (!path || !embeddings || !given.words.items || given.words.count == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_word_vectors_load needs %s",
                        !path        ? "a path"
                        : embeddings ? "words"
                                     : "a place for the embeddings");
    if (given.input_dim != 0 && given.input_dim < (int64_t)given.words.count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "input_dim is %lld, but there are %zu words",
                        (long long)given.input_dim, given.words.count);
    reader self = {.path = path};
    tpk_status status = read_file(&self, given.words);
    if (status == TPK_OK)
        status = place_vectors(&self, &given, embeddings, found);
    tpk_stream_close(self.input);
    tpk_word_table_clear(&self.wanted);
    tpk_release(self.line.bytes);
    tpk_release(self.vectors);
    tpk_release(self.seen);
    return status;
}
