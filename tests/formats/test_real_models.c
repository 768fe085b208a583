/* The models that others published: each gives Keras's outputs. */
#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/array.h"
#include "samples.h"
#include "support/models.h"

enum { MAX_ENDS = 4 };
static const double TOLERANCE = 1e-4;

typedef struct {
    const char *file;
    const char *keras3_refusal; /* Why it cannot be converted to Keras 3's dialect, if it cannot. */
} real_model;

// clang-format off
static real_model models[] = {
    {.file = "k1.1.2_conv2d.h5"},
    {"k1.2.2_embedding_lstm.h5", .keras3_refusal = "hard_sigmoid"},
    {.file = "k2.0.5_mini_xception.h5"},
    {"k2.1.4_sentiment_gru.h5", .keras3_refusal = "hard_sigmoid"},
    {.file = "k2.1.6_bidirectional_lstm.h5"},
    {.file = "k2.2.0_conv2d_two_outputs.h5"},
    {"k2.2.4-tf_depthwise.h5", .keras3_refusal = "legacy RMSprop"},
    {"k2.3.1_nested_two_inputs.h5", .keras3_refusal = "legacy RMSprop"},
    {.file = "k2.4.0_embedding_conv1d.h5"},
    {"k2.9.0_imdb_simplernn.h5", .keras3_refusal = "legacy RMSprop"},
    {.file = "k2.10.0_mnist_mlp_savedmodel"},
    {.file = "k2.10.0_bidirectional_lstm_savedmodel"},
    {.file = "k2.14.0_mlp.keras"},
    {.file = "k2.15.0_imdb_lstm.h5"},
    {.file = "k3.8.0_bidirectional_lstm.keras"},
    {.file = "k3.10.0_lstm_three_outputs.h5"},
    {.file = "k3.13.0_imdb_two_lstm.keras"},
};
// clang-format on

enum { MODELS = sizeof models / sizeof *models };

static path_text expected_name(const real_model *model) {
    const char *dot = strrchr(model->file, '.');
    const bool has_ending = strcmp(dot, ".h5") == 0 || strcmp(dot, ".keras") == 0;
    path_text name;
    snprintf(name.text, sizeof name.text, "%.*s.expected.npz",
             (int)(has_ending ? (size_t)(dot - model->file) : strlen(model->file)), model->file);
    return name;
}

/* An .npz is a zip of .npy files. NULL if it has no such array. */
static tpk_npy *read_expected(const real_model *model, char side, size_t index, const char *folder) {
    char name[32], chunk[4096];
    snprintf(name, sizeof name, "%c%zu.npy", side, index);
    zip_t *archive = zip_open(shared_file(expected_name(model).text).text, ZIP_RDONLY, NULL);
    assert_non_null(archive);
    zip_file_t *member = zip_fopen(archive, name, 0);
    tpk_npy *array = NULL;
    if (member) {
        const path_text path = join_path(folder, name);
        FILE *copy = fopen(path.text, "wb");
        if (!copy)
            fail_test("cannot write %s", path.text);
        for (zip_int64_t size; (size = zip_fread(member, chunk, sizeof chunk)) > 0;)
            assert_int_equal(fwrite(chunk, 1, (size_t)size, copy), size);
        assert_int_equal(fclose(copy), 0);
        zip_fclose(member);
        assert_ok(tpk_npy_load(path.text, &array));
    }
    zip_discard(archive);
    return array;
}

/* Gives the largest error. */
static double compare_with_expected(tpk_model *loaded, const real_model *model, const char *folder) {
    tpk_npy *inputs[MAX_ENDS + 1], *outputs[MAX_ENDS + 1];
    tpk_array x[MAX_ENDS];
    tpk_buffer ours[MAX_ENDS];
    size_t x_count = 0, y_count = 0;
    for (; x_count < MAX_ENDS && (inputs[x_count] = read_expected(model, 'x', x_count, folder)); x_count++)
        x[x_count] = *tpk_npy_array(inputs[x_count]);
    for (; y_count < MAX_ENDS && (outputs[y_count] = read_expected(model, 'y', y_count, folder)); y_count++) {
        const int64_t count = tpk_shape_elements(&tpk_npy_array(outputs[y_count])->shape);
        ours[y_count] = (tpk_buffer){allocate(count, sizeof(float)), (size_t)count};
    }
    assert_true(x_count > 0 && y_count > 0);
    assert_ok(tpk_model_predict(loaded, TPK_DATA(.x = x, .x_count = x_count), NULL, ours, y_count));
    double worst = 0;
    for (size_t i = 0; i < y_count; i++) {
        const float *theirs = tpk_npy_array(outputs[i])->data;
        for (size_t j = 0; j < ours[i].capacity; j++) {
            assert_near(ours[i].data[j], theirs[j], TOLERANCE);
            worst = fmax(worst, fabs((double)ours[i].data[j] - (double)theirs[j]));
        }
        free(ours[i].data);
        tpk_npy_free(outputs[i]);
    }
    for (size_t i = 0; i < x_count; i++)
        tpk_npy_free(inputs[i]);
    return worst;
}

static void check_conversions(tpk_model *loaded, const real_model *model, const char *folder) {
    static const struct {
        const char *name;
        int32_t keras;
    } targets[] = {{"keras2.h5", 2}, {"keras3.h5", 3}, {"model.keras", 3}};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        const path_text path = join_path(folder, targets[i].name);
        const tpk_status status =
            tpk_model_save(loaded, path.text, TPK_OPTS(save, .keras = targets[i].keras));
        if (targets[i].keras == 3 && model->keras3_refusal) {
            assert_fails(status, TPK_ERROR_UNSUPPORTED, model->keras3_refusal);
            continue;
        }
        assert_ok(status);
        tpk_model *converted = NULL;
        assert_ok(tpk_model_load(path.text, NULL, &converted));
        assert_true(same_weights(converted, loaded));
        compare_with_expected(converted, model, folder);
        tpk_model_free(converted);
    }
    const path_text weights = join_path(folder, "model.weights.h5");
    assert_ok(tpk_model_save(loaded, weights.text, NULL));
    scramble_weights(loaded);
    assert_ok(tpk_model_load_weights(loaded, weights.text, NULL));
    compare_with_expected(loaded, model, folder);
}

static void gives_keras_outputs(void **state) {
    const real_model *model = *state;
    const path_text path = shared_file(model->file);
    for (int isolated = 0; isolated < 2; isolated++) {
        tpk_model *loaded = NULL;
        assert_ok(
            tpk_model_load(path.text, TPK_OPTS(load, .isolation = isolated ? TPK_ISOLATED : NULL), &loaded));
        char *folder = make_folder();
        print_message("largest error: %.2g\n", compare_with_expected(loaded, model, folder));
        if (isolated)
            check_conversions(loaded, model, folder);
        remove_folder(folder);
        tpk_model_free(loaded);
    }
}

static int is_expected_file(const struct dirent *entry) {
    return strstr(entry->d_name, ".expected.npz") != NULL;
}

TEST(the_table_has_every_whole_model) {
    struct dirent **entries = NULL;
    const int count = scandir(shared_file(".").text, &entries, is_expected_file, alphasort);
    assert_int_equal(count, MODELS);
    for (int i = 0; i < count; i++) {
        bool is_listed = false;
        for (const real_model *model = models; model < models + MODELS; model++)
            is_listed |= strcmp(expected_name(model).text, entries[i]->d_name) == 0;
        if (!is_listed)
            fail_test("the table has no row for %s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

int main(void) {
    struct CMUnitTest tests[MODELS + 1] = {cmocka_unit_test(the_table_has_every_whole_model)};
    for (size_t i = 0; i < MODELS; i++)
        tests[i + 1] = (struct CMUnitTest){
            .name = models[i].file, .test_func = gives_keras_outputs, .initial_state = &models[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
