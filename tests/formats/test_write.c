/* What a saved file holds. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "formats/samples.h"

static const float VALUES[2] = {1, 2};

static void weights_and_words_come_back(void **state) {
    keras_file sample = sample_weights(1);
    assert_ok(tpk_write_keras_file(*state, &sample));
    assert_file_holds(*state, &sample);
    const char *words[] = {"the", "", "café", "two\nlines"};
    sample.words = words;
    for (sample.word_count = 0; sample.word_count <= TPK_COUNT(words); sample.word_count++) {
        assert_ok(tpk_write_keras_file(*state, &sample));
        assert_file_holds(*state, &sample);
    }
    assert_int_equal(files_beside(*state), 1);
    tpk_arena_clear(&sample.memory);
}

static void each_container_comes_back_whole(void **state) {
    static char long_config[200000];
    memset(long_config, ' ', sizeof long_config - 1);
    for (container_kind container = CONTAINER_H5; container <= CONTAINER_KERAS; container++) {
        keras_file file = small_model(container);
        assert_ok(tpk_write_keras_file(*state, &file));
        assert_file_holds(*state, &file);
        file.model_config = file.model_config ? long_config : NULL;
        assert_ok(tpk_write_keras_file(*state, &file));
        assert_file_holds(*state, &file);
    }
    assert_fails(tpk_write_keras_file(*state, &(keras_file){.container = CONTAINER_JSON}), TPK_ERROR_ARGUMENT,
                 "can be written");
    assert_fails(tpk_write_keras_file(*state, &(keras_file){.container = CONTAINER_KERAS}),
                 TPK_ERROR_ARGUMENT, "config");
}

static void variable_10_comes_after_variable_9(void **state) {
    char names[12][12];
    stored_weight weights[12];
    for (int i = 0; i < 12; i++) {
        snprintf(names[i], sizeof names[i], "%d", i);
        weights[i] = (stored_weight){names[i], TPK_SHAPE(1), VALUES + i % 2, NULL};
    }
    const keras_file file = {
        .container = CONTAINER_WEIGHTS_H5, .layers = &(stored_layer){"", weights, 12}, .layer_count = 1};
    assert_ok(tpk_write_keras_file(*state, &file));
    assert_file_holds(*state, &file);
}

static void unusual_names_and_shapes_come_back(void **state) {
    stored_weight weights[] = {{"scalar", {0}, VALUES, NULL},
                               {"empty", TPK_SHAPE(0, 3), NULL, NULL},
                               {"größe:0", TPK_SHAPE(1, 1, 1, 1, 1, 1, 1, 2), VALUES, NULL}};
    stored_layer layers[] = {{"conv1/bn", weights, 3}, {"conv1", weights, 1}, {"model_weights", NULL, 0}};
    for (size_t count = 0; count <= TPK_COUNT(layers); count++) {
        const keras_file file = {.layers = layers, .layer_count = count};
        assert_ok(tpk_write_keras_file(*state, &file));
        assert_file_holds(*state, &file);
    }
}

static hssize_t attribute_length(hid_t object, const char *name) {
    if (H5Aexists(object, name) <= 0)
        return -1;
    const hid_t space = H5Aget_space(H5Aopen(object, name, H5P_DEFAULT));
    const hssize_t length = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    return length;
}

static void the_layout_is_that_of_keras(void **state) {
    keras_file sample = sample_weights(1);
    assert_ok(tpk_write_keras_file(*state, &sample));
    const hid_t root = edit_file(*state);
    assert_int_equal(attribute_length(root, "layer_names"), 4);
    assert_int_equal(attribute_length(root, "keras_version"), 1);
    assert_int_equal(attribute_length(root, "backend"), 1);
    assert_int_equal(attribute_length(H5Gopen2(root, "Input", H5P_DEFAULT), "weight_names"), 0);
    float bias[12];
    const hid_t dataset = H5Dopen2(root, "/LSTM/LSTM/lstm_cell/bias:0", H5P_DEFAULT);
    assert_true(H5Dread(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, bias) >= 0);
    assert_memory_equal(bias, sample.layers[2].weights[2].values, sizeof bias);
    finish_file(root);
    tpk_arena_clear(&sample.memory);
}

/* Case 24. Keras allows a part 64,512 bytes, which is 63 of these names, and splits with numpy.array_split.
 */
static void long_lists_are_split_as_keras_splits_them(void **state) {
    static const struct {
        size_t count;
        hssize_t whole, parts[4];
    } lists[] = {{63, 63, {-1, -1, -1, -1}}, {64, -1, {32, 32, -1, -1}}, {128, -1, {43, 43, 42, -1}}};
    static char names[128][1025];
    stored_layer layers[128];
    for (int i = 0; i < 128; i++) {
        snprintf(names[i], sizeof names[i], "%01024d", i);
        layers[i] = (stored_layer){names[i], NULL, 0};
    }
    for (size_t i = 0; i < TPK_COUNT(lists); i++) {
        const keras_file file = {.layers = layers, .layer_count = lists[i].count};
        assert_ok(tpk_write_keras_file(*state, &file));
        assert_file_holds(*state, &file);
        const hid_t root = edit_file(*state);
        assert_int_equal(attribute_length(root, "layer_names"), lists[i].whole);
        for (int part = 0; part < 4; part++) {
            char name[32];
            snprintf(name, sizeof name, "layer_names%d", part);
            assert_int_equal(attribute_length(root, name), lists[i].parts[part]);
        }
        finish_file(root);
    }
}

static void the_same_weights_give_the_same_bytes(void **state) {
    enum { CONTAINERS = CONTAINER_KERAS + 1 };
    void *bytes[2 * CONTAINERS];
    size_t sizes[2 * CONTAINERS];
    for (int i = 0; i < 2 * CONTAINERS; i++) {
        if (i == CONTAINERS)
            sleep(2); /* HDF5 would stamp objects with the second, and zip with the even second. */
        const keras_file file = small_model((container_kind)(i % CONTAINERS));
        assert_ok(tpk_write_keras_file(*state, &file));
        assert_ok(tpk_read_file(*state, &bytes[i], &sizes[i]));
    }
    for (int i = 0; i < CONTAINERS; i++) {
        assert_int_equal(sizes[i], sizes[i + CONTAINERS]);
        assert_memory_equal(bytes[i], bytes[i + CONTAINERS], sizes[i]);
        tpk_release(bytes[i]);
        tpk_release(bytes[i + CONTAINERS]);
    }
}

static void names_that_a_file_cannot_hold_are_refused(void **state) {
    static const struct {
        const char *name, *message;
    } refused[] = {
        {"", "cannot be a name"},
        {"/a", "cannot be a name"},
        {"a/", "cannot be a name"},
        {".", "cannot be a name"},
        {"first", "two layers"},
        {"tpukeras_vocabulary", "another use"},
        {"top_level_model_weights", "another use"},
    };
    const char *path = *state;
    for (size_t i = 0; i < TPK_COUNT(refused); i++) {
        stored_layer layers[] = {{"first", NULL, 0}, {refused[i].name, NULL, 0}};
        assert_fails(tpk_write_keras_file(path, &(keras_file){.layers = layers, .layer_count = 2}),
                     TPK_ERROR_ARGUMENT, path, refused[i].name, refused[i].message);
    }
    assert_int_equal(files_beside(path), 0);
}

static void *save_and_load(void *path) {
    stored_weight kernel = {"kernel", TPK_SHAPE(2), VALUES, NULL};
    const keras_file file = {.layers = &(stored_layer){"dense", &kernel, 1}, .layer_count = 1};
    for (int i = 0; i < 5; i++) {
        keras_file got;
        if (tpk_write_keras_file(path, &file) != TPK_OK || read_path(path, &got) != TPK_OK)
            return NULL;
        tpk_arena_clear(&got.memory);
    }
    return path;
}

static void threads_may_save_and_load_one_path(void **state) {
    pthread_t threads[4];
    void *results[4];
    for (size_t i = 0; i < TPK_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, save_and_load, *state), 0);
    for (size_t i = 0; i < TPK_COUNT(threads); i++)
        pthread_join(threads[i], &results[i]);
    for (size_t i = 0; i < TPK_COUNT(threads); i++)
        assert_non_null(results[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(weights_and_words_come_back),          FILE_TEST(unusual_names_and_shapes_come_back),
        FILE_TEST(the_layout_is_that_of_keras),          FILE_TEST(long_lists_are_split_as_keras_splits_them),
        FILE_TEST(the_same_weights_give_the_same_bytes), FILE_TEST(names_that_a_file_cannot_hold_are_refused),
        FILE_TEST(each_container_comes_back_whole),      FILE_TEST(variable_10_comes_after_variable_9),
        FILE_TEST(threads_may_save_and_load_one_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
