/* Vocabularies, and the ids that typed text gets. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "support/testing.h"
#include "text/words.h"
#include "tpukeras/vocabulary.h"

enum { LENGTH = 5 };

static void assert_encodes(const char *text, const int32_t expected[LENGTH]) {
    static const char *const words[] = {"it's", "a", "great", "caf\u00e9", "don\u2019t", "don't"};
    tpk_vocabulary *vocabulary = NULL;
    assert_ok(tpk_vocabulary_new((tpk_names){words, TPK_COUNT(words)}, &vocabulary));
    int32_t ids[LENGTH] = {-1, -1, -1, -1, -1};
    assert_ok(tpk_vocabulary_encode(vocabulary, text, ids, LENGTH));
    tpk_vocabulary_free(vocabulary);
    if (memcmp(ids, expected, sizeof ids) != 0)
        fail_test("\"%s\" gives %d %d %d %d %d", text, ids[0], ids[1], ids[2], ids[3], ids[4]);
}

TEST(text_is_padded_and_cut_at_the_front) {
    assert_encodes("", (int32_t[]){0, 0, 0, 0, 1});
    assert_encodes(" ?! ", (int32_t[]){0, 0, 0, 0, 1});
    assert_encodes("a great film", (int32_t[]){0, 1, 5, 6, 2});
    assert_encodes("it's a great film", (int32_t[]){1, 4, 5, 6, 2});
    assert_encodes("oh it's a great great film", (int32_t[]){4, 5, 6, 6, 2});
}

TEST(typed_text_gives_the_ids_of_clean_text) {
    static const char *const texts[] = {
        "it's a great caf\u00e9",
        "IT'S A GREAT CAF\u00c9\r\n",
        "\ufeffIt's\ta\rgreat\ncaf\u00e9",
        "\ufeff it's\u00a0a\u202fgreat\u3000caf\u00e9\u2028",
        "it's\302\205a\037great\v\fcaf\u00e9",
        "it's\u200ba gr\u00adeat \u200ecaf\u00e9\u2060",
        "It\u2019s a\u2014\u201cgreat\u201d\u2026 caf\u00e9",
        "it's!\"#$%&()*+,-./a:;<=>?@great[\\]^_`{|}~caf\u00e9",
    };
    for (size_t i = 0; i < TPK_COUNT(texts); i++)
        assert_encodes(texts[i], (int32_t[]){1, 4, 5, 6, 7});
}

TEST(a_word_that_is_known_as_written_keeps_its_id) {
    assert_encodes("Don\u2019t don't won\u2019t", (int32_t[]){0, 1, 8, 9, 2});
}

enum { JOINED_BYTES = 128 };

static tpk_status join_word(void *context, const char *word) {
    char *joined = context;
    snprintf(joined + strlen(joined), JOINED_BYTES - strlen(joined), "%s|", word);
    return TPK_OK;
}

TEST(case_follows_python) {
    static const char *const cases[][2] = {
        {"\u0130I", "i\u0307i|"},
        {"\u023a\u023a\u023a\u023a", "\u2c65\u2c65\u2c65\u2c65|"}, /* Longer in lower case. */
        {"\u1e9e\u00df \u212a \U00010400", "\u00df\u00df|k|\U00010428|"},
        {"\u03a3 \u03a3A\u03a3 A\u03a3A", "\u03c3|\u03c3a\u03c2|a\u03c3a|"},
        {"A\u03a3.B A\u03a3,B A.\u03a3 1\u03a3", "a\u03c3|b|a\u03c2|b|a|\u03c2|1\u03c3|"},
        {"a\bb\x7f\u00ad\u2019", "a\bb\x7f\u00ad\u2019|"},
    };
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        char joined[JOINED_BYTES] = "";
        assert_ok(tpk_split_words(cases[i][0], TYPOGRAPHY_KEPT, join_word, joined));
        assert_string_equal(joined, cases[i][1]);
    }
}

TEST(text_that_is_not_utf8_is_refused_with_the_offset) {
    /* Latin-1, a stray continuation, a cut sequence, an overlong one, a surrogate, and one past U+10FFFF. */
    static const char *const faults[] = {"\xe9 x",   "\x80",         "\xe2\x80",
                                         "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
    tpk_vocabulary *vocabulary = NULL;
    assert_ok(tpk_vocabulary_new((tpk_names){NULL, 0}, &vocabulary));
    for (size_t i = 0; i < TPK_COUNT(faults); i++) {
        char text[32];
        snprintf(text, sizeof text, "\u00e9 a %s", faults[i]);
        int32_t ids[2] = {-1, -1};
        assert_fails(tpk_vocabulary_encode(vocabulary, text, ids, 2), TPK_ERROR_DATA, "UTF-8",
                     "byte offset 5 ");
        assert_true(ids[0] == -1 && ids[1] == -1);
    }
    tpk_vocabulary_free(vocabulary);
}

TEST(a_vocabulary_copies_and_numbers_its_words) {
    enum { COUNT = 3000, BYTES = 16 };
    char *spellings = allocate(COUNT, BYTES);
    const char **words = allocate(COUNT, sizeof *words);
    for (int i = 0; i < COUNT; i++) {
        snprintf(spellings + i * BYTES, BYTES, "w%d", i);
        words[i] = spellings + i * BYTES;
    }
    tpk_vocabulary *vocabulary = NULL;
    assert_ok(tpk_vocabulary_new((tpk_names){words, COUNT}, &vocabulary));
    memset(spellings, 0, COUNT * BYTES);
    assert_int_equal(tpk_vocabulary_size(vocabulary), COUNT + 4);
    assert_string_equal(tpk_vocabulary_word(vocabulary, 4), "w0");
    for (int32_t id = 4, encoded = 0; id < COUNT + 4; id++) {
        assert_ok(tpk_vocabulary_encode(vocabulary, tpk_vocabulary_word(vocabulary, id), &encoded, 1));
        assert_int_equal(encoded, id);
    }
    assert_null(tpk_vocabulary_word(vocabulary, -1));
    assert_null(tpk_vocabulary_word(vocabulary, 3));
    assert_null(tpk_vocabulary_word(vocabulary, COUNT + 4));
    tpk_vocabulary_free(vocabulary);
    free(words);
    free(spellings);
}

TEST(bad_word_lists_are_refused) {
    tpk_vocabulary *vocabulary = NULL;
    assert_fails(tpk_vocabulary_new((tpk_names){NULL, 1}, &vocabulary), TPK_ERROR_ARGUMENT, "words is NULL");
    assert_fails(tpk_vocabulary_new((tpk_names){NULL, 0}, NULL), TPK_ERROR_ARGUMENT, "vocabulary is NULL");
    assert_fails(tpk_vocabulary_new((tpk_names){(const char *[]){"a"}, SIZE_MAX}, &vocabulary),
                 TPK_ERROR_ARGUMENT, "at most");
    assert_fails(tpk_vocabulary_new(TPK_NAMES("a", NULL), &vocabulary), TPK_ERROR_ARGUMENT,
                 "words[1] is NULL");
    assert_fails(tpk_vocabulary_new(TPK_NAMES("a", ""), &vocabulary), TPK_ERROR_ARGUMENT,
                 "words[1] is empty");
    assert_fails(tpk_vocabulary_new(TPK_NAMES("a", "b\xff"), &vocabulary), TPK_ERROR_DATA, "words[1]",
                 "offset 1");
    assert_fails(tpk_vocabulary_new(TPK_NAMES("a", "b", "a"), &vocabulary), TPK_ERROR_ARGUMENT,
                 "words[0] and words[2]");
    assert_null(vocabulary);
}

TEST(bad_arguments_are_refused) {
    tpk_vocabulary *vocabulary = NULL;
    assert_ok(tpk_vocabulary_new((tpk_names){NULL, 0}, &vocabulary));
    int32_t id = 0;
    assert_fails(tpk_vocabulary_encode(NULL, "a", &id, 1), TPK_ERROR_ARGUMENT, "vocabulary is NULL");
    assert_fails(tpk_vocabulary_encode(vocabulary, NULL, &id, 1), TPK_ERROR_ARGUMENT, "text is NULL");
    assert_fails(tpk_vocabulary_encode(vocabulary, "a", NULL, 1), TPK_ERROR_ARGUMENT, "ids is NULL");
    assert_fails(tpk_vocabulary_encode(vocabulary, "a", &id, 0), TPK_ERROR_ARGUMENT, "length");
    assert_fails(tpk_vocabulary_encode(vocabulary, "a", &id, SIZE_MAX), TPK_ERROR_ARGUMENT, "length");
    assert_int_equal(tpk_vocabulary_size(NULL), 0);
    assert_null(tpk_vocabulary_word(NULL, 4));
    tpk_vocabulary_free(NULL);
    tpk_vocabulary_free(vocabulary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_padded_and_cut_at_the_front),
        cmocka_unit_test(typed_text_gives_the_ids_of_clean_text),
        cmocka_unit_test(a_word_that_is_known_as_written_keeps_its_id),
        cmocka_unit_test(case_follows_python),
        cmocka_unit_test(text_that_is_not_utf8_is_refused_with_the_offset),
        cmocka_unit_test(a_vocabulary_copies_and_numbers_its_words),
        cmocka_unit_test(bad_word_lists_are_refused),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
