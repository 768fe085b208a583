/* Reading the files that Keras writes, in all their variety. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "formats/samples.h"
#include "formats/seal.h"

/* As h5py reads them. */
static const struct {
    const char *name;
    size_t layers, weights;
    int64_t values;
    double absolute_sum;
} real_files[] = {
    {"k1.1.2_conv2d.h5", 10, 8, 64, 16.74257077},
    {"k1.2.2_embedding_lstm.h5", 2, 13, 308, 101.6649673},
    {"k2.0.5_mini_xception.h5", 46, 80, 58423, 9816.421032},
    {"k2.0.8_mlp_batchnorm_weights.h5", 13, 24, 4921, 585.8063802},
    {"k2.1.4_sentiment_gru.h5", 4, 6, 99713, 4829.210371},
    {"k2.1.5_cudnnlstm_weights.h5", 7, 10, 462717, 316110.9271},
    {"k2.1.6_bidirectional_lstm.h5", 6, 11, 60741, 14169.86374},
    {"k2.2.0_conv2d_two_outputs.h5", 10, 13, 6632, 463.589568},
    {"k2.2.4-tf_depthwise.h5", 14, 4, 60, 12.19201802},
    {"k2.3.1_nested_two_inputs.h5", 14, 8, 38730, 9848.96144},
    {"k2.4.0_embedding_conv1d.h5", 7, 5, 44, 20.89564327},
    {"k2.9.0_imdb_simplernn.h5", 3, 6, 8209, 330.4550969},
    {"k2.15.0_imdb_lstm.h5", 3, 6, 213301, 10454.49363},
    {"k3.10.0_lstm_three_outputs.h5", 7, 12, 124997, 7611.712617},
    {"k2.14.0_mlp.keras", 6, 10, 755, 18717.72355711},
    {"k3.8.0_bidirectional_lstm.keras", 9, 10, 38977, 2380.134302207},
    {"k3.13.0_imdb_two_lstm.keras", 7, 9, 9353, 921.7202175972},
    {"k3.13.0_mlp.weights.h5", 5, 4, 79510, 9206.763723990},
};

TEST(real_files_read_as_h5py_reads_them) {
    for (size_t row = 0; row < TPK_COUNT(real_files); row++) {
        keras_file file;
        assert_ok(read_path(shared_file(real_files[row].name).text, &file));
        size_t weights = 0;
        int64_t values = 0;
        double sum = 0;
        for (const stored_layer *layer = file.layers; layer < file.layers + file.layer_count; layer++)
            for (size_t i = 0; i < layer->weight_count; i++, weights++)
                for (int64_t j = 0; j < tpk_shape_elements(&layer->weights[i].shape); j++, values++)
                    sum += fabs((double)layer->weights[i].values[j]);
        assert_int_equal(file.layer_count, real_files[row].layers);
        assert_int_equal(weights, real_files[row].weights);
        assert_int_equal(values, real_files[row].values);
        assert_near(sum / real_files[row].absolute_sum, 1, 1e-9);
        assert_null(file.words);
        assert_file_holds(shared_file(real_files[row].name).text, &file);
        tpk_arena_clear(&file.memory);
    }
}

TEST(real_files_give_their_configs_and_optimizers) {
    static const struct {
        const char *name, *version, *group;
        size_t optimizer_weights;
        container_kind container;
    } files[] = {
        {"k2.15.0_imdb_lstm.h5", "2.15.0", "lstm", 13, CONTAINER_H5},
        {"k2.14.0_mlp.keras", "2.14.0", "_layer_checkpoint_dependencies/dense", 13, CONTAINER_KERAS},
        {"k3.8.0_bidirectional_lstm.keras", "3.8.0", "layers/bidirectional", 22, CONTAINER_KERAS},
    };
    for (size_t i = 0; i < TPK_COUNT(files); i++) {
        keras_file file;
        assert_ok(read_path(shared_file(files[i].name).text, &file));
        assert_int_equal(file.container, files[i].container);
        assert_string_equal(file.keras_version, files[i].version);
        assert_contains(file.model_config, "\"class_name\": \"Sequential\"");
        assert_int_equal(file.training_config != NULL, file.container == CONTAINER_H5);
        assert_string_equal(file.layers[1].name, files[i].group);
        assert_int_equal(file.optimizer.weight_count, files[i].optimizer_weights);
        assert_true(file.optimizer.weights[0].integers && file.optimizer.weights[0].integers[0] > 0);
        tpk_arena_clear(&file.memory);
    }
}

static void an_architecture_may_have_a_byte_order_mark(void **state) {
    static const char text[] = "\357\273\277\n{\"class_name\": \"Sequential\"}";
    for (size_t start = 0; start <= 3; start += 3) {
        assert_ok(tpk_write_file(*state, text + start, strlen(text + start)));
        assert_file_holds(*state, &(keras_file){.container = CONTAINER_JSON, .model_config = text + 3});
    }
}

TEST(weights_keep_the_order_of_their_list) {
    keras_file file;
    assert_ok(read_path(shared_file("k2.15.0_imdb_lstm.h5").text, &file));
    const stored_layer *lstm = &file.layers[1];
    assert_string_equal(lstm->name, "lstm");
    assert_string_equal(lstm->weights[0].name, "lstm/lstm_cell/kernel:0");
    assert_string_equal(tpk_shape_text(&lstm->weights[0].shape).text, "(32, 400)");
    assert_string_equal(tpk_shape_text(&lstm->weights[1].shape).text, "(100, 400)");
    assert_string_equal(tpk_shape_text(&lstm->weights[2].shape).text, "(400,)");
    tpk_arena_clear(&file.memory);
}

/* Replaces a list of three or more names by one of `width`, whole or split after its first two. */
static void relist(hid_t group, const char *const attributes[3], const char *const *names, size_t count,
                   size_t width, bool split) {
    H5Adelete(group, attributes[0]);
    set_names(group, attributes[split ? 1 : 0], width, names, split ? 2 : count);
    if (split)
        set_names(group, attributes[2], width, names + 2, count - 2);
}

static void case_24_name_lists_of_every_form_read_alike(void **state) {
    keras_file sample = sample_weights(1);
    const stored_weight *lstm = sample.layers[2].weights;
    const char *layers[] = {"Input", "Embedding", "LSTM", "Output"};
    const char *weights[] = {lstm[0].name, lstm[1].name, lstm[2].name};
    const size_t widths[] = {strlen(lstm[1].name), 100, H5T_VARIABLE};
    for (size_t form = 0; form < 2 * TPK_COUNT(widths); form++) {
        assert_ok(tpk_write_keras_file(*state, &sample));
        const hid_t root = edit_file(*state);
        relist(root, (const char *[]){"layer_names", "layer_names0", "layer_names1"}, layers, 4,
               widths[form / 2], form % 2);
        relist(H5Gopen2(root, "LSTM", H5P_DEFAULT),
               (const char *[]){"weight_names", "weight_names0", "weight_names1"}, weights, 3,
               widths[form / 2], form % 2);
        finish_file(root);
        assert_file_holds(*state, &sample);
    }
    tpk_arena_clear(&sample.memory);
}

static void assert_kernel_is(const char *path, tpk_shape shape, const float *values) {
    stored_weight kernel = {"kernel", shape, values, NULL};
    assert_file_holds(path, &(keras_file){.layers = &(stored_layer){"dense", &kernel, 1}, .layer_count = 1});
}

static void wide_floats_of_either_byte_order_are_converted(void **state) {
    /* -1.5 and 0.1, most significant byte first. */
    static const uint8_t singles[] = {0xbf, 0xc0, 0, 0, 0x3d, 0xcc, 0xcc, 0xcd};
    static const uint8_t doubles[] = {0xbf, 0xf8, 0,    0,    0,    0,    0,    0,
                                      0x3f, 0xb9, 0x99, 0x99, 0x99, 0x99, 0x99, 0x9a};
    const float expected[] = {-1.5F, 0.1F};
    const struct {
        hid_t type;
        const void *values;
    } forms[] = {
        {H5T_IEEE_F32BE, singles}, {H5T_IEEE_F64BE, doubles}, {H5T_NATIVE_DOUBLE, (double[]){-1.5, 0.1}}};
    for (size_t i = 0; i < TPK_COUNT(forms); i++) {
        const hid_t layer = start_file(*state);
        add_kernel(layer, forms[i].type, TPK_SHAPE(2), H5P_DEFAULT, forms[i].values);
        finish_file(layer);
        assert_kernel_is(*state, TPK_SHAPE(2), expected);
    }
}

static void every_float16_is_converted_exactly(void **state) {
    enum { INFINITE = 0x7c00, COUNT = 2 * (INFINITE + 1) };
    static uint8_t halves[COUNT][2];
    static float expected[COUNT];
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        for (int i = 0; i < COUNT; i++) {
            const int bits = i / 2, sign = i % 2, exponent = bits >> 10, fraction = bits & 0x3ff;
            const float finite = ldexpf((float)(exponent ? 1024 + fraction : 2 * fraction), exponent - 25);
            expected[i] = copysignf(bits == INFINITE ? INFINITY : finite, (float)(1 - 2 * sign));
            halves[i][big_endian] = (uint8_t)bits;
            halves[i][!big_endian] = (uint8_t)(sign << 7 | bits >> 8);
        }
        const hid_t half = H5Tcopy(big_endian ? H5T_IEEE_F32BE : H5T_IEEE_F32LE), layer = start_file(*state);
        H5Tset_fields(half, 15, 10, 5, 0, 10);
        H5Tset_size(half, 2);
        H5Tset_ebias(half, 15);
        add_kernel(layer, half, TPK_SHAPE(COUNT), H5P_DEFAULT, halves);
        H5Tclose(half);
        finish_file(layer);
        assert_kernel_is(*state, TPK_SHAPE(COUNT), expected);
    }
}

static void compressed_weights_may_be_far_larger_than_their_file(void **state) {
    float *values = allocate(1000000, sizeof *values);
    values[123456] = 7;
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE), layer = start_file(*state);
    H5Pset_chunk(creation, 2, (hsize_t[]){600, 1000});
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 9);
    H5Pset_fletcher32(creation);
    add_kernel(layer, H5T_NATIVE_FLOAT, TPK_SHAPE(1000, 1000), creation, values);
    H5Pclose(creation);
    finish_file(layer);
    assert_kernel_is(*state, TPK_SHAPE(1000, 1000), values);
    free(values);
}

static void a_user_block_may_come_first(void **state) {
    keras_file sample = sample_weights(1);
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_write_keras_file(*state, &sample));
    assert_ok(tpk_read_file(*state, &bytes, &size));
    size -= SEAL_BYTES;
    char *longer = allocate((int64_t)size + 1024, 1);
    memcpy(longer + 1024, bytes, size);
    assert_ok(tpk_write_file(*state, longer, size + 1024));
    assert_file_holds(*state, &sample);
    free(longer);
    tpk_release(bytes);
    tpk_arena_clear(&sample.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_files_read_as_h5py_reads_them),
        cmocka_unit_test(weights_keep_the_order_of_their_list),
        cmocka_unit_test(real_files_give_their_configs_and_optimizers),
        FILE_TEST(an_architecture_may_have_a_byte_order_mark),
        FILE_TEST(case_24_name_lists_of_every_form_read_alike),
        FILE_TEST(wide_floats_of_either_byte_order_are_converted),
        FILE_TEST(every_float16_is_converted_exactly),
        FILE_TEST(compressed_weights_may_be_far_larger_than_their_file),
        FILE_TEST(a_user_block_may_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
