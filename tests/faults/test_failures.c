/* Each allocation fails in turn through a model's life, and each call on a file through save and load. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "faults/sweep.h"
#include "support/models.h"

enum { ROWS = 8, BATCH = 4, EPOCHS = 2, STEPS = EPOCHS * ROWS / BATCH, CALLBACKS = 7 };

static labelled_rows reviews;
static char *folder;

/* What the scenario in hand works on. */
static tpk_model *model;
static tpk_node *(*layers)(tpk_graph *graph, tpk_node *embedded);

static tpk_node *few_layers(tpk_graph *g, tpk_node *x) {
    return tpk_dropout(g, tpk_flatten(g, x, NULL), TPK_OPTS(dropout, .rate = 0.25));
}

static tpk_node *many_layers(tpk_graph *g, tpk_node *x) {
    tpk_node *filtered = tpk_conv_1d(g, x, TPK_OPTS(conv_1d, .filters = 2, .kernel_size = TPK_SHAPE(3)));
    filtered = few_layers(g, tpk_batch_normalization(g, filtered, NULL));
    return tpk_concatenate(g, TPK_NODES(tpk_lstm(g, x, TPK_OPTS(lstm, .units = 3)), filtered), NULL);
}

/* Their configs hold lists, objects and other layers. */
static tpk_node *layers_with_options(tpk_graph *g, tpk_node *x) {
    static const double means[] = {0.5, 0, 0.25, 1}, variances[] = {1, 2, 3, 4};
    x = tpk_normalization(g, x, TPK_OPTS(normalization, .mean = {means, 4}, .variance = {variances, 4}));
    x = tpk_dense(g, x,
                  TPK_OPTS(dense, .units = 2, .kernel_regularizer = "l2", .bias_constraint = "non_neg"));
    const tpk_recurrent_options *cell = TPK_OPTS(recurrent, .units = 2, .return_sequences = true);
    x = tpk_bidirectional(g, x, TPK_OPTS(bidirectional, .cell = "GRU", .layer = cell));
    return many_layers(
        g, tpk_multi_head_attention(g, TPK_NODES(x, x),
                                    TPK_OPTS(multi_head_attention, .num_heads = 2, .key_dim = 2), NULL));
}

static tpk_status build(void) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = 1));
    tpk_node *ids = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(SMALL_SIZES.steps), .dtype = TPK_INT32));
    tpk_node *x = tpk_embedding(g, ids, TPK_OPTS(embedding, .input_dim = SMALL_SIZES.words, .output_dim = 4));
    x = tpk_dense(g, layers(g, x), TPK_OPTS(dense, .units = 1, .activation = "sigmoid"));
    const tpk_status status =
        tpk_model_new(g, TPK_OPTS(model, .inputs = TPK_NODES(ids), .outputs = TPK_NODES(x)), &model);
    tpk_graph_free(g);
    return status;
}

static tpk_status compile_with(const char *optimizer) {
    tpk_strategy *strategy = NULL;
    TPK_TRY(tpk_strategy_new(TPK_OPTS(strategy, .cores = 2), &strategy));
    const tpk_status status = tpk_model_compile(
        model, TPK_OPTS(compile, .optimizer = TPK_OPTS(optimizer, .name = optimizer), .strategy = strategy,
                        .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"), .threads = 1));
    tpk_strategy_free(strategy);
    return status;
}

static void make_compiled(void) {
    assert_ok(build());
    assert_ok(compile_with("adam"));
}

static void free_model(void) {
    tpk_model_free(model);
    model = NULL;
}

static uint64_t digest(uint64_t sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = mix_bits(sum, ((const uint8_t *)bytes)[i]);
    return sum;
}

static uint64_t weights_digest(void) {
    uint64_t sum = (uint64_t)tpk_model_iterations(model);
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        sum = digest(sum, weight_values(model, i), (size_t)weight_size(model, i) * sizeof(float));
    return sum;
}

/* Another epoch brings out what the weights do not show: the optimizer, the draws and the order of rows. */
static uint64_t future_digest(void) {
    const uint64_t now = weights_digest();
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), TPK_OPTS(fit, .batch_size = BATCH), NULL));
    return mix_bits(now, weights_digest());
}

/* From runs without a fault: what a call that fails must leave, and what one that succeeds must give. */
static uint64_t before, after, after_steps[STEPS + 1];

static void finish_making(tpk_status status) {
    expect((model != NULL) == (status == TPK_OK));
    expect(!model || weights_digest() == after);
    free_model();
}

TEST(build_makes_a_whole_model_or_none) {
    layers = layers_with_options;
    assert_ok(build());
    after = weights_digest();
    free_model();
    sweep(&(scenario){"build", .call = build, finish_making}, FAULT_MEMORY);
}

static void make_trained(void) {
    make_compiled();
    future_digest();
}

static tpk_status compile_again(void) {
    return compile_with("rmsprop");
}

static void finish_change(tpk_status status) {
    expect(future_digest() == (status == TPK_OK ? after : before));
    free_model();
}

/* For a call that changes a trained model wholly or not at all. */
static void sweep_change(const char *name, tpk_status (*call)(void), fault_kind kind) {
    make_trained();
    before = future_digest();
    free_model();
    make_trained();
    assert_ok(call());
    after = future_digest();
    free_model();
    assert_true(before != after);
    sweep(&(scenario){name, make_trained, call, .finish = finish_change}, kind);
}

TEST(a_failed_compile_keeps_the_old_optimizer) {
    layers = few_layers;
    sweep_change("compile", compile_again, FAULT_MEMORY);
}

static float scores[ROWS];

static tpk_status predict(void) {
    memset(scores, 0, sizeof scores);
    return tpk_model_predict(model, TPK_DATA(.x = &reviews.x), TPK_OPTS(predict, .batch_size = BATCH),
                             &(tpk_buffer){scores, ROWS}, 1);
}

static void finish_predict(tpk_status status) {
    expect(status == TPK_OK || predict() == TPK_OK);
    expect(digest(weights_digest(), scores, sizeof scores) == after);
    free_model();
}

TEST(predict_can_be_tried_again) {
    layers = many_layers;
    make_compiled();
    assert_ok(predict());
    after = digest(weights_digest(), scores, sizeof scores);
    free_model();
    sweep(&(scenario){"predict", make_compiled, predict, .finish = finish_predict}, FAULT_MEMORY);
}

static tpk_status fit_on(const tpk_data *data, const tpk_data *held_out, tpk_callbacks callbacks) {
    tpk_history *history = NULL;
    const tpk_status status =
        tpk_model_fit(model, data,
                      TPK_OPTS(fit, .batch_size = data->dataset ? 0 : BATCH, .epochs = EPOCHS,
                               .validation_data = held_out, .callbacks = callbacks),
                      &history);
    expect((history != NULL) == (status == TPK_OK));
    tpk_history_free(history);
    return status;
}

static tpk_status stop_at_step(tpk_fit_event *event) {
    event->stop_training = tpk_model_iterations(event->model) == *(const int64_t *)event->user_data;
    return TPK_OK;
}

static void record_each_step(const tpk_data *data) {
    for (int64_t steps = 0; steps <= STEPS; steps++) {
        tpk_callback *stop = NULL;
        assert_ok(tpk_callback_new(
            TPK_OPTS(callback, .on_train_batch_end = stop_at_step, .user_data = &steps), &stop));
        make_compiled();
        assert_ok(steps == 0 ? TPK_OK : fit_on(data, NULL, (tpk_callbacks){&stop, 1}));
        assert_int_equal(tpk_model_iterations(model), steps);
        after_steps[steps] = future_digest();
        free_model();
        tpk_callback_free(stop);
    }
}

static void finish_fit(tpk_status status) {
    const int64_t steps = tpk_model_iterations(model);
    expect(steps == STEPS || (status != TPK_OK && steps < STEPS));
    expect(future_digest() == after_steps[steps]);
    free_model();
}

static tpk_status fit_arrays(void) {
    return fit_on(DATA_OF(reviews), NULL, (tpk_callbacks){0});
}

TEST(fit_keeps_its_finished_steps) {
    layers = many_layers;
    record_each_step(DATA_OF(reviews));
    sweep(&(scenario){"fit", make_compiled, fit_arrays, .finish = finish_fit}, FAULT_MEMORY);
}

static tpk_dataset *make_dataset(void) {
    tpk_dataset *rows = tpk_dataset_from_arrays((tpk_array[]){reviews.x, reviews.y}, 2, NULL);
    return tpk_dataset_batch(tpk_dataset_shuffle(rows, ROWS, TPK_OPTS(shuffle, .seed = 1)), BATCH, NULL);
}

static tpk_status make_callbacks(tpk_callback **made) {
    TPK_TRY(tpk_early_stopping_new(TPK_OPTS(early_stopping, .patience = EPOCHS), made++));
    TPK_TRY(tpk_reduce_lr_on_plateau_new(NULL, made++));
    TPK_TRY(tpk_csv_logger_new(TPK_OPTS(csv_logger, .filename = join_path(folder, "log.csv").text), made++));
    TPK_TRY(tpk_tensorboard_new(TPK_OPTS(tensorboard, .log_dir = join_path(folder, "board").text), made++));
    TPK_TRY(tpk_live_plot_new(TPK_OPTS(live_plot, .path = join_path(folder, "plot.svg").text), made++));
    TPK_TRY(tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint,
                                              .filepath = join_path(folder, "last.weights.h5").text,
                                              .save_weights_only = true),
                                     made++));
    return tpk_backup_and_restore_new(
        TPK_OPTS(backup_and_restore, .backup_dir = join_path(folder, "backup").text, .save_freq = 3), made);
}

static tpk_status fit_with_everything(void) {
    tpk_callback *callbacks[CALLBACKS] = {NULL};
    tpk_dataset *dataset = make_dataset();
    tpk_status status = tpk_dataset_status(dataset);
    status = status == TPK_OK ? make_callbacks(callbacks) : status;
    if (status == TPK_OK)
        status =
            fit_on(TPK_DATA(.dataset = dataset), DATA_OF(reviews), (tpk_callbacks){callbacks, CALLBACKS});
    for (int i = 0; i < CALLBACKS; i++)
        tpk_callback_free(callbacks[i]);
    tpk_dataset_free(dataset);
    return status;
}

static void prepare_run(void) {
    folder = make_folder();
    make_compiled();
}

/* A new model goes on from whatever checkpoint there is, to the bits of an unbroken run. */
static void finish_run(tpk_status status) {
    enum { RUNS_PER_RESUMPTION = 4 };
    static int runs;
    finish_fit(status);
    if (runs++ % RUNS_PER_RESUMPTION == 0 || fails_every_point()) {
        make_compiled();
        expect(fit_with_everything() == TPK_OK);
        finish_fit(TPK_OK);
    }
    remove_folder(folder);
}

TEST(so_does_a_fit_with_a_dataset_and_callbacks_and_its_checkpoints_resume) {
    layers = few_layers;
    tpk_dataset *dataset = make_dataset();
    record_each_step(TPK_DATA(.dataset = dataset));
    tpk_dataset_free(dataset);
    sweep(&(scenario){"fit with everything", prepare_run, fit_with_everything, finish_run, true},
          FAULT_MEMORY);
}

/* The scenarios of files go through a link to a private file, since a save must keep both so. */
static path_text link_path, file_path;
static const char OLD_BYTES[] = "the old file";

static uint64_t file_digest(void) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(file_path.text, &bytes, &size));
    const uint64_t sum = digest(0, bytes, size);
    tpk_release(bytes);
    return sum;
}

static int count_files(void) {
    DIR *listing = opendir(folder);
    int count = -2;
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count;
}

static void write_old_file(void) {
    assert_ok(tpk_write_file(file_path.text, OLD_BYTES, sizeof OLD_BYTES));
    assert_int_equal(chmod(file_path.text, 0600), 0);
}

static tpk_status save(void) {
    return tpk_model_save(model, link_path.text, NULL);
}

static void finish_save(tpk_status status) {
    struct stat info;
    expect(file_digest() == (status == TPK_OK ? after : digest(0, OLD_BYTES, sizeof OLD_BYTES)));
    expect(lstat(link_path.text, &info) == 0 && S_ISLNK(info.st_mode));
    expect(lstat(file_path.text, &info) == 0 && (info.st_mode & 0777) == 0600);
    expect(count_files() == 2);
    expect(weights_digest() == before);
}

static tpk_status load(void) {
    return tpk_model_load(link_path.text, TPK_OPTS(load, .seed = 1), &model);
}

static tpk_status load_weights(void) {
    return tpk_model_load_weights(model, link_path.text, NULL);
}

/* Saves a model that has trained for two epochs. */
static void begin_files(const char *name) {
    folder = make_folder();
    link_path = join_path(folder, name);
    file_path = join_path(folder, "target");
    write_old_file();
    assert_int_equal(symlink(file_path.text, link_path.text), 0);
    make_trained();
    future_digest();
    assert_ok(save());
}

static void check_format(const char *name, const char *saving, const char *loading) {
    const tpk_schedule_options *decay = TPK_OPTS(schedule, .name = "cosine_decay", .decay_steps = 10);
    layers = layers_with_options;
    begin_files(name);
    COMPILE(model, 0, .amend = true, .optimizer = TPK_OPTS(optimizer, .schedule = decay),
            .metric_options = TPK_MEASURES(TPK_OPTS(metric, .name = "auc", .num_thresholds = 5)));
    assert_ok(save());
    before = weights_digest();
    after = file_digest();
    for (fault_kind kind = FAULT_MEMORY; kind <= FAULT_FILES; kind++)
        sweep(&(scenario){saving, write_old_file, save, .finish = finish_save}, kind);
    assert_ok(save());
    assert_int_equal(file_digest(), after);
    free_model();
    after = before;
    for (fault_kind kind = FAULT_MEMORY; kind <= FAULT_FILES; kind++)
        sweep(&(scenario){loading, .call = load, finish_making}, kind);
    remove_folder(folder);
}

TEST(an_h5_file_is_saved_and_loaded_whole_or_not_at_all) {
    check_format("model.h5", "save .h5", "load .h5");
}

TEST(so_is_a_keras_file) {
    check_format("model.keras", "save .keras", "load .keras");
}

TEST(weights_and_their_optimizer_state_are_loaded_whole_or_not_at_all) {
    layers = few_layers;
    begin_files("model.weights.h5");
    free_model();
    for (fault_kind kind = FAULT_MEMORY; kind <= FAULT_FILES; kind++)
        sweep_change("load weights", load_weights, kind);
    remove_folder(folder);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(build_makes_a_whole_model_or_none),
        cmocka_unit_test(a_failed_compile_keeps_the_old_optimizer),
        cmocka_unit_test(predict_can_be_tried_again),
        cmocka_unit_test(fit_keeps_its_finished_steps),
        cmocka_unit_test(so_does_a_fit_with_a_dataset_and_callbacks_and_its_checkpoints_resume),
        cmocka_unit_test(an_h5_file_is_saved_and_loaded_whole_or_not_at_all),
        cmocka_unit_test(so_is_a_keras_file),
        cmocka_unit_test(weights_and_their_optimizer_state_are_loaded_whole_or_not_at_all),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    install_failing_allocator();
    reviews = make_reviews(SMALL_SIZES, ROWS);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free_reviews(&reviews);
    return failed;
}
