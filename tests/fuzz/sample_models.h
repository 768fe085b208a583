/* Small models for seeds, and what the targets do with a model that loads. */
#ifndef TESTS_FUZZ_SAMPLE_MODELS_H
#define TESTS_FUZZ_SAMPLE_MODELS_H

#include "fuzz/harness.h"

typedef struct {
    char text[8192];
} json_text;

/* Formats JSON that is written with ' for ". */
json_text json(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Architectures with compile settings. The first has every kind of wiring, and the second a vectorizer.
 * Between them the others have each family of layer and optimizer. Empty past the last. */
json_text sample_architecture(size_t index);

/* One of those as a model, before and after a step of training. */
tpk_model *untrained_sample(size_t index);
tpk_model *trained_sample(size_t index);

/* Gives texts of several kinds to the vectorizer. */
void use_vectorizer(const tpk_vectorizer *vectorizer);

/* Looks through the model and, if it is small, predicts and trains a step. Returns whether it predicted. */
bool use_model(tpk_model *model);

/* Takes the result of a load. */
bool use_and_free_model(tpk_status status, tpk_model *const *model);

/* The keys and names of Keras's configs that the samples lack. */
extern const char KERAS_WORDS[];

#endif
