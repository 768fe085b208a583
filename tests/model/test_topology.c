/* Models that are more than a stack: several inputs and outputs, shared layers, and shared graphs. */
#include <stdlib.h>

#include "model/printing.h"

static tpk_node *scalar_input(tpk_graph *graph, const char *name, int64_t batch) {
    return tpk_input(graph, TPK_OPTS(input, .name = name, .shape = TPK_SHAPE(1), .batch_size = batch));
}

static tpk_node *scale(tpk_graph *graph, tpk_node *x, const char *name) {
    return tpk_dense(
        graph, x,
        TPK_OPTS(dense, .name = name, .units = 1, .use_bias = TPK_SET(false), .kernel_initializer = "ones"));
}

static tpk_model *model_between(tpk_graph *graph, tpk_nodes inputs, tpk_nodes outputs) {
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(graph, TPK_OPTS(model, .inputs = inputs, .outputs = outputs), &model));
    return model;
}

/* left = l s a and right = s b, with s = 2 and l = 3. */
static void assert_two_towers(int64_t batch, int64_t cores) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *a = scalar_input(graph, "a", batch), *b = scalar_input(graph, "b", TPK_ANY);
    tpk_node *shared = scale(graph, a, "shared"), *left = scale(graph, shared, "left");
    tpk_node *right = tpk_call(graph, tpk_node_layer(shared), TPK_NODES(b), NULL);
    tpk_model *model = model_between(graph, TPK_NODES(a, b), TPK_NODES(left, right));
    tpk_graph_free(graph);
    assert_string_equal(weight_names(model).text, "shared/kernel left/kernel");
    set_weight_values(model, 0, &(float){2});
    set_weight_values(model, 1, &(float){3});
    COMPILE(model, cores, .optimizer = SGD(0.0625), .loss = "mse", .metrics = TPK_NAMES("mse"));

    const float as[2] = {1, 2}, bs[2] = {3, 4}, left_targets[2] = {5, 10}, right_targets[2] = {7, 5};
    const tpk_array x[2] = {*COLUMN(as, 2), *COLUMN(bs, 2)},
                    y[2] = {*COLUMN(left_targets, 2), *COLUMN(right_targets, 2)};
    const tpk_data *data = TPK_DATA(.x = x, .x_count = 2, .y = y, .y_count = 2);
    float outputs[2][2];
    assert_ok(tpk_model_predict(model, data, NULL, (tpk_buffer[]){{outputs[0], 2}, {outputs[1], 2}}, 2));
    assert_near(relative_error(outputs[0], (const float[]){6, 12}, 2), 0, 0);
    assert_near(relative_error(outputs[1], (const float[]){6, 8}, 2), 0, 0);

    /* The errors are (1, 2) and (-1, 3). Over two rows, a gradient is the sum of error times slope. */
    tpk_logs *logs = NULL;
    assert_ok(tpk_model_train_on_batch(model, data, &logs));
    assert_string_equal(log_names(logs).text, "loss left_loss left_mse shared_loss shared_mse");
    assert_near(tpk_logs_get(logs, "left_loss"), 2.5, 0);
    assert_near(tpk_logs_get(logs, "shared_mse"), 5, 0);
    assert_near(tpk_logs_get(logs, "loss"), 7.5, 0);
    assert_near(*weight_values(model, 0), 2 - 0.0625 * (1 * 3 + 2 * 6 - 1 * 3 + 3 * 4), 0);
    assert_near(*weight_values(model, 1), 3 - 0.0625 * (1 * 2 + 2 * 4), 0);
    assert_fails(tpk_model_train_on_batch(model, TPK_DATA(.x = x, .y = y), NULL), TPK_ERROR_ARGUMENT,
                 "the model has 2 inputs");

    char *summary = summary_text(model);
    assert_contains(summary, "Connected to", " 1 a, b\n", " 1 shared\n", "Total params: 2 ");
    free(summary);
    tpk_logs_free(logs);
    tpk_model_free(model);
}

TEST(two_inputs_and_two_outputs_train_a_shared_layer) {
    assert_two_towers(TPK_ANY, 0);
    assert_two_towers(8, 8);
}

/* The first model holds two calls of each layer, and the second one call, given both models' rows at once.
 * The first's loss is the sum of two means, so half its rate makes the same step. */
static void check_shared_recurrent_layers(void) {
    const int64_t steps = SMALL_SIZES.steps;
    tpk_model *models[2];
    for (size_t i = 0; i < 2; i++) {
        tpk_graph *graph = tpk_graph_new(NULL);
        tpk_node *inputs[2], *outputs[2];
        for (int k = 0; k < 2; k++)
            inputs[k] = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(steps), .dtype = TPK_INT32));
        tpk_node *embedded =
            tpk_embedding(graph, inputs[0], TPK_OPTS(embedding, .input_dim = 10, .output_dim = 4));
        outputs[0] = tpk_lstm(graph, embedded, TPK_OPTS(lstm, .units = 1));
        embedded = tpk_call(graph, tpk_node_layer(embedded), TPK_NODES(inputs[1]), NULL);
        outputs[1] = tpk_call(graph, tpk_node_layer(outputs[0]), TPK_NODES(embedded), NULL);
        models[i] = model_between(graph, (tpk_nodes){inputs, 2 - i}, (tpk_nodes){outputs, 2 - i});
        tpk_graph_free(graph);
        scramble_weights(models[i]);
        COMPILE(models[i], 2, .optimizer = SGD(i ? 1 : 0.5), .loss = "mse", .precision = TPK_PRECISION_F32);
    }
    labelled_rows reviews = make_reviews(SMALL_SIZES, 16);
    const tpk_array x[2] = {TPK_ARRAY(reviews.ids, TPK_INT32, 8, steps),
                            TPK_ARRAY(reviews.ids + 8 * steps, TPK_INT32, 8, steps)};
    const tpk_array y[2] = {*COLUMN(reviews.labels, 8), *COLUMN(reviews.labels + 8, 8)};
    assert_ok(
        tpk_model_train_on_batch(models[0], TPK_DATA(.x = x, .x_count = 2, .y = y, .y_count = 2), NULL));
    assert_ok(tpk_model_train_on_batch(models[1], DATA_OF(reviews), NULL));
    for (size_t i = 0; i < 4; i++)
        assert_near(relative_error(weight_values(models[0], i), weight_values(models[1], i),
                                   weight_size(models[1], i)),
                    0, 1e-6);
    tpk_model_free(models[0]);
    tpk_model_free(models[1]);
    free_reviews(&reviews);
}

TEST(a_shared_embedding_and_lstm_sum_the_gradients_of_their_calls) {
    on_each_kernel_set(check_shared_recurrent_layers);
}

/* Keras lists layers by their distance from the outputs, farthest first, and then by the order of the
 * outputs. */
TEST(layers_are_in_the_order_of_keras_not_that_of_their_making) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *x = scalar_input(graph, "x", TPK_ANY), *near = scale(graph, x, "near");
    tpk_node *far = scale(graph, scale(graph, x, "deep"), "far");
    scale(graph, far, "unused");
    tpk_model *first = model_between(graph, TPK_NODES(x), TPK_NODES(near, far));
    tpk_model *second = model_between(graph, TPK_NODES(x), TPK_NODES(far, near));
    assert_string_equal(weight_names(first).text, "deep/kernel near/kernel far/kernel");
    assert_string_equal(weight_names(second).text, "deep/kernel far/kernel near/kernel");
    tpk_graph_free(graph);
    tpk_model_free(first);
    tpk_model_free(second);
}

TEST(models_of_one_graph_share_weights_and_outlive_each_other) {
    const float one = 1, zero = 0;
    float y = 0;
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *x = scalar_input(graph, "x", TPK_ANY), *hidden = scale(graph, x, "hidden");
    tpk_model *encoder = model_between(graph, TPK_NODES(x), TPK_NODES(hidden));
    tpk_model *whole = model_between(graph, TPK_NODES(x), TPK_NODES(scale(graph, hidden, "head")));
    tpk_graph_free(graph);
    predict_into(encoder, COLUMN(&one, 1), 0, &y, 1);
    assert_near(y, 1, 0);
    COMPILE(whole, 0, .optimizer = SGD(0.125), .loss = "mse");
    assert_ok(tpk_model_train_on_batch(whole, TPK_DATA(.x = COLUMN(&one, 1), .y = COLUMN(&zero, 1)), NULL));
    tpk_model_free(whole);
    predict_into(encoder, COLUMN(&one, 1), 0, &y, 1);
    assert_near(y, 0.75, 0);
    tpk_model_free(encoder);
}

TEST(an_input_may_be_an_output_or_go_unused) {
    const float as[3] = {1, 2, 3}, bs[3] = {4, 5, 6};
    const tpk_array x[2] = {*COLUMN(as, 3), *COLUMN(bs, 3)};
    float y[3];
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *a = scalar_input(graph, "a", TPK_ANY), *b = scalar_input(graph, "b", TPK_ANY);
    tpk_model *model = model_between(graph, TPK_NODES(a, b), TPK_NODES(b));
    COMPILE(model, 2, .loss = "mse");
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = x, .x_count = 2), TPK_OPTS(predict, .batch_size = 2),
                                &(tpk_buffer){y, 3}, 1));
    assert_near(relative_error(y, bs, 3), 0, 0);
    assert_near(evaluated(model, TPK_DATA(.x = x, .x_count = 2, .y = x), 0, "loss"), 9, 0);
    assert_fails(tpk_model_fit(model, TPK_DATA(.x = x, .x_count = 2, .y = x), NULL, NULL), TPK_ERROR_STATE,
                 "no weights");
    tpk_graph_free(graph);
    tpk_model_free(model);
}

static tpk_status refusal(tpk_graph *graph, tpk_nodes inputs, tpk_nodes outputs) {
    tpk_model *model = NULL;
    const tpk_status status =
        tpk_model_new(graph, TPK_OPTS(model, .inputs = inputs, .outputs = outputs), &model);
    assert_null(model);
    return status;
}

TEST(inputs_and_outputs_must_make_a_whole) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *a = scalar_input(graph, "a", 4), *b = scalar_input(graph, "b", 8), *y = scale(graph, a, "y");
    assert_fails(refusal(graph, TPK_NODES(b), TPK_NODES(y)), TPK_ERROR_ARGUMENT,
                 "\"y\" needs the input \"a\"");
    assert_fails(refusal(graph, TPK_NODES(y), TPK_NODES(y)), TPK_ERROR_ARGUMENT, "not from tpk_input");
    assert_fails(refusal(graph, TPK_NODES(a, a), TPK_NODES(y)), TPK_ERROR_ARGUMENT, "\"a\" twice");
    assert_fails(refusal(graph, TPK_NODES(a), TPK_NODES(NULL)), TPK_ERROR_ARGUMENT, "outputs[0] is NULL");
    assert_fails(refusal(graph, TPK_NODES(a), (tpk_nodes){0}), TPK_ERROR_ARGUMENT, "needs outputs");
    assert_fails(refusal(graph, TPK_NODES(a, b), TPK_NODES(y)), TPK_ERROR_SHAPE, "batch size of 8", "has 4");
    tpk_model_free(model_between(graph, TPK_NODES(a), TPK_NODES(y)));
    tpk_graph_free(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_inputs_and_two_outputs_train_a_shared_layer),
        cmocka_unit_test(a_shared_embedding_and_lstm_sum_the_gradients_of_their_calls),
        cmocka_unit_test(layers_are_in_the_order_of_keras_not_that_of_their_making),
        cmocka_unit_test(models_of_one_graph_share_weights_and_outlive_each_other),
        cmocka_unit_test(an_input_may_be_an_output_or_go_unused),
        cmocka_unit_test(inputs_and_outputs_must_make_a_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
