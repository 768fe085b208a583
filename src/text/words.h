/* Splitting text into lower-case words. */
#ifndef TPK_TEXT_WORDS_H
#define TPK_TEXT_WORDS_H

#include "base/error.h"

typedef enum {
    /* Python's lower() and split(), with ASCII punctuation other than the apostrophe taken for spaces. */
    TYPOGRAPHY_KEPT,
    /* The same, once invisible marks are dropped and curly quotes, dashes and ellipses are made ASCII. */
    TYPOGRAPHY_PLAIN
} typography;

/* `word` lasts for the call. Any status but TPK_OK ends the split and becomes its result. */
typedef tpk_status (*word_visitor)(void *context, const char *word);

/* Python's lower() of valid UTF-8, in a block for tpk_release. */
tpk_status tpk_lower_text(const char *text, char **lowered);

/* Checks that all of `text` is UTF-8, then visits its words in order. */
tpk_status tpk_split_words(const char *text, typography style, word_visitor visit, void *context);

#endif
