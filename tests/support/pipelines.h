/* Datasets of integers from short recipes, and their items as text. */
#ifndef TESTS_SUPPORT_PIPELINES_H
#define TESTS_SUPPORT_PIPELINES_H

#include <stdatomic.h>

#include "support/testing.h"
#include "tpukeras/dataset.h"

/* A recipe is words such as "range:10 shard:3:1 batch:4", each a stage with its numbers. Beyond the
 * library's:
 *
 *     count:N      a generator of 0 to N - 1
 *     double       a map from x to 2 x
 *     noise:SEED   a map from x to 1000 x and three random digits
 *     spoil:N      a map that finds the multiples of N damaged
 *     ragged       a map from x to x % 3 + 1 copies of it
 *     odd, lucky   filters, which keep the odd numbers, and half of them all at random
 *     fan:C:B      interleaves, for each x, the x % 4 numbers from 10 x on
 *     whole:N, pad:N    batches without the remainder, and with padding
 *     fixed:N:SEED      a shuffle that is the same in each round
 */
tpk_dataset *make_pipeline(const char *recipe);

/* How often any of their maps, and any of their generators, have been called. */
extern _Atomic int64_t map_calls, generator_calls;

/* Items with a space after each, and commas between the values of one. A failed item is "!". */
typedef struct {
    char text[8192];
} items_text;

/* Reads up to `limit` items. */
items_text read_items(tpk_iterator *iterator, int64_t limit);
items_text read_dataset(const tpk_dataset *dataset, const tpk_iterator_options *options, int64_t limit);

#endif
