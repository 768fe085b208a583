/* Turning text into ids, as keras.datasets.imdb numbers them. */
#ifndef TPUKERAS_TEXT_H
#define TPUKERAS_TEXT_H

#include "tpukeras/status.h"

/* Id 0 pads, 1 starts a text, 2 stands for an unknown word and 3 is unused. Words count from 4. */
typedef struct tpk_vocabulary tpk_vocabulary;

/* Copies `count` distinct UTF-8 words, of which the first gets id 4. */
TPK_API tpk_status tpk_vocabulary_new(const char *const *words, size_t count, tpk_vocabulary **vocabulary);
TPK_API void tpk_vocabulary_free(tpk_vocabulary *vocabulary);

/* The number of ids, the four reserved ones included. */
TPK_API int64_t tpk_vocabulary_size(const tpk_vocabulary *vocabulary);

/* NULL for a reserved id or one out of range. */
TPK_API const char *tpk_vocabulary_word(const tpk_vocabulary *vocabulary, int64_t id);

/* Lowers the case of UTF-8 `text`, splits it at white space and at ASCII punctuation other than the
 * apostrophe, and writes exactly `length` ids: the start id and the words', padded or cut at the front.
 * Text that is not UTF-8 is refused. */
TPK_API tpk_status tpk_vocabulary_encode(const tpk_vocabulary *vocabulary, const char *text, int32_t *ids,
                                         size_t length);

#endif
