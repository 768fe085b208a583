/* What parity with Keras does not reach in the attention and activation layers: extremes, open lengths,
 * initial weights and refusals. */
#include <math.h>

#include "base/array.h"
#include "base/sizes.h"
#include "support/models.h"

#define HEADS(...) TPK_OPTS(multi_head_attention, .num_heads = 2, .key_dim = 3, __VA_ARGS__)

static tpk_node *input_of(tpk_graph *graph, tpk_shape shape) {
    return tpk_input(graph, TPK_OPTS(input, .shape = shape));
}

static tpk_model *model_of(tpk_graph *graph, tpk_nodes inputs, tpk_node *output) {
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(graph, TPK_OPTS(model, .inputs = inputs, .outputs = TPK_NODES(output)), &model));
    tpk_graph_free(graph);
    return model;
}

/* All weights are 1, so the values are the inputs and the score of two steps is their product. Step 0 sees
 * nothing, and step 1 only step 1. */
static void attend_blindly(double dropout, float *outputs) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *x = input_of(graph, TPK_SHAPE(2, 1)), *mask = input_of(graph, TPK_SHAPE(2, 2));
    tpk_node *y = tpk_multi_head_attention(graph, TPK_NODES(x, x),
                                           TPK_OPTS(multi_head_attention, .num_heads = 1, .key_dim = 1,
                                                    .dropout = dropout, .kernel_initializer = "ones"),
                                           TPK_OPTS(call, .attention_mask = mask));
    tpk_model *model = model_of(graph, TPK_NODES(x, mask), y);
    const float steps[] = {100, 2}, seen[] = {0, 0, 0, 1};
    const tpk_array arrays[] = {TPK_ARRAY(steps, TPK_FLOAT32, 1, 2, 1),
                                TPK_ARRAY(seen, TPK_FLOAT32, 1, 2, 2)};
    assert_ok(
        tpk_model_predict(model, TPK_DATA(.x = arrays, .x_count = 2), NULL, &(tpk_buffer){outputs, 2}, 1));
    tpk_model_free(model);
}

TEST(case_20_a_query_that_sees_no_key_gets_the_mean_value_or_with_dropout_zeros) {
    float outputs[2];
    attend_blindly(0, outputs);
    assert_near(outputs[0], 51, 0);
    assert_near(outputs[1], 2, 0);
    attend_blindly(0.5, outputs);
    assert_near(outputs[0], 0, 0);
    assert_near(outputs[1], 2, 0);
}

enum { LONGEST = 140, FEATURES = 4 };

/* With a causal mask, a longer sequence starts with the outputs of a shorter one. */
TEST(causal_attention_takes_any_length) {
    const started_graph g = start_graph(TPK_ANY, TPK_SHAPE(TPK_ANY, FEATURES));
    const tpk_call_options *causal = TPK_OPTS(call, .use_causal_mask = true);
    tpk_node *x =
        tpk_multi_head_attention(g.graph, TPK_NODES(g.input, g.input), HEADS(.value_dim = 5), causal);
    x = tpk_attention(g.graph, TPK_NODES(x, g.input), NULL, causal);
    tpk_model *model = finish_model(g, tpk_additive_attention(g.graph, TPK_NODES(x, g.input), NULL, causal));
    scramble_weights(model);
    static float steps[LONGEST * FEATURES], whole[LONGEST * FEATURES], start[LONGEST * FEATURES];
    uint64_t seed = 1;
    for (int i = 0; i < LONGEST * FEATURES; i++)
        steps[i] = next_float(&seed);
    predict_into(model, &TPK_ARRAY(steps, TPK_FLOAT32, 1, LONGEST, FEATURES), 1, whole,
                 (int64_t)LONGEST * FEATURES);
    for (int64_t length = 1; length < LONGEST; length += 33) {
        predict_into(model, &TPK_ARRAY(steps, TPK_FLOAT32, 1, length, FEATURES), 1, start, length * FEATURES);
        assert_near(relative_error(start, whole, length * FEATURES), 0, 1e-5);
    }
    tpk_model_free(model);
}

/* He's uniform limit is the root of 6 over the fan in, which is 50 and then 8 * 30. */
TEST(kernels_start_with_the_fans_of_their_projections) {
    const started_graph g = start_graph(TPK_ANY, TPK_SHAPE(3, 50));
    tpk_model *model = finish_model(
        g, tpk_multi_head_attention(g.graph, TPK_NODES(g.input, g.input),
                                    TPK_OPTS(multi_head_attention, .name = "a", .num_heads = 8, .key_dim = 30,
                                             .use_bias = TPK_SET(false), .kernel_initializer = "he_uniform"),
                                    NULL));
    assert_string_equal(weight_names(model).text,
                        "a/query/kernel a/key/kernel a/value/kernel a/attention_output/kernel");
    for (size_t i = 0; i < 4; i++) {
        float largest = 0;
        const float *values = weight_values(model, i);
        for (int64_t j = 0; j < weight_size(model, i); j++)
            largest = fmaxf(largest, fabsf(values[j]));
        assert_near(largest, sqrt(6.0 / (i < 3 ? 50 : 240)), 1e-3);
    }
    tpk_model_free(model);
}

/* The next graph is ready, with an input of the same shape. */
#define assert_refused(started, node, status, ...) \
    check_refused(__LINE__, &(started), node, status, (const char *const[]){__VA_ARGS__, NULL})

static void check_refused(int line, started_graph *started, const tpk_node *node, tpk_status status,
                          const char *const *parts) {
    assert_null(node);
    check_failure(__FILE__, line, tpk_graph_status(started->graph), status, parts);
    tpk_graph_free(started->graph);
    *started = start_graph(TPK_ANY, TPK_SHAPE(5, 4));
}

static tpk_node *self_attention(started_graph g, const tpk_multi_head_attention_options *options,
                                tpk_node *mask) {
    return tpk_multi_head_attention(g.graph, TPK_NODES(g.input, g.input), options,
                                    TPK_OPTS(call, .attention_mask = mask));
}

TEST(attention_refuses_what_does_not_fit) {
    started_graph g = start_graph(TPK_ANY, TPK_SHAPE(5, 4));
    assert_refused(g, tpk_attention(g.graph, TPK_NODES(g.input), NULL, NULL), TPK_ERROR_ARGUMENT,
                   "2 to 3 inputs");
    assert_refused(g,
                   tpk_attention(g.graph, TPK_NODES(g.input, input_of(g.graph, TPK_SHAPE(5, 3))), NULL, NULL),
                   TPK_ERROR_SHAPE, "(None, 5, 3)", "only in their number of steps");
    assert_refused(g,
                   tpk_additive_attention(
                       g.graph, TPK_NODES(g.input, g.input, input_of(g.graph, TPK_SHAPE(6, 4))), NULL, NULL),
                   TPK_ERROR_SHAPE, "a key for each value");
    assert_refused(g, tpk_attention(g.graph, TPK_NODES(input_of(g.graph, TPK_SHAPE(4)), g.input), NULL, NULL),
                   TPK_ERROR_SHAPE, "at least 3");
    assert_refused(
        g,
        tpk_attention(g.graph, TPK_NODES(g.input, g.input), TPK_OPTS(attention, .score_mode = "sum"), NULL),
        TPK_ERROR_ARGUMENT, "score_mode", "concat");
    assert_refused(
        g,
        tpk_attention(g.graph, TPK_NODES(g.input, g.input), NULL, TPK_OPTS(call, .attention_mask = g.input)),
        TPK_ERROR_ARGUMENT, "only MultiHeadAttention");
    assert_refused(g, self_attention(g, NULL, NULL), TPK_ERROR_ARGUMENT, "num_heads is 0");
    assert_refused(g, self_attention(g, HEADS(.value_dim = -1), NULL), TPK_ERROR_ARGUMENT, "value_dim is -1");
    assert_refused(g, self_attention(g, HEADS(.output_shape = TPK_SHAPE(2, 0)), NULL), TPK_ERROR_ARGUMENT,
                   "output_shape");
    assert_refused(g, self_attention(g, HEADS(.output_shape = TPK_SHAPE(1, 1, 1, 1, 1, 1, 1)), NULL),
                   TPK_ERROR_SHAPE, "more than 8 dimensions");
    assert_refused(g, self_attention(g, HEADS(.attention_axes = TPK_SHAPE(-1)), NULL), TPK_ERROR_SHAPE,
                   "features");
    assert_refused(g, self_attention(g, HEADS(.attention_axes = TPK_SHAPE(1, -2)), NULL), TPK_ERROR_ARGUMENT,
                   "twice");
    assert_refused(g, self_attention(g, HEADS(.name = "a"), g.input), TPK_ERROR_SHAPE,
                   "attention_mask has the shape (None, 5, 4)", "(None, 2, 5, 5)");
    tpk_graph_free(g.graph);
}

TEST(activation_layers_refuse_what_keras_does) {
    started_graph g = start_graph(TPK_ANY, TPK_SHAPE(5, 4));
    assert_refused(g, tpk_activation(g.graph, g.input, TPK_OPTS(activation, .activation = "sparsemax")),
                   TPK_ERROR_ARGUMENT, "sparsemax");
    assert_refused(g, tpk_relu(g.graph, g.input, TPK_OPTS(relu, .threshold = -1)), TPK_ERROR_ARGUMENT,
                   "threshold is -1");
    assert_refused(g, tpk_prelu(g.graph, g.input, TPK_OPTS(prelu, .shared_axes = TPK_SHAPE(3))),
                   TPK_ERROR_SHAPE, "shared_axes has 3");
    assert_refused(g, tpk_softmax(g.graph, g.input, TPK_OPTS(softmax, .axis = TPK_SHAPE(0))), TPK_ERROR_SHAPE,
                   "the batch");
    tpk_graph_free(g.graph);
}

/* Training fails if a gradient is not finite. */
TEST(case_20_activations_and_their_gradients_stay_finite_far_from_zero) {
    static const struct {
        const char *name;
        double low, high;
    } limits[] = {{"elu", -1, 1e4},         {"selu", -1.7580993, 10507.01},
                  {"gelu", 0, 1e4},         {"silu", 0, 1e4},
                  {"mish", 0, 1e4},         {"softplus", 0, 1e4},
                  {"log_sigmoid", -1e4, 0}, {"softsign", -0.9999, 0.9999}};
    const float x[] = {-1e4F, 1e4F}, targets[] = {0, 0};
    for (size_t i = 0; i < TPK_COUNT(limits); i++) {
        tpk_model *model = scalar_model(TPK_ANY, limits[i].name, 1);
        float y[2];
        predict_into(model, COLUMN(x, 2), 2, y, 2);
        assert_near(y[0], limits[i].low, 1e-6 * fabs(limits[i].low));
        assert_near(y[1], limits[i].high, 1e-6 * limits[i].high);
        COMPILE(model, 0, .optimizer = SGD(1e-12), .loss = "mse");
        assert_ok(
            tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(targets, 2)), NULL));
        tpk_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_20_a_query_that_sees_no_key_gets_the_mean_value_or_with_dropout_zeros),
        cmocka_unit_test(causal_attention_takes_any_length),
        cmocka_unit_test(kernels_start_with_the_fans_of_their_projections),
        cmocka_unit_test(attention_refuses_what_does_not_fit),
        cmocka_unit_test(activation_layers_refuse_what_keras_does),
        cmocka_unit_test(case_20_activations_and_their_gradients_stay_finite_far_from_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
