/* Building a graph: names, shapes, and the first error. */
#include "base/array.h"
#include "support/models.h"

/* The call gave no node, and both the graph and tpk_model_new report why. Frees the graph. */
#define assert_refused(started, node, status, ...) \
    check_refused(__LINE__, started, node, status, (const char *const[]){__VA_ARGS__, NULL})

static void check_refused(int line, started_graph started, tpk_node *node, tpk_status status,
                          const char *const *parts) {
    tpk_model *model = NULL;
    assert_null(node);
    check_failure(__FILE__, line, tpk_graph_status(started.graph), status, parts);
    assert_null(tpk_dense(started.graph, started.input, TPK_OPTS(dense, .units = 1)));
    check_failure(__FILE__, line, tpk_model_new(started.graph, NULL, &model), status, parts);
    assert_null(model);
    tpk_graph_free(started.graph);
}

static started_graph flat_graph(void) {
    return start_graph(TPK_ANY, TPK_SHAPE(4));
}

TEST(case_15_an_lstm_refuses_an_input_of_rank_2) {
    const tpk_lstm_options *lstm = TPK_OPTS(lstm, .name = "reader", .units = 3);
    started_graph g = start_graph(TPK_ANY, TPK_SHAPE(500));
    assert_refused(g, tpk_lstm(g.graph, g.input, lstm), TPK_ERROR_SHAPE, "\"reader\" (LSTM)",
                   "(batch, steps, features)", "\"x\" gives (None, 500)");
    g = start_graph(128, TPK_SHAPE(500));
    assert_refused(g, tpk_lstm(g.graph, g.input, lstm), TPK_ERROR_SHAPE, "\"reader\"", "(128, 500)");
}

static void assert_node(const tpk_node *node, const char *name, const char *expected) {
    const tpk_shape shape = tpk_node_shape(node);
    assert_string_equal(tpk_layer_name(tpk_node_layer(node)), name);
    assert_string_equal(tpk_shape_text(&shape).text, expected);
}

TEST(layers_get_the_names_and_shapes_of_keras) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *x = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(7)));
    assert_node(x, "input_layer", "(None, 7)");
    x = tpk_embedding(graph, x, TPK_OPTS(embedding, .input_dim = 9, .output_dim = 4));
    assert_node(x, "embedding", "(None, 7, 4)");
    x = tpk_lstm(graph, x, TPK_OPTS(lstm, .units = 5, .return_sequences = true));
    assert_node(x, "lstm", "(None, 7, 5)");
    x = tpk_dense(graph, x, TPK_OPTS(dense, .name = "lstm_1", .units = 2));
    assert_node(x, "lstm_1", "(None, 7, 2)");
    assert_node(tpk_lstm(graph, x, TPK_OPTS(lstm, .units = 3)), "lstm_2", "(None, 3)");
    tpk_graph_free(graph);
}

TEST(bad_options_name_the_layer_and_the_option) {
    started_graph g = flat_graph();
    assert_refused(g, tpk_dense(g.graph, g.input, NULL), TPK_ERROR_ARGUMENT, "\"dense\" (Dense)",
                   "units is 0");
    g = flat_graph();
    assert_refused(g, tpk_dense(g.graph, g.input, TPK_OPTS(dense, .units = 1, .activation = "swoosh")),
                   TPK_ERROR_ARGUMENT, "activation \"swoosh\"", "relu");
    g = flat_graph();
    assert_refused(g,
                   tpk_dense(g.graph, g.input, TPK_OPTS(dense, .units = 1, .bias_initializer = "orthogonal")),
                   TPK_ERROR_ARGUMENT, "for matrices");
    g = flat_graph();
    assert_refused(g, tpk_embedding(g.graph, g.input, TPK_OPTS(embedding, .input_dim = 5, .output_dim = -2)),
                   TPK_ERROR_ARGUMENT, "output_dim is -2");
    g = flat_graph();
    assert_refused(g, tpk_dense(g.graph, g.input, &(tpk_dense_options){.units = 1}), TPK_ERROR_ARGUMENT,
                   "sizeof(tpk_dense_options)");
    g = start_graph(TPK_ANY, TPK_SHAPE(2, 2));
    assert_refused(g, tpk_lstm(g.graph, g.input, TPK_OPTS(lstm, .units = INT32_MAX)), TPK_ERROR_SHAPE,
                   "2^40");
}

TEST(names_must_be_unique_and_fit_in_a_file) {
    const char *const names[] = {"", "a/b", "."};
    for (size_t i = 0; i < 3; i++) {
        const started_graph g = flat_graph();
        assert_refused(g, tpk_dense(g.graph, g.input, TPK_OPTS(dense, .name = names[i], .units = 1)),
                       TPK_ERROR_ARGUMENT, "cannot be a name");
    }
    const started_graph g = flat_graph();
    tpk_node *twin = tpk_dense(g.graph, g.input, TPK_OPTS(dense, .name = "x", .units = 1));
    assert_fails(tpk_model_new(g.graph,
                               TPK_OPTS(model, .inputs = TPK_NODES(g.input), .outputs = TPK_NODES(twin)),
                               &(tpk_model *){NULL}),
                 TPK_ERROR_ARGUMENT, "two layers named \"x\"");
    tpk_graph_free(g.graph);
}

TEST(an_input_needs_a_shape_that_fixes_the_weights) {
    started_graph g = start_graph(TPK_ANY, TPK_SHAPE(4, TPK_ANY));
    assert_refused(g, tpk_dense(g.graph, g.input, TPK_OPTS(dense, .units = 2)), TPK_ERROR_SHAPE, "(None, 2)",
                   "must be known");
    g = start_graph(TPK_ANY, (tpk_shape){0});
    assert_refused(g, g.input, TPK_ERROR_SHAPE, "shape has 0 dimensions");
    g = start_graph(-2, TPK_SHAPE(4));
    assert_refused(g, g.input, TPK_ERROR_ARGUMENT, "batch_size is -2");
}

TEST(an_embedding_needs_ids_that_can_be_checked) {
    started_graph g = flat_graph();
    tpk_node *computed = tpk_dense(g.graph, g.input, TPK_OPTS(dense, .units = 2));
    assert_refused(g, tpk_embedding(g.graph, computed, TPK_OPTS(embedding, .input_dim = 5, .output_dim = 2)),
                   TPK_ERROR_UNSUPPORTED, "must come from an input");
    g = flat_graph();
    assert_refused(
        g, tpk_embedding(g.graph, g.input, TPK_OPTS(embedding, .input_dim = 1 << 25, .output_dim = 2)),
        TPK_ERROR_ARGUMENT, "an integer dtype");
}

TEST(a_second_call_must_fit_the_weights_of_the_first) {
    const started_graph g = flat_graph();
    tpk_node *x = tpk_dense(g.graph, g.input, TPK_OPTS(dense, .units = 2));
    assert_refused(g, tpk_call(g.graph, tpk_node_layer(x), TPK_NODES(x), NULL), TPK_ERROR_SHAPE, "(4, 2)",
                   "(2, 2)");
}

TEST(nulls_and_nodes_of_other_graphs_are_refused) {
    const started_graph other = flat_graph();
    started_graph g = flat_graph();
    assert_refused(g, tpk_dense(g.graph, other.input, TPK_OPTS(dense, .units = 1)), TPK_ERROR_ARGUMENT,
                   "another graph");
    g = flat_graph();
    assert_refused(g, tpk_dense(g.graph, NULL, TPK_OPTS(dense, .units = 1)), TPK_ERROR_ARGUMENT,
                   "input is NULL", "return_state");
    g = flat_graph();
    assert_refused(g, tpk_call(g.graph, NULL, TPK_NODES(g.input), NULL), TPK_ERROR_ARGUMENT, "needs a layer");
    g = flat_graph();
    assert_refused(g, tpk_call(g.graph, tpk_node_layer(g.input), TPK_NODES(g.input), NULL),
                   TPK_ERROR_ARGUMENT, "an input cannot be called");
    assert_refused((started_graph){0}, tpk_input(NULL, NULL), TPK_ERROR_MEMORY, "the graph is NULL");
    assert_null(tpk_layer_name(tpk_node_layer(NULL)));
    assert_int_equal(tpk_node_shape(NULL).rank, 0);
    tpk_graph_free(other.graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_15_an_lstm_refuses_an_input_of_rank_2),
        cmocka_unit_test(layers_get_the_names_and_shapes_of_keras),
        cmocka_unit_test(bad_options_name_the_layer_and_the_option),
        cmocka_unit_test(names_must_be_unique_and_fit_in_a_file),
        cmocka_unit_test(an_input_needs_a_shape_that_fixes_the_weights),
        cmocka_unit_test(an_embedding_needs_ids_that_can_be_checked),
        cmocka_unit_test(a_second_call_must_fit_the_weights_of_the_first),
        cmocka_unit_test(nulls_and_nodes_of_other_graphs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
