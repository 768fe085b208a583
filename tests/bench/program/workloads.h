/* The benchmark's workloads, and the model of each. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <tpukeras/tpukeras.h>

typedef enum { REVIEWS, REVIEWS_PADDED_AT_END, UNIFORM_IDS, NORMAL_FLOATS } input_kind;

/* The layers between the embedding and the output. */
typedef struct {
    const char *name; /* By which the peers know it. */
    tpk_node *(*add)(tpk_graph *graph, tpk_node *x, int64_t units);
    const char *optimizer;
} encoder;

/* Embedding(words, features) > encoder > Dense(1, sigmoid). With no words there is no embedding, and the
 * input has the features. */
typedef struct {
    const char *name;
    bool trains;
    input_kind input;
    int64_t batch_count, rows, length, words, features, units;
    const encoder *encoder;
    const char *description;
} workload;

/* Stops the program if there is no such workload, or the library cannot run it. */
workload find_workload(const char *name);

void print_workloads(FILE *stream);

tpk_model *make_model(const workload *work);

#endif
