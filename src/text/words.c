/* Splitting text into lower-case words, by Python's rules for case and white space. */
#include "text/words.h"

#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "base/text.h"
#include "text/utf8.h"

enum {
    CAPITAL_I_WITH_DOT = 0x130,
    COMBINING_DOT_ABOVE = 0x307,
    CAPITAL_SIGMA = 0x3a3,
    FINAL_SIGMA = 0x3c2,
    ZERO_WIDTH_SPACE = 0x200b,
    DROPPED = -1
};

/* Gives the length of the character at `text`, which is valid. */
static ptrdiff_t decode(const char *text, int32_t *code) {
    *code = (unsigned char)*text;
    return *code < 0x80 ? 1 : utf8proc_iterate((const uint8_t *)text, (ptrdiff_t)strnlen(text, 4), code);
}

static bool within(int32_t code, int32_t first, int32_t last) {
    return code >= first && code <= last;
}

static bool is_separator(int32_t code) {
    if (code < 0x80) {
        if (within(code, 'a', 'z') || within(code, 'A', 'Z') || within(code, '0', '9') || code == '\'')
            return false;
        return within(code, 0x1c, '~') || within(code, '\t', '\r');
    }
    const utf8proc_category_t category = utf8proc_category(code);
    return code == 0x85 || category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

/* Unicode's Case_Ignorable, which utf8proc lacks: five categories, and punctuation found inside words. */
static bool is_case_ignorable(int32_t code) {
    static const int32_t inside_words[] = {'\'',   '.',    ':',    0xb7,   0x387,  0x55f,
                                           0x5f4,  0x2018, 0x2019, 0x2024, 0x2027, 0xfe13,
                                           0xfe52, 0xfe55, 0xff07, 0xff0e, 0xff1a};
    for (size_t i = 0; i < TPK_COUNT(inside_words); i++)
        if (code == inside_words[i])
            return true;
    const utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
           category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
           category == UTF8PROC_CATEGORY_SK;
}

/* Unicode's Cased, less what is also ignorable: letters, ordinals, Roman numerals and enclosed letters. */
static bool is_cased(int32_t code) {
    const utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
           category == UTF8PROC_CATEGORY_LT || code == 0xaa || code == 0xba || within(code, 0x2160, 0x217f) ||
           within(code, 0x24b6, 0x24e9) || within(code, 0x1f130, 0x1f149) || within(code, 0x1f150, 0x1f169) ||
           within(code, 0x1f170, 0x1f189);
}

static bool cased_precedes(const char *text, const char *at) {
    while (at > text) {
        do
            at--;
        while ((*at & 0xc0) == 0x80);
        int32_t code = 0;
        decode(at, &code);
        if (!is_case_ignorable(code))
            return is_cased(code);
    }
    return false;
}

static bool cased_follows(const char *at) {
    while (*at) {
        int32_t code = 0;
        at += decode(at, &code);
        if (!is_case_ignorable(code))
            return is_cased(code);
    }
    return false;
}

/* Writes the lower case of `code`, which stands at `at` in `text`, and gives the end of what it wrote. */
static uint8_t *write_lower(uint8_t *out, int32_t code, const char *text, const char *at) {
    if (code < 0x80) {
        *out = (uint8_t)ascii_lower((char)code);
        return out + 1;
    }
    /* These two are all that the full case mapping adds to utf8proc's one-to-one mapping. */
    if (code == CAPITAL_I_WITH_DOT) {
        *out++ = 'i';
        code = COMBINING_DOT_ABOVE;
    } else if (code == CAPITAL_SIGMA && cased_precedes(text, at) && !cased_follows(at + 2)) {
        code = FINAL_SIGMA;
    }
    return out + utf8proc_encode_char(utf8proc_tolower(code), out);
}

tpk_status tpk_lower_text(const char *text, char **lowered) {
    *lowered = tpk_allocate(strlen(text) + 1, 2); /* Two bytes can lower to three. */
    if (!*lowered)
        return TPK_OUT_OF_MEMORY();
    uint8_t *end = (uint8_t *)*lowered;
    for (const char *at = text; *at;) {
        int32_t code = 0;
        const ptrdiff_t length = decode(at, &code);
        end = write_lower(end, code, text, at);
        at += length;
    }
    return TPK_OK;
}

static int32_t make_plain(int32_t code) {
    if (within(code, 0x2018, 0x2019))
        return '\'';
    const bool is_dash = within(code, 0x2010, 0x2015), is_double_quote = within(code, 0x201c, 0x201f);
    if (is_dash || is_double_quote || code == 0x2026 || code == ZERO_WIDTH_SPACE)
        return ' ';
    return utf8proc_category(code) == UTF8PROC_CATEGORY_CF ? DROPPED : code;
}

tpk_status tpk_split_words(const char *text, typography style, word_visitor visit, void *context) {
    TPK_TRY(tpk_check_utf8(text));
    uint8_t *const word = tpk_allocate_aligned(strlen(text) + 1, 2); /* Two bytes can lower to three. */
    if (!word)
        return TPK_OUT_OF_MEMORY();
    uint8_t *end = word;
    tpk_status status = TPK_OK;
    for (const char *at = text; *at && status == TPK_OK;) {
        int32_t code = 0;
        const ptrdiff_t length = decode(at, &code);
        if (style == TYPOGRAPHY_PLAIN)
            code = make_plain(code);
        const bool separates = code != DROPPED && is_separator(code);
        if (code != DROPPED && !separates)
            end = write_lower(end, code, text, at);
        at += length;
        if ((separates || !*at) && end > word) {
            *end = '\0';
            status = visit(context, (const char *)word);
            end = word;
        }
    }
    tpk_release(word);
    return status;
}
