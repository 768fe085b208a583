/* The benchmark's workloads, and the model of each. */
#include "workloads.h"

#include <stdlib.h>
#include <string.h>

#include "errors.h"
#include "resnet18.h"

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

static tpk_node *add_mlp(tpk_graph *graph, tpk_node *x, int64_t classes) {
    for (int64_t units = 512; units >= 64; units /= 2)
        x = tpk_dense(graph, x, TPK_OPTS(dense, .units = units, .activation = "relu"));
    return tpk_dense(graph, x, TPK_OPTS(dense, .units = classes, .activation = "softmax"));
}

static tpk_node *add_level(tpk_graph *graph, tpk_node *x, int64_t filters) {
    const tpk_conv_2d_options *options = TPK_OPTS(conv_2d, .filters = filters, .kernel_size = TPK_SHAPE(3),
                                                  .padding = "same", .activation = "relu");
    return tpk_conv_2d(graph, tpk_conv_2d(graph, x, options), options);
}

static tpk_node *add_rise(tpk_graph *graph, tpk_node *x, tpk_node *skip, int64_t filters) {
    return add_level(graph, tpk_concatenate(graph, TPK_NODES(tpk_up_sampling_2d(graph, x, NULL), skip), NULL),
                     filters);
}

static tpk_node *add_unet(tpk_graph *graph, tpk_node *x, int64_t filters) {
    tpk_node *top = add_level(graph, x, filters);
    tpk_node *middle = add_level(graph, tpk_max_pooling_2d(graph, top, NULL), 2 * filters);
    x = add_level(graph, tpk_max_pooling_2d(graph, middle, NULL), 4 * filters);
    x = add_rise(graph, add_rise(graph, x, middle, 2 * filters), top, filters);
    return tpk_conv_2d(graph, x,
                       TPK_OPTS(conv_2d, .filters = 1, .kernel_size = TPK_SHAPE(1), .activation = "sigmoid"));
}

static tpk_node *add_resnet18(tpk_graph *graph, tpk_node *x, int64_t classes) {
    (void)classes;
    return resnet18(graph, x);
}

static const encoder lstm = {"lstm", add_lstm, "rmsprop", ONE_BIT},
                     gru = {"gru", add_gru, "rmsprop", ONE_BIT},
                     bilstm = {"bilstm", add_bilstm, "adam", ONE_BIT},
                     transformer = {"transformer", add_transformer, "adam", ONE_BIT},
                     mlp = {"mlp", add_mlp, "rmsprop", CLASSES},
                     unet = {"unet", add_unet, "rmsprop", BIT_BY_PIXEL},
                     resnet = {"resnet18", add_resnet18, "rmsprop", CLASSES};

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
    {"mlp-train",        true,  VECTORS,               50,  1200, 1,   0,      784, 10, &mlp,
     "floats (1200, 784) > Dense 512, 256, 128, 64 (relu) > Dense(10), RMSprop"},
    {"unet-train",       true,  IMAGES,                4,   16,   96,  0,      3,   32, &unet,
     "floats (16, 96, 96, 3) > UNet 32-64-128, two 3x3 convolutions a level > 1x1 convolution, RMSprop"},
    {"resnet18-predict-1", false, IMAGES,              4,   1,    224, 0,      3,   RESNET18_CLASSES, &resnet,
     "ResNet-18, forward only, one 224 x 224 image a call"},
};
// clang-format on

workload find_workload(const char *name) {
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(name, workloads[i].name) == 0)
            return workloads[i];
    stop(EXIT_USAGE, "there is no workload \"%s\"; --list shows them", name);
}

void print_workloads(FILE *stream) {
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        fprintf(stream, "%-29s %s\n", workloads[i].name, workloads[i].description);
}

tpk_shape input_shape(const workload *work) {
    if (work->words > 0)
        return TPK_SHAPE(work->length);
    return work->input == VECTORS  ? TPK_SHAPE(work->features)
           : work->input == IMAGES ? TPK_SHAPE(work->length, work->length, work->features)
                                   : TPK_SHAPE(work->length, work->features);
}

tpk_model *make_model(const workload *work) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *source = tpk_input(graph, TPK_OPTS(input, .shape = input_shape(work),
                                                 .dtype = work->words > 0 ? TPK_INT32 : TPK_FLOAT32));
    tpk_node *x = source;
    if (work->words > 0)
        x = tpk_embedding(graph, x,
                          TPK_OPTS(embedding, .input_dim = work->words, .output_dim = work->features));
    x = work->encoder->add(graph, x, work->units);
    if (work->encoder->output == ONE_BIT)
        x = tpk_dense(graph, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid"));
    tpk_model *model = NULL;
    check(
        tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(source), .outputs = TPK_NODES(x)), &model));
    tpk_graph_free(graph);
    return model;
}
