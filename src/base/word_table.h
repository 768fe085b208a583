/* A set of words, numbered from 0 in the order in which they were added. */
#ifndef TPK_BASE_WORD_TABLE_H
#define TPK_BASE_WORD_TABLE_H

#include "base/arena.h"

enum { MAX_WORDS = 10000000 };

/* A zeroed table is empty and ready. */
typedef struct {
    const char **words; /* By number. */
    int32_t count;
    int32_t *slots; /* Open addressing. A slot holds a word's number plus 1, or 0 if it is free. */
    size_t slot_count;
    arena spellings;
} word_table;

/* The word's number, or -1. */
int32_t tpk_word_table_find(const word_table *table, const char *word);

/* Gives the word's number, copying the word if it is new. Word MAX_WORDS + 1 is TPK_ERROR_DATA. */
tpk_status tpk_word_table_add(word_table *table, const char *word, int32_t *number);

void tpk_word_table_clear(word_table *table);

#endif
