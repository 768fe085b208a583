/* The sentiment model that imdb_lstm trains and imdb_predict serves. */
#ifndef IMDB_MODEL_H
#define IMDB_MODEL_H

#include "common.h"

enum { WORDS = 10000, LENGTH = 500 };

/* `batch` is a static batch size, as a TPU wants, or TPK_ANY. */
static inline tpk_model *make_model(int64_t batch, uint64_t seed) {
    tpk_graph *g =
        tpk_graph_new(TPK_OPTS(graph, .seed = seed)); /* It keeps its first error until tpk_model_new. */
    tpk_node *source = tpk_input(g, TPK_OPTS(input, .name = "Input", .shape = TPK_SHAPE(LENGTH),
                                             .batch_size = batch, .dtype = TPK_INT32));
    tpk_node *x = tpk_embedding(
        g, source, TPK_OPTS(embedding, .name = "Embedding", .input_dim = WORDS, .output_dim = 128));
    x = tpk_lstm(g, x, TPK_OPTS(lstm, .name = "LSTM", .units = 32));
    x = tpk_dense(g, x, TPK_OPTS(dense, .name = "Output", .units = 1, .activation = "sigmoid"));
    tpk_model *model = NULL;
    check(tpk_model_new(g, TPK_OPTS(model, .inputs = TPK_NODES(source), .outputs = TPK_NODES(x)), &model));
    tpk_graph_free(g);
    return model;
}

/* From 0 for a negative review to 1 for a positive one. */
static inline tpk_status score_text(tpk_model *model, const tpk_vocabulary *vocabulary, const char *text,
                                    float *score) {
    int32_t ids[LENGTH];
    const tpk_status status = tpk_vocabulary_encode(vocabulary, text, ids, LENGTH);
    if (status != TPK_OK)
        return status;
    return tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, 1, LENGTH)), NULL,
                             &(tpk_buffer){score, 1}, 1);
}

#endif
