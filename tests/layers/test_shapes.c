/* The shapes that the noise, merging, reshaping, pooling and normalization layers give and refuse. Their
 * values are compared with Keras's in parity/. */
#include "base/array.h"
#include "support/models.h"

static tpk_graph *graph;

static int new_graph(void **state) {
    (void)state;
    tpk_graph_free(graph);
    graph = tpk_graph_new(NULL);
    return 0;
}

static int free_graph(void **state) {
    (void)state;
    tpk_graph_free(graph);
    graph = NULL;
    return 0;
}

#define INPUT(...) tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(__VA_ARGS__)))
#define LAYER(kind, x, ...) tpk_##kind(graph, x, TPK_OPTS(kind, __VA_ARGS__))

static void gives(const tpk_node *node, const char *shape) {
    assert_ok(tpk_graph_status(graph));
    const tpk_shape got = tpk_node_shape(node);
    assert_string_equal(tpk_shape_text(&got).text, shape);
}

static void refused(const tpk_node *node, tpk_status status, const char *message) {
    assert_null(node);
    assert_fails(tpk_graph_status(graph), status, "layer \"", message);
    new_graph(NULL);
}

TEST(reshaping_and_pooling_keep_what_is_known_of_a_shape) {
    gives(tpk_flatten(graph, INPUT(2, 3, 4), NULL), "(None, 24)");
    gives(tpk_flatten(graph, INPUT(TPK_ANY, 4), NULL), "(None, None)");
    gives(LAYER(reshape, INPUT(2, 6), .target_shape = TPK_SHAPE(TPK_ANY, 3)), "(None, 4, 3)");
    gives(LAYER(reshape, INPUT(TPK_ANY, 6), .target_shape = TPK_SHAPE(TPK_ANY, 3)), "(None, None, 3)");
    gives(LAYER(permute, INPUT(TPK_ANY, 3, 4), .dims = TPK_SHAPE(3, 1, 2)), "(None, 4, None, 3)");
    gives(LAYER(repeat_vector, INPUT(5), .n = 3), "(None, 3, 5)");
    gives(tpk_global_max_pooling_1d(graph, INPUT(TPK_ANY, 4), NULL), "(None, 4)");
    gives(LAYER(global_average_pooling_1d, INPUT(4, 7), .data_format = "Channels_First", .keepdims = true),
          "(None, 4, 1)");
    assert_string_equal(tpk_layer_name(tpk_node_layer(tpk_global_max_pooling_1d(graph, INPUT(2, 2), NULL))),
                        "global_max_pooling1d_1");
}

TEST(merged_shapes_broadcast_after_the_batch) {
    gives(tpk_add(graph, TPK_NODES(INPUT(4), INPUT(3, 1), INPUT(2, 1, 1)), NULL), "(None, 2, 3, 4)");
    gives(tpk_multiply(graph, TPK_NODES(INPUT(TPK_ANY, TPK_ANY), INPUT(1, 4)), NULL), "(None, None, 4)");
    gives(tpk_maximum(
              graph,
              TPK_NODES(INPUT(2), tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(2), .batch_size = 8))),
              NULL),
          "(8, 2)");
    gives(tpk_concatenate(graph, TPK_NODES(INPUT(TPK_ANY, 2), INPUT(5, 3)), NULL), "(None, 5, 5)");
    gives(LAYER(concatenate, TPK_NODES(INPUT(TPK_ANY, 2), INPUT(5, 2)), .axis = 1), "(None, None, 2)");
    gives(LAYER(dot, TPK_NODES(INPUT(4), INPUT(4)), .axes = TPK_SHAPE(-1)), "(None, 1)");
    gives(LAYER(dot, TPK_NODES(INPUT(3, 4), INPUT(5, 4, 6)), .axes = TPK_SHAPE(-1, 2)), "(None, 3, 5, 6)");
}

TEST(bad_options_are_refused) {
    const tpk_status bad = TPK_ERROR_ARGUMENT;
    refused(LAYER(dropout, INPUT(4), .rate = 1.5), bad, "rate is 1.5; it must be from 0 to 1");
    refused(LAYER(spatial_dropout_1d, INPUT(4, 2), .rate = -0.1), bad, "rate is -0.1");
    refused(LAYER(gaussian_noise, INPUT(4), .stddev = -1), bad, "stddev is -1");
    refused(LAYER(flatten, INPUT(4), .data_format = "NHWC"), bad, "channels_first");
    refused(LAYER(global_max_pooling_1d, INPUT(4, 2), .data_format = ""), bad, "data_format");
    refused(LAYER(reshape, INPUT(4), .target_shape = TPK_SHAPE(TPK_ANY, TPK_ANY)), bad,
            "more than one open size");
    refused(LAYER(reshape, INPUT(4), .target_shape = TPK_SHAPE(0, 4)), bad, "a size of target_shape is 0");
    refused(tpk_repeat_vector(graph, INPUT(4), NULL), bad, "n is 0");
    refused(tpk_subtract(graph, TPK_NODES(INPUT(4), INPUT(4), INPUT(4)), NULL), bad,
            "it takes 2 inputs, not 3");
    refused(tpk_dot(graph, TPK_NODES(INPUT(4), INPUT(4)), NULL), bad, "axes has 0 items");
    refused(LAYER(batch_normalization, INPUT(4), .momentum = TPK_SET(99)), bad, "momentum is 99");
    refused(LAYER(batch_normalization, INPUT(4), .epsilon = TPK_SET(-1)), bad, "epsilon is -1");
    refused(LAYER(layer_normalization, INPUT(4, 2), .axis = TPK_SHAPE(-1, 2)), bad, "twice");
    refused(tpk_rescaling(graph, INPUT(4), NULL), bad, "scale needs 1 to 1024 numbers");
}

TEST(shapes_that_do_not_fit_are_named) {
    const tpk_status bad = TPK_ERROR_SHAPE;
    refused(LAYER(dropout, INPUT(4, 5), .noise_shape = TPK_SHAPE(TPK_ANY, 2, 5)), bad,
            "noise_shape (None, 2, 5) does not broadcast to its input's shape (None, 4, 5)");
    refused(LAYER(dropout, INPUT(4), .noise_shape = TPK_SHAPE(32, 4)), bad, "noise_shape (32, 4)");
    refused(LAYER(dropout, INPUT(4), .noise_shape = TPK_SHAPE(1, 1, 4)), bad, "noise_shape (1, 1, 4)");
    refused(tpk_spatial_dropout_1d(graph, INPUT(4), NULL), bad,
            "it takes (batch, steps, features), but its input has the shape (None, 4)");
    refused(tpk_global_average_pooling_1d(graph, INPUT(4, 3, 2), NULL), bad, "(None, 4, 3, 2)");
    refused(LAYER(repeat_vector, INPUT(4, 2), .n = 2), bad, "it takes (batch, features)");
    refused(LAYER(reshape, INPUT(4, 3), .target_shape = TPK_SHAPE(5, TPK_ANY)), bad,
            "(None, 4, 3), whose rows do not fit the target_shape (5, None)");
    refused(LAYER(permute, INPUT(4, 3), .dims = TPK_SHAPE(1, 0)), bad, "dims is (1, 0)");
    refused(tpk_add(graph, TPK_NODES(INPUT(4, 3), INPUT(4)), NULL), bad,
            "(None, 4, 3) and (None, 4) do not broadcast");
    refused(tpk_concatenate(graph, TPK_NODES(INPUT(4, 3), INPUT(5, 3)), NULL), bad,
            "may differ only in axis -1");
    refused(LAYER(concatenate, TPK_NODES(INPUT(4), INPUT(4)), .axis = -2), bad, "axis -2 is the batch");
    refused(LAYER(dot, TPK_NODES(INPUT(4, 3), INPUT(4)), .axes = TPK_SHAPE(-1)), bad, "differ in size");
    refused(LAYER(batch_normalization, INPUT(4), .axis = 2), bad, "axis 2 is outside the shape (None, 4)");
    refused(tpk_batch_normalization(graph, INPUT(TPK_ANY), NULL), bad, "a weight's size must be known");
    refused(LAYER(rescaling, INPUT(4), .scale = TPK_NUMBERS(1, 2, 3)), bad, "its scale has 3 numbers");
}

TEST(open_sizes_are_checked_against_the_data) {
    tpk_node *a = INPUT(TPK_ANY), *b = INPUT(TPK_ANY);
    tpk_node *pairs =
        LAYER(reshape, tpk_add(graph, TPK_NODES(a, b), NULL), .target_shape = TPK_SHAPE(TPK_ANY, 2));
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(a, b), .outputs = TPK_NODES(pairs)),
                            &model));
    const float values[] = {1, 2, 3, 4};
    float sums[4];
    const tpk_buffer out = {sums, 4};
    tpk_array x[] = {TPK_ARRAY(values, TPK_FLOAT32, 1, 4), TPK_ARRAY(values, TPK_FLOAT32, 1, 3)};
    const tpk_data *data = TPK_DATA(.x = x, .x_count = 2);
    assert_fails(tpk_model_predict(model, data, NULL, &out, 1), TPK_ERROR_SHAPE, "layer \"add\"",
                 "(None, 4) and (None, 3) do not broadcast");
    x[0] = x[1];
    assert_fails(tpk_model_predict(model, data, NULL, &out, 1), TPK_ERROR_SHAPE, "layer \"reshape\"",
                 "(None, 3)");
    x[0].shape.dims[1] = 1;
    x[1].shape.dims[1] = 4;
    assert_ok(tpk_model_predict(model, data, NULL, &out, 1));
    assert_memory_equal(sums, ((float[]){2, 3, 4, 5}), sizeof sums);
    tpk_model_free(model);
}

#define IN_A_GRAPH(test) cmocka_unit_test_setup_teardown(test, new_graph, free_graph)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_GRAPH(reshaping_and_pooling_keep_what_is_known_of_a_shape),
        IN_A_GRAPH(merged_shapes_broadcast_after_the_batch),
        IN_A_GRAPH(bad_options_are_refused),
        IN_A_GRAPH(shapes_that_do_not_fit_are_named),
        IN_A_GRAPH(open_sizes_are_checked_against_the_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
