/* The sentiment model that imdb_lstm trains and the examples serve. */
#ifndef IMDB_MODEL_H
#define IMDB_MODEL_H

#include "common.h"

enum { WORDS = 10000, LENGTH = 500 };

/* `batch` is a static batch size, as a TPU wants, or TPK_ANY. */
static inline tpk_model *make_sentiment_model(int64_t batch, int64_t length, bool stateful, uint64_t seed) {
    tpk_graph *g =
        tpk_graph_new(TPK_OPTS(graph, .seed = seed)); /* It keeps its first error until tpk_model_new. */
    tpk_node *source = tpk_input(g, TPK_OPTS(input, .name = "Input", .shape = TPK_SHAPE(length),
                                             .batch_size = batch, .dtype = TPK_INT32));
    tpk_node *x = tpk_embedding(
        g, source, TPK_OPTS(embedding, .name = "Embedding", .input_dim = WORDS, .output_dim = 128));
    x = tpk_lstm(g, x, TPK_OPTS(lstm, .name = "LSTM", .units = 32, .stateful = stateful));
    x = tpk_dense(g, x, TPK_OPTS(dense, .name = "Output", .units = 1, .activation = "sigmoid"));
    tpk_model *model = NULL;
    check(tpk_model_new(g, TPK_OPTS(model, .inputs = TPK_NODES(source), .outputs = TPK_NODES(x)), &model));
    tpk_graph_free(g);
    return model;
}

static inline tpk_model *make_model(int64_t batch, uint64_t seed) {
    return make_sentiment_model(batch, LENGTH, false, seed);
}

#endif
