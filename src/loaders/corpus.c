/* Collecting labelled reviews, ranking their words and encoding them. */
#include "loaders/corpus.h"

#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "loaders/numpy_shuffle.h"
#include "text/words.h"

/* The default seed of keras.datasets.imdb.load_data. */
enum { SHUFFLE_SEED = 113 };

typedef struct {
    word_table *table;
    id_list *words;
} collector;

static tpk_status collect_word(void *context, const char *word) {
    const collector *into = context;
    int32_t number = 0;
    TPK_TRY(tpk_word_table_add(into->table, word, &number));
    return append_id(into->words, number);
}

tpk_status tpk_corpus_add(corpus *texts, split_kind split, bool positive, const char *text) {
    corpus_split *into = &texts->splits[split];
    TPK_TRY(tpk_split_words(text, TYPOGRAPHY_KEPT, collect_word, &(collector){&texts->table, &into->words}));
    TPK_TRY(append_id(&into->ends, (int32_t)into->words.count));
    return append_id(&into->labels, positive);
}

typedef struct {
    const char *word;
    int32_t number, count;
} tally;

/* strcmp compares unsigned bytes, and UTF-8 keeps the order of code points. */
static int by_rank(const void *left, const void *right) {
    const tally *a = left, *b = right;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : strcmp(a->word, b->word);
}

/* Tallies every word of the table in order of rank, and gives how many of them the training split has. */
static size_t rank_words(const corpus *texts, tally *tallies) {
    const size_t total = (size_t)texts->table.count;
    for (size_t i = 0; i < total; i++)
        tallies[i] = (tally){texts->table.words[i], (int32_t)i, 0};
    const id_list *training = &texts->splits[SPLIT_TRAIN].words;
    size_t seen = 0;
    for (size_t i = 0; i < training->count; i++)
        seen += tallies[training->items[i]].count++ == 0;
    qsort(tallies, total, sizeof *tallies, by_rank);
    return seen;
}

/* Also fills `id_of`, which maps the table's numbers to ids. */
static tpk_status make_vocabulary(const corpus *texts, int64_t num_words, int32_t *id_of,
                                  tpk_vocabulary **vocabulary) {
    const size_t total = (size_t)texts->table.count;
    tally *tallies = tpk_allocate(total, sizeof *tallies);
    const char **words = tpk_allocate(total, sizeof *words);
    tpk_status status = tallies && words ? TPK_OK : TPK_OUT_OF_MEMORY();
    if (status == TPK_OK) {
        const size_t kept = (size_t)min64((int64_t)rank_words(texts, tallies), num_words - ID_FIRST_WORD);
        for (size_t rank = 0; rank < total; rank++) {
            words[rank] = tallies[rank].word;
            id_of[tallies[rank].number] = rank < kept ? ID_FIRST_WORD + (int32_t)rank : ID_UNKNOWN;
        }
        status = tpk_vocabulary_new((tpk_names){words, kept}, vocabulary);
    }
    tpk_release(tallies);
    tpk_release(words);
    return status;
}

static size_t word_count(const corpus_split *split, size_t review) {
    return (size_t)(split->ends.items[review] - (review > 0 ? split->ends.items[review - 1] : 0));
}

/* The start id counts, and is the first to be cut. */
static size_t row_length(const corpus_split *split, size_t review, int64_t maxlen) {
    return (size_t)min64((int64_t)word_count(split, review) + 1, maxlen);
}

/* The review that each row holds: review i goes to the row at place i of NumPy's permutation. */
static uint32_t *shuffled_reviews(size_t rows) {
    uint32_t *row_of = tpk_allocate(rows, sizeof *row_of);
    uint32_t *review_in = row_of ? tpk_allocate(rows, sizeof *review_in) : NULL;
    if (review_in) {
        tpk_numpy_permutation(SHUFFLE_SEED, row_of, (uint32_t)rows);
        for (uint32_t review = 0; review < rows; review++)
            review_in[row_of[review]] = review;
    }
    tpk_release(row_of);
    return review_in;
}

static tpk_status pack_split(const corpus_split *from, const int32_t *id_of, int64_t maxlen,
                             packed_split *to) {
    to->rows = from->ends.count;
    for (size_t review = 0; review < to->rows; review++)
        to->id_count += row_length(from, review, maxlen);
    TPK_TRY(tpk_packed_split_allocate(to));
    uint32_t *review_in = shuffled_reviews(to->rows);
    if (!review_in)
        return TPK_OUT_OF_MEMORY();
    size_t written = 0;
    for (size_t row = 0; row < to->rows; row++) {
        const size_t review = review_in[row], end = (size_t)from->ends.items[review];
        size_t left = row_length(from, review, maxlen);
        to->labels[row] = (float)from->labels.items[review];
        to->lengths[row] = (uint32_t)left;
        if (left > word_count(from, review)) {
            tpk_packed_split_set(to, written++, ID_START);
            left--;
        }
        for (; left > 0; left--)
            tpk_packed_split_set(to, written++, id_of[from->words.items[end - left]]);
    }
    tpk_release(review_in);
    return TPK_OK;
}

tpk_status tpk_corpus_encode(const corpus *texts, const tpk_imdb_options *options, packed_reviews *reviews) {
    int32_t *id_of = tpk_allocate((size_t)texts->table.count, sizeof *id_of);
    if (!id_of)
        return TPK_OUT_OF_MEMORY();
    tpk_status status = make_vocabulary(texts, options->num_words, id_of, &reviews->vocabulary);
    for (int i = 0; i < SPLIT_COUNT && status == TPK_OK; i++) {
        reviews->splits[i].id_bytes = tpk_packed_id_bytes(tpk_vocabulary_size(reviews->vocabulary));
        status = pack_split(&texts->splits[i], id_of, options->maxlen, &reviews->splits[i]);
    }
    tpk_release(id_of);
    if (status != TPK_OK)
        tpk_packed_reviews_clear(reviews);
    return status;
}

void tpk_corpus_clear(corpus *texts) {
    tpk_word_table_clear(&texts->table);
    for (int i = 0; i < SPLIT_COUNT; i++) {
        tpk_release(texts->splits[i].words.items);
        tpk_release(texts->splits[i].ends.items);
        tpk_release(texts->splits[i].labels.items);
    }
    *texts = (corpus){0};
}
