/* The benchmark's workloads, and the model of each. */
#include "workloads.h"

#include <stdlib.h>
#include <string.h>

#include "errors.h"

// clang-format off
static const workload workloads[] = {
    /* name             trains input                batches rows length words features units */
    {"imdb-train",       true,  REVIEWS,               19,  1024, 500, 10000,  128, 32,
     "Embedding(10000, 128) > LSTM(32) > Dense(1), RMSprop, 1024 real reviews x 500"},
    {"imdb-train-full",  true,  UNIFORM_IDS,           4,   1024, 500, 10000,  128, 32,
     "the same on uniformly random ids: no padding, no frequent words"},
    {"imdb-predict",     false, REVIEWS,               19,  1024, 500, 10000,  128, 32,
     "the same model, forward only, 1024 real reviews"},
    {"imdb-predict-1",   false, REVIEWS,               200, 1,    500, 10000,  128, 32,
     "the same model, forward only, one real review a call"},
    {"lstm-wide-train",  true,  NORMAL_FLOATS,         4,   256,  100, 0,      128, 256,
     "floats (256, 100, 128) > LSTM(256) > Dense(1), RMSprop"},
    {"imdb-train-units-50", true, REVIEWS,             19,  1024, 500, 10000,  128, 50,
     "imdb-train with LSTM(50)"},
    {"imdb-train-units-100", true, REVIEWS,            19,  1024, 500, 10000,  128, 100,
     "imdb-train with LSTM(100)"},
    {"imdb-train-embedding-300", true, REVIEWS,        19,  1024, 500, 10000,  300, 32,
     "imdb-train with Embedding(10000, 300)"},
    {"imdb-train-vocabulary-200000", true, REVIEWS,    19,  1024, 500, 200000, 128, 32,
     "imdb-train with Embedding(200000, 128), and every word of the reviews"},
    {"imdb-train-end-padding", true, REVIEWS_PADDED_AT_END, 19, 1024, 500, 10000, 128, 32,
     "imdb-train with the padding after each review"},
};
// clang-format on

static const struct {
    const char *name, *needs;
} unsupported[] = {
    {"mlp-train", "the softmax activation and the sparse categorical cross-entropy loss"},
    {"unet-train", "convolution, pooling, upsampling and concatenation layers"},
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
    x = tpk_lstm(graph, x, TPK_OPTS(lstm, .units = work->units));
    x = tpk_dense(graph, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid"));
    tpk_model *model = NULL;
    check(
        tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(source), .outputs = TPK_NODES(x)), &model));
    tpk_graph_free(graph);
    return model;
}
