/* Reading SavedModels that others published, whole and damaged. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "formats/keras_file.h"
#include "saved_model_sample.h"

#define MLP "k2.10.0_mnist_mlp_savedmodel"
#define LSTM "k2.10.0_bidirectional_lstm_savedmodel"

static path_text published(const char *name) {
    const char *shared = getenv("TPUKERAS_SHARED_DIR");
    const path_text path = join_path(join_path(shared ? shared : ".", "keras-files").text, name);
    if (!shared || access(path.text, R_OK) != 0)
        skip_without("Keras's files in $TPUKERAS_SHARED_DIR/keras-files");
    return path;
}

static keras_file read_published(const char *name) {
    keras_file file = {0};
    assert_ok(tpk_read_saved_model(published(name).text, &file));
    return file;
}

/* `crc` is Python's zlib.crc32 of the tensor that tf.train.load_checkpoint gives. */
static void assert_tensor(const stored_weight *weight, const char *name, tpk_shape shape, uint32_t crc) {
    assert_string_equal(weight->name, name);
    assert_true(tpk_shape_equal(&weight->shape, &shape));
    const uint8_t *bytes = (const uint8_t *)weight->values;
    uint32_t got = UINT32_MAX;
    for (int64_t i = 0; i < 4 * tpk_shape_elements(&shape); i++) {
        got ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            got = (got >> 1) ^ (got & 1 ? 0xedb88320U : 0);
    }
    assert_int_equal(~got, crc);
}

static void assert_group(const stored_layer *group, const char *name, size_t weight_count) {
    assert_string_equal(group->name, name);
    assert_int_equal(group->weight_count, weight_count);
}

TEST(an_mlp_reads_as_in_tensorflow) {
    keras_file file = read_published(MLP);
    assert_int_equal(file.container, CONTAINER_SAVED_MODEL);
    assert_string_equal(file.keras_version, "2.10.0");
    assert_contains(file.model_config, "{\"class_name\":\"Sequential\",\"config\":{",
                    "\"batch_input_shape\":[null,28,28]");
    assert_null(strstr(file.model_config, "shared_object_id"));
    assert_contains(file.training_config, "\"loss\":\"sparse_categorical_crossentropy\"",
                    "0.009999999776482582");
    assert_int_equal(file.layer_count, 4);
    assert_group(&file.layers[0], "flatten", 0);
    assert_group(&file.layers[1], "rescaling", 0);
    assert_group(&file.layers[2], "dense", 2);
    assert_group(&file.layers[3], "dense_1", 2);
    assert_tensor(&file.layers[2].weights[0], "dense/kernel:0", TPK_SHAPE(784, 100), 0xc71771c8);
    assert_tensor(&file.layers[2].weights[1], "dense/bias:0", TPK_SHAPE(100), 0x61aa4a45);
    assert_tensor(&file.layers[3].weights[0], "dense_1/kernel:0", TPK_SHAPE(100, 10), 0x3a4f2ad9);
    assert_tensor(&file.layers[3].weights[1], "dense_1/bias:0", TPK_SHAPE(10), 0x9c7c16a8);
    assert_int_equal(file.optimizer.weight_count, 1);
    assert_null(file.optimizer.weights[0].values);
    assert_int_equal(file.optimizer.weights[0].integers[0], 17190);
    tpk_arena_clear(&file.memory);
}

#define FORWARD "bidirectional/forward_lstm/lstm_cell_1/"
#define BACKWARD "bidirectional/backward_lstm/lstm_cell_2/"

TEST(a_bidirectional_lstm_and_its_adam_read_as_in_tensorflow) {
    keras_file file = read_published(LSTM);
    assert_int_equal(file.layer_count, 2);
    assert_group(&file.layers[0], "bidirectional", 6);
    assert_group(&file.layers[1], "dense", 2);
    const stored_weight *lstm = file.layers[0].weights, *adam = file.optimizer.weights;
    assert_tensor(&lstm[0], FORWARD "kernel:0", TPK_SHAPE(1, 256), 0x0342a4b5);
    assert_tensor(&lstm[1], FORWARD "recurrent_kernel:0", TPK_SHAPE(64, 256), 0x27346f90);
    assert_tensor(&lstm[2], FORWARD "bias:0", TPK_SHAPE(256), 0x00ea0f4e);
    assert_tensor(&lstm[3], BACKWARD "kernel:0", TPK_SHAPE(1, 256), 0x5e33e1f9);
    assert_tensor(&lstm[4], BACKWARD "recurrent_kernel:0", TPK_SHAPE(64, 256), 0x0b657995);
    assert_tensor(&lstm[5], BACKWARD "bias:0", TPK_SHAPE(256), 0x3b83b1f2);
    assert_tensor(&file.layers[1].weights[0], "dense/kernel:0", TPK_SHAPE(128, 1), 0xa0a8806b);
    assert_int_equal(file.optimizer.weight_count, 17);
    assert_int_equal(adam[0].integers[0], 300);
    assert_tensor(&adam[1], "Adam/" FORWARD "kernel/m:0", TPK_SHAPE(1, 256), 0xf1a7deb7);
    assert_tensor(&adam[8], "Adam/dense/bias/m:0", TPK_SHAPE(1), 0x6a4531c5);
    assert_tensor(&adam[9], "Adam/" FORWARD "kernel/v:0", TPK_SHAPE(1, 256), 0xe4058909);
    assert_tensor(&adam[15], "Adam/dense/kernel/v:0", TPK_SHAPE(128, 1), 0xaedd4a05);
    tpk_arena_clear(&file.memory);
}

static void assert_same_weights(const stored_layer *got, const stored_layer *expected) {
    assert_int_equal(got->weight_count, expected->weight_count);
    for (size_t i = 0; i < got->weight_count; i++) {
        const stored_weight *a = &got->weights[i], *b = &expected->weights[i];
        assert_true(tpk_shape_equal(&a->shape, &b->shape));
        const size_t count = (size_t)tpk_shape_elements(&a->shape);
        if (b->values)
            assert_memory_equal(a->values, b->values, count * sizeof(float));
        else
            assert_memory_equal(a->integers, b->integers, count * sizeof(int64_t));
    }
}

/* If it is not refused, it must have the weights of the original. */
static bool is_refused(const char *folder, const keras_file *original) {
    keras_file file = {0};
    if (tpk_read_saved_model(folder, &file) != TPK_OK) {
        assert_contains(tpk_last_error(), folder);
        return true;
    }
    assert_int_equal(file.layer_count, original->layer_count);
    for (size_t i = 0; i < file.layer_count; i++)
        assert_same_weights(&file.layers[i], &original->layers[i]);
    assert_same_weights(&file.optimizer, &original->optimizer);
    tpk_arena_clear(&file.memory);
    return false;
}

static void damage_part(const char *folder, const char *part, const keras_file *original) {
    enum { TRIALS = 60 };
    void *block = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(join_path(folder, part).text, &block, &size));
    uint8_t *bytes = block;
    uint64_t seed = size;
    int refusals = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        /* Every other trial is near the end, where the index has its footer and the shard its graph. */
        const int64_t first = trial % 2 ? (int64_t)(size - size / 32) : 0;
        const size_t at = (size_t)next_between(&seed, first, (int64_t)size - 1);
        const uint8_t bit = (uint8_t)(1U << next_between(&seed, 0, 7));
        write_model_part(folder, part, bytes, at);
        refusals += is_refused(folder, original);
        bytes[at] ^= bit;
        write_model_part(folder, part, bytes, size);
        refusals += is_refused(folder, original);
        bytes[at] ^= bit;
    }
    assert_true(refusals > TRIALS);
    write_model_part(folder, part, bytes, size);
    assert_false(is_refused(folder, original));
    tpk_release(block);
}

static void damage_model(const char *name) {
    static const char *const parts[] = {"keras_metadata.pb", "variables/variables.index",
                                        "variables/variables.data-00000-of-00001"};
    keras_file original = read_published(name);
    char *folder = make_folder();
    for (size_t i = 0; i < TPK_COUNT(parts); i++) {
        void *bytes = NULL;
        size_t size = 0;
        assert_ok(tpk_read_file(join_path(published(name).text, parts[i]).text, &bytes, &size));
        write_model_part(folder, parts[i], bytes, size);
        tpk_release(bytes);
    }
    for (size_t i = 0; i < TPK_COUNT(parts); i++)
        damage_part(folder, parts[i], &original);
    remove_folder(folder);
    tpk_arena_clear(&original.memory);
}

TEST(a_damaged_copy_gives_an_error_or_the_same_weights) {
    damage_model(MLP);
    damage_model(LSTM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_mlp_reads_as_in_tensorflow),
        cmocka_unit_test(a_bidirectional_lstm_and_its_adam_read_as_in_tensorflow),
        cmocka_unit_test(a_damaged_copy_gives_an_error_or_the_same_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
