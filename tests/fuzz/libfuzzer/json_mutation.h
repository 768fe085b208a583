/* Changes to a text with JSON in it that leave the JSON valid, as few changes to its bytes do. */
#ifndef TESTS_FUZZ_LIBFUZZER_JSON_MUTATION_H
#define TESTS_FUZZ_LIBFUZZER_JSON_MUTATION_H

#include "fuzz/harness.h"

/* Replaces, inserts or removes one value or member of `text`. What goes in is a constant, one of the words or
 * a piece of `donor`. The result is for free(), and empty if either text has no JSON. */
pile mutate_json(slice text, slice donor, const char *words, uint64_t seed);

#endif
