/* What is saved for each Keras. The expected names and orders are those of its own files. */
#include "formats/spec_samples.h"

static const training_spec rmsprop = {.optimizer = {.name = "rmsprop", .momentum = TPK_SET(0.5)},
                                      .iterations = 7};

static model_spec *sample(keras_file *file) {
    model_spec *model = parse_sample(file, "2.15.0", nested_sample);
    give_weights(file, model);
    return model;
}

TEST(keras_2_has_trainable_weights_first_and_nodes_from_one) {
    keras_file source = {0}, file = {0};
    assert_ok(tpk_compose_file(sample(&source), &rmsprop, (save_target){CONTAINER_H5, 2, false}, &file));
    assert_string_equal(file.layers[1].weights[0].name, "memory/lstm_cell/kernel:0");
    assert_string_equal(file.layers[2].weights[0].name, "b/kernel:0");
    assert_string_equal(file.layers[2].weights[2].name, "a/kernel:0");
    assert_contains(file.model_config, "[[\"inner\",1,0,{}]]", "\"batch_input_shape\":[null,5,3]");
    assert_contains(file.training_config, "\"is_legacy_optimizer\":false");
    assert_int_equal(file.optimizer.weight_count, 1 + 2 * 7);
    tpk_arena_clear(&source.memory);
    tpk_arena_clear(&file.memory);
}

TEST(keras_3_has_paths_by_class_and_grouped_state) {
    static const char *const paths[] = {"",
                                        "layers/input_layer",
                                        "layers/lstm",
                                        "layers/lstm/cell",
                                        "layers/sequential",
                                        "layers/sequential/layers/dense",
                                        "layers/sequential/layers/dense_1",
                                        "layers/dense"};
    keras_file source = {0}, file = {0};
    const model_spec *model = sample(&source);
    assert_ok(tpk_compose_file(model, &rmsprop, (save_target){CONTAINER_KERAS, 3, false}, &file));
    assert_int_equal(file.layer_count, 8);
    for (size_t i = 0; i < 8; i++)
        assert_string_equal(file.layers[i].name, paths[i]);
    assert_contains(file.model_config, "\"keras_history\":[\"inner\",0,0]", "compile_config");
    assert_near(file.optimizer.weights[1].values[0], 0.001F, 0);
    assert_ptr_equal(file.optimizer.weights[3].values, model->layers[1].weights[1].slots[SLOT_VELOCITY]);
    assert_ptr_equal(file.optimizer.weights[2 + 7].values, model->layers[1].weights[0].slots[SLOT_MOMENTUM]);
    tpk_arena_clear(&source.memory);
    tpk_arena_clear(&file.memory);
}

TEST(what_is_saved_is_read_back) {
    static const save_target targets[] = {
        {CONTAINER_H5, 2, false}, {CONTAINER_H5, 3, false}, {CONTAINER_KERAS, 3, false}};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        keras_file source = {0}, file = {0};
        const model_spec *saved = sample(&source);
        assert_ok(tpk_compose_file(saved, &rmsprop, targets[i], &file));
        model_spec *model = parse_sample(&file, file.keras_version, file.model_config);
        give_weights(&file, model);
        training_spec training;
        notes none = {0};
        assert_ok(tpk_parse_training(&file, model, &training, &none));
        assert_ok(tpk_match_weights(&file, model, (match_rules){0}, &none, &none));
        assert_ok(tpk_match_optimizer(&file, model, &training, &none));
        assert_string_equal(none.text, "");
        assert_int_equal(training.iterations, 7);
        assert_memory_equal(model->outputs, saved->outputs, 2 * sizeof(tensor_ref));
        assert_memory_equal(&model->layers[2].nested->layers[2].weights[1].values,
                            &saved->layers[2].nested->layers[2].weights[1].values, 3 * sizeof(float *));
        tpk_arena_clear(&source.memory);
        tpk_arena_clear(&file.memory);
    }
}

TEST(what_the_target_computes_differently_is_refused) {
    static const char text[] = "{'class_name':'Sequential','config':[{'class_name':'Dense','config':{'name':'"
                               "d','activation':'hard_sigmoid'}}]}";
    const training_spec legacy = {.optimizer = {.name = "rmsprop", .variant = TPK_RMSPROP_KERAS_LEGACY}};
    keras_file file = {0};
    const model_spec *old = parse_sample(&file, "2.15.0", text), *recent = parse_sample(&file, "3.8.0", text);
    assert_fails(tpk_compose_file(old, &legacy, (save_target){CONTAINER_KERAS, 3, false}, &file),
                 TPK_ERROR_UNSUPPORTED, "\"d\"", "hard_sigmoid", "legacy RMSprop");
    assert_fails(tpk_compose_file(recent, NULL, (save_target){CONTAINER_H5, 2, false}, &file),
                 TPK_ERROR_UNSUPPORTED, "Keras 3's hard_sigmoid");
    assert_ok(tpk_compose_file(old, &legacy, (save_target){CONTAINER_H5, 2, false}, &file));
    assert_contains(file.model_config, "\"activation\":\"hard_sigmoid\"");
    tpk_arena_clear(&file.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keras_2_has_trainable_weights_first_and_nodes_from_one),
        cmocka_unit_test(keras_3_has_paths_by_class_and_grouped_state),
        cmocka_unit_test(what_is_saved_is_read_back),
        cmocka_unit_test(what_the_target_computes_differently_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
