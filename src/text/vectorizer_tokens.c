/* Cutting text into tokens, as a TextVectorization does and as a Tokenizer does. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "text/vectorizer.h"

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_punctuation(char byte) {
    return (byte >= '!' && byte <= '/') || (byte >= ':' && byte <= '@') || (byte >= '[' && byte <= '`') ||
           (byte >= '{' && byte <= '~');
}

/* Writes the tokens with a space after each, so that an n-gram is a stretch of `joined`, and gives their
 * number. `starts` also gets the place at which a further one would start. TensorFlow's case, punctuation and
 * white space are ASCII's. */
static size_t join_tokens(const tpk_vectorizer *self, const char *text, char *joined, size_t *starts) {
    const bool lowers = self->standardize == LOWER_AND_STRIP || self->standardize == LOWER_ONLY;
    const bool strips = self->standardize == LOWER_AND_STRIP || self->standardize == STRIP_ONLY;
    size_t count = 0, end = 0;
    starts[0] = 0;
    for (; *text; text++) {
        if (strips && is_punctuation(*text))
            continue;
        const bool separates = self->split == SPLIT_WORDS && is_space(*text);
        if (end > starts[count] &&
            (separates || (self->split == SPLIT_CHARACTERS && !continues_character(*text)))) {
            joined[end++] = ' ';
            starts[++count] = end;
        }
        if (!separates)
            joined[end++] = (char)(lowers ? ascii_lower(*text) : *text);
    }
    if (end > starts[count] || self->split == SPLIT_NOTHING)
        starts[++count] = end + 1;
    return count;
}

static tpk_status visit_ngrams(const tpk_vectorizer *self, const char *text, word_visitor visit,
                               void *context) {
    const size_t room = strlen(text) + 2;
    size_t *starts = tpk_allocate_aligned(room, sizeof *starts + 2);
    if (!starts)
        return TPK_OUT_OF_MEMORY();
    char *joined = (char *)(starts + room);
    const size_t count = join_tokens(self, text, joined, starts);
    tpk_status status = TPK_OK;
    for (int i = 0; i < self->ngram_count; i++)
        for (size_t first = 0, after = (size_t)self->ngram_widths[i]; after <= count && status == TPK_OK;
             first++, after++) {
            char *end = joined + starts[after] - 1;
            *end = '\0';
            status = visit(context, joined + starts[first]);
            *end = ' ';
        }
    tpk_release(starts);
    return status;
}

typedef struct {
    char text[5];
} character;

static character take_character(const char **at) {
    character taken = {{*(*at)++}};
    for (size_t i = 1; i < 4 && continues_character(**at); i++)
        taken.text[i] = *(*at)++;
    return taken;
}

static tpk_status visit_characters(const char *text, word_visitor visit, void *context) {
    while (*text) {
        const character next = take_character(&text);
        TPK_TRY(visit(context, next.text));
    }
    return TPK_OK;
}

/* Each filtered character becomes the separator, which may be longer than one. */
static tpk_status visit_filtered(const tpk_vectorizer *self, const char *text, word_visitor visit,
                                 void *context) {
    const size_t separator_bytes = strlen(self->separator);
    char *filtered = tpk_allocate(strlen(text) + 1, separator_bytes), *end = filtered;
    if (!filtered)
        return TPK_OUT_OF_MEMORY();
    while (*text) {
        const character next = take_character(&text);
        end = stpcpy(end, strstr(self->filters, next.text) ? self->separator : next.text);
    }
    tpk_status status = TPK_OK;
    for (char *word = filtered; word && status == TPK_OK; word = end ? end + separator_bytes : NULL) {
        end = strstr(word, self->separator);
        if (end)
            *end = '\0';
        status = *word ? visit(context, word) : TPK_OK;
    }
    tpk_release(filtered);
    return status;
}

tpk_status tpk_visit_tokens(const tpk_vectorizer *self, const char *text, word_visitor visit, void *context) {
    if (!self->is_tokenizer)
        return visit_ngrams(self, text, visit, context);
    char *lowered = NULL;
    if (self->standardize == LOWER_ONLY) {
        TPK_TRY(tpk_lower_text(text, &lowered));
        text = lowered;
    }
    const tpk_status status = self->split == SPLIT_CHARACTERS ? visit_characters(text, visit, context)
                                                              : visit_filtered(self, text, visit, context);
    tpk_release(lowered);
    return status;
}
