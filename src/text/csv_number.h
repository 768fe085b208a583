/* Numbers as people write them in tables. */
#ifndef TPK_TEXT_CSV_NUMBER_H
#define TPK_TEXT_CSV_NUMBER_H

#include <stdbool.h>

/* A set of decimal marks. */
typedef enum { MARK_NONE = 0, MARK_POINT = 1, MARK_COMMA = 2, MARK_EITHER = 3 } decimal_marks;

/* Reads all of `text`, whatever the locale, with one decimal mark. Thousands may be set apart by the other
 * mark, spaces or apostrophes. */
bool tpk_parse_number(const char *text, decimal_marks mark, double *value);

/* The marks with which a text is a number: either for 12 and 1,234, and none for a word. */
decimal_marks tpk_possible_marks(const char *text);

/* Whether a cell is empty, or one of the usual words for that. */
bool tpk_is_missing(const char *text);

#endif
