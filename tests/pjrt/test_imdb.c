/* The IMDB model through a PJRT plugin: by the API, the program and the example. */
#include <stdlib.h>
#include <string.h>

#include "plugins.h"
#include "support/model_process.h"

enum { CORES = 8, CORE_BATCH = 8, BATCH_ROWS = CORES * CORE_BATCH, STEPS = 4 };

static tpk_model *imdb_model(const tpk_strategy *strategy, const tpk_optimizer_options *rmsprop,
                             tpk_precision precision) {
    tpk_model *model = sentiment_model(IMDB_SIZES, CORE_BATCH, 1);

    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .optimizer = rmsprop, .loss = "binary_crossentropy",
                                                .metrics = TPK_NAMES("accuracy"), .strategy = strategy,
                                                .precision = precision)));
    return model;
}

static double fit(tpk_model *model, const labelled_rows *reviews) {
    tpk_history *history = NULL;
    assert_ok(tpk_model_fit(model, DATA_OF(*reviews), TPK_OPTS(fit, .batch_size = BATCH_ROWS), &history));
    const double loss = tpk_logs_get(tpk_history_logs(history, 0), "loss");
    tpk_history_free(history);
    return loss;
}

TEST(it_trains_as_on_the_host_and_its_weights_cross_once_each_way) {
    tpk_strategy *devices = spied_strategy(CORES), *emulated = NULL;
    assert_ok(tpk_strategy_new(NULL, &emulated));
    tpk_model *model = imdb_model(devices, NULL, TPK_PRECISION_F32),
              *host = imdb_model(emulated, NULL, TPK_PRECISION_F32);
    tpk_model *start = sentiment_model(IMDB_SIZES, TPK_ANY, 1);
    tpk_strategy_free(devices);
    tpk_strategy_free(emulated);
    labelled_rows reviews = make_reviews(IMDB_SIZES, STEPS * BATCH_ROWS - 5);

    const double expected = fit(host, &reviews);
    assert_near(fit(model, &reviews), expected, 1e-4 * expected);
    const int64_t weight_bytes = tpk_model_count_params(model) * (int64_t)sizeof(float);
    const int64_t id_bytes = STEPS * BATCH_ROWS * IMDB_SIZES.steps * (int64_t)sizeof(int32_t);
    assert_int_equal(spy()->runs, STEPS);
    /* Each core is sent the weights and RMSProp's slot for each. What remains is labels, flags and scalars.
     */
    assert_in_range(spy()->bytes_sent - 2 * CORES * weight_bytes - id_bytes, 0, 8192);
    assert_in_range(spy()->bytes_fetched - weight_bytes, 0, 256);
    assert_same_changes(model, host, start, 1e-3);

    float scores[2][STEPS * BATCH_ROWS];
    const int64_t rows = reviews.x.shape.dims[0], sent = spy()->bytes_sent;
    predict_into(model, &reviews.x, BATCH_ROWS, scores[0], rows);
    predict_into(host, &reviews.x, BATCH_ROWS, scores[1], rows);
    assert_int_equal(spy()->bytes_sent - sent, id_bytes);
    assert_near(relative_error(scores[0], scores[1], rows), 0, 1e-4);
    assert_near(evaluated(model, DATA_OF(reviews), BATCH_ROWS, "loss"),
                evaluated(host, DATA_OF(reviews), BATCH_ROWS, "loss"), 1e-4 * expected);
    free_reviews(&reviews);
    tpk_model_free(model);
    tpk_model_free(host);
    tpk_model_free(start);
}

TEST(the_examples_recipe_trains_in_bf16) {
    const tpk_optimizer_options *rmsprop = TPK_OPTS(
        optimizer, .name = "rmsprop", .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01));
    tpk_strategy *devices = spied_strategy(CORES), *emulated = NULL;
    assert_ok(tpk_strategy_new(NULL, &emulated));
    tpk_model *model = imdb_model(devices, rmsprop, TPK_PRECISION_BF16),
              *host = imdb_model(emulated, rmsprop, TPK_PRECISION_BF16);
    tpk_model *start = sentiment_model(IMDB_SIZES, TPK_ANY, 1);
    labelled_rows reviews = make_reviews(IMDB_SIZES, STEPS * BATCH_ROWS);
    const double expected = fit(host, &reviews);
    assert_near(fit(model, &reviews), expected, 1e-4 * expected);
    /* The host rounds a word's gradient after summing it, and the program before: each by up to 2^-8. */
    assert_same_changes(model, host, start, 0x1p-7);
    free_reviews(&reviews);
    tpk_model_free(model);
    tpk_model_free(host);
    tpk_model_free(start);
    tpk_strategy_free(devices);
    tpk_strategy_free(emulated);
}

static tpk_model *fit_by_program(const char *folder, const char *flag) {
    const path_text model = join_path(folder, "model.h5"), out = join_path(folder, "out.h5");
    const child_result run =
        RUN_PROGRAM(NULL, PROGRAM_PATH, "fit", model.text, "--x", join_path(folder, "x.npy").text, "--y",
                    join_path(folder, "y.npy").text, "--out", out.text, "--cores=4", flag);
    if (run.status != 0)
        fail_test("the program ended with %d: %s", run.status, run.errors);
    tpk_model *trained = NULL;
    assert_ok(tpk_model_load(out.text, NULL, &trained));
    return trained;
}

TEST(the_program_fits_on_a_plugin) {
    compile_quickly();
    char flag[1100];
    snprintf(flag, sizeof flag, "--pjrt=%s", plugin_path());
    char *folder = make_folder();
    tpk_model *start = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
    labelled_rows reviews = make_reviews(SMALL_SIZES, 96);
    COMPILE(start, 0, .loss = "binary_crossentropy", .optimizer = SGD(0.5));
    assert_ok(tpk_model_save(start, join_path(folder, "model.h5").text, NULL));
    assert_ok(tpk_npy_save(join_path(folder, "x.npy").text, &reviews.x));
    assert_ok(tpk_npy_save(join_path(folder, "y.npy").text, &reviews.y));
    tpk_model *model = fit_by_program(folder, flag), *host = fit_by_program(folder, NULL);
    assert_same_changes(model, host, start, 1e-3);
    assert_false(same_weights(model, host)); /* XLA's last bits are its own. */
    free_reviews(&reviews);
    tpk_model_free(model);
    tpk_model_free(host);
    tpk_model_free(start);
    remove_folder(folder);
}

#ifdef IMDB_LSTM
/* An epoch of its batches would take XLA most of a minute. */
TEST(the_example_opens_the_plugin_that_it_is_given) {
    plugin_path();
    char *folder = make_folder();
    setenv("TPUKERAS_DATA_DIR", folder, 1); /* So that it takes its small generated sample. */
    setenv("TPUKERAS_CACHE_DIR", folder, 1);
    setenv("TPUKERAS_OFFLINE", "1", 1);
    const child_result run = RUN_PROGRAM(NULL, IMDB_LSTM, "--weights", join_path(folder, "weights.h5").text,
                                         "--pjrt", plugin_path(), "--cores", "257");
    assert_int_equal(run.status, 1);
    assert_contains(run.errors, "a PJRT plugin for the CPU may have at most 256 cores");
    remove_folder(folder);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_trains_as_on_the_host_and_its_weights_cross_once_each_way),
        cmocka_unit_test(the_examples_recipe_trains_in_bf16),
        cmocka_unit_test(the_program_fits_on_a_plugin),
#ifdef IMDB_LSTM
        cmocka_unit_test(the_example_opens_the_plugin_that_it_is_given),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
