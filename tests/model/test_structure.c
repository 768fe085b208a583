/* Looking into models, nesting them, cutting them and freezing their layers. */
#include <stdlib.h>
#include <string.h>

#include "support/models.h"

enum { ROWS = 16 };

/* Two inputs of three values through one Dense(2), to two outputs. */
static tpk_model *twin_model(void) {
    tpk_graph *g = tpk_graph_new(NULL);
    tpk_node *left = tpk_input(g, TPK_OPTS(input, .name = "left", .shape = TPK_SHAPE(3)));
    tpk_node *right =
        tpk_input(g, TPK_OPTS(input, .name = "right", .shape = TPK_SHAPE(3), .dtype = TPK_INT64));
    tpk_node *first = tpk_dense(g, left, TPK_OPTS(dense, .name = "twin", .units = 2));
    tpk_node *second = tpk_call(g, tpk_node_layer(first), TPK_NODES(right), NULL);
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(g,
                            TPK_OPTS(model, .name = "twins", .inputs = TPK_NODES(left, right),
                                     .outputs = TPK_NODES(first, second)),
                            &model));
    tpk_graph_free(g);
    set_weight_values(model, 0, (const float[]){1, 2, 3, 4, 5, 6});
    return model;
}

/* The sentiment model as the one layer of another. */
static tpk_model *wrap(tpk_model *inner) {
    const started_graph outer = start_graph(TPK_ANY, TPK_SHAPE(SMALL_SIZES.steps));
    return finish_model(outer, tpk_call_model(outer.graph, inner, TPK_NODES(outer.input), NULL));
}

static char *training_program(tpk_model *model) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(tpk_model_print_program(model, NULL, stream));
    assert_int_equal(fclose(stream), 0);
    return text;
}

TEST(case_33_inputs_and_outputs_are_listed) {
    tpk_model *model = twin_model();
    const tpk_nodes inputs = tpk_model_inputs(model), outputs = tpk_model_outputs(model);
    assert_int_equal(inputs.count, 2);
    assert_string_equal(tpk_layer_name(tpk_node_layer(inputs.items[1])), "right");
    assert_int_equal(tpk_node_dtype(inputs.items[1]), TPK_INT64);
    assert_int_equal(outputs.count, 2);
    const tpk_shape shape = tpk_node_shape(outputs.items[1]);
    assert_true(shape.rank == 2 && shape.dims[0] == TPK_ANY && shape.dims[1] == 2);
    assert_ptr_equal(tpk_node_inputs(outputs.items[1]).items[0], inputs.items[1]);
    assert_int_equal(tpk_model_nodes(model).count, 4);
    assert_int_equal(tpk_model_layer_count(model), 3);
    assert_string_equal(tpk_layer_class_name(tpk_model_layer(model, 2)), "Dense");
    assert_null(tpk_model_find_layer(model, "twine"));
    assert_contains(tpk_last_error(), "twine", "left, right, twin");
    tpk_model_free(model);
}

TEST(a_nested_model_has_several_inputs_and_outputs) {
    tpk_model *inner = twin_model();
    const started_graph outer = start_graph(TPK_ANY, TPK_SHAPE(3));
    tpk_node *second =
        tpk_node_output(tpk_call_model(outer.graph, inner, TPK_NODES(outer.input, outer.input), NULL), 1);
    tpk_model *model = finish_model(outer, second);
    tpk_model_free(inner);
    float scores[2];
    /* The second input is of integers, so it drops the fractions, as Keras's cast does. */
    predict_into(model, &TPK_ARRAY(((const float[]){1.5F, 0, 2.25F}), TPK_FLOAT32, 1, 3), 0, scores, 2);
    assert_near(scores[0], 1 * 1 + 2 * 5, 0);
    assert_near(scores[1], 1 * 2 + 2 * 6, 0);
    assert_string_equal(weight_names(model).text, "twins/twin/kernel twins/twin/bias");
    assert_string_equal(tpk_layer_name(tpk_model_find_layer(model, "twins/twin")), "twin");
    tpk_model_free(model);
}

TEST(a_nested_model_trains_as_it_would_alone_and_shares_its_weights) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *alone = sentiment_model(SMALL_SIZES, TPK_ANY, 1),
              *inner = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    tpk_model *outer = wrap(inner);
    float before[ROWS], after[ROWS], expected[ROWS];
    predict_into(inner, &reviews.x, 0, before, ROWS);
    for (tpk_model *model = alone; model; model = model == alone ? outer : NULL) {
        COMPILE(model, 2, .optimizer = SGD(1), .loss = "binary_crossentropy");
        assert_ok(tpk_model_train_on_batch(model, DATA_OF(reviews), NULL));
    }
    assert_true(same_weights(alone, inner));
    COMPILE(alone, 0, .loss = NULL);
    predict_into(alone, &reviews.x, 0, expected, ROWS);
    predict_into(inner, &reviews.x, 0, after, ROWS);
    assert_memory_equal(after, expected, sizeof after);
    assert_memory_not_equal(after, before, sizeof after);

    reviews.ids[3] = (int32_t)SMALL_SIZES.words;
    assert_fails(tpk_model_train_on_batch(outer, DATA_OF(reviews), NULL), TPK_ERROR_DATA, "position 3",
                 "Embedding");
    tpk_model_free(alone);
    tpk_model_free(inner);
    tpk_model_free(outer);
    free_reviews(&reviews);
}

TEST(bad_nestings_are_refused) {
    tpk_model *inner = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    started_graph outer = start_graph(TPK_ANY, TPK_SHAPE(SMALL_SIZES.steps + 1));
    assert_null(tpk_call_model(outer.graph, inner, TPK_NODES(outer.input), NULL));
    assert_fails(tpk_graph_status(outer.graph), TPK_ERROR_SHAPE, "\"Input\" has the shape");
    tpk_graph_free(outer.graph);

    outer = start_graph(TPK_ANY, TPK_SHAPE(2));
    tpk_node *computed = tpk_dense(outer.graph, outer.input, TPK_OPTS(dense, .units = SMALL_SIZES.steps));
    assert_null(tpk_call_model(outer.graph, inner, TPK_NODES(computed), NULL));
    assert_fails(tpk_graph_status(outer.graph), TPK_ERROR_UNSUPPORTED, "ids must come from an input");
    tpk_graph_free(outer.graph);

    tpk_model *wrapper = wrap(inner);
    assert_null(tpk_call_model(tpk_model_graph(inner), wrapper, tpk_model_inputs(inner), NULL));
    assert_fails(tpk_graph_status(tpk_model_graph(inner)), TPK_ERROR_ARGUMENT, "start a new graph");
    tpk_model_free(wrapper);
    tpk_model_free(inner);
}

TEST(a_cut_model_trains_a_new_head_without_gradients_for_frozen_layers) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *base = sentiment_model(SMALL_SIZES, TPK_ANY, 1),
              *untouched = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    tpk_graph *g = tpk_model_graph(base);
    tpk_layer *lstm = tpk_model_find_layer(base, "LSTM");
    tpk_node *head =
        tpk_dense(g, tpk_layer_output(lstm), TPK_OPTS(dense, .units = 1, .kernel_initializer = "zeros"));
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(g, TPK_OPTS(model, .inputs = tpk_model_inputs(base), .outputs = TPK_NODES(head)),
                            &model));
    assert_ok(tpk_layer_set_trainable(lstm, false));
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(base, "Embedding"), false));
    assert_int_equal(tpk_model_count_trainable_params(model), SMALL_SIZES.units + 1);

    COMPILE(model, 2, .loss = "mse");
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), TPK_OPTS(fit, .epochs = 2), NULL));
    assert_true(same_weights(base, untouched));
    assert_true(weight_values(model, 4)[0] != 0);
    char *frozen = training_program(model);
    assert_null(strstr(frozen, "recurrence_gradient"));
    assert_null(strstr(frozen, "LSTM/kernel/velocity"));

    assert_ok(tpk_layer_set_trainable(lstm, true));
    assert_ok(tpk_model_train_on_batch(model, DATA_OF(reviews), NULL));
    assert_memory_equal(weight_values(base, 0), weight_values(untouched, 0),
                        (size_t)weight_size(base, 0) * sizeof(float));
    assert_false(same_weights(base, untouched));
    char *thawed = training_program(model);
    assert_contains(thawed, "recurrence_gradient");
    assert_null(strstr(thawed, "scatter_add"));
    free(frozen);
    free(thawed);
    tpk_model_free(model);
    tpk_model_free(base);
    tpk_model_free(untouched);
    free_reviews(&reviews);
}

TEST(freezing_a_nested_model_freezes_its_layers) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    tpk_model *inner = sentiment_model(SMALL_SIZES, TPK_ANY, 1), *outer = wrap(inner);
    tpk_layer *nested = tpk_model_layer(outer, 1);
    assert_ptr_equal(tpk_layer_model(nested), inner);
    assert_ok(tpk_layer_set_trainable(nested, false));
    assert_false(tpk_layer_trainable(tpk_model_find_layer(inner, "LSTM")));
    COMPILE(outer, 0, .loss = "mse");
    assert_fails(tpk_model_train_on_batch(outer, DATA_OF(reviews), NULL), TPK_ERROR_STATE,
                 "no weights to train");
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(inner, "Output"), true));
    assert_true(tpk_layer_trainable(nested));
    assert_int_equal(tpk_model_count_trainable_params(outer), SMALL_SIZES.units + 1);
    tpk_model_free(inner);
    tpk_model_free(outer);
    free_reviews(&reviews);
}

TEST(only_a_plain_stack_is_sequential) {
    tpk_model *twins = twin_model(), *model = NULL;
    assert_fails(tpk_model_new(tpk_model_graph(twins),
                               TPK_OPTS(model, .inputs = tpk_model_inputs(twins),
                                        .outputs = tpk_model_outputs(twins), .sequential = true),
                               &model),
                 TPK_ERROR_ARGUMENT, "plain stack");
    tpk_model_free(twins);
}

TEST(towers_without_names_or_seeds_differ_in_both) {
    tpk_model *towers[2];
    const started_graph outer = start_graph(TPK_ANY, TPK_SHAPE(3));
    tpk_node *x = outer.input;
    for (int i = 0; i < 2; i++) {
        tpk_graph *g = tpk_graph_new(NULL);
        const started_graph inner = {g, tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(3)))};
        towers[i] = finish_model(inner, tpk_dense(g, inner.input, TPK_OPTS(dense, .units = 3)));
        x = tpk_call_model(outer.graph, towers[i], TPK_NODES(x), NULL);
    }
    tpk_model *model = finish_model(outer, x);
    assert_contains(weight_names(model).text, "functional/dense/kernel", "model/dense/kernel");
    assert_false(same_weights(towers[0], towers[1]));
    tpk_model_free(model);
    tpk_model_free(towers[0]);
    tpk_model_free(towers[1]);
}

TEST(a_graph_survives_a_mistake_and_a_new_head_may_take_the_old_name) {
    tpk_model *base = sentiment_model(SMALL_SIZES, TPK_ANY, 1), *model = NULL;
    tpk_graph *g = tpk_model_graph(base);
    for (int attempt = 0; attempt < 2; attempt++) {
        tpk_node *features = tpk_layer_output(tpk_model_find_layer(base, attempt ? "LSTM" : "lstm"));
        tpk_node *head = tpk_dense(g, features, TPK_OPTS(dense, .name = "Output", .units = 2));
        assert_int_equal(
            tpk_model_new(g, TPK_OPTS(model, .inputs = tpk_model_inputs(base), .outputs = TPK_NODES(head)),
                          &model),
            attempt ? TPK_OK : TPK_ERROR_ARGUMENT);
    }
    assert_int_equal(tpk_layer_count_params(tpk_model_find_layer(model, "Output")),
                     2 * SMALL_SIZES.units + 2);
    tpk_model_free(model);
    tpk_model_free(base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_33_inputs_and_outputs_are_listed),
        cmocka_unit_test(a_nested_model_has_several_inputs_and_outputs),
        cmocka_unit_test(a_nested_model_trains_as_it_would_alone_and_shares_its_weights),
        cmocka_unit_test(bad_nestings_are_refused),
        cmocka_unit_test(a_cut_model_trains_a_new_head_without_gradients_for_frozen_layers),
        cmocka_unit_test(freezing_a_nested_model_freezes_its_layers),
        cmocka_unit_test(only_a_plain_stack_is_sequential),
        cmocka_unit_test(towers_without_names_or_seeds_differ_in_both),
        cmocka_unit_test(a_graph_survives_a_mistake_and_a_new_head_may_take_the_old_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
