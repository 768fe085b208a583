/* A hash table of words. */
#include "base/word_table.h"

#include <string.h>

#include "base/memory.h"

enum { FIRST_SLOTS = 64 };

/* FNV-1a, folded because its low bits alone mix poorly. */
static size_t hash(const char *word) {
    uint64_t bits = UINT64_C(0xcbf29ce484222325);
    for (; *word; word++)
        bits = (bits ^ (unsigned char)*word) * UINT64_C(0x100000001b3);
    return (size_t)(bits ^ (bits >> 32));
}

/* The slot that holds the word, or the free one where it belongs. */
static int32_t *slot_for(const word_table *table, const char *word) {
    for (size_t i = hash(word);; i++) {
        int32_t *slot = &table->slots[i & (table->slot_count - 1)];
        if (*slot == 0 || strcmp(table->words[*slot - 1], word) == 0)
            return slot;
    }
}

int32_t tpk_word_table_find(const word_table *table, const char *word) {
    return table->slots ? *slot_for(table, word) - 1 : -1;
}

/* Keeps at least half of the slots free, so that probes are short and always end. */
static tpk_status make_room(word_table *table) {
    if ((size_t)table->count < table->slot_count / 2)
        return TPK_OK;
    const size_t slot_count = table->slots ? 2 * table->slot_count : FIRST_SLOTS;
    const char **words = tpk_reallocate(table->words, slot_count / 2, sizeof *words);
    if (!words)
        return TPK_OUT_OF_MEMORY();
    table->words = words;
    int32_t *slots = tpk_allocate(slot_count, sizeof *slots);
    if (!slots)
        return TPK_OUT_OF_MEMORY();
    tpk_release(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (int32_t i = 0; i < table->count; i++)
        *slot_for(table, words[i]) = i + 1;
    return TPK_OK;
}

tpk_status tpk_word_table_add(word_table *table, const char *word, int32_t *number) {
    *number = tpk_word_table_find(table, word);
    if (*number >= 0)
        return TPK_OK;
    if (table->count == MAX_WORDS)
        return TPK_FAIL(TPK_ERROR_DATA, "there are more than %d distinct words", MAX_WORDS);
    TPK_TRY(make_room(table));
    const size_t bytes = strlen(word) + 1;
    char *copy = tpk_arena_allocate(&table->spellings, bytes, 1);
    if (!copy)
        return TPK_OUT_OF_MEMORY();
    *number = table->count++;
    table->words[*number] = memcpy(copy, word, bytes);
    *slot_for(table, word) = *number + 1;
    return TPK_OK;
}

void tpk_word_table_clear(word_table *table) {
    tpk_release(table->words);
    tpk_release(table->slots);
    tpk_arena_clear(&table->spellings);
    *table = (word_table){0};
}
