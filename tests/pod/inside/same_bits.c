/* Any number of ranks gives the bits of one process, and sends no more than it must. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "model/compile.h"
#include "pod/inside/inside.h"

enum { ROWS = 230, RECORDED = ROWS + 8 };

static const sentiment_sizes SIZES = {300, 16, 24, 20};

static tpk_node *embed(started_graph *start, int64_t batch, int64_t words, int64_t features) {
    start->graph = tpk_graph_new(TPK_OPTS(graph, .seed = 3));
    start->input = tpk_input(start->graph, TPK_OPTS(input, .shape = TPK_SHAPE(SIZES.steps),
                                                    .batch_size = batch, .dtype = TPK_INT32));
    return tpk_embedding(start->graph, start->input,
                         TPK_OPTS(embedding, .input_dim = words, .output_dim = features));
}

static tpk_model *score(started_graph start, tpk_node *x) {
    return finish_model(start,
                        tpk_dense(start.graph, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid")));
}

static tpk_model *recurrent(void) {
    return sentiment_model(SIZES, TPK_ANY, 3);
}

/* Its vocabulary is too large for `distinct_ids`. */
static tpk_model *bag_of_words(void) {
    started_graph start;
    tpk_node *x = embed(&start, TPK_ANY, 100000, 2);
    x = tpk_global_average_pooling_1d(start.graph, x, NULL);
    return score(start, tpk_dropout(start.graph, x, TPK_OPTS(dropout, .rate = 0.3)));
}

/* Its gradients fill more than one bucket, and its forward pass waits for sums too. */
static tpk_model *convolutional(void) {
    started_graph start;
    tpk_node *x = embed(&start, TPK_ANY, SIZES.words, 16);
    tpk_graph *g = start.graph;
    x = tpk_reshape(g, x, TPK_OPTS(reshape, .target_shape = TPK_SHAPE(4, 4, 16)));
    x = tpk_conv_2d(g, x,
                    TPK_OPTS(conv_2d, .filters = 16, .kernel_size = TPK_SHAPE(3, 3), .padding = "same"));
    x = tpk_batch_normalization(g, x, TPK_OPTS(batch_normalization, .synchronized = true));
    x = tpk_dense(g, tpk_flatten(g, x, NULL), TPK_OPTS(dense, .units = 1030, .activation = "relu"));
    return score(start, tpk_batch_normalization(g, x, NULL));
}

static tpk_model *stateful(void) {
    started_graph start;
    tpk_node *x = embed(&start, 48, SIZES.words, 8);
    return score(start, tpk_gru(start.graph, x,
                                TPK_OPTS(gru, .units = 5, .stateful = true, .recurrent_dropout = 0.2)));
}

typedef struct {
    tpk_model *(*make)(void);
    int64_t cores, batch_size;
    enum { ARRAYS, DATASET, OWN_LOOP } way;
} scenario;

typedef struct {
    tpk_model *model;
    double logs[4];
    float scores[RECORDED];
    _Atomic int64_t mapped;
} result;

static tpk_status count_row(const tpk_item *input, tpk_item *output, void *user_data) {
    ((result *)user_data)->mapped++;
    tpk_item_add(output, &tpk_item_arrays(input)[0]);
    return tpk_item_add(output, &tpk_item_arrays(input)[1]);
}

static void train_in_own_loop(tpk_model *model, const labelled_rows *reviews, int64_t batch_size) {
    labelled_rows batch = *reviews;
    for (int64_t rows = batch_size; rows > 0; rows -= batch_size / 2 + 1) {
        batch.x.shape.dims[0] = batch.y.shape.dims[0] = rows;
        assert_ok(tpk_model_compute_gradients(model, DATA_OF(batch), NULL));
        assert_ok(tpk_model_reduce_gradients(model));
        assert_ok(tpk_model_apply_gradients(model));
    }
}

/* The last batch is short enough to leave some ranks nothing but padding. */
static void run(scenario plan, int ranks, result *got) {
    labelled_rows reviews = make_reviews(SIZES, ROWS);
    tpk_dataset *rows = tpk_dataset_from_arrays((tpk_array[]){reviews.x, reviews.y}, 2, NULL);
    rows = tpk_dataset_map(tpk_dataset_shuffle(rows, 50, NULL), count_row, TPK_OPTS(map, .user_data = got));
    rows = tpk_dataset_batch(rows, plan.batch_size, NULL);
    tpk_data data = plan.way == DATASET ? *TPK_DATA(.dataset = rows) : *DATA_OF(reviews);
    const double by_class[] = {0.5, 2};
    data.class_weight = (tpk_numbers){by_class, 2};
    got->model = plan.make();
    COMPILE_ON_RANKS(got->model, ranks, plan.cores, .loss = "binary_crossentropy",
                     .metrics = TPK_NAMES("auc"), .optimizer = TPK_OPTS(optimizer, .name = "adam"),
                     .threads = ranks % 2 + 1);
    tpk_history *history = NULL;
    if (plan.way == OWN_LOOP)
        train_in_own_loop(got->model, &reviews, plan.batch_size);
    else
        assert_ok(tpk_model_fit(got->model, &data, TPK_OPTS(fit, .batch_size = plan.batch_size), &history));
    got->logs[0] = history ? tpk_logs_get(tpk_history_logs(history, 0), "loss") : 0;
    got->logs[1] = history ? tpk_logs_get(tpk_history_logs(history, 0), "auc") : 0;
    got->logs[2] = evaluated(got->model, &data, plan.batch_size, "loss");
    assert_ok(tpk_model_predict(got->model, &data, TPK_OPTS(predict, .batch_size = plan.batch_size),
                                &(tpk_buffer){got->scores, ROWS}, 1));
    tpk_history_free(history);
    tpk_dataset_free(rows);
    free_reviews(&reviews);
}

static void check(scenario plan) {
    result alone = {NULL};
    run(plan, 1, &alone);
    tpk_model *untrained = plan.make();
    assert_false(same_weights(alone.model, untrained));
    tpk_model_free(untrained);
    for (int ranks = 2; ranks <= WORLD; ranks++) {
        result together = {NULL};
        if (plan.cores % ranks != 0)
            continue;
        run(plan, ranks, &together);
        assert_true(same_weights(together.model, alone.model));
        assert_memory_equal(together.logs, alone.logs, sizeof alone.logs);
        assert_memory_equal(together.scores, alone.scores, sizeof alone.scores);
        if (plan.way == DATASET && ranks == WORLD)
            assert_in_range(together.mapped, alone.mapped / 5, alone.mapped * 3 / 10);
        tpk_model_free(together.model);
    }
    tpk_model_free(alone.model);
}

TEST(a_recurrent_model) {
    check((scenario){recurrent, 8, 112, ARRAYS});
}

TEST(ranks_whose_cores_are_several_subtrees) {
    check((scenario){recurrent, 12, 72, ARRAYS});
    check((scenario){bag_of_words, 12, 72, ARRAYS});
}

TEST(more_cores_than_a_wave_has) {
    check((scenario){recurrent, 204, 204, ARRAYS});
    check((scenario){convolutional, 72, 144, ARRAYS});
}

TEST(convolutions_and_normalization) {
    check((scenario){convolutional, 4, 112, ARRAYS});
}

TEST(a_dataset_of_which_each_rank_maps_its_share) {
    check((scenario){bag_of_words, 8, 56, DATASET});
}

TEST(states_that_last_from_step_to_step) {
    check((scenario){stateful, 12, 48, ARRAYS});
}

TEST(a_loop_of_our_own) {
    check((scenario){convolutional, 12, 48, OWN_LOOP});
}

static int64_t floats_sent_in_a_step(tpk_model *model, int ranks) {
    labelled_rows reviews = make_reviews(SIZES, 8);
    COMPILE_ON_RANKS(model, ranks, 8, .loss = "mse");
    const int64_t before = tpk_exchange_traffic(pod_of(model));
    assert_ok(tpk_model_train_on_batch(model, DATA_OF(reviews), NULL));
    const int64_t sent = tpk_exchange_traffic(pod_of(model)) - before;
    free_reviews(&reviews);
    return sent;
}

/* An all-reduce of n floats on r ranks must send 2 n (r - 1) / r from each. */
TEST(a_rank_sends_the_least_that_a_sum_needs) {
    tpk_model *model = convolutional();
    const double weights = (double)tpk_model_count_params(model);
    for (int ranks = 2; ranks <= WORLD; ranks += 2)
        assert_near((double)floats_sent_in_a_step(model, ranks) / weights, 2.0 * (ranks - 1) / ranks, 0.05);
    tpk_model_free(model);
}

TEST(an_embedding_sends_the_rows_that_were_touched) {
    tpk_model *model = bag_of_words();
    assert_in_range(floats_sent_in_a_step(model, 2), 1, 8 * SIZES.steps * 2 + 100);
    tpk_model_free(model);
}

int test_same_bits(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recurrent_model),
        cmocka_unit_test(ranks_whose_cores_are_several_subtrees),
        cmocka_unit_test(more_cores_than_a_wave_has),
        cmocka_unit_test(convolutions_and_normalization),
        cmocka_unit_test(a_dataset_of_which_each_rank_maps_its_share),
        cmocka_unit_test(states_that_last_from_step_to_step),
        cmocka_unit_test(a_loop_of_our_own),
        cmocka_unit_test(a_rank_sends_the_least_that_a_sum_needs),
        cmocka_unit_test(an_embedding_sends_the_rows_that_were_touched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
