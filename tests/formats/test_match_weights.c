/* Matching a file's tensors to a model's weights. */
#include "base/array.h"
#include "formats/spec_samples.h"

static model_spec *sample(keras_file *file, const char *text) {
    model_spec *model = parse_sample(file, "2.15.0", text);
    give_weights(file, model);
    file->model_config = NULL;
    return model;
}

static const char one_lstm[] =
    "{'class_name':'Sequential','config':[{'class_name':'LSTM','config':{'name':'l'}}]}";

TEST(case_22_keras_1_gates_are_reordered_with_a_warning) {
    keras_file file = {0};
    model_spec *model = sample(&file, one_lstm);
    const tpk_shape shapes[] = {TPK_SHAPE(3, 2), TPK_SHAPE(2, 2), TPK_SHAPE(2)};
    stored_weight tensors[12];
    for (int i = 0; i < 12; i++)
        tensors[i] = counting_tensor(&file, "", shapes[i % 3], (float)(10 * i));
    file.keras_version = "1.2.2";
    file.layers = &(stored_layer){"l", tensors, 12};
    file.layer_count = 1;
    notes warnings = {0};
    assert_ok(tpk_match_weights(&file, model, (match_rules){0}, &(notes){0}, &warnings));
    const weight_spec *got = model->layers[1].weights;
    assert_memory_equal(got[0].values + 8, ((float[]){2, 3, 62, 63, 32, 33, 92, 93}), 8 * sizeof(float));
    assert_memory_equal(got[2].values, ((float[]){20, 21, 80, 81, 50, 51, 110, 111}), 8 * sizeof(float));
    assert_contains(warnings.text, "\"l\"", "hard_sigmoid");
    tpk_arena_clear(&file.memory);
}

/* The expected values are from tf_keras's preprocess_weights_for_loading. */
TEST(case_23_cudnn_weights_are_converted_without_a_warning) {
    keras_file file = {0};
    model_spec *model = sample(&file, one_lstm);
    stored_weight tensors[] = {counting_tensor(&file, "", TPK_SHAPE(3, 8), 0),
                               counting_tensor(&file, "", TPK_SHAPE(2, 8), 0),
                               counting_tensor(&file, "", TPK_SHAPE(16), 0)};
    file.keras_version = "2.1.5";
    file.layers = &(stored_layer){"l", tensors, 3};
    file.layer_count = 1;
    notes warnings = {0};
    assert_ok(tpk_match_weights(&file, model, (match_rules){0}, &(notes){0}, &warnings));
    const float kernel[] = {0, 9,  2, 11, 4, 13, 6,  15, 1,  16, 3,  18,
                            5, 20, 7, 22, 8, 17, 10, 19, 12, 21, 14, 23};
    const float recurrent[] = {0, 8, 2, 10, 4, 12, 6, 14, 1, 9, 3, 11, 5, 13, 7, 15};
    const float bias[] = {8, 10, 12, 14, 16, 18, 20, 22};
    assert_memory_equal(model->layers[1].weights[0].values, kernel, sizeof kernel);
    assert_memory_equal(model->layers[1].weights[1].values, recurrent, sizeof recurrent);
    assert_memory_equal(model->layers[1].weights[2].values, bias, sizeof bias);
    assert_int_equal(warnings.count, 0);
    tpk_arena_clear(&file.memory);
}

/* Matches the tensors to a GRU of two units on three features, and compares its three weights, end to end. */
static void check_gru(keras_file *file, stored_layer *stored, tpk_shape bias, const float *expected) {
    model_spec *model = sample(file, one_lstm);
    weight_spec *weights = model->layers[1].weights;
    model->layers[1].class_name = "GRU";
    weights[0].shape = TPK_SHAPE(3, 6);
    weights[1].shape = TPK_SHAPE(2, 6);
    weights[2].shape = bias;
    file->layers = stored;
    file->layer_count = 1;
    assert_ok(tpk_match_weights(file, model, (match_rules){0}, &(notes){0}, &(notes){0}));
    for (int i = 0; i < 3; expected += tpk_shape_elements(&weights[i++].shape))
        assert_memory_equal(weights[i].values, expected,
                            (size_t)tpk_shape_elements(&weights[i].shape) * sizeof(float));
    tpk_arena_clear(&file->memory);
}

/* Likewise. */
TEST(case_23_the_grus_of_cudnn_and_keras_1_are_converted) {
    keras_file cudnn = {0}, old = {0};
    stored_weight tensors[9] = {counting_tensor(&cudnn, "", TPK_SHAPE(3, 6), 0),
                                counting_tensor(&cudnn, "", TPK_SHAPE(2, 6), 0),
                                counting_tensor(&cudnn, "", TPK_SHAPE(12), 0)};
    check_gru(&cudnn, &(stored_layer){"l", tensors, 3}, TPK_SHAPE(2, 6),
              (const float[]){0, 7, 2,  9, 4, 11, 1, 12, 3,  14, 5, 16, 6, 13, 8, 15, 10, 17, 0, 6,  2,
                              8, 4, 10, 1, 7, 3,  9, 5,  11, 0,  1, 2,  3, 4,  5, 6,  7,  8,  9, 10, 11});
    const tpk_shape shapes[] = {TPK_SHAPE(3, 2), TPK_SHAPE(2, 2), TPK_SHAPE(2)};
    for (int i = 0; i < 9; i++)
        tensors[i] = counting_tensor(&old, "", shapes[i % 3], (float)(100 * (i - i % 3)) / 3);
    check_gru(&old, &(stored_layer){"l", tensors, 9}, TPK_SHAPE(6),
              (const float[]){0, 1, 100, 101, 200, 201, 2, 3, 102, 103, 202, 203, 4, 5, 104, 105, 204, 205,
                              0, 1, 100, 101, 200, 201, 2, 3, 102, 103, 202, 203, 0, 1, 100, 101, 200, 201});
}

TEST(mismatches_are_named_or_skipped) {
    keras_file file = {0};
    model_spec *model = sample(&file, nested_sample);
    assert_ok(tpk_compose_file(model, NULL, (save_target){CONTAINER_H5, 2, true}, &file));
    file.layers[3].weights[1].shape = TPK_SHAPE(1);
    file.layers[1].name = "other";
    notes left_out = {0}, warnings = {0};
    assert_fails(tpk_match_weights(&file, model, (match_rules){0}, &left_out, &warnings), TPK_ERROR_SHAPE,
                 "\"head\"", "bias", "(2,)", "(1,)");
    assert_ok(tpk_match_weights(&file, model, (match_rules){true, true}, &left_out, &warnings));
    assert_contains(left_out.text, "\"head\"", "\"memory\" is not in the file",
                    "\"other\" is not in the model");
    assert_null(model->layers[3].weights[0].values);
    assert_null(model->layers[1].weights[0].values);
    assert_ptr_equal(model->layers[2].nested->layers[2].weights[0].values, file.layers[2].weights[0].values);
    tpk_arena_clear(&file.memory);
}

TEST(paths_of_keras_2_14_match_but_have_no_names) {
    keras_file file = {.container = CONTAINER_KERAS};
    model_spec *model = sample(&file, one_lstm);
    stored_weight tensors[] = {counting_tensor(&file, "0", TPK_SHAPE(3, 8), 0),
                               counting_tensor(&file, "1", TPK_SHAPE(2, 8), 0),
                               counting_tensor(&file, "2", TPK_SHAPE(8), 0)};
    file.layers = (stored_layer[]){{"metrics/mean", tensors, 2},
                                   {"_layer_checkpoint_dependencies/lstm/cell", tensors, 3},
                                   {"layers/dense", tensors, 2}};
    file.layer_count = 2;
    notes none = {0};
    assert_ok(tpk_match_weights(&file, model, (match_rules){0}, &none, &none));
    assert_ptr_equal(model->layers[1].weights[2].values, tensors[2].values);
    assert_fails(tpk_match_weights(&file, model, (match_rules){.by_name = true}, &none, &none),
                 TPK_ERROR_ARGUMENT, "by name");
    file.layer_count = 3;
    assert_fails(tpk_match_weights(&file, model, (match_rules){0}, &none, &none), TPK_ERROR_SHAPE,
                 "layers/dense");
    tpk_arena_clear(&file.memory);
}

TEST(early_optimizers_follow_the_weights_names) {
    keras_file file = {0};
    model_spec *model = sample(&file, one_lstm);
    assert_ok(tpk_compose_file(model, NULL, (save_target){CONTAINER_H5, 2, true}, &file));
    const stored_weight *saved = file.layers[0].weights;
    file.optimizer = (stored_layer){"", (stored_weight[]){saved[2], saved[0], saved[1]}, 3};
    training_spec training = {.optimizer.name = "rmsprop"};
    notes warnings = {0};
    assert_ok(tpk_match_optimizer(&file, model, &training, &warnings));
    assert_contains(warnings.text, "afresh", "(8,)", "(3, 8)");
    assert_null(model->layers[1].weights[0].slots[SLOT_VELOCITY]);
    file.keras_version = "2.0.5";
    assert_ok(tpk_match_optimizer(&file, model, &training, &warnings));
    assert_ptr_equal(model->layers[1].weights[0].slots[SLOT_VELOCITY], saved[0].values);
    tpk_arena_clear(&file.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_22_keras_1_gates_are_reordered_with_a_warning),
        cmocka_unit_test(case_23_cudnn_weights_are_converted_without_a_warning),
        cmocka_unit_test(case_23_the_grus_of_cudnn_and_keras_1_are_converted),
        cmocka_unit_test(mismatches_are_named_or_skipped),
        cmocka_unit_test(paths_of_keras_2_14_match_but_have_no_names),
        cmocka_unit_test(early_optimizers_follow_the_weights_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
