/* The models. A bias that a later layer cancels is left out, since its gradient would be rounding alone. */
#include "families.h"

#include "base/sizes.h"

enum { WORDS = 12, STEPS = 6, CLASSES = 3 };

static tpk_node *dense(tpk_graph *g, tpk_node *x, int64_t units, const char *activation) {
    return tpk_dense(g, x, TPK_OPTS(dense, .units = units, .activation = activation));
}

static tpk_model *classify(started_graph started, tpk_node *x, const tpk_optimizer_options *optimizer,
                           tpk_precision precision) {
    tpk_model *model = finish_model(started, dense(started.graph, x, CLASSES, "softmax"));
    COMPILE(model, CORES, .optimizer = optimizer, .loss = "sparse_categorical_crossentropy",
            .metrics = TPK_NAMES("accuracy"), .precision = precision);
    return model;
}

static started_graph start_with_ids(void) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = 0xfedcba9876543210));
    return (started_graph){g, tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(STEPS), .dtype = TPK_INT32))};
}

static tpk_node *embed(started_graph started) {
    return tpk_embedding(started.graph, started.input,
                         TPK_OPTS(embedding, .input_dim = WORDS, .output_dim = 4, .mask_zero = true,
                                  .embeddings_initializer = "he_normal"));
}

static tpk_model *dense_layers(tpk_precision precision) {
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(6));
    tpk_graph *g = s.graph;
    tpk_node *x =
        tpk_rescaling(g, s.input, TPK_OPTS(rescaling, .scale = TPK_NUMBERS(2), .offset = TPK_NUMBERS(0.5)));
    x = tpk_gaussian_noise(g, x, TPK_OPTS(gaussian_noise, .stddev = 0.3));
    x = tpk_dense(g, x,
                  TPK_OPTS(dense, .units = 8, .activation = "gelu", .kernel_regularizer = "l2",
                           .activity_regularizer = "l1", .kernel_constraint = "unit_norm"));
    tpk_node *a = tpk_prelu(g, tpk_batch_normalization(g, x, NULL), NULL);
    tpk_node *b =
        tpk_elu(g, tpk_batch_normalization(g, x, TPK_OPTS(batch_normalization, .synchronized = true)), NULL);
    b = tpk_dropout(g, b, TPK_OPTS(dropout, .rate = 0.4));
    tpk_node *cosine = tpk_dot(g, TPK_NODES(x, a), TPK_OPTS(dot, .axes = TPK_SHAPE(1), .normalize = true));
    x = tpk_concatenate(
        g, TPK_NODES(tpk_multiply(g, TPK_NODES(a, b), NULL), tpk_maximum(g, TPK_NODES(a, b), NULL), cosine),
        NULL);
    x = tpk_repeat_vector(g, x, TPK_OPTS(repeat_vector, .n = 2));
    x = tpk_flatten(g, tpk_permute(g, x, TPK_OPTS(permute, .dims = TPK_SHAPE(2, 1))), NULL);
    return classify(s, x, TPK_OPTS(optimizer, .name = "adamw", .global_clipnorm = 0.5), precision);
}

static tpk_model *recurrent_layers(tpk_precision precision) {
    const started_graph s = start_with_ids();
    tpk_graph *g = s.graph;
    const tpk_recurrent_options *cell = TPK_OPTS(recurrent, .units = 3, .return_sequences = true);
    tpk_node *x = tpk_bidirectional(g, embed(s), TPK_OPTS(bidirectional, .cell = "lstm", .layer = cell));
    const started_graph inner = start_graph(TPK_ANY, TPK_SHAPE(6));
    tpk_model *each_step =
        finish_model(inner, tpk_dropout(inner.graph, dense(inner.graph, inner.input, 5, "tanh"),
                                        TPK_OPTS(dropout, .rate = 0.2)));
    x = tpk_time_distributed(g, x, TPK_OPTS(time_distributed, .model = each_step));
    tpk_model_free(each_step);
    x = tpk_gru(g, x, TPK_OPTS(gru, .units = 4, .recurrent_dropout = 0.3));
    return classify(s, x, TPK_OPTS(optimizer, .name = "rmsprop", .learning_rate = TPK_SET(0.01)), precision);
}

static tpk_model *stateful_layer(tpk_precision precision) {
    const started_graph s = start_graph(BATCH_ROWS, TPK_SHAPE(STEPS, 2));
    tpk_node *x =
        tpk_simple_rnn(s.graph, tpk_masking(s.graph, s.input, NULL),
                       TPK_OPTS(simple_rnn, .units = 4, .activation = "softsign", .stateful = true));
    return classify(s, x, TPK_OPTS(optimizer, .name = "adagrad", .learning_rate = TPK_SET(0.1)), precision);
}

/* A layer of one's own: x times the softmax of its product with a weight. */
static tpk_tensor *gate(tpk_custom_call *call, void *user_data) {
    (void)user_data;
    const tpk_tensor *x = tpk_custom_input(call, 0);
    const tpk_tensor *kernel =
        tpk_custom_weight(call, TPK_OPTS(custom_weight, .name = "kernel", .shape = TPK_SHAPE(4, 4)));
    return tpk_tensor_multiply(x, tpk_tensor_softmax(tpk_tensor_matmul(x, kernel), 1));
}

static tpk_model *attention_layers(tpk_precision precision) {
    const started_graph s = start_with_ids();
    tpk_graph *g = s.graph;
    tpk_node *x = embed(s);
    tpk_node *heads = tpk_multi_head_attention(g, TPK_NODES(x, x),
                                               TPK_OPTS(multi_head_attention, .num_heads = 2, .key_dim = 3,
                                                        .dropout = 0.2, .use_bias = TPK_SET(false)),
                                               TPK_OPTS(call, .use_causal_mask = true));
    x = tpk_layer_normalization(g, tpk_add(g, TPK_NODES(x, heads), NULL), NULL);
    x = tpk_attention(g, TPK_NODES(x, x), TPK_OPTS(attention, .use_scale = true), NULL);
    x = tpk_additive_attention(g, TPK_NODES(x, heads), NULL, NULL);
    x = tpk_custom(g, TPK_NODES(x), TPK_OPTS(custom, .function = gate, .supports_masking = true));
    return classify(s, tpk_global_average_pooling_1d(g, x, NULL), SGD(0.5), precision);
}

static tpk_model *image_layers(tpk_precision precision) {
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(7, 6, 2));
    tpk_graph *g = s.graph;
    tpk_node *x =
        tpk_conv_2d(g, s.input,
                    TPK_OPTS(conv_2d, .filters = 4, .kernel_size = TPK_SHAPE(3, 2), .padding = "same",
                             .dilation_rate = TPK_SHAPE(2, 1), .groups = 2, .activation = "relu"));
    x = tpk_resizing(g, x, TPK_OPTS(resizing, .height = 9, .width = 8, .interpolation = "bicubic"));
    x = tpk_max_pooling_2d(
        g, x,
        TPK_OPTS(max_pooling_2d, .pool_size = TPK_SHAPE(3), .strides = TPK_SHAPE(2), .padding = "same"));
    x = tpk_conv_2d_transpose(
        g, x,
        TPK_OPTS(conv_2d_transpose, .filters = 3, .kernel_size = TPK_SHAPE(3), .strides = TPK_SHAPE(2)));
    x = tpk_cropping_2d(g, x, TPK_OPTS(cropping_2d, .cropping = TPK_SHAPE(1)));
    x = tpk_separable_conv_2d(g, x,
                              TPK_OPTS(separable_conv_2d, .filters = 4, .kernel_size = TPK_SHAPE(2),
                                       .strides = TPK_SHAPE(2), .depth_multiplier = 2, .activation = "tanh"));
    x = tpk_zero_padding_2d(g, tpk_up_sampling_2d(g, x, NULL), NULL);
    x = tpk_average_pooling_2d(g, x,
                               TPK_OPTS(average_pooling_2d, .pool_size = TPK_SHAPE(3), .padding = "same"));
    x = tpk_global_max_pooling_2d(g, x, NULL);
    return classify(
        s, x, TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(0.1), .momentum = TPK_SET(0.9)),
        precision);
}

/* Channels come first, until the image is read as a sequence. */
static tpk_model *preprocessing_and_1d_layers(tpk_precision precision) {
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(2, 6, 5));
    tpk_graph *g = s.graph;
    const char *first = "channels_first";
    tpk_node *x =
        tpk_normalization(g, s.input,
                          TPK_OPTS(normalization, .axis = TPK_SHAPE(1), .mean = TPK_NUMBERS(0.1, -0.2),
                                   .variance = TPK_NUMBERS(0.5, 2)));
    x = tpk_depthwise_conv_2d(g, x,
                              TPK_OPTS(depthwise_conv_2d, .kernel_size = TPK_SHAPE(2), .data_format = first));
    x = tpk_center_crop(g, x, TPK_OPTS(center_crop, .height = 3, .width = 3, .data_format = first));
    x = tpk_spatial_dropout_2d(g, x, TPK_OPTS(spatial_dropout_2d, .rate = 0.2, .data_format = first));
    x = tpk_reshape(g, tpk_leaky_relu(g, x, NULL), TPK_OPTS(reshape, .target_shape = TPK_SHAPE(6, 3)));
    x = tpk_conv_1d_transpose(
        g, x,
        TPK_OPTS(conv_1d_transpose, .filters = 4, .kernel_size = TPK_SHAPE(3), .strides = TPK_SHAPE(2)));
    x = tpk_max_pooling_1d(g, x, NULL);
    x = tpk_conv_1d(g, x,
                    TPK_OPTS(conv_1d, .filters = 3, .kernel_size = TPK_SHAPE(2), .padding = "causal",
                             .activation = "tanh"));
    return classify(s, tpk_global_max_pooling_1d(g, x, NULL),
                    TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.01)), precision);
}

static tpk_model *residual_network(tpk_precision precision) {
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(4, 4, 4));
    tpk_graph *g = s.graph;
    tpk_node *x = tpk_conv_2d(g, s.input,
                              TPK_OPTS(conv_2d, .filters = 4, .kernel_size = TPK_SHAPE(3), .padding = "same",
                                       .use_bias = TPK_SET(false)));
    x = tpk_relu(g, tpk_add(g, TPK_NODES(tpk_batch_normalization(g, x, NULL), s.input), NULL), NULL);
    return classify(s, tpk_global_average_pooling_2d(g, tpk_max_pooling_2d(g, x, NULL), NULL), SGD(0.5),
                    precision);
}

static tpk_model *small_network(tpk_precision precision) {
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(STEPS, 2));
    tpk_node *x = tpk_conv_1d(
        s.graph, s.input, TPK_OPTS(conv_1d, .filters = 4, .kernel_size = TPK_SHAPE(3), .activation = "relu"));
    return classify(s, dense(s.graph, tpk_flatten(s.graph, x, NULL), 8, "relu"), SGD(0.5), precision);
}

/* The tolerances are those of the parity with Keras. bfloat16's rounding is some thirty times the first. */
static const family families[] = {
    {"dense", dense_layers, TPK_PRECISION_F32, 0, BATCH_ROWS, 1e-4, 1e-3},
    {"recurrent", recurrent_layers, TPK_PRECISION_F32, WORDS, BATCH_ROWS - 1, 1e-4, 1e-3},
    {"stateful", stateful_layer, TPK_PRECISION_F32, 0, BATCH_ROWS - 3, 1e-4, 1e-3},
    {"attention", attention_layers, TPK_PRECISION_F32, WORDS, BATCH_ROWS, 1e-4, 1e-3},
    {"image", image_layers, TPK_PRECISION_F32, 0, BATCH_ROWS, 1e-4, 1e-3},
    {"preprocessing", preprocessing_and_1d_layers, TPK_PRECISION_F32, 0, BATCH_ROWS - 2, 1e-4, 1e-3},
    {"bf16", small_network, TPK_PRECISION_BF16, 0, BATCH_ROWS, 1e-4, 1e-3},
    {"mixed_bf16", small_network, TPK_PRECISION_MIXED_BF16, 0, BATCH_ROWS, 1e-4, 1e-3},
    {"mixed_bf16_image", residual_network, TPK_PRECISION_MIXED_BF16, 0, BATCH_ROWS, 1e-4, 1e-3},
};

const family *family_at(int index) {
    return (size_t)index < TPK_COUNT(families) ? &families[index] : NULL;
}
