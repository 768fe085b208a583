/* The models that are compared with Keras. To add a comparison, add a row. */
#include "cases.h"

// clang-format off
static const optimizer_row tf_train_rmsprop = {"tf_train_rmsprop", "tf.compat.v1.train.RMSPropOptimizer",
    {.name = "rmsprop", .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01)}};
static const optimizer_row tf_train_momentum = {"tf_train_momentum", "tf.compat.v1.train.RMSPropOptimizer",
    {.name = "rmsprop", .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01), .momentum = TPK_SET(0.8)}};
static const optimizer_row rmsprop = {"rmsprop", "keras.optimizers.RMSprop",
    {.name = "rmsprop"}};
static const optimizer_row rmsprop_momentum = {"rmsprop_momentum", "keras.optimizers.RMSprop",
    {.name = "rmsprop", .momentum = TPK_SET(0.8), .rho = TPK_SET(0.7), .epsilon = TPK_SET(1e-4)}};
static const optimizer_row legacy_rmsprop = {"legacy_rmsprop", "keras.optimizers.legacy.RMSprop",
    {.name = "rmsprop", .variant = TPK_RMSPROP_KERAS_LEGACY}};
static const optimizer_row legacy_momentum = {"legacy_momentum", "keras.optimizers.legacy.RMSprop",
    {.name = "rmsprop", .variant = TPK_RMSPROP_KERAS_LEGACY, .momentum = TPK_SET(0.8)}};
static const optimizer_row sgd = {"sgd", "keras.optimizers.SGD",
    {.name = "sgd"}};
static const optimizer_row sgd_momentum = {"sgd_momentum", "keras.optimizers.SGD",
    {.name = "sgd", .learning_rate = TPK_SET(0.05), .momentum = TPK_SET(0.9)}};

#define IMDB_LAYERS {                                          \
    {"Input", "Input", .shape = {1, {500}}, .ids = 10000},     \
    {"Embedding", "Embedding", .ids = 10000, .units = 128},    \
    {"LSTM", "LSTM", .units = 32},                             \
    {"Dense", "Output", .units = 1, .activation = "sigmoid"}}

const parity_case cases[] = {
    /* Keras would take minutes over forty steps of the whole batch. */
    {"imdb", IMDB_LAYERS, {"Output"}, "binary_crossentropy", .rows = 200,
     .optimizers = {&tf_train_rmsprop, &rmsprop, &legacy_rmsprop, &sgd_momentum}},

    {"imdb_whole_batch", IMDB_LAYERS, {"Output"}, "binary_crossentropy", .rows = 1024},

    {"stacked_sequences", {
        {"Input", "ids", .shape = {1, {21}}, .ids = 90},
        {"Embedding", "embedding", .ids = 90, .units = 11},
        {"LSTM", "lower", .units = 19, .return_sequences = true},
        {"LSTM", "upper", .units = 7, .return_sequences = true},
        {"Dense", "tags", .units = 3, .activation = "sigmoid"}},
     {"tags"}, "binary_crossentropy", .rows = 40, .optimizers = {&rmsprop, &sgd}},

    {"relu_lstm", {
        {"Input", "ids", .shape = {1, {9}}, .ids = 50},
        {"Embedding", "embedding", .ids = 50, .units = 6},
        {"LSTM", "lstm", .units = 10, .activation = "relu"},
        {"Dense", "score", .units = 1, .activation = "sigmoid"}},
     {"score"}, "binary_crossentropy", .rows = 24, .optimizers = {&sgd_momentum}},

    {"no_bias", {
        {"Input", "ids", .shape = {1, {17}}, .ids = 60},
        {"Embedding", "embedding", .ids = 60, .units = 20},
        {"LSTM", "lstm", .units = 16, .without_bias = true},
        {"Dense", "values", .units = 2, .without_bias = true}},
     {"values"}, "mse", .rows = 32, .optimizers = {&legacy_rmsprop}},

    /* Wider than one 128-wide tile of the matrix unit. */
    {"float_inputs", {
        {"Input", "series", .shape = {2, {12, 131}}},
        {"LSTM", "lstm", .units = 50},
        {"Dense", "hidden", .units = 9, .activation = "tanh"},
        {"Dense", "values", .units = 4}},
     {"values"}, "mean_squared_error", .rows = 56,
     .optimizers = {&tf_train_momentum, &rmsprop_momentum, &legacy_momentum}},

    {"sample_weights", {
        {"Input", "ids", .shape = {1, {15}}, .ids = 70},
        {"Embedding", "embedding", .ids = 70, .units = 8},
        {"LSTM", "lstm", .units = 12},
        {"Dense", "labels", .units = 2, .activation = "sigmoid"}},
     {"labels"}, "binary_crossentropy", .rows = 48, .has_sample_weights = true,
     .optimizers = {&sgd_momentum}},

    /* Keras's order of these layers is neither that of their making nor that of their names. The dense ones
     * have one shape, so a file in the wrong order loads, and gives other predictions. */
    {"shared_layer", {
        {"Input", "ids", .shape = {1, {13}}, .ids = 40},
        {"Input", "series", .shape = {2, {6, 5}}},
        {"Embedding", "embedding", .from = "ids", .ids = 40, .units = 5},
        {"LSTM", "shared", .units = 8},
        {"Dense", "a_head", .units = 8},
        {NULL, "shared_again", .from = "series", .shares = "shared"},
        {"Dense", "middle", .units = 8, .activation = "relu"},
        {"Dense", "b_head", .units = 8}},
     {"b_head", "a_head"}, "mse", .rows = 16, .has_sample_weights = true, .optimizers = {&rmsprop}},
};
// clang-format on

const size_t case_count = sizeof cases / sizeof *cases;
