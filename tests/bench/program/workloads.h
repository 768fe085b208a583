/* The benchmark's workloads, and the model of each. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <tpukeras/tpukeras.h>

/* Images are `length` pixels a side. A VECTORS row has no length. */
typedef enum { REVIEWS, REVIEWS_PADDED_AT_END, UNIFORM_IDS, NORMAL_FLOATS, VECTORS, IMAGES } input_kind;

/* What the model gives for a row: a probability, one for each pixel, or a score for each of `units` classes.
 */
typedef enum { ONE_BIT, BIT_BY_PIXEL, CLASSES } output_kind;

/* The layers after the embedding. */
typedef struct {
    const char *name; /* By which the peers know it. */
    tpk_node *(*add)(tpk_graph *graph, tpk_node *x, int64_t units);
    const char *optimizer;
    output_kind output;
} encoder;

/* Embedding(words, features) > encoder, then Dense(1, sigmoid) for ONE_BIT. With no words there is no
 * embedding, and the input has the features. */
typedef struct {
    const char *name;
    bool trains;
    input_kind input;
    int64_t batch_count, rows, length, words, features, units;
    const encoder *encoder;
    const char *description;
} workload;

/* Stops the program if there is no such workload. */
workload find_workload(const char *name);

void print_workloads(FILE *stream);

/* Of one row. */
tpk_shape input_shape(const workload *work);

tpk_model *make_model(const workload *work);

#endif
