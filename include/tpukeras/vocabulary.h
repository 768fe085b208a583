/* Turning text into ids, as keras.datasets.imdb numbers them. */
#ifndef TPUKERAS_VOCABULARY_H
#define TPUKERAS_VOCABULARY_H

#include "tpukeras/status.h"

/* Id 0 pads, 1 starts a text, 2 stands for an unknown word and 3 is unused. Words count from 4.
 * A vocabulary never changes, so threads may share one. */
typedef struct tpk_vocabulary tpk_vocabulary;

/* Copies distinct, non-empty UTF-8 words, at most 10,000,000, of which the first gets id 4. They
 * are kept as given, so one with a capital or a separator in it matches no text. */
TPK_API tpk_status tpk_vocabulary_new(tpk_names words, tpk_vocabulary **vocabulary);
TPK_API void tpk_vocabulary_free(tpk_vocabulary *vocabulary);

/* The number of ids, the four reserved ones included; 0 for NULL. */
TPK_API int64_t tpk_vocabulary_size(const tpk_vocabulary *vocabulary);

/* Lasts as long as the vocabulary. NULL for a reserved id or one out of range. */
TPK_API const char *tpk_vocabulary_word(const tpk_vocabulary *vocabulary, int64_t id);

/* Lowers the case of UTF-8 `text`, splits it at white space and at ASCII punctuation other than the
 * apostrophe, and writes exactly `length` ids: the start id and the words', padded or cut at the front.
 * `length` is from 1 to INT32_MAX. Case and white space are those of Python's lower() and split().
 *
 * A word that the vocabulary lacks is tried again as plain typing: without byte order marks, soft hyphens
 * and other invisible marks, and with curly quotes, dashes and ellipses taken for their ASCII forms.
 * Text that is not UTF-8 is TPK_ERROR_DATA, and the message gives the byte offset. */
TPK_API tpk_status tpk_vocabulary_encode(const tpk_vocabulary *vocabulary, const char *text, int32_t *ids,
                                         size_t length);

#endif
