/* Small models and data for the tests of the public API, and calls on them that fail the test on an error. */
#ifndef TESTS_SUPPORT_MODELS_H
#define TESTS_SUPPORT_MODELS_H

#include "support/testing.h"
#include "tpukeras/tpukeras.h"

/* A graph and its one input, of rows with this shape. */
typedef struct {
    tpk_graph *graph;
    tpk_node *input;
} started_graph;

started_graph start_graph(int64_t batch, tpk_shape shape);

/* Makes the model that ends in `output`, and gives up the graph. */
tpk_model *finish_model(started_graph started, tpk_node *output);

/* y = activation(weight x), for rows of one value. */
tpk_model *scalar_model(int64_t batch, const char *activation, float weight);

typedef struct {
    int64_t words, steps, features, units;
} sentiment_sizes;

/* The sizes of the IMDB model; small ones that fill no vector; and ones that give two threads work. */
extern const sentiment_sizes IMDB_SIZES, SMALL_SIZES, THREADED_SIZES;

/* "Input", "Embedding", "LSTM" and a sigmoid "Output", as in the examples. */
tpk_model *sentiment_model(sentiment_sizes sizes, int64_t batch, uint64_t seed);

/* Rows of ids after leading zeros. Those labelled 1 have only odd words, and the others only even ones. */
typedef struct {
    int32_t *ids;
    float *labels;
    tpk_array x, y;
} labelled_rows;

labelled_rows make_reviews(sentiment_sizes sizes, int64_t rows);
void free_reviews(labelled_rows *reviews);

#define DATA_OF(reviews) TPK_DATA(.x = &(reviews).x, .y = &(reviews).y)
#define SGD(rate) TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(rate))
#define COLUMN(values, rows) (&TPK_ARRAY(values, TPK_FLOAT32, rows, 1))

/* Compiles with these fields of tpk_compile_options, on this many cores; with no strategy for 0. */
#define COMPILE(model, cores, ...) compile_on(model, cores, TPK_OPTS(compile, __VA_ARGS__))
void compile_on(tpk_model *model, int64_t cores, const tpk_compile_options *options);

/* `scores` has room for exactly `count` values. */
void predict_into(tpk_model *model, const tpk_array *x, int64_t batch_size, float *scores, int64_t count);

/* One of the values that evaluate reports. */
double evaluated(tpk_model *model, const tpk_data *data, int64_t batch_size, const char *name);

/* The names in the logs, or those of the weights, with a space between them. */
typedef struct {
    char text[512];
} name_list;

name_list log_names(const tpk_logs *logs);
name_list weight_names(const tpk_model *model);

const float *weight_values(tpk_model *model, size_t index);
int64_t weight_size(tpk_model *model, size_t index);
void set_weight_values(tpk_model *model, size_t index, const float *values);

/* Draws every weight from [-1, 1), so that outputs differ far more than with the initial ones. */
void scramble_weights(tpk_model *model);

/* Whether the two have the same weights, bit for bit. */
bool same_weights(tpk_model *a, tpk_model *b);

/* Runs the check with TPUKERAS_ISA set to each set of kernels that this CPU runs. */
void on_each_kernel_set(void (*check)(void));

#endif
