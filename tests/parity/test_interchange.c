/* Our files in the programs that they are for: TensorBoard, NumPy and an XML parser. interchange.py checks
 * them. */
#include <math.h>

#include "base/array.h"
#include "python.h"
#include "support/testing.h"
#include "tpukeras/tpukeras.h"

enum { ROWS = 40, EPOCHS = 4 };

static const char ODD_NAME[] = "val_<b>&\"é\"</b>";

static tpk_status give_odd_value(tpk_fit_event *event) {
    const double values[EPOCHS] = {0, (double)NAN, -2.5, (double)INFINITY};
    return tpk_logs_set(event->logs, ODD_NAME, values[event->epoch]);
}

static tpk_model *new_model(void) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *x = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(4)));
    tpk_node *y = tpk_dense(graph, x, TPK_OPTS(dense, .units = 1, .name = "head"));
    tpk_model *model = NULL;
    assert_ok(tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(x), .outputs = TPK_NODES(y)), &model));
    tpk_graph_free(graph);
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .loss = "mse", .metrics = TPK_NAMES("mae"))));
    return model;
}

/* Two fits with the same callbacks, each epoch of 4 steps. The CSV logger tells the script what to expect. */
static void train(const char *folder) {
    float x[ROWS * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < ROWS * 4; i++)
        x[i] = next_float(&seed);
    tpk_model *model = new_model();
    tpk_callback *callbacks[4] = {0};
    assert_ok(tpk_callback_new(
        TPK_OPTS(callback, .on_epoch_end = give_odd_value, .log_names = TPK_NAMES(ODD_NAME)), &callbacks[0]));
    assert_ok(tpk_tensorboard_new(
        TPK_OPTS(tensorboard, .log_dir = folder, .update_freq = 3, .histogram_freq = 3), &callbacks[1]));
    assert_ok(tpk_live_plot_new(
        TPK_OPTS(live_plot, .path = join_path(folder, "live.svg").text, .title = "a\1\xff<"), &callbacks[2]));
    assert_ok(tpk_csv_logger_new(
        TPK_OPTS(csv_logger, .filename = join_path(folder, "logs.csv").text, .append = true), &callbacks[3]));
    for (int64_t first = 0; first < EPOCHS; first += 2) {
        tpk_history *history = NULL;
        assert_ok(tpk_model_fit(
            model, TPK_DATA(.x = &TPK_ARRAY(x, TPK_FLOAT32, ROWS, 4), .y = &TPK_ARRAY(x, TPK_FLOAT32, ROWS)),
            TPK_OPTS(fit, .batch_size = 8, .initial_epoch = first, .epochs = first + 2,
                     .validation_split = 0.2, .callbacks = {callbacks, 4}),
            &history));
        assert_ok(tpk_history_plot(history, join_path(folder, "last.svg").text,
                                   TPK_OPTS(plot, .initial_epoch = first)));
        tpk_history_free(history);
    }
    tpk_array arrays[2] = {[1] = TPK_ARRAY(((int64_t[]){-1, INT64_MAX}), TPK_INT64, 2)};
    assert_ok(tpk_model_get_weight(model, 0, &arrays[0]));
    assert_ok(
        tpk_npz_save(join_path(folder, "ours_0.npz").text, TPK_NAMES("head/kernel", "größe"), arrays, NULL));
    assert_ok(tpk_npz_save(join_path(folder, "ours_1.npz").text, TPK_NAMES("head/kernel", "größe"), arrays,
                           TPK_OPTS(npz_save, .compressed = true)));
    for (size_t i = 0; i < 4; i++)
        tpk_callback_free(callbacks[i]);
    tpk_model_free(model);
}

/* Each of NumPy's arrays counts from 0 in row-major order. */
static void check_numpys(const char *path) {
    tpk_npz *npz = NULL;
    tpk_npy *npy = NULL;
    assert_ok(tpk_npz_open(path, &npz));
    assert_fails(tpk_npz_load(npz, "objects", &npy), TPK_ERROR_UNSUPPORTED, "array \"objects\"");
    static const char *const names[] = {"arr_0", "größe"};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(tpk_npz_load(npz, names[i], &npy));
        const tpk_array *array = tpk_npy_array(npy);
        assert_string_equal(tpk_shape_text(&array->shape).text, "(200, 150)");
        for (int64_t at = 0; at < 200 * 150; at++)
            assert_near(tpk_element(array->data, array->dtype, at), at, 0);
        tpk_npy_free(npy);
    }
    tpk_npz_free(npz);
}

TEST(other_programs_read_our_files_and_we_read_theirs) {
    char *folder = make_folder();
    train(folder);
    assert_true(finish_script(start_script("interchange.py", folder, 3, NULL)));
    check_numpys(join_path(folder, "savez.npz").text);
    check_numpys(join_path(folder, "savez_compressed.npz").text);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(other_programs_read_our_files_and_we_read_theirs)};
    return has_python() ? cmocka_run_group_tests(tests, NULL, NULL) : skip_all_without_python();
}
