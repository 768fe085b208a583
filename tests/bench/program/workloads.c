/* The benchmark's workloads, and the model of each. */
#include "workloads.h"

#include <stdlib.h>
#include <string.h>

#include "errors.h"

static tpk_node *add_lstm(tpk_graph *graph, tpk_node *x, int64_t units) {
    return tpk_lstm(graph, x, TPK_OPTS(lstm, .units = units));
}

static tpk_node *add_gru(tpk_graph *graph, tpk_node *x, int64_t units) {
    return tpk_gru(graph, x, TPK_OPTS(gru, .units = units));
}

static tpk_node *add_bilstm(tpk_graph *graph, tpk_node *x, int64_t units) {
    for (int layer = 0; layer < 2; layer++) {
        const tpk_lstm_options *lstm = TPK_OPTS(lstm, .units = units, .return_sequences = layer == 0);
        x = tpk_bidirectional(graph, x, TPK_OPTS(bidirectional, .cell = "LSTM", .layer = lstm));
        x = tpk_dropout(graph, x, TPK_OPTS(dropout, .rate = 0.2));
    }
    return x;
}

static tpk_node *add_and_normalize(tpk_graph *graph, tpk_node *x, tpk_node *change) {
    change = tpk_dropout(graph, change, TPK_OPTS(dropout, .rate = 0.1));
    return tpk_layer_normalization(graph, tpk_add(graph, TPK_NODES(x, change), NULL), NULL);
}

static tpk_node *add_transformer(tpk_graph *graph, tpk_node *x, int64_t units) {
    const tpk_multi_head_attention_options *heads =
        TPK_OPTS(multi_head_attention, .num_heads = 4, .key_dim = 32);
    const int64_t features = tpk_node_shape(x).dims[2];
    for (int block = 0; block < 2; block++) {
        x = add_and_normalize(graph, x, tpk_multi_head_attention(graph, TPK_NODES(x, x), heads, NULL));
        tpk_node *hidden = tpk_dense(graph, x, TPK_OPTS(dense, .units = units, .activation = "relu"));
        x = add_and_normalize(graph, x, tpk_dense(graph, hidden, TPK_OPTS(dense, .units = features)));
    }
    return tpk_global_average_pooling_1d(graph, x, NULL);
}

static const encoder lstm = {"lstm", add_lstm, "rmsprop"}, gru = {"gru", add_gru, "rmsprop"},
                     bilstm = {"bilstm", add_bilstm, "adam"},
                     transformer = {"transformer", add_transformer, "adam"};

// clang-format off
static const workload workloads[] = {
    /* name             trains input                batches rows length words features units encoder */
    {"imdb-train",       true,  REVIEWS,               19,  1024, 500, 10000,  128, 32, &lstm,
     "Embedding(10000, 128) > LSTM(32) > Dense(1), RMSprop, 1024 real reviews x 500"},
    {"imdb-train-full",  true,  UNIFORM_IDS,           4,   1024, 500, 10000,  128, 32, &lstm,
     "the same on uniformly random ids: no padding, no frequent words"},
    {"imdb-predict",     false, REVIEWS,               19,  1024, 500, 10000,  128, 32, &lstm,
     "the same model, forward only, 1024 real reviews"},
    {"imdb-predict-1",   false, REVIEWS,               200, 1,    500, 10000,  128, 32, &lstm,
     "the same model, forward only, one real review a call"},
    {"lstm-wide-train",  true,  NORMAL_FLOATS,         4,   256,  100, 0,      128, 256, &lstm,
     "floats (256, 100, 128) > LSTM(256) > Dense(1), RMSprop"},
    {"imdb-train-units-50", true, REVIEWS,             19,  1024, 500, 10000,  128, 50, &lstm,
     "imdb-train with LSTM(50)"},
    {"imdb-train-units-100", true, REVIEWS,            19,  1024, 500, 10000,  128, 100, &lstm,
     "imdb-train with LSTM(100)"},
    {"imdb-train-embedding-300", true, REVIEWS,        19,  1024, 500, 10000,  300, 32, &lstm,
     "imdb-train with Embedding(10000, 300)"},
    {"imdb-train-vocabulary-200000", true, REVIEWS,    19,  1024, 500, 200000, 128, 32, &lstm,
     "imdb-train with Embedding(200000, 128), and every word of the reviews"},
    {"imdb-train-end-padding", true, REVIEWS_PADDED_AT_END, 19, 1024, 500, 10000, 128, 32, &lstm,
     "imdb-train with the padding after each review"},
    {"gru-train",        true,  REVIEWS,               19,  1024, 500, 10000,  128, 32, &gru,
     "imdb-train with GRU(32)"},
    {"bilstm-train",     true,  REVIEWS,               76,  256,  200, 10000,  128, 64, &bilstm,
     "Embedding > 2 x [Bidirectional(LSTM(64)) > Dropout(0.2)] > Dense(1), Adam, 256 reviews x 200"},
    {"transformer-train", true, REVIEWS,               304, 64,   128, 10000,  128, 512, &transformer,
     "Embedding > 2 encoder blocks (4 heads of 32, 512 hidden) > mean > Dense(1), Adam, 64 reviews x 128"},
};
// clang-format on

static const struct {
    const char *name, *needs;
} unsupported[] = {
    {"unet-train", "convolution, 2D pooling and upsampling layers"},
};

workload find_workload(const char *name) {
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(name, workloads[i].name) == 0)
            return workloads[i];
    for (size_t i = 0; i < sizeof unsupported / sizeof *unsupported; i++)
        if (strcmp(name, unsupported[i].name) == 0)
            stop(EXIT_FAILURE, "%s needs %s, which do not exist yet", name, unsupported[i].needs);
    stop(EXIT_USAGE, "there is no workload \"%s\"; --list shows them", name);
}

void print_workloads(FILE *stream) {
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        fprintf(stream, "%-29s %s\n", workloads[i].name, workloads[i].description);
}

tpk_model *make_model(const workload *work) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *source = NULL, *x = NULL;
    if (work->words > 0) {
        source = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(work->length), .dtype = TPK_INT32));
        x = tpk_embedding(graph, source,
                          TPK_OPTS(embedding, .input_dim = work->words, .output_dim = work->features));
    } else {
        x = source = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(work->length, work->features)));
    }
    x = work->encoder->add(graph, x, work->units);
    x = tpk_dense(graph, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid"));
    tpk_model *model = NULL;
    check(
        tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(source), .outputs = TPK_NODES(x)), &model));
    tpk_graph_free(graph);
    return model;
}
