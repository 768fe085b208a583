/* The shapes that the noise, merging, reshaping, image and normalization layers give and refuse. Their
 * values are compared with Keras's in parity/. */
#include <math.h>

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
    refused(tpk_rescaling(graph, INPUT(4), NULL), bad, "scale needs one or more numbers");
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

#define SIZE(...) .kernel_size = TPK_SHAPE(__VA_ARGS__)

TEST(image_layers_have_keras_defaults) {
    tpk_node *x = INPUT(TPK_ANY, 11, 4), *steps = INPUT(11, 4);
    gives(LAYER(conv_2d, x, .filters = 6, SIZE(3), .strides = TPK_SHAPE(2)), "(None, None, 5, 6)");
    gives(LAYER(conv_2d, INPUT(4, 9, 7), .filters = 6, SIZE(3, 2), .data_format = "channels_first"),
          "(None, 6, 7, 6)");
    gives(LAYER(conv_1d, steps, .filters = 2, SIZE(3), .dilation_rate = TPK_SHAPE(2)), "(None, 7, 2)");
    gives(LAYER(depthwise_conv_1d, steps, SIZE(3), .depth_multiplier = 2), "(None, 9, 8)");
    gives(LAYER(depthwise_conv_2d, x, SIZE(3), .padding = "same"), "(None, None, 11, 4)");
    gives(LAYER(separable_conv_1d, steps, .filters = 3, SIZE(2)), "(None, 10, 3)");
    gives(LAYER(separable_conv_2d, x, .filters = 3, SIZE(2)), "(None, None, 10, 3)");
    gives(LAYER(conv_1d_transpose, steps, .filters = 3, SIZE(3), .strides = TPK_SHAPE(2)), "(None, 23, 3)");
    gives(LAYER(conv_2d_transpose, x, .filters = 3, SIZE(3), .strides = TPK_SHAPE(2), .padding = "same",
                .output_padding = TPK_SHAPE(0)),
          "(None, None, 21, 3)");
    gives(tpk_max_pooling_1d(graph, steps, NULL), "(None, 5, 4)");
    gives(tpk_max_pooling_2d(graph, x, NULL), "(None, None, 5, 4)");
    gives(LAYER(average_pooling_1d, steps, .pool_size = TPK_SHAPE(3)), "(None, 3, 4)");
    gives(LAYER(average_pooling_2d, x, .padding = "same"), "(None, None, 6, 4)");
    gives(tpk_global_average_pooling_2d(graph, x, NULL), "(None, 4)");
    gives(LAYER(global_max_pooling_2d, x, .keepdims = true), "(None, 1, 1, 4)");
    gives(tpk_zero_padding_1d(graph, steps, NULL), "(None, 13, 4)");
    gives(LAYER(zero_padding_2d, INPUT(5, 5, 1), .padding = TPK_SHAPE(1, 2)), "(None, 7, 9, 1)");
    gives(tpk_cropping_1d(graph, steps, NULL), "(None, 9, 4)");
    gives(LAYER(cropping_2d, INPUT(5, 9, 1), .cropping = TPK_SHAPE(0, 1, 2, 4)), "(None, 4, 3, 1)");
    gives(tpk_up_sampling_1d(graph, steps, NULL), "(None, 22, 4)");
    gives(tpk_up_sampling_2d(graph, x, NULL), "(None, None, 22, 4)");
    gives(LAYER(resizing, x, .height = 3, .width = 2), "(None, 3, 2, 4)");
    gives(LAYER(center_crop, x, .height = 3, .width = 2), "(None, 3, 2, 4)");
    gives(LAYER(spatial_dropout_2d, x, .rate = 0.5), "(None, None, 11, 4)");
}

TEST(image_layers_name_what_is_wrong) {
    const tpk_status bad = TPK_ERROR_ARGUMENT, unfit = TPK_ERROR_SHAPE;
    refused(LAYER(conv_2d, INPUT(5, 5, 4), .filters = 2), bad, "kernel_size has 0 sizes");
    refused(LAYER(conv_1d, INPUT(5, 4), .filters = 2, SIZE(3, 3)), bad, "kernel_size has 2 sizes");
    refused(LAYER(conv_2d, INPUT(5, 5, 4), .filters = 2, SIZE(3, 0)), bad, "kernel_size has 0;");
    refused(LAYER(conv_2d, INPUT(5, 5, 4), .filters = 2, SIZE(3), .padding = "causal"), bad, "padding");
    refused(LAYER(conv_2d, INPUT(5, 5, 4), .filters = 3, SIZE(3), .groups = 2), bad,
            "3 filters do not divide");
    refused(LAYER(conv_1d, INPUT(9, 4), .filters = 3, SIZE(3), .strides = TPK_SHAPE(2),
                  .dilation_rate = TPK_SHAPE(2)),
            bad, "cannot both");
    refused(LAYER(conv_1d, INPUT(9, 4), .filters = 3, SIZE(INT32_MAX), .dilation_rate = TPK_SHAPE(INT32_MAX)),
            bad, "dilated kernel");
    refused(LAYER(conv_1d_transpose, INPUT(5, 4), .filters = 3, SIZE(3), .output_padding = TPK_SHAPE(1)), bad,
            "below the stride");
    refused(LAYER(zero_padding_1d, INPUT(5, 4), .padding = TPK_SHAPE(1, 1, 1, 1)), bad, "4 sides");
    refused(LAYER(cropping_2d, INPUT(5, 5, 4), .cropping = TPK_SHAPE(-1)), bad, "cropping has -1");
    refused(LAYER(up_sampling_2d, INPUT(5, 5, 4), .interpolation = "cubic"), bad, "bicubic");
    refused(LAYER(resizing, INPUT(5, 5, 4), .height = 2, .width = 2, .crop_to_aspect_ratio = true,
                  .pad_to_aspect_ratio = true),
            bad, "cannot both");
    refused(LAYER(normalization, INPUT(4), .mean = TPK_NUMBERS(1)), bad, "both a mean and a variance");
    refused(LAYER(normalization, INPUT(4), .mean = TPK_NUMBERS(1), .variance = TPK_NUMBERS(-1)), bad,
            "variance has -1");
    refused(LAYER(conv_2d, INPUT(5, 5), .filters = 2, SIZE(3)), unfit, "(batch, height, width, channels)");
    refused(LAYER(conv_2d, INPUT(5, 2, 4), .filters = 2, SIZE(3)), unfit,
            "width is 2, which is too small for a window of 3");
    refused(LAYER(conv_2d, INPUT(5, 5, 3), .filters = 2, SIZE(3), .groups = 2), unfit,
            "3 channels do not divide");
    refused(LAYER(depthwise_conv_2d, INPUT(5, 5, TPK_ANY), SIZE(3)), unfit, "channels must be known");
    refused(tpk_cropping_1d(graph, INPUT(2, 4), NULL), unfit, "length is 2, so cropping 2 leaves nothing");
    refused(LAYER(up_sampling_1d, INPUT(5, 4), .size = INT32_MAX), unfit, "the most is");
    refused(LAYER(normalization, INPUT(4), .mean = TPK_NUMBERS(1, 2), .variance = TPK_NUMBERS(1)), unfit,
            "its mean has 2 numbers");
}

static tpk_model *model_of(tpk_node *x, tpk_node *y) {
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(x), .outputs = TPK_NODES(y)), &model));
    return model;
}

TEST(an_open_image_may_have_any_size_that_fits) {
    tpk_node *x = INPUT(TPK_ANY, TPK_ANY, 1);
    tpk_model *model = model_of(x, tpk_max_pooling_2d(graph, x, NULL));
    const float pixels[] = {1, 5, 2, 0, 3, 4, 8, 7};
    float largest[2];
    const tpk_buffer out = {largest, 2};
    assert_fails(
        tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(pixels, TPK_FLOAT32, 1, 1, 8, 1)), NULL, &out, 1),
        TPK_ERROR_SHAPE, "layer \"max_pooling2d\"", "height is 1");
    assert_ok(
        tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(pixels, TPK_FLOAT32, 1, 2, 4, 1)), NULL, &out, 1));
    assert_memory_equal(largest, ((float[]){5, 8}), sizeof largest);
    assert_ok(
        tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(pixels, TPK_FLOAT32, 1, 4, 2, 1)), NULL, &out, 1));
    assert_memory_equal(largest, ((float[]){5, 8}), sizeof largest);
    tpk_model_free(model);
}

/* The two features, along the middle axis, have the means 1e6 + 2 and 4, and the deviations 1 and 3. */
TEST(normalization_adapts_to_data_whole_or_in_parts) {
    const double data[2][2][2] = {{{1e6 + 1, 1e6 + 1}, {1, 7}}, {{1e6 + 3, 1e6 + 3}, {7, 1}}};
    const float normal[] = {-1, -1, -1, 1, 1, 1, 1, -1};
    const tpk_array whole = TPK_ARRAY(data, TPK_FLOAT64, 2, 2, 2);
    tpk_node *x = INPUT(2, TPK_ANY), *y = LAYER(normalization, x, .axis = TPK_SHAPE(1));
    tpk_layer *layer = tpk_node_layer(y);
    tpk_model *model = model_of(x, y);
    float got[8];
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = &whole), NULL, &(tpk_buffer){got, 8}, 1));
    assert_near(got[3], 7, 0);
    for (int parts = 1; parts <= 2; parts++) {
        for (int i = 0; i < parts; i++)
            assert_ok(tpk_normalization_adapt(layer, &TPK_ARRAY(data[i], TPK_FLOAT64, 2 / parts, 2, 2),
                                              TPK_OPTS(adapt, .accumulate = i > 0)));
        assert_fails(
            tpk_normalization_adapt(layer, &TPK_ARRAY(((float[]){1, NAN}), TPK_FLOAT32, 1, 2, 1), NULL),
            TPK_ERROR_ARGUMENT, "feature 1", "not finite");
        assert_ok(tpk_model_predict(model, TPK_DATA(.x = &whole), NULL, &(tpk_buffer){got, 8}, 1));
        assert_memory_equal(got, normal, sizeof got);
        assert_near(*weight_values(model, 2), 4, 0);
    }
    assert_fails(tpk_normalization_adapt(layer, &TPK_ARRAY(data, TPK_FLOAT64, 2, 4, 1), NULL),
                 TPK_ERROR_SHAPE, "(2, 4, 1)", "(None, 2, None)");
    assert_fails(tpk_normalization_adapt(tpk_node_layer(x), &whole, NULL), TPK_ERROR_ARGUMENT,
                 "a Normalization");
    y = LAYER(normalization, x, .scalar = true, .mean = TPK_NUMBERS(0), .variance = TPK_NUMBERS(1));
    assert_fails(tpk_normalization_adapt(tpk_node_layer(y), &whole, NULL), TPK_ERROR_STATE,
                 "cannot be adapted");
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
        IN_A_GRAPH(image_layers_have_keras_defaults),
        IN_A_GRAPH(image_layers_name_what_is_wrong),
        IN_A_GRAPH(an_open_image_may_have_any_size_that_fits),
        IN_A_GRAPH(normalization_adapts_to_data_whole_or_in_parts),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
