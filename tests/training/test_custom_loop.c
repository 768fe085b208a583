/* Gradients taken, reduced and applied by separate calls. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/models.h"

static void take_step(tpk_model *model, const tpk_data *data, tpk_logs **logs) {
    assert_ok(tpk_model_compute_gradients(model, data, logs));
    assert_ok(tpk_model_reduce_gradients(model));
    assert_ok(tpk_model_apply_gradients(model));
}

/* A shared layer with a regularizer and a constraint, statistics, and dropout. */
static tpk_model *busy_model(void) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(SMALL_SIZES.steps));
    tpk_graph *graph = started.graph;
    tpk_node *x = tpk_embedding(
        graph, started.input,
        TPK_OPTS(embedding, .input_dim = SMALL_SIZES.words, .output_dim = 6, .mask_zero = true));
    x = tpk_dense(graph, tpk_global_average_pooling_1d(graph, x, NULL),
                  TPK_OPTS(dense, .units = 6, .activation = "tanh", .kernel_regularizer = "l2",
                           .kernel_constraint = "unit_norm"));
    tpk_layer *shared = tpk_node_layer(x);
    x = tpk_batch_normalization(graph, x, TPK_OPTS(batch_normalization, .synchronized = true));
    x = tpk_call(graph, shared, TPK_NODES(tpk_dropout(graph, x, TPK_OPTS(dropout, .rate = 0.25))), NULL);
    return finish_model(started, tpk_dense(graph, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid")));
}

static tpk_model *recurrent_model(void) {
    return sentiment_model(SMALL_SIZES, 0, 1);
}

static void assert_same_as_whole_steps(tpk_model *(*make)(void), const tpk_optimizer_options *updater,
                                       int64_t cores) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 21);
    tpk_model *models[3] = {make(), make(), make()};
    for (int i = 0; i < 3; i++) {
        scramble_weights(models[i]);
        COMPILE(models[i], cores, .optimizer = updater, .loss = "binary_crossentropy",
                .metrics = TPK_NAMES("auc"), .precision = TPK_PRECISION_F32);
    }
    for (int step = 0; step < 4; step++) {
        tpk_logs *parts = NULL, *whole = NULL;
        take_step(models[0], DATA_OF(reviews), &parts);
        assert_ok(tpk_model_train_on_batch(models[1], DATA_OF(reviews), &whole));
        assert_near(tpk_logs_get(parts, "loss"), tpk_logs_get(whole, "loss"), 1e-5);
        assert_near(tpk_logs_get(parts, "auc"), tpk_logs_get(whole, "auc"), 1e-5);
        tpk_logs_free(parts);
        tpk_logs_free(whole);
    }
    assert_int_equal(tpk_model_iterations(models[0]), tpk_model_iterations(models[1]));
    for (size_t i = 0; i < tpk_model_weight_count(models[0]); i++) {
        const int64_t count = weight_size(models[0], i);
        const double change = relative_error(weight_values(models[2], i), weight_values(models[1], i), count);
        assert_true(change > 0);
        assert_near(relative_error(weight_values(models[0], i), weight_values(models[1], i), count), 0,
                    1e-3 * change);
    }
    const uint64_t allocations = tpk_allocation_count();
    take_step(models[0], DATA_OF(reviews), NULL);
    assert_int_equal(tpk_allocation_count(), allocations);
    assert_int_equal(tpk_model_program_count(models[0]), 2);
    for (int i = 0; i < 3; i++)
        tpk_model_free(models[i]);
    free_reviews(&reviews);
}

TEST(the_three_calls_train_as_train_on_batch_does) {
    const tpk_optimizer_options *adam =
        TPK_OPTS(optimizer, .name = "adamw", .learning_rate = TPK_SET(0.02), .epsilon = TPK_SET(1e-3),
                 .global_clipnorm = 0.1, .gradient_accumulation_steps = 2,
                 .schedule = TPK_OPTS(schedule, .warmup_steps = 3));
    for (int64_t cores = 0; cores <= 6; cores += 3) {
        assert_same_as_whole_steps(recurrent_model, SGD(0.5), cores);
        assert_same_as_whole_steps(recurrent_model, adam, cores);
        assert_same_as_whole_steps(busy_model, SGD(0.5), cores);
    }
}

/* Row k is x = k + 1 with a target of 0, so at a weight of 1 its part of the gradient is 2 (k + 1)^2 / 3. */
TEST(each_replica_has_its_own_rows_gradient_and_a_share_of_the_regularizers) {
    const float x[3] = {1, 2, 3}, y[3] = {0};
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(1));
    tpk_model *model = finish_model(
        started,
        tpk_dense(started.graph, started.input,
                  TPK_OPTS(dense, .units = 1, .kernel_initializer = "ones", .kernel_regularizer = "l2")));
    COMPILE(model, 4, .optimizer = SGD(0.25), .loss = "mse");
    assert_ok(tpk_model_compute_gradients(model, TPK_DATA(.x = COLUMN(x, 3), .y = COLUMN(y, 3)), NULL));
    assert_ok(tpk_model_reduce_gradients(model));
    COMPILE(model, 4, .amend = true, .precision = TPK_PRECISION_F32);
    assert_fails(tpk_model_apply_gradients(model), TPK_ERROR_STATE, "tpk_model_compute_gradients first");
    assert_ok(tpk_model_compute_gradients(model, TPK_DATA(.x = COLUMN(x, 3), .y = COLUMN(y, 3)), NULL));
    for (int replica = 0; replica < 4; replica++) {
        tpk_array own;
        assert_ok(tpk_model_replica_gradient(model, 0, replica, &own));
        assert_near(*(const float *)own.data, (replica < 3 ? 2 * pow(replica + 1, 2) / 3 : 0) + 0.02 / 4,
                    1e-6);
    }
    tpk_buffer sum;
    assert_ok(tpk_model_reduce_gradients(model));
    assert_ok(tpk_model_gradient(model, 0, &sum));
    assert_near(sum.data[0], 28.0 / 3 + 0.02, 1e-5);
    assert_near(*weight_values(model, 0), 1, 0);
    sum.data[0] = 2;
    assert_ok(tpk_model_apply_gradients(model));
    assert_near(*weight_values(model, 0), 0.5, 0);
    tpk_model_free(model);
}

TEST(calls_out_of_order_and_bad_gradients_change_nothing) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 8);
    tpk_model *model = recurrent_model(), *twin = recurrent_model();
    tpk_buffer sum;
    tpk_array own;
    assert_fails(tpk_model_reduce_gradients(model), TPK_ERROR_STATE, "no loss");
    COMPILE(model, 2, .loss = "mse");
    assert_ok(tpk_model_compute_gradients(model, DATA_OF(reviews), NULL));
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(model, "Embedding"), false));
    assert_fails(tpk_model_reduce_gradients(model), TPK_ERROR_STATE, "tpk_model_compute_gradients first");
    assert_ok(tpk_model_compute_gradients(model, DATA_OF(reviews), NULL));
    assert_fails(tpk_model_apply_gradients(model), TPK_ERROR_STATE, "tpk_model_reduce_gradients first");
    assert_fails(tpk_model_replica_gradient(model, 0, 0, &own), TPK_ERROR_ARGUMENT, "Embedding/embeddings",
                 "not trained");
    assert_fails(tpk_model_replica_gradient(model, 1, 2, &own), TPK_ERROR_ARGUMENT, "no replica 2");
    assert_ok(tpk_model_reduce_gradients(model));
    assert_fails(tpk_model_gradient(model, 6, &sum), TPK_ERROR_ARGUMENT, "no weight 6");
    assert_ok(tpk_model_gradient(model, 2, &sum));
    assert_int_equal(sum.capacity, weight_size(model, 2));
    sum.data[1] = NAN;
    assert_fails(tpk_model_apply_gradients(model), TPK_ERROR_NUMERIC, "not finite");
    assert_true(same_weights(model, twin));
    sum.data[1] = 0;
    assert_ok(tpk_model_apply_gradients(model));
    assert_int_equal(tpk_model_iterations(model), 1);
    assert_fails(tpk_model_apply_gradients(model), TPK_ERROR_STATE, "tpk_model_compute_gradients first");
    tpk_model_free(model);
    tpk_model_free(twin);
    free_reviews(&reviews);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_calls_train_as_train_on_batch_does),
        cmocka_unit_test(each_replica_has_its_own_rows_gradient_and_a_share_of_the_regularizers),
        cmocka_unit_test(calls_out_of_order_and_bad_gradients_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
