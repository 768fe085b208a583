/* Small models and files for the tests of formats/model_spec.h. JSON is written with ' for ". */
#ifndef TESTS_FORMATS_SPEC_SAMPLES_H
#define TESTS_FORMATS_SPEC_SAMPLES_H

#include "formats/model_spec.h"
#include "support/testing.h"

/* Keras 2's config of x -> LSTM "memory" -> Sequential "inner" of a frozen "a" and "b" -> "head" twice, with
 * both calls of "head" as outputs. */
extern const char nested_sample[];

const char *json_text(keras_file *file, const char *text);

/* Parses a model that has nothing unsupported. */
model_spec *parse_sample(keras_file *file, const char *version, const char *text);

/* Gives each Dense and LSTM 2 units on 3 features, and to all their values, velocities and momentums in turn
 * the numbers 0, 1, 2 and so on, each tensor in its own memory. */
void give_weights(keras_file *file, model_spec *model);

/* A tensor of the numbers start, start + 1 and so on. */
stored_weight counting_tensor(keras_file *file, const char *name, tpk_shape shape, float start);

#endif
