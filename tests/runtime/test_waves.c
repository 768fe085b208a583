/* Thousands of emulated cores in one process. */
#include "model/step.h"
#include "support/models.h"

enum { CORES = 2048 };

static const sentiment_sizes SIZES = {500, 8, 16, 24};

/* It has every kind of sum over rows, and one that the forward pass waits for. */
static tpk_model *make_model(void) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = 1));
    tpk_node *ids = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(SIZES.steps), .dtype = TPK_INT32));
    tpk_node *x =
        tpk_embedding(g, ids, TPK_OPTS(embedding, .input_dim = SIZES.words, .output_dim = SIZES.features));
    x = tpk_lstm(g, x, TPK_OPTS(lstm, .units = SIZES.units, .return_sequences = true));
    x = tpk_conv_1d(
        g, x, TPK_OPTS(conv_1d, .filters = 32, .kernel_size = TPK_SHAPE(3), .use_bias = TPK_SET(false)));
    x = tpk_batch_normalization(g, x, TPK_OPTS(batch_normalization, .synchronized = true));
    x = tpk_dense(g, tpk_flatten(g, x, NULL), TPK_OPTS(dense, .units = 400, .activation = "tanh"));
    x = tpk_dense(g, tpk_dropout(g, x, TPK_OPTS(dropout, .rate = 0.2)), TPK_OPTS(dense, .units = 1));
    return finish_model((started_graph){g, ids}, x);
}

static tpk_model *trained_on(int64_t cores) {
    labelled_rows reviews = make_reviews(SIZES, CORES - 3);
    tpk_model *model = make_model();
    COMPILE(model, cores, .loss = "mse", .optimizer = SGD(1), .precision = TPK_PRECISION_F32, .threads = 2);
    assert_ok(tpk_model_train_on_batch(model, DATA_OF(reviews), NULL));
    free_reviews(&reviews);
    return model;
}

static double workspace_floats(const tpk_model *model) {
    return (double)model->compiled->steps->program.schedule->arena_bytes / sizeof(float);
}

TEST(many_cores_take_the_step_of_one_without_a_gradient_for_each) {
    tpk_model *one = trained_on(1), *many = trained_on(CORES);
    for (size_t i = 0; i < tpk_model_weight_count(one); i++)
        assert_near(relative_error(weight_values(many, i), weight_values(one, i), weight_size(one, i)), 0,
                    1e-4);
    /* A gradient for each replica of a wave and each level of the tree; and activations that last longer. */
    assert_true(workspace_floats(many) <
                2 * workspace_floats(one) + (WAVE_REPLICAS + 11) * (double)tpk_model_count_params(one));
    tpk_model_free(one);
    tpk_model_free(many);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_cores_take_the_step_of_one_without_a_gradient_for_each)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
