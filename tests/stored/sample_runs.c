/* Samples of runs that were stopped in the middle of an epoch. Each must go on to the result of a run that
 * kept no checkpoints. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sizes.h"
#include "stored/families.h"
#include "stored/ledger.h"

enum { BATCH = 2, EPOCHS = 5, STEPS = EPOCHS * SAMPLE_ROWS / BATCH, STOPPED_AFTER = 11, MOST_CALLBACKS = 8 };

static const char EVENT_FILES[] = "from-arrays/board/*/events.*";

typedef struct {
    const char *folder;
    bool keeps_checkpoints;
    int64_t stop_after; /* So many steps of this call. */
    int64_t steps;
    double tally; /* The state of its own callback. */
    tpk_callback *callbacks[MOST_CALLBACKS];
    size_t callback_count;
} sample_run;

static tpk_callback **next_callback(sample_run *run) {
    return &run->callbacks[run->callback_count++];
}

static tpk_status end_step(tpk_fit_event *event) {
    sample_run *run = event->user_data;
    run->tally += tpk_logs_get(event->logs, "loss");
    if (++run->steps == run->stop_after)
        tpk_model_request_stop(event->model);
    return TPK_OK;
}

/* The best epoch is the second, so the callbacks are counting their patience when the run stops. */
static tpk_status end_epoch(tpk_fit_event *event) {
    const sample_run *run = event->user_data;
    tpk_status status = tpk_logs_set(event->logs, "tally", run->tally);
    return status == TPK_OK ? tpk_logs_set(event->logs, "score", event->epoch == 1 ? 0.25 : 0.5) : status;
}

static tpk_status save_tally(const void **bytes, size_t *size, void *user_data) {
    *bytes = &((sample_run *)user_data)->tally;
    *size = sizeof(double);
    return TPK_OK;
}

static tpk_status restore_tally(const void *bytes, size_t size, void *user_data) {
    assert_int_equal(size, sizeof(double));
    memcpy(&((sample_run *)user_data)->tally, bytes, size);
    return TPK_OK;
}

static void start_callbacks(sample_run *run) {
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_end = end_step, .on_epoch_end = end_epoch,
                                        .user_data = run, .log_names = TPK_NAMES("tally", "score"),
                                        .save_state = save_tally, .restore_state = restore_tally),
                               next_callback(run)));
}

static void note_result(const char *owner, tpk_model *model, const tpk_history *history, tpk_names logged) {
    assert_int_equal(tpk_history_epoch_count(history), EPOCHS);
    for (size_t i = 0; i < logged.count; i++) {
        float values[EPOCHS];
        for (int epoch = 0; epoch < EPOCHS; epoch++)
            values[epoch] = (float)tpk_logs_get(tpk_history_logs(history, epoch), logged.items[i]);
        note_values(owner, logged.items[i], values, EPOCHS, 1e-4);
    }
    note_weights(owner, model, NULL, 1e-4);
}

/* Frees the model and the callbacks. */
static void fit(sample_run *run, const char *name, tpk_model *model, const tpk_data *data, tpk_names logged) {
    tpk_history *history = NULL;
    if (run->keeps_checkpoints)
        assert_ok(tpk_backup_and_restore_new(
            TPK_OPTS(backup_and_restore, .backup_dir = run->folder, .max_to_keep = 1), next_callback(run)));
    const tpk_data *held_out = TPK_DATA(.x = sample_ids(), .y = data->dataset ? sample_classes() : data->y);
    const tpk_status status = tpk_model_fit(model, data,
                                            TPK_OPTS(fit, .batch_size = data->dataset ? 0 : BATCH,
                                                     .epochs = EPOCHS, .validation_data = held_out,
                                                     .callbacks = {run->callbacks, run->callback_count}),
                                            &history);
    if (run->stop_after) {
        assert_int_equal(status, TPK_ERROR_INTERRUPTED);
    } else {
        assert_ok(status);
        note_result(name, model, history, logged);
    }
    for (size_t i = 0; i < run->callback_count; i++)
        tpk_callback_free(run->callbacks[i]);
    tpk_history_free(history);
    tpk_model_free(model);
}

static tpk_model *make_model_with_states(void) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = 5));
    tpk_node *ids = tpk_input(
        g, TPK_OPTS(input, .shape = TPK_SHAPE(SAMPLE_STEPS), .dtype = TPK_INT32, .batch_size = BATCH));
    tpk_node *x = tpk_embedding(g, ids, TPK_OPTS(embedding, .input_dim = 7, .output_dim = 3));
    x = tpk_batch_normalization(g, tpk_dropout(g, x, TPK_OPTS(dropout, .rate = 0.25)), NULL);
    x = tpk_lstm(g, x, TPK_OPTS(lstm, .units = 2, .stateful = true, .dropout = 0.25));
    tpk_model *model = finish_model((started_graph){g, ids},
                                    tpk_dense(g, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid")));
    COMPILE(model, 2, .precision = TPK_PRECISION_F32, .loss = "binary_crossentropy",
            .metrics = TPK_NAMES("accuracy", "mae", "precision"),
            .optimizer = TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.05),
                                  .epsilon = TPK_SET(1e-3), .gradient_accumulation_steps = 3));
    return model;
}

static void run_from_arrays(sample_run *run) {
    static const float labels[SAMPLE_ROWS] = {1, 0, 0, 1, 1, 0, 1, 0};
    start_callbacks(run);
    assert_ok(tpk_reduce_lr_on_plateau_new(TPK_OPTS(reduce_lr_on_plateau, .monitor = "tally", .mode = "min",
                                                    .factor = TPK_SET(0.5), .patience = 2),
                                           next_callback(run)));
    assert_ok(tpk_early_stopping_new(TPK_OPTS(early_stopping, .monitor = "score", .mode = "min",
                                              .patience = EPOCHS, .restore_best_weights = true),
                                     next_callback(run)));
    assert_ok(tpk_csv_logger_new(
        TPK_OPTS(csv_logger, .filename = join_path(run->folder, "log.csv").text, .append = true),
        next_callback(run)));
    assert_ok(tpk_tensorboard_new(TPK_OPTS(tensorboard, .log_dir = join_path(run->folder, "board").text),
                                  next_callback(run)));
    fit(run, "from-arrays", make_model_with_states(),
        TPK_DATA(.x = sample_ids(), .y = COLUMN(labels, SAMPLE_ROWS)),
        TPK_NAMES("loss", "accuracy", "mae", "precision", "val_loss", "learning_rate", "tally"));
}

/* As the program's runs do, this starts from a model's file. */
static void run_from_a_dataset(sample_run *run) {
    char *scratch = make_folder();
    tpk_model *model = NULL;
    assert_ok(tpk_model_load("model.keras", TPK_OPTS(load, .seed = 1), &model));
    tpk_dataset *rows = tpk_dataset_from_arrays((tpk_array[]){*sample_ids(), *sample_classes()}, 2, NULL);
    rows =
        tpk_dataset_batch(tpk_dataset_shuffle(rows, SAMPLE_ROWS, TPK_OPTS(shuffle, .seed = 2)), BATCH, NULL);
    start_callbacks(run);
    assert_ok(tpk_tpu_monitor_new(NULL, next_callback(run)));
    const path_text best = join_path(scratch, "best.h5");
    assert_ok(tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint, .filepath = best.text, .monitor = "score",
                                                .mode = "min", .save_best_only = true),
                                       next_callback(run)));
    fit(run, "from-a-dataset", model, TPK_DATA(.dataset = rows),
        TPK_NAMES("loss", "accuracy", "val_loss", "tally"));
    /* After the best epoch, it saves no more. */
    assert_int_equal(access(best.text, F_OK) == 0, run->steps != STEPS - STOPPED_AFTER);
    tpk_dataset_free(rows);
    remove_folder(scratch);
}

static void write_run(void (*start)(sample_run *run), const char *folder) {
    char *scratch = make_folder();
    start(&(sample_run){.folder = scratch});
    remove_folder(scratch);
    assert_int_equal(mkdir(folder, 0777), 0);
    start(&(sample_run){folder, true, .stop_after = STOPPED_AFTER});
}

void write_runs(void) {
    write_run(run_from_arrays, "from-arrays");
    write_run(run_from_a_dataset, "from-a-dataset");
}

static void resume(void (*start)(sample_run *run), const char *folder) {
    sample_run run = {folder, .keeps_checkpoints = true};
    start(&run);
    assert_int_equal(run.steps, STEPS - STOPPED_AFTER);
}

/* It has one header, and the rows from before and after the stop. */
static void check_log(void) {
    tpk_csv *log = NULL;
    float losses[EPOCHS];
    bool has_row = false;
    assert_ok(tpk_csv_open("from-arrays/log.csv",
                           TPK_OPTS(csv, .columns = TPK_NAMES("epoch", "loss"), .verbatim = true), &log));
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        double number = 0, loss = 0;
        assert_ok(tpk_csv_next(log, &has_row));
        assert_ok(tpk_csv_number(log, 0, &number));
        assert_ok(tpk_csv_number(log, 1, &loss));
        assert_near(number, epoch, 0);
        losses[epoch] = (float)loss;
    }
    assert_ok(tpk_csv_next(log, &has_row));
    assert_false(has_row);
    note_values("from-arrays", "loss", losses, EPOCHS, 1e-4);
    tpk_csv_free(log);
}

/* The two files of the run have been continued, and each has a sound record of each epoch's loss. */
static void check_events(void) {
    static const char tag[] = "epoch_loss";
    tpk_dataset *paths = tpk_dataset_list_files(EVENT_FILES, NULL);
    assert_int_equal(tpk_dataset_length(paths), 2);
    tpk_dataset *records = tpk_dataset_read_tfrecord(paths, NULL);
    tpk_iterator *iterator = NULL;
    int losses = 0;
    assert_ok(tpk_iterator_new(records, NULL, &iterator));
    for (const tpk_item *item = NULL; assert_ok(tpk_iterator_next(iterator, &item)), item;) {
        const tpk_array *record = tpk_item_arrays(item);
        losses += memmem(record->data, (size_t)record->shape.dims[0], tag, strlen(tag)) != NULL;
    }
    assert_int_equal(losses, 2 * EPOCHS);
    tpk_iterator_free(iterator);
    tpk_dataset_free(records);
}

void check_runs(void) {
    capture_warnings(); /* That the kernel set is another. */
    resume(run_from_arrays, "from-arrays");
    check_log();
    check_events();
    resume(run_from_a_dataset, "from-a-dataset");
}
