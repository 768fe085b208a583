/* Weights and HDF5 files for the tests of formats/. */
#include "formats/samples.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sizes.h"

int set_up_path(void **state) {
    char *folder = make_folder();
    *state = strdup(join_path(folder, "weights.h5").text);
    free(folder);
    return *state ? 0 : -1;
}

int tear_down_path(void **state) {
    *strrchr(*state, '/') = '\0';
    remove_folder(*state);
    return 0;
}

int files_beside(const char *path) {
    path_text folder = join_path(path, "");
    *strrchr(folder.text, '/') = '\0';
    *strrchr(folder.text, '/') = '\0';
    DIR *entries = opendir(folder.text);
    if (!entries)
        fail_test("cannot list %s", folder.text);
    int count = -2; /* "." and ".." */
    while (readdir(entries))
        count++;
    closedir(entries);
    return count;
}

static void *copy_into(arena *memory, const void *items, size_t count, size_t size) {
    void *copy = tpk_arena_allocate(memory, count, size);
    if (!copy)
        fail_test("out of memory");
    return count ? memcpy(copy, items, count * size) : copy;
}

keras_file sample_weights(uint64_t seed) {
    stored_weight embedding[] = {{"Embedding/embeddings:0", TPK_SHAPE(1000, 16), NULL, NULL}};
    stored_weight lstm[] = {{"LSTM/lstm_cell/kernel:0", TPK_SHAPE(16, 12), NULL, NULL},
                            {"LSTM/lstm_cell/recurrent_kernel:0", TPK_SHAPE(3, 12), NULL, NULL},
                            {"LSTM/lstm_cell/bias:0", TPK_SHAPE(12), NULL, NULL}};
    stored_weight output[] = {{"Output/kernel:0", TPK_SHAPE(3, 1), NULL, NULL},
                              {"Output/bias:0", TPK_SHAPE(1), NULL, NULL}};
    const stored_layer layers[] = {
        {"Input", NULL, 0}, {"Embedding", embedding, 1}, {"LSTM", lstm, 3}, {"Output", output, 2}};

    keras_file file = {.layer_count = TPK_COUNT(layers)};
    file.layers = copy_into(&file.memory, layers, file.layer_count, sizeof *layers);
    for (stored_layer *layer = file.layers; layer < file.layers + file.layer_count; layer++) {
        layer->weights = copy_into(&file.memory, layer->weights, layer->weight_count, sizeof *layer->weights);
        for (size_t i = 0; i < layer->weight_count; i++) {
            const size_t count = (size_t)tpk_shape_elements(&layer->weights[i].shape);
            float *values = allocate((int64_t)count, sizeof *values);
            for (size_t j = 0; j < count; j++)
                values[j] = next_float(&seed);
            layer->weights[i].values = copy_into(&file.memory, values, count, sizeof *values);
            free(values);
        }
    }
    return file;
}

keras_file small_model(container_kind container) {
    static const float values[] = {1, -2, 0.5F, 4, 5, 6};
    static const int64_t steps = (INT64_C(1) << 53) + 1; /* No float or double holds it. */
    static stored_weight weights[] = {{"0", {2, {2, 2}}, values, NULL}, {"1", {1, {2}}, values + 4, NULL}};
    static stored_weight slots[] = {{"0", {0}, NULL, &steps}, {"1", {1, {2}}, values + 1, NULL}};
    static stored_layer listed[] = {{"input", NULL, 0}, {"dense", weights, 2}};
    static stored_layer paths[] = {{"", NULL, 0}, {"layers/dense", weights, 2}};
    static const char *words[] = {"the", "café"};
    const bool is_h5 = container == CONTAINER_H5;
    return (keras_file){.container = container,
                        .keras_version = is_h5 ? "2.13.1" : "3.4.0",
                        .model_config = container == CONTAINER_WEIGHTS_H5 ? NULL : "{\"name\": \"größe\"}",
                        .training_config = is_h5 ? "{\"loss\": \"mse\"}" : NULL,
                        .layers = is_h5 ? listed : paths,
                        .layer_count = 2,
                        .optimizer = {"optimizer", slots, 2},
                        .words = words,
                        .word_count = 2};
}

tpk_status read_path(const char *path, keras_file *file) {
    return tpk_read_keras_file((file_source){.name = path, .path = path}, (read_limits){0}, file);
}

static void assert_same_weights(const stored_layer *got, const stored_layer *expected) {
    assert_int_equal(got->weight_count, expected->weight_count);
    for (size_t i = 0; i < expected->weight_count; i++) {
        const stored_weight *a = &got->weights[i], *b = &expected->weights[i];
        assert_string_equal(a->name, b->name);
        assert_string_equal(tpk_shape_text(&a->shape).text, tpk_shape_text(&b->shape).text);
        const size_t count = (size_t)tpk_shape_elements(&b->shape);
        assert_true(b->integers ? a->integers && !a->values : a->values && !a->integers);
        if (b->integers)
            assert_memory_equal(a->integers, b->integers, count * sizeof(int64_t));
        else
            assert_memory_equal(a->values, b->values, count * sizeof(float));
    }
}

static void assert_same_text(const char *got, const char *expected) {
    assert_string_equal(got ? got : "(none)", expected ? expected : "(none)");
}

void assert_same_file(const keras_file *got, const keras_file *expected) {
    assert_int_equal(got->container, expected->container);
    if (expected->keras_version)
        assert_same_text(got->keras_version, expected->keras_version);
    assert_same_text(got->model_config, expected->model_config);
    assert_same_text(got->training_config, expected->training_config);
    assert_int_equal(got->layer_count, expected->layer_count);
    for (size_t i = 0; i < expected->layer_count; i++) {
        assert_string_equal(got->layers[i].name, expected->layers[i].name);
        assert_same_weights(&got->layers[i], &expected->layers[i]);
    }
    assert_same_weights(&got->optimizer, &expected->optimizer);
    assert_int_equal(got->words != NULL, expected->words != NULL);
    assert_int_equal(got->word_count, expected->word_count);
    for (size_t i = 0; got->words && expected->words && i < expected->word_count; i++)
        assert_string_equal(got->words[i], expected->words[i]);
}

void assert_file_holds(const char *path, const keras_file *expected) {
    for (int isolate = 0; isolate < 2; isolate++) {
        keras_file got;
        assert_ok(tpk_read_keras_file((file_source){.name = path, .path = path},
                                      (read_limits){.isolate = isolate}, &got));
        assert_same_file(&got, expected);
        tpk_arena_clear(&got.memory);
    }
}

tpk_status try_reading(const char *path) {
    keras_file file = {.layer_count = 1};
    const tpk_status status = read_path(path, &file);
    if (status != TPK_OK)
        assert_true(!file.layers && file.layer_count == 0 && !file.words && !file.memory.newest);
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_GROUP | H5F_OBJ_DATASET), 0);
    tpk_arena_clear(&file.memory);
    return status;
}

path_text shared_file(const char *name) {
    const char *shared = getenv("TPUKERAS_SHARED_DIR");
    const path_text path = join_path(join_path(shared ? shared : ".", "keras-files").text, name);
    if (!shared || access(path.text, R_OK) != 0)
        skip_without("Keras's files in $TPUKERAS_SHARED_DIR/keras-files");
    return path;
}

static hid_t open_root(const char *path, bool create) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    const hid_t file =
        create ? H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access) : H5Fopen(path, H5F_ACC_RDWR, access);
    H5Pclose(access);
    assert_true(file >= 0);
    return H5Gopen2(file, "/", H5P_DEFAULT);
}

hid_t start_file(const char *path) {
    const hid_t root = open_root(path, true);
    set_names(root, "layer_names", H5T_VARIABLE, (const char *[]){"dense"}, 1);
    const hid_t layer = H5Gcreate2(root, "dense", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    set_names(layer, "weight_names", H5T_VARIABLE, (const char *[]){"kernel"}, 1);
    return layer;
}

hid_t edit_file(const char *path) {
    return open_root(path, false);
}

void finish_file(hid_t object) {
    const hid_t file = H5Iget_file_id(object);
    assert_int_equal(H5Idec_ref(file), 1); /* Asking for the file's handle counted it once more. */
    assert_true(H5Fclose(file) >= 0);
}

void set_names(hid_t object, const char *attribute, size_t width, const char *const *names, size_t count) {
    const bool is_fixed = width != H5T_VARIABLE;
    char *padded = allocate((int64_t)count, is_fixed ? width : 1);
    for (size_t i = 0; is_fixed && i < count; i++)
        memcpy(padded + i * width, names[i], strnlen(names[i], width));
    const hid_t type = H5Tcopy(H5T_C_S1), space = H5Screate_simple(1, &(hsize_t){count}, NULL);
    H5Tset_size(type, width);
    H5Tset_strpad(type, is_fixed ? H5T_STR_NULLPAD : H5T_STR_NULLTERM);
    H5Tset_cset(type, is_fixed ? H5T_CSET_ASCII : H5T_CSET_UTF8);
    if (H5Aexists(object, attribute) > 0)
        H5Adelete(object, attribute);
    const hid_t made = H5Acreate2(object, attribute, type, space, H5P_DEFAULT, H5P_DEFAULT);
    assert_true(H5Awrite(made, type, is_fixed ? (const void *)padded : (const void *)names) >= 0);
    H5Aclose(made);
    H5Sclose(space);
    H5Tclose(type);
    free(padded);
}

void add_kernel(hid_t layer, hid_t type, tpk_shape shape, hid_t creation, const void *values) {
    hsize_t dims[TPK_MAX_RANK] = {0};
    for (int i = 0; i < shape.rank; i++)
        dims[i] = (hsize_t)shape.dims[i];
    const hid_t space = H5Screate_simple(shape.rank, dims, NULL);
    const hid_t dataset = H5Dcreate2(layer, "kernel", type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    assert_true(dataset >= 0);
    if (values)
        assert_true(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(dataset);
    H5Sclose(space);
}
