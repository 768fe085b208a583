/* Vocabularies, and encoding text with one. */

#include "tpukeras/vocabulary.h"
#include "base/word_table.h"
#include "text/ids.h"
#include "text/padding.h"
#include "text/utf8.h"
#include "text/words.h"

struct tpk_vocabulary {
    word_table table;
};

static tpk_status add_words(word_table *table, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!words[i] || !words[i][0])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "words[%zu] is %s", i, words[i] ? "empty" : "NULL");
        if (tpk_check_utf8(words[i]) != TPK_OK)
            return TPK_FAIL(TPK_ERROR_DATA, "words[%zu]: %s", i, tpk_last_error());
        int32_t number = 0;
        TPK_TRY(tpk_word_table_add(table, words[i], &number));
        if ((size_t)number != i)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "words[%d] and words[%zu] are both \"%s\"", number, i,
                            words[i]);
    }
    return TPK_OK;
}

tpk_status tpk_vocabulary_new(tpk_names words, tpk_vocabulary **vocabulary) {
    if (!vocabulary || (!words.items && words.count > 0))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_vocabulary_new: %s is NULL",
                        vocabulary ? "words" : "vocabulary");
    if (words.count > MAX_WORDS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a vocabulary holds at most %d words, not %zu", MAX_WORDS,
                        words.count);
    tpk_vocabulary *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = add_words(&made->table, words.items, words.count);
    if (status == TPK_OK)
        *vocabulary = made;
    else
        tpk_vocabulary_free(made);
    return status;
}

void tpk_vocabulary_free(tpk_vocabulary *vocabulary) {
    if (vocabulary)
        tpk_word_table_clear(&vocabulary->table);
    tpk_release(vocabulary);
}

int64_t tpk_vocabulary_size(const tpk_vocabulary *vocabulary) {
    return vocabulary ? ID_FIRST_WORD + vocabulary->table.count : 0;
}

const char *tpk_vocabulary_word(const tpk_vocabulary *vocabulary, int64_t id) {
    if (!vocabulary || id < ID_FIRST_WORD || id >= tpk_vocabulary_size(vocabulary))
        return NULL;
    return vocabulary->table.words[id - ID_FIRST_WORD];
}

typedef struct {
    const word_table *table;
    id_list ids;
} encoding;

static tpk_status encode_plain_word(void *context, const char *word) {
    encoding *text = context;
    const int32_t number = tpk_word_table_find(text->table, word);
    return append_id(&text->ids, number < 0 ? ID_UNKNOWN : ID_FIRST_WORD + number);
}

/* The word is tried as written first, since a vocabulary may hold words with curly quotes and the like. */
static tpk_status encode_word(void *context, const char *word) {
    encoding *text = context;
    const int32_t number = tpk_word_table_find(text->table, word);
    if (number < 0)
        return tpk_split_words(word, TYPOGRAPHY_PLAIN, encode_plain_word, text);
    return append_id(&text->ids, ID_FIRST_WORD + number);
}

tpk_status tpk_vocabulary_encode(const tpk_vocabulary *vocabulary, const char *text, int32_t *ids,
                                 size_t length) {
    if (!vocabulary || !text || !ids)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_vocabulary_encode: %s is NULL",
                        !vocabulary ? "vocabulary" : (!text ? "text" : "ids"));
    if (length == 0 || length > INT32_MAX)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "length must be from 1 to %d, not %zu", INT32_MAX, length);
    encoding encoded = {.table = &vocabulary->table};
    TPK_TRY(append_id(&encoded.ids, ID_START));
    const tpk_status status = tpk_split_words(text, TYPOGRAPHY_KEPT, encode_word, &encoded);
    if (status == TPK_OK)
        tpk_pad_row(&(padding_rule){.value = ID_PADDING},
                    (tpk_sequence){encoded.ids.items, encoded.ids.count}, ids, length);
    tpk_release(encoded.ids.items);
    return status;
}
