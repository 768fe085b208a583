/* Layers' configs as versions of Keras wrote them that the parity tests cannot run. */
#include <stdio.h>

#include "support/models.h"

/* Loads a Sequential of these layers, of which the first has the input's shape. */
static tpk_status load_layers(const char *version, const char *layers, tpk_model **model) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "model.json");
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    fprintf(file, "{\"class_name\": \"Sequential\", \"keras_version\": \"%s\", \"config\": [", version);
    for (const char *at = layers; *at; at++)
        fputc(*at == '\'' ? '"' : *at, file);
    fputs("]}", file);
    fclose(file);
    const tpk_status status = tpk_model_load(path.text, NULL, model);
    remove_folder(folder);
    return status;
}

TEST(keras_1_names_the_options_of_noise_and_normalization_otherwise) {
    tpk_model *model = NULL;
    assert_ok(load_layers(
        "1.2.2",
        "{'class_name': 'GaussianNoise', 'config': {'name': 'a', 'sigma': 0.1, 'batch_input_shape': [null, "
        "1, 1]}},"
        "{'class_name': 'SpatialDropout1D', 'config': {'name': 'b', 'p': 0.5}},"
        "{'class_name': 'BatchNormalization', 'config': {'name': 'c', 'mode': 0, 'axis': -1, 'epsilon': 3,"
        " 'momentum': 0.9, 'beta_init': 'one', 'gamma_regularizer': null}}",
        &model));
    float got = 0;
    predict_into(model, &TPK_ARRAY((float[]){5}, TPK_FLOAT32, 1, 1, 1), 0, &got, 1);
    assert_near(got, 5.0 / 2 + 1, 1e-6);
    tpk_model_free(model);
}

TEST(kinds_of_batch_normalization_that_keras_3_dropped_are_refused) {
    static const char *const options[][2] = {{"'mode': 2", "mode 2"},
                                             {"'axis': [1, 2]", "axis"},
                                             {"'virtual_batch_size': 4", "virtual_batch_size 4"}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        char layer[256];
        snprintf(layer, sizeof layer,
                 "{'class_name': 'BatchNormalization', 'config': {'name': 'a', 'batch_input_shape': [null, "
                 "2, 2], %s}}",
                 options[i][0]);
        assert_fails(load_layers("2.2.4", layer, &(tpk_model *){NULL}), TPK_ERROR_UNSUPPORTED, "layer \"a\"",
                     options[i][1]);
    }
}

/* Other layers of that version have hard_sigmoid gates, which Keras 3 could not be given, and a GRU one bias.
 */
TEST(cudnn_layers_have_sigmoid_gates_and_reset_after_the_product) {
    tpk_model *model = NULL;
    assert_ok(load_layers(
        "2.2.4",
        "{'class_name': 'CuDNNGRU', 'config': {'name': 'a', 'units': 2, 'return_sequences': true,"
        " 'recurrent_initializer': 'orthogonal', 'batch_input_shape': [null, 3, 1]}},"
        "{'class_name': 'Bidirectional', 'config': {'name': 'b', 'merge_mode': 'concat', 'layer': "
        "{'class_name':"
        " 'CuDNNLSTM', 'config': {'name': 'c', 'units': 2, 'recurrent_initializer': 'orthogonal'}}}}",
        &model));
    assert_int_equal(weight_size(model, 2), 2 * 3 * 2);
    char *folder = make_folder();
    assert_ok(tpk_model_save(model, join_path(folder, "a.keras").text, NULL));
    remove_folder(folder);
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keras_1_names_the_options_of_noise_and_normalization_otherwise),
        cmocka_unit_test(kinds_of_batch_normalization_that_keras_3_dropped_are_refused),
        cmocka_unit_test(cudnn_layers_have_sigmoid_gates_and_reset_after_the_product),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
