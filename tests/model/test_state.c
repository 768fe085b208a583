/* What lasts from one step to the next, where steps fail, layers freeze or models share a graph. */
#include <math.h>

#include "support/models.h"

static const float zeros[4], ones[] = {1, 1, 1, 1};

TEST(a_step_that_would_overflow_a_statistic_changes_nothing) {
    const float x[] = {1, 2, 3, 1e20F};
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(1));
    tpk_model *model = finish_model(start, tpk_batch_normalization(start.graph, start.input, NULL));
    COMPILE(model, 0, .optimizer = SGD(1), .loss = "mse");
    const tpk_data *data = TPK_DATA(.x = COLUMN(x, 4), .y = COLUMN(ones, 4));
    assert_fails(tpk_model_train_on_batch(model, data, NULL), TPK_ERROR_NUMERIC, "moving statistic");
    assert_fails(tpk_model_compute_gradients(model, data, NULL), TPK_ERROR_NUMERIC, "moving statistic");
    assert_near(weight_values(model, 3)[0], 1, 0);
    tpk_model_free(model);
}

TEST(a_huge_gradient_does_not_overflow_a_weight) {
    const float x[] = {1e19F};
    tpk_model *model = scalar_model(TPK_ANY, "linear", 0.5F);
    COMPILE(model, 0, .optimizer = SGD(100), .loss = "mse");
    assert_fails(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(x, 1), .y = COLUMN(zeros, 1)), NULL),
                 TPK_ERROR_NUMERIC, "too large");
    assert_near(weight_values(model, 0)[0], 0.5, 0);
    tpk_model_free(model);
}

TEST(freezing_drops_an_accumulated_gradient) {
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(1));
    const tpk_dense_options *unit = TPK_OPTS(dense, .units = 1, .kernel_initializer = "ones");
    tpk_node *first = tpk_dense(start.graph, start.input, unit);
    tpk_node *second = tpk_dense(start.graph, first, unit);
    tpk_model *model = finish_model(start, second);
    COMPILE(model, 0, .optimizer = TPK_OPTS(optimizer, .name = "sgd", .gradient_accumulation_steps = 2),
            .loss = "mse");
    const tpk_data *data = TPK_DATA(.x = COLUMN(ones, 4), .y = COLUMN(zeros, 4));
    const tpk_data *idle =
        TPK_DATA(.x = data->x, .y = data->y, .sample_weight = &TPK_ARRAY(zeros, TPK_FLOAT32, 4));
    for (int step = 0; step < 4; step++) {
        assert_ok(tpk_layer_set_trainable(tpk_node_layer(first), step != 1));
        assert_ok(tpk_model_train_on_batch(model, step == 0 ? data : idle, NULL));
    }
    assert_near(weight_values(model, 0)[0], 1, 0);
    assert_near(weight_values(model, 2)[0], 1 - 0.01 * 2 / 2, 1e-7);

    assert_ok(tpk_layer_set_trainable(tpk_node_layer(first), false));
    assert_ok(tpk_layer_set_trainable(tpk_node_layer(second), false));
    assert_ok(tpk_model_set_learning_rate(model, 0.25));
    assert_near(tpk_model_learning_rate(model), 0.25, 0);
    tpk_model_free(model);
}

TEST(models_of_one_graph_do_not_repeat_each_others_draws) {
    float got[2][4];
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(4));
    tpk_node *noise = tpk_gaussian_noise(start.graph, start.input, TPK_OPTS(gaussian_noise, .stddev = 1));
    noise = tpk_call(start.graph, tpk_node_layer(noise), TPK_NODES(start.input),
                     TPK_OPTS(call, .training = TPK_SET(true)));
    for (int i = 0; i < 2; i++) {
        tpk_model *model = NULL;
        assert_ok(tpk_model_new(
            start.graph, TPK_OPTS(model, .inputs = TPK_NODES(start.input), .outputs = TPK_NODES(noise)),
            &model));
        predict_into(model, &TPK_ARRAY(zeros, TPK_FLOAT32, 1, 4), 0, got[i], 4);
        tpk_model_free(model);
    }
    assert_memory_not_equal(got[0], got[1], sizeof got[0]);
    tpk_graph_free(start.graph);
}

TEST(a_stateful_layer_has_one_number_of_streams) {
    const started_graph start = start_graph(4, TPK_SHAPE(1, 1));
    tpk_node *output = tpk_lstm(start.graph, start.input, TPK_OPTS(lstm, .units = 2, .stateful = true));
    tpk_node *other = tpk_input(start.graph, TPK_OPTS(input, .shape = TPK_SHAPE(1, 1), .batch_size = 8));
    assert_null(tpk_call(start.graph, tpk_node_layer(output), TPK_NODES(other), NULL));
    assert_fails(tpk_graph_status(start.graph), TPK_ERROR_SHAPE, "each of 4 rows, but this input has 8");
    tpk_graph_free(start.graph);
}

TEST(the_cross_entropy_as_a_metric_ignores_what_the_loss_does) {
    const float x[] = {0.25F, 0.75F, 0.5F, 0.5F}, y[] = {0, -1};
    const started_graph start = start_graph(TPK_ANY, TPK_SHAPE(2));
    tpk_model *model = finish_model(start, tpk_flatten(start.graph, start.input, NULL));
    const char *name = "sparse_categorical_crossentropy";
    COMPILE(model, 0, .losses = TPK_MEASURES(TPK_OPTS(loss, .name = name, .ignore_class = TPK_SET(-1))),
            .metrics = TPK_NAMES(name));
    const tpk_data *data = TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, 2, 2), .y = COLUMN(y, 2));
    assert_near(evaluated(model, data, 0, name), log(4), 1e-6);
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_that_would_overflow_a_statistic_changes_nothing),
        cmocka_unit_test(a_huge_gradient_does_not_overflow_a_weight),
        cmocka_unit_test(freezing_drops_an_accumulated_gradient),
        cmocka_unit_test(models_of_one_graph_do_not_repeat_each_others_draws),
        cmocka_unit_test(a_stateful_layer_has_one_number_of_streams),
        cmocka_unit_test(the_cross_entropy_as_a_metric_ignores_what_the_loss_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
