/* Invented reviews: words of praise or blame, scattered among neutral ones. */
#include "loaders/imdb_sample.h"

#include <stdio.h>

#include "base/random.h"
#include "base/sizes.h"
#include "loaders/corpus.h"

enum {
    /* With a fifth held out, 20 epochs at batch 1,024 are 120 steps. tf.train's RMSProp starts its mean
     * square at 1, and barely moves for the first 80. */
    TRAIN_ROWS = 7680,
    TEST_ROWS = 2048,
    /* Some reviews are as short as a typed sentence, so that a model learns to score those too. */
    FEWEST_WORDS = 4,
    MOST_WORDS = 60,
    WORD_BYTES = 16,
    /* One word in four is an opinion, and one opinion in ten goes against the label. */
    OPINION_ODDS = 4,
    DISSENT_ODDS = 10
};

// clang-format off
static const char praise[][WORD_BYTES] = {
    "great", "wonderful", "excellent", "brilliant", "superb", "beautiful", "moving", "loved", "love", "best",
    "good", "amazing", "delightful", "perfect", "charming", "gripping", "funny", "clever", "enjoyed",
    "masterpiece", "fantastic", "touching", "memorable", "recommend"};

static const char blame[][WORD_BYTES] = {
    "awful", "boring", "terrible", "dull", "dreadful", "poor", "tedious", "hated", "hate", "worst", "bad",
    "horrible", "pointless", "waste", "clumsy", "stupid", "annoying", "wooden", "mess", "disappointing",
    "lifeless", "predictable", "forgettable", "avoid"};

static const char filler[][WORD_BYTES] = {
    "the", "a", "an", "and", "of", "to", "in", "is", "was", "were", "it", "it's", "this", "that", "i", "we",
    "with", "for", "but", "as", "on", "at", "by", "from", "my", "its", "all", "every", "very", "quite",
    "really", "so", "what", "one", "two", "about", "after", "film", "movie", "story", "plot", "acting",
    "actor", "actress", "cast", "director", "script", "scene", "music", "camera", "ending", "character",
    "dialogue", "performance", "sequel", "cinema", "time", "minute", "hours", "night", "friend", "saw",
    "watched", "thought"};
// clang-format on

typedef struct {
    random_key key;
    uint64_t drawn;
} dice;

static size_t roll(dice *chance, size_t sides) {
    return (size_t)(tpk_random_bits(chance->key, chance->drawn++) % sides);
}

static const char *opinion(dice *chance, bool positive) {
    return positive ? praise[roll(chance, TPK_COUNT(praise))] : blame[roll(chance, TPK_COUNT(blame))];
}

static tpk_status add_review(corpus *texts, split_kind split, bool positive, dice *chance) {
    char text[MOST_WORDS * WORD_BYTES + 1];
    size_t used = 0;
    const size_t length = FEWEST_WORDS + roll(chance, MOST_WORDS - FEWEST_WORDS + 1);
    const size_t verdict_at = roll(chance, length); /* No review is without a word that fits its label. */
    for (size_t i = 0; i < length; i++) {
        const char *word = filler[roll(chance, TPK_COUNT(filler))];
        if (i == verdict_at)
            word = opinion(chance, positive);
        else if (roll(chance, OPINION_ODDS) == 0)
            word = opinion(chance, roll(chance, DISSENT_ODDS) == 0 ? !positive : positive);
        used += (size_t)snprintf(text + used, sizeof text - used, "%s ", word);
    }
    return tpk_corpus_add(texts, split, positive, text);
}

tpk_status tpk_imdb_sample(const tpk_imdb_options *options, packed_reviews *reviews) {
    corpus texts = {0};
    tpk_status status = TPK_OK;
    for (uint32_t row = 0; row < TRAIN_ROWS + TEST_ROWS && status == TPK_OK; row++) {
        dice chance = {.key = {.use = RANDOM_SAMPLE, .stream = row}};
        status = add_review(&texts, row < TRAIN_ROWS ? SPLIT_TRAIN : SPLIT_TEST, row % 2 == 1, &chance);
    }
    if (status == TPK_OK)
        status = tpk_corpus_encode(&texts, options, reviews);
    tpk_corpus_clear(&texts);
    return status;
}
