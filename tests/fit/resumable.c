/* A small run of fit that has every kind of state. */
#include "fit/resumable.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/crc.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"

enum { STEPS = 3, FEATURES = 2, ROW_VALUES = STEPS * FEATURES, ALL_ROWS = RUN_ROWS + RUN_BATCH };

typedef struct {
    run_settings given;
    run_result result;
    double tally; /* The state of its own callback. */
} watcher;

static tpk_status note_start(tpk_fit_event *event) {
    watcher *self = event->user_data;
    self->result.resumed = event->resumes;
    self->tally = 1;
    return TPK_OK;
}

static tpk_status begin_epoch(tpk_fit_event *event) {
    ((watcher *)event->user_data)->result.epochs_begun++;
    return event->epoch == 1 || event->epoch == 3
               ? tpk_layer_set_trainable(tpk_model_find_layer(event->model, "norm"), event->epoch == 3)
               : TPK_OK;
}

static tpk_status end_step(tpk_fit_event *event) {
    watcher *self = event->user_data;
    self->tally += tpk_logs_get(event->logs, "loss");
    if (++self->result.steps == self->given.stop_after)
        tpk_model_request_stop(event->model);
    if (self->given.on_step)
        self->given.on_step();
    return TPK_OK;
}

/* The best epoch is the second, so the rate is reduced and the best weights are not the last. */
static tpk_status end_epoch(tpk_fit_event *event) {
    TPK_TRY(tpk_logs_set(event->logs, "tally", ((watcher *)event->user_data)->tally));
    return tpk_logs_set(event->logs, "score", event->epoch == 1 ? 0.3 : 0.4);
}

static tpk_status save_tally(const void **bytes, size_t *size, void *user_data) {
    *bytes = &((watcher *)user_data)->tally;
    *size = sizeof(double);
    return TPK_OK;
}

static tpk_status restore_tally(const void *bytes, size_t size, void *user_data) {
    memcpy(&((watcher *)user_data)->tally, bytes, size);
    return TPK_OK;
}

static double decay(int64_t epoch __attribute__((unused)), double rate,
                    void *user_data __attribute__((unused))) {
    return 0.9 * rate;
}

enum { CALLBACKS = 8 };

static void make_callbacks(const char *folder, watcher *own, tpk_callback **made) {
    const run_settings *given = &own->given;
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_begin = note_start, .on_epoch_begin = begin_epoch,
                                        .on_train_batch_end = end_step, .on_epoch_end = end_epoch,
                                        .user_data = own, .log_names = TPK_NAMES("tally", "score"),
                                        .save_state = save_tally, .restore_state = restore_tally),
                               made++));
    assert_ok(tpk_learning_rate_scheduler_new(TPK_OPTS(learning_rate_scheduler, .schedule = decay), made++));
    assert_ok(tpk_reduce_lr_on_plateau_new(TPK_OPTS(reduce_lr_on_plateau, .monitor = "score", .mode = "min",
                                                    .factor = TPK_SET(0.5), .patience = 2, .cooldown = 2),
                                           made++));
    assert_ok(tpk_early_stopping_new(TPK_OPTS(early_stopping, .monitor = "score", .mode = "min",
                                              .patience = given->patience ? given->patience : 100,
                                              .restore_best_weights = !given->without_best_weights),
                                     made++));
    assert_ok(tpk_csv_logger_new(
        TPK_OPTS(csv_logger, .filename = join_path(folder, "log.csv").text, .append = given->appends),
        made++));
    assert_ok(tpk_tensorboard_new(
        TPK_OPTS(tensorboard, .log_dir = given->log_dir ? given->log_dir : join_path(folder, "board").text,
                 .update_freq = 4),
        made++));
    assert_ok(tpk_live_plot_new(TPK_OPTS(live_plot, .path = join_path(folder, "plot.svg").text), made++));
    assert_ok(tpk_backup_and_restore_new(
        TPK_OPTS(backup_and_restore, .backup_dir = join_path(folder, "checkpoints").text,
                 .save_freq = given->save_freq, .skip_data_check = given->skip_data_check),
        made));
}

static tpk_model *make_model(const run_settings *given) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = given->seed + 5));
    tpk_node *in =
        tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(STEPS, FEATURES), .batch_size = RUN_BATCH));
    tpk_node *x = tpk_lstm(g, in, TPK_OPTS(lstm, .units = 3, .stateful = true));
    x = tpk_batch_normalization(g, x, TPK_OPTS(batch_normalization, .name = "norm"));
    x = tpk_dropout(g, x, TPK_OPTS(dropout, .rate = 0.3));
    x = tpk_dense(g, x, TPK_OPTS(dense, .name = "head", .units = 1, .activation = given->activation));
    tpk_model *model = finish_model((started_graph){g, in}, x);
    set_weight_values(model, tpk_model_weight_count(model) - 1, &given->weight_change);
    COMPILE(model, given->cores ? given->cores : 2, .loss = "mse", .metrics = TPK_NAMES("mae"),
            .threads = given->threads ? given->threads : 1,
            .optimizer = TPK_OPTS(optimizer, .name = given->optimizer ? given->optimizer : "adam",
                                  .learning_rate = TPK_SET(0.05 + given->learning_rate),
                                  .clipnorm = given->clipnorm, .gradient_accumulation_steps = 2));
    return model;
}

/* Keeps the dataset's fingerprint from the change. */
static tpk_status change_target(const tpk_item *input, tpk_item *output, void *user_data) {
    const float target = *(const float *)tpk_item_arrays(input)[1].data + *(const float *)user_data;
    TPK_TRY(tpk_item_add(output, tpk_item_arrays(input)));
    return tpk_item_add(output, &TPK_ARRAY(&target, TPK_FLOAT32, 1));
}

static tpk_status keep_most(const tpk_item *input, bool *keep, void *user_data __attribute__((unused))) {
    *keep = tpk_item_seed(input) % 4 != 0;
    return TPK_OK;
}

static tpk_dataset *make_dataset(const tpk_array arrays[2], run_settings *given) {
    tpk_dataset *rows = tpk_dataset_shuffle(tpk_dataset_from_arrays(arrays, 2, NULL), 16, NULL);
    if (given->feed == FEED_UNKNOWN_LENGTH)
        rows = tpk_dataset_filter(rows, keep_most, NULL);
    rows = tpk_dataset_map(rows, change_target, TPK_OPTS(map, .user_data = &given->data_change));
    return tpk_dataset_batch(rows, RUN_BATCH, NULL);
}

static uint32_t weights_checksum(tpk_model *model, uint32_t sum) {
    for (size_t i = 0; i < tpk_model_weight_count(model); i++)
        sum = tpk_crc32c(sum, weight_values(model, i), (size_t)weight_size(model, i) * sizeof(float));
    return sum;
}

/* One more step brings out the optimizer, the draws and the states, which the best weights would hide. */
static void sum_up(tpk_model *model, const tpk_history *history, const tpk_data *batch, run_result *result) {
    result->epochs = tpk_history_epoch_count(history);
    result->iterations = tpk_model_iterations(model);
    for (int64_t epoch = 0; epoch < result->epochs; epoch++) {
        const tpk_logs *logs = tpk_history_logs(history, epoch);
        for (size_t i = 0; i < tpk_logs_count(logs); i++)
            result->history = tpk_crc32c(
                result->history, &(double){tpk_logs_get(logs, tpk_logs_name(logs, i))}, sizeof(double));
    }
    result->weights = weights_checksum(model, 0);
    for (int step = 0; step < 2; step++)
        assert_ok(tpk_model_train_on_batch(model, batch, NULL));
    result->weights = weights_checksum(model, result->weights);
}

run_result run_resumable(const char *folder, run_settings settings) {
    float x[ALL_ROWS][ROW_VALUES], y[ALL_ROWS];
    uint64_t draws = 1;
    for (int row = 0; row < ALL_ROWS; row++) {
        for (int i = 0; i < ROW_VALUES; i++)
            x[row][i] = next_float(&draws);
        y[row] = x[row][0] - x[row][3];
    }
    y[RUN_ROWS / 2] += settings.feed == FEED_ARRAYS ? settings.data_change : 0;
    const tpk_array arrays[2] = {TPK_ARRAY(x, TPK_FLOAT32, RUN_ROWS, STEPS, FEATURES), *COLUMN(y, RUN_ROWS)};
    const tpk_data *held_out =
        TPK_DATA(.x = &TPK_ARRAY(x + RUN_ROWS, TPK_FLOAT32, RUN_BATCH, STEPS, FEATURES),
                 .y = COLUMN(y + RUN_ROWS, RUN_BATCH));
    watcher own = {.given = settings};
    tpk_callback *callbacks[CALLBACKS];
    tpk_history *history = NULL;
    tpk_model *model = make_model(&settings);
    tpk_dataset *dataset = settings.feed == FEED_ARRAYS ? NULL : make_dataset(arrays, &settings);
    make_callbacks(folder, &own, callbacks);
    own.result.status = tpk_model_fit(
        model, dataset ? TPK_DATA(.dataset = dataset) : TPK_DATA(.x = &arrays[0], .y = &arrays[1]),
        TPK_OPTS(fit, .epochs = settings.epochs ? settings.epochs : RUN_EPOCHS, .validation_data = held_out,
                 .steps_per_epoch = settings.steps_per_epoch,
                 .steps_per_execution = settings.steps_per_execution,
                 .callbacks = {callbacks, CALLBACKS - (size_t)settings.without_checkpoints}),
        &history);
    if (own.result.status == TPK_OK)
        sum_up(model, history, held_out, &own.result);
    for (size_t i = 0; i < CALLBACKS; i++)
        tpk_callback_free(callbacks[i]);
    tpk_history_free(history);
    tpk_dataset_free(dataset);
    tpk_model_free(model);
    return own.result;
}

uint32_t file_checksum(const char *folder, const char *name) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(join_path(folder, name).text, &bytes, &size));
    uint32_t sum = 0; /* No CRC, which is the same for all files that end with their own. */
    for (size_t i = 0; i < size; i++)
        sum = (uint32_t)(sum * UINT64_C(16777619) + ((const uint8_t *)bytes)[i]);
    tpk_release(bytes);
    return sum;
}

/* An event starts with its time, and has its step next. That of the version is left out. */
uint32_t events_checksum(const char *log_dir) {
    enum { TIME_BYTES = 9 };
    tpk_dataset *events =
        tpk_dataset_read_tfrecord(tpk_dataset_list_files(join_path(log_dir, "*/events*").text,
                                                         TPK_OPTS(list_files, .shuffle = TPK_SET(false))),
                                  NULL);
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    uint32_t sum = 0;
    assert_ok(tpk_iterator_new(events, TPK_OPTS(iterator, .threads = 1), &iterator));
    for (assert_ok(tpk_iterator_next(iterator, &item)); item; assert_ok(tpk_iterator_next(iterator, &item))) {
        const char *bytes = tpk_item_arrays(item)->data;
        const size_t size = (size_t)tpk_item_arrays(item)->shape.dims[0];
        if (!memmem(bytes, size, "brain.Event", strlen("brain.Event")))
            sum = tpk_crc32c(sum, bytes + TIME_BYTES, size - TIME_BYTES);
    }
    tpk_iterator_free(iterator);
    tpk_dataset_free(events);
    assert_int_not_equal(sum, 0);
    return sum;
}

run_files read_run_files(const char *folder) {
    return (run_files){file_checksum(folder, "log.csv"), file_checksum(folder, "plot.svg"),
                       events_checksum(join_path(folder, "board").text)};
}

void expect_same_run(run_result got, const char *folder, run_result expected, run_files expected_files) {
    assert_ok(got.status);
    assert_ok(expected.status);
    assert_int_equal(got.epochs, expected.epochs);
    assert_int_equal(got.iterations, expected.iterations);
    assert_int_equal(got.history, expected.history);
    assert_int_equal(got.weights, expected.weights);
    const run_files files = read_run_files(folder);
    assert_int_equal(files.table, expected_files.table);
    assert_int_equal(files.plot, expected_files.plot);
    assert_int_equal(files.events, expected_files.events);
}

name_list checkpoint_names(const char *folder) {
    name_list names = {""};
    struct dirent **entries = NULL;
    const int count = scandir(join_path(folder, "checkpoints").text, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const size_t used = strlen(names.text);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            snprintf(names.text + used, sizeof names.text - used, "%s%.40s", used ? " " : "", name);
        free(entries[i]);
    }
    free(entries);
    return names;
}
