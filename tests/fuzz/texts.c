/* Text: files of word vectors, a Tokenizer's JSON, vocabularies, and the cutting of text into tokens. */
#include "fuzz/sample_models.h"

static bool read_word_vectors(slice input) {
    const tpk_names words = TPK_NAMES("", "the", "a b", "caf\u00e9", "the", "1", "2", "3", "4", "5", "6");
    tpk_array *vectors = NULL;
    const tpk_status status = tpk_word_vectors_load(scratch_file("a.txt", input).text,
                                                    TPK_OPTS(word_vectors, .words = words), &vectors, NULL);
    if (succeeded(status))
        read_array(vectors);
    tpk_array_free(vectors);
    return status == TPK_OK;
}

static bool encode(const tpk_vectorizer *vectorizer, tpk_names texts) {
    tpk_array *rows = NULL;
    const bool accepted = succeeded(tpk_vectorizer_encode(vectorizer, texts, &rows));
    if (accepted)
        read_array(rows);
    tpk_array_free(rows);
    return accepted;
}

/* A text to encode may follow the JSON, after a zero byte. */
static bool read_tokenizer(slice input) {
    const tpk_tokenizer_options *options =
        take_byte(&input) % 2 ? TPK_OPTS(tokenizer, .index_from = 3, .start_char = TPK_SET(1)) : NULL;
    tpk_vectorizer *tokenizer = NULL;
    if (!succeeded(
            tpk_tokenizer_load(scratch_file("a.json", take_until(&input, '\0')).text, options, &tokenizer)))
        return false;
    use_vectorizer(tokenizer);
    const bool accepted = encode(tokenizer, TPK_NAMES(input.bytes));
    tpk_vectorizer_free(tokenizer);
    return accepted;
}

/* The lines are the words, except for the last, which is a text. */
static bool read_vocabulary(slice input) {
    char **lines = split(input, '\n');
    const tpk_names all = names_of(lines);
    tpk_vocabulary *vocabulary = NULL;
    int32_t ids[16];
    const bool accepted =
        succeeded(tpk_vocabulary_new((tpk_names){all.items, all.count - 1}, &vocabulary)) &&
        succeeded(tpk_vocabulary_encode(vocabulary, lines[all.count - 1], ids, TPK_COUNT(ids)));
    for (size_t i = 0; accepted && i < TPK_COUNT(ids); i++)
        assert_in_range(ids[i], 0, tpk_vocabulary_size(vocabulary) - 1);
    tpk_vocabulary_free(vocabulary);
    free_split(lines);
    return accepted;
}

/* Two bytes choose the options. The lines are texts to adapt to, or else the vocabulary. */
static bool read_corpus(slice input) {
    static const char *const steps[] = {"lower_and_strip_punctuation", "lower", "strip_punctuation", "none"};
    static const char *const splits[] = {"whitespace", "character", "none"};
    static const char *const modes[] = {"int", "multi_hot", "count", "tf_idf"};
    const unsigned names = take_byte(&input), sizes = take_byte(&input);
    const bool adapts = names < 128;
    char **lines = split(input, '\n');
    tpk_vectorizer *vectorizer = NULL;
    const tpk_status status = tpk_text_vectorization_new(
        TPK_OPTS(text_vectorization, .standardize = steps[names % 4], .output_mode = modes[names / 4 % 4],
                 .split = splits[names / 16 % 3], .ngrams = sizes % 4, .max_tokens = sizes / 4 % 8,
                 .output_sequence_length = sizes / 32 % 4, .pad_to_max_tokens = sizes >= 128,
                 .vocabulary = adapts ? (tpk_names){0} : names_of(lines)),
        &vectorizer);
    const bool accepted = succeeded(status) &&
                          (!adapts || succeeded(tpk_vectorizer_adapt(vectorizer, names_of(lines)))) &&
                          encode(vectorizer, TPK_NAMES(lines[0], input.bytes));
    tpk_vectorizer_free(vectorizer);
    free_split(lines);
    return accepted;
}

static void seed(void) {
    add_seed(read_word_vectors, SLICE("the 0.5 -1e-3\na b 1 2\n\ncaf\xc3\xa9\t3 4 \r\n"));
    add_seed(read_word_vectors, SLICE("2 1\nthe 1\nthe 2\n"));
    add_seed(read_tokenizer, SLICE("1{\"a\":1,\"b\":2,\"\\u00e9\":4}\0A b \xc3\x89"));
    add_seed(read_tokenizer,
             slice_of(json("0{'class_name':'Tokenizer','config':{'num_words':3,'filters':'!,','lower':true,"
                           "'split':'ab','char_level':false,'oov_token':'u',"
                           "'word_index':'{\\'u\\':1,\\'a\\':2,\\'c\\':3}'}}")
                          .text));
    add_seed(read_tokenizer, SLICE("0\"{\\\"word_index\\\":{\\\"a\\\":1},\\\"char_level\\\":true}\""));
    add_seed(read_vocabulary, SLICE("it's\n\u03bf\u03c2\nIt\u2019s \u039f\u03a3\u00ad, \u0130\u2014x"));
    add_seed(read_corpus, SLICE("\x0c\x02One, two!\ntwo three\tfour"));
    add_seed(read_corpus, SLICE("\x81\x40\n[UNK]\na\nb"));
}

const fuzz_target texts_target = {
    "texts",
    {read_word_vectors, read_tokenizer, read_vocabulary, read_corpus},
    seed,
    .dictionary = "the [UNK] nan inf 0x1p3 1e39 2097152 word_index oov_token num_words split filters \\u0000 "
                  "\\ud800 \u03a3 \u0130 \u023a \u200b \u00ad \u2019 \u2026 \u3000 \ufeff \U0001f130",
    .holds_json = true};
