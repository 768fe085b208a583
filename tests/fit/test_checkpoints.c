/* Checkpoints: a resumed run against one that was never stopped and kept none, and what is refused.
 * fit/kills has the runs that are killed. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "fit/resumable.h"
#include "model/model.h"
#include "support/mock_bucket.h"
#include "support/model_process.h"

typedef struct {
    run_result result;
    run_files files;
} reference;

static reference unbroken(run_settings settings) {
    char *folder = make_folder();
    settings.without_checkpoints = true;
    const run_result result = run_resumable(folder, settings);
    assert_ok(result.status);
    const reference made = {result, read_run_files(folder)};
    remove_folder(folder);
    return made;
}

static void expect_unbroken(run_result got, const char *folder, run_settings settings) {
    const reference expected = unbroken(settings);
    expect_same_run(got, folder, expected.result, expected.files);
}

TEST(a_run_that_is_stopped_after_every_step_ends_as_an_unbroken_one) {
    static const run_settings cases[] = {{.feed = FEED_ARRAYS},
                                         {.steps_per_epoch = 3, .appends = true},
                                         {.steps_per_execution = 3, .patience = 3},
                                         {.feed = FEED_DATASET, .epochs = 3},
                                         {.feed = FEED_UNKNOWN_LENGTH, .epochs = 3},
                                         {.feed = FEED_UNKNOWN_LENGTH, .steps_per_epoch = 3, .epochs = 4}};
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        const reference expected = unbroken(cases[i]);
        char *folder = make_folder();
        run_settings settings = cases[i];
        run_result got = {.status = TPK_ERROR_INTERRUPTED};
        int64_t steps = 0, epochs_begun = 0;
        settings.stop_after = 1;
        for (int calls = 0; got.status == TPK_ERROR_INTERRUPTED && calls <= expected.result.steps; calls++) {
            settings.threads = 1 + calls % 3;
            got = run_resumable(folder, settings);
            assert_int_equal(got.resumed, calls > 0);
            steps += got.steps;
            epochs_begun += got.epochs_begun;
        }
        expect_same_run(got, folder, expected.result, expected.files);
        assert_int_equal(steps, expected.result.steps);
        assert_int_equal(epochs_begun, expected.result.epochs_begun);
        remove_folder(folder);
    }
}

/* A model with work for several threads, whose monitored value is 0.3 in the first epoch and 0.4 later. */
typedef struct {
    const char *folder;
    int32_t threads;
    int64_t stop_after;
    bool keeps_checkpoints;
} sentiment_run;

static tpk_status give_score(tpk_fit_event *event) {
    return tpk_logs_set(event->logs, "score", event->epoch == 0 ? 0.3 : 0.4);
}

static tpk_status count_down(tpk_fit_event *event) {
    if (--((sentiment_run *)event->user_data)->stop_after == 0)
        tpk_model_request_stop(event->model);
    return TPK_OK;
}

static int train_sentiment(void *context) {
    sentiment_run *given = context;
    const sentiment_sizes sizes = THREADED_SIZES;
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = 3));
    tpk_node *in = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(sizes.steps), .dtype = TPK_INT32));
    tpk_node *x =
        tpk_embedding(g, in, TPK_OPTS(embedding, .input_dim = sizes.words, .output_dim = sizes.features));
    x = tpk_lstm(g, x, TPK_OPTS(lstm, .units = sizes.units, .dropout = 0.2, .recurrent_dropout = 0.2));
    tpk_model *model = finish_model((started_graph){g, in},
                                    tpk_dense(g, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid")));
    COMPILE(model, 8, .loss = "binary_crossentropy", .threads = given->threads);
    labelled_rows reviews = make_reviews(sizes, 300);
    tpk_callback *callbacks[3] = {0};
    assert_ok(
        tpk_callback_new(TPK_OPTS(callback, .on_epoch_end = give_score, .on_train_batch_end = count_down,
                                  .user_data = given, .log_names = TPK_NAMES("score")),
                         &callbacks[0]));
    assert_ok(tpk_model_checkpoint_new(
        TPK_OPTS(model_checkpoint, .filepath = join_path(given->folder, "best.h5").text, .monitor = "score",
                 .mode = "min", .save_best_only = true, .save_weights_only = true),
        &callbacks[1]));
    assert_ok(
        tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = given->folder), &callbacks[2]));
    tpk_status status =
        tpk_model_fit(model, DATA_OF(reviews),
                      TPK_OPTS(fit, .epochs = 4, .batch_size = 64,
                               .callbacks = {callbacks, 2 + (size_t)given->keeps_checkpoints}),
                      NULL);
    if (status == TPK_OK)
        status = tpk_model_save_weights(model, join_path(given->folder, "last.h5").text, NULL);
    for (size_t i = 0; i < TPK_COUNT(callbacks); i++)
        tpk_callback_free(callbacks[i]);
    free_reviews(&reviews);
    tpk_model_free(model);
    return (int)status;
}

TEST(seven_steps_and_thirteen_in_a_new_process_are_twenty) {
    char *whole = make_folder(), *parts = make_folder();
    sentiment_run rest = {parts, 3, 100, true};
    assert_int_equal(run_in_child(train_sentiment, &(sentiment_run){parts, 1, 7, true}, 0).status,
                     TPK_ERROR_INTERRUPTED);
    const uint32_t best = file_checksum(parts, "best.h5");
    assert_int_equal(train_sentiment(&rest), TPK_OK);
    assert_int_equal(rest.stop_after, 100 - 13);
    assert_int_equal(train_sentiment(&(sentiment_run){whole, 2, 0, false}), TPK_OK);
    assert_int_equal(file_checksum(parts, "last.h5"), file_checksum(whole, "last.h5"));
    assert_int_equal(file_checksum(parts, "best.h5"), best);
    assert_int_not_equal(file_checksum(parts, "last.h5"), best);
    remove_folder(whole);
    remove_folder(parts);
}

TEST(a_finished_run_takes_no_step_unless_it_is_given_more_epochs) {
    char *folder = make_folder();
    assert_ok(RUN(folder, .epochs = 4).status);
    assert_string_equal(checkpoint_names(folder).text,
                        ".lock step-000000010.ckpt step-000000015.ckpt step-000000020.ckpt");
    const run_result again = RUN(folder, .epochs = 4);
    assert_int_equal(again.steps, 0);
    expect_unbroken(again, folder, (run_settings){.epochs = 4});
    assert_fails(RUN(folder, .epochs = 3).status, TPK_ERROR_STATE, "reached epoch 4, but epochs is 3");

    const run_result longer = RUN(folder, .epochs = 6, .save_freq = 7);
    assert_int_equal(longer.steps, 10);
    expect_unbroken(longer, folder, (run_settings){.epochs = 6});
    assert_string_equal(checkpoint_names(folder).text,
                        ".lock step-000000021.ckpt step-000000028.ckpt step-000000030.ckpt");
    remove_folder(folder);
}

TEST(a_run_that_stopped_early_stays_stopped) {
    char *folder = make_folder();
    assert_int_equal(RUN(folder, .patience = 1, .save_freq = 100).epochs, 3);
    const run_result again = RUN(folder, .patience = 1, .epochs = 50);
    assert_int_equal(again.steps, 0);
    expect_unbroken(again, folder, (run_settings){.patience = 1});
    remove_folder(folder);
}

typedef enum {
    EMPTY,
    HALVE,
    FLIP_MAGIC,
    FLIP_VERSION,
    FLIP_MIDDLE,
    FLIP_END,
    DAMAGE_KINDS,
    NEXT_VERSION
} damage;

static void spoil(const char *folder, const char *name, damage how) {
    void *block = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(join_path(folder, name).text, &block, &size));
    uint8_t *bytes = block;
    bytes[how == FLIP_MAGIC ? 0 : how == FLIP_MIDDLE ? size / 2 : how == FLIP_END ? size - 1 : 8] ^= 3;
    if (how == NEXT_VERSION)
        memcpy(bytes + size - 4, &(uint32_t){tpk_crc32c(0, bytes, size - 4)}, 4);
    write_bytes(folder, name, bytes, how == EMPTY ? 0 : how == HALVE ? size / 2 : size);
    tpk_release(block);
}

TEST(a_damaged_checkpoint_falls_back_on_the_one_before) {
    const reference expected = unbroken((run_settings){0});
    for (damage how = 0; how < DAMAGE_KINDS; how++) {
        char *folder = make_folder();
        const bool appends = how % 2;
        assert_fails(RUN(folder, .stop_after = 22, .appends = appends, .save_freq = 7).status,
                     TPK_ERROR_INTERRUPTED, "after step 2 of epoch 5", "step-000000022.ckpt");
        spoil(folder, "checkpoints/step-000000022.ckpt", how);
        spoil(folder, "checkpoints/step-000000021.ckpt", how);
        const char *warnings = capture_warnings();
        const run_result got = RUN(folder, .appends = appends);
        assert_contains(warnings, "step-000000022.ckpt is damaged", "step-000000021.ckpt is damaged");
        assert_int_equal(got.steps, 30 - 14);
        expect_same_run(got, folder, expected.result, expected.files);
        assert_string_equal(
            checkpoint_names(folder).text,
            ".lock step-000000020.ckpt step-000000021.ckpt.damaged step-000000022.ckpt.damaged "
            "step-000000025.ckpt step-000000030.ckpt");
        remove_folder(folder);
    }
}

TEST(only_damaged_checkpoints_or_a_later_version_are_refused) {
    char *folder = make_folder();
    assert_ok(RUN(folder, .epochs = 1).status);
    spoil(folder, "checkpoints/step-000000005.ckpt", NEXT_VERSION);
    assert_fails(RUN(folder, 0).status, TPK_ERROR_UNSUPPORTED, "step-000000005.ckpt", "of version 2");
    spoil(folder, "checkpoints/step-000000005.ckpt", HALVE);
    spoil(folder, "checkpoints/step-000000000.ckpt", FLIP_MIDDLE);
    assert_fails(RUN(folder, 0).status, TPK_ERROR_FORMAT, "every checkpoint in", "is damaged");
    assert_string_equal(checkpoint_names(folder).text, ".lock step-000000000.ckpt step-000000005.ckpt");
    remove_folder(folder);
}

TEST(a_checkpoint_of_another_run_is_refused_and_nothing_is_changed) {
    static const struct {
        run_settings settings;
        const char *reason;
    } cases[] = {{{.activation = "tanh"}, "activation of layer \"head\" was not given, and is now \"tanh\""},
                 {{.weight_change = 1}, "the weights that it started from"},
                 {{.data_change = 1}, "the training data's y[0] was (40, 1) with the checksum"},
                 {{.feed = FEED_DATASET}, "the number of training rows was 40"},
                 {{.seed = 1}, "the seed was 5, and is now 6"},
                 {{.optimizer = "sgd"}, "the optimizer was Adam, and is now SGD"},
                 {{.learning_rate = 0.05}, "learning rate was 0.05, and is now 0.1"},
                 {{.clipnorm = 2}, "clipnorm of the optimizer was not given, and is now 2"},
                 {{.steps_per_epoch = 4}, "steps_per_epoch was 0, and is now 4"},
                 {{.without_best_weights = true}, "callbacks[3] keeps was the best weights"}};
    char *folder = make_folder();
    assert_int_equal(RUN(folder, .stop_after = 7).status, TPK_ERROR_INTERRUPTED);
    const run_files before = read_run_files(folder);
    const uint32_t newest = file_checksum(folder, "checkpoints/step-000000007.ckpt");
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        const run_result got = run_resumable(folder, cases[i].settings);
        assert_fails(got.status, TPK_ERROR_STATE, "step-000000007.ckpt", "another run", cases[i].reason);
        assert_int_equal(got.steps, 0);
    }
    const run_files after = read_run_files(folder);
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(file_checksum(folder, "checkpoints/step-000000007.ckpt"), newest);
    expect_unbroken(RUN(folder, 0), folder, (run_settings){0});
    remove_folder(folder);
}

TEST(a_dataset_is_known_by_its_stages_and_its_first_batch) {
    char *folder = make_folder();
    assert_ok(RUN(folder, .feed = FEED_DATASET, .epochs = 1).status);
    assert_fails(RUN(folder, .feed = FEED_UNKNOWN_LENGTH).status, TPK_ERROR_STATE,
                 "the training dataset's stages");
    assert_fails(RUN(folder, .feed = FEED_DATASET, .data_change = 1).status, TPK_ERROR_STATE,
                 "the first training batch[1]");
    const run_result trusted = RUN(folder, .feed = FEED_DATASET, .data_change = 1, .skip_data_check = true);
    assert_ok(trusted.status);
    assert_int_equal(trusted.steps, 25);
    remove_folder(folder);
}

TEST(a_run_that_took_no_step_gives_way_to_another) {
    char *folder = make_folder();
    assert_int_equal(RUN(folder, .weight_change = 1e30F).status, TPK_ERROR_NUMERIC);
    assert_string_equal(checkpoint_names(folder).text, ".lock step-000000000.ckpt");
    const path_text later = write_text(folder, "checkpoints/step-000000009.ckpt", "cut short");
    assert_fails(RUN(folder, 0).status, TPK_ERROR_STATE, "of another run");
    assert_int_equal(remove(later.text), 0);
    expect_unbroken(RUN(folder, 0), folder, (run_settings){0});
    remove_folder(folder);
}

TEST(other_cores_resume_with_a_warning) {
    char *folder = make_folder();
    assert_ok(RUN(folder, .epochs = 1).status);
    const char *warnings = capture_warnings();
    const run_result got = RUN(folder, .cores = 4);
    assert_ok(got.status);
    assert_int_equal(got.steps, 25);
    assert_contains(warnings, "not to the bits", "the number of cores was 2, and is now 4");
    remove_folder(folder);
}

static const char *busy_folder;

static void start_a_rival(void) {
    assert_fails(RUN(busy_folder, 0).status, TPK_ERROR_STATE, "checkpoints/ is in use by another run");
}

TEST(a_folder_takes_one_run_at_a_time) {
    char *folder = make_folder();
    busy_folder = folder;
    expect_unbroken(RUN(folder, .epochs = 2, .on_step = start_a_rival), folder, (run_settings){.epochs = 2});
    remove_folder(folder);
}

TEST(a_log_gets_back_lost_rows_and_keeps_those_of_others) {
    char *folder = make_folder();
    const path_text log = join_path(folder, "log.csv");
    const reference expected = unbroken((run_settings){0});
    assert_ok(RUN(folder, .appends = true, .epochs = 2).status);
    assert_int_equal(unlink(log.text), 0);
    assert_ok(RUN(folder, .appends = true, .epochs = 4).status);
    child_result shown = RUN_PROGRAM(NULL, "cat", log.text);
    write_bytes(folder, "log.csv", shown.output, strlen(shown.output) - 20);
    expect_same_run(RUN(folder, .appends = true), folder, expected.result, expected.files);

    assert_ok(RUN(folder, .appends = true, .epochs = 2, .without_checkpoints = true).status);
    assert_ok(RUN(folder, .appends = true, .epochs = 7).status);
    assert_string_equal(RUN_PROGRAM(NULL, "cut", "-d,", "-f1", log.text).output,
                        "epoch\n0\n1\n2\n3\n4\n5\n0\n1\n6\n");
    remove_folder(folder);
}

TEST(events_in_a_bucket_go_on_too) {
    char *folder = make_folder();
    mock_bucket *bucket = start_bucket();
    assert_int_equal(RUN(folder, .log_dir = "gs://bucket/logs", .epochs = 2, .stop_after = 9).status,
                     TPK_ERROR_INTERRUPTED);
    assert_int_equal(unlink(join_path(folder, "checkpoints/step-000000009.ckpt").text), 0);
    assert_int_equal(RUN(folder, .log_dir = "gs://bucket/logs", .epochs = 2).steps, 5);
    assert_int_equal(events_checksum("gs://bucket/logs"), unbroken((run_settings){.epochs = 2}).files.events);
    stop_bucket(bucket);
    remove_folder(folder);
}

static const float VALUES[] = {1, 2, 3, 4};
#define FIT(model, ...)                                                            \
    tpk_model_fit(model, TPK_DATA(.x = COLUMN(VALUES, 4), .y = COLUMN(VALUES, 4)), \
                  TPK_OPTS(fit, .batch_size = 1, __VA_ARGS__), NULL)

typedef enum { DRAWN, DRAWN_BY_ANOTHER_LIBM, SET_TO_THE_DRAWN, SET_TO_ANOTHER } first_weight;

static tpk_status fit_from(const char *folder, first_weight how) {
    const started_graph s = start_graph(0, TPK_SHAPE(1));
    tpk_model *model = finish_model(s, tpk_dense(s.graph, s.input, TPK_OPTS(dense, .units = 1)));
    const float drawn = *weight_values(model, 0), next = nextafterf(drawn, 0);
    if (how == DRAWN_BY_ANOTHER_LIBM)
        *model->weights[0].weight->values = next;
    else if (how != DRAWN)
        set_weight_values(model, 0, how == SET_TO_THE_DRAWN ? &drawn : &next);
    COMPILE(model, 0, .loss = "mse");
    tpk_callback *backup = NULL;
    assert_ok(tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = folder), &backup));
    const tpk_status status = FIT(model, .callbacks = {&backup, 1});
    tpk_callback_free(backup);
    tpk_model_free(model);
    return status;
}

TEST(first_weights_are_the_same_by_their_values_or_by_their_draws) {
    char *folder = make_folder();
    assert_ok(fit_from(folder, DRAWN));
    assert_ok(fit_from(folder, DRAWN_BY_ANOTHER_LIBM));
    assert_ok(fit_from(folder, SET_TO_THE_DRAWN));
    assert_fails(fit_from(folder, SET_TO_ANOTHER), TPK_ERROR_STATE, "the weights that it started from");
    remove_folder(folder);
}

static tpk_model *small_model(void) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    COMPILE(model, 0, .optimizer = SGD(0.01), .loss = "mse");
    return model;
}

static tpk_callback *backup_in(const char *folder) {
    tpk_callback *made = NULL;
    assert_ok(tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = folder, .max_to_keep = 1),
                                         &made));
    return made;
}

static tpk_model *_Atomic signalled_model;

static void on_signal(int number __attribute__((unused))) {
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it is safe in a signal handler.
    tpk_model_request_stop(signalled_model);
}

TEST(a_stop_request_counts_once_and_the_same_model_can_go_on) {
    char *folder = make_folder();
    tpk_model *model = small_model(), *twin = small_model();
    tpk_callback *backup = backup_in(join_path(folder, "checkpoints").text);
    signalled_model = model;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
    raise(SIGUSR1);
    assert_fails(FIT(model, .epochs = 3, .steps_per_execution = 3, .callbacks = TPK_CALLBACKS(backup)),
                 TPK_ERROR_INTERRUPTED, "after step 3 of epoch 1, and saved");
    assert_ok(FIT(model, .epochs = 3, .callbacks = TPK_CALLBACKS(backup)));
    assert_ok(FIT(twin, .epochs = 3));
    assert_true(same_weights(model, twin));
    assert_string_equal(checkpoint_names(folder).text, ".lock step-000000012.ckpt");
    /* A further fit is not taken for the finished one, which would train nothing. */
    assert_fails(FIT(model, .epochs = 3, .callbacks = TPK_CALLBACKS(backup)), TPK_ERROR_STATE,
                 "started from");
    raise(SIGUSR1);
    assert_fails(FIT(model, .epochs = 3), TPK_ERROR_INTERRUPTED, "after step 1 of epoch 1");
    assert_int_equal(tpk_model_iterations(model), 13);
    signal(SIGUSR1, SIG_DFL);
    tpk_callback_free(backup);
    tpk_model_free(model);
    tpk_model_free(twin);
    remove_folder(folder);
}

static tpk_status stop_at_fourth(tpk_fit_event *event) {
    if (tpk_model_iterations(event->model) == 4)
        tpk_model_request_stop(event->model);
    return TPK_OK;
}

/* As a program with a fit before this one would be run: its orders of the rows come first. */
static tpk_status fit_second(tpk_model *model, const char *folder, size_t callback_count,
                             tpk_history **history) {
    tpk_callback *callbacks[4] = {[2] = backup_in(folder)};
    tpk_callback *first = backup_in(join_path(folder, "first").text);
    assert_ok(FIT(model, .epochs = 2, .callbacks = TPK_CALLBACKS(first)));
    tpk_callback_free(first);
    COMPILE(model, 0, .optimizer = SGD(0.01), .loss = "mse");
    assert_ok(tpk_tpu_monitor_new(TPK_OPTS(tpu_monitor, .tpu = "v2-8"), &callbacks[0]));
    assert_ok(tpk_model_checkpoint_new(
        TPK_OPTS(model_checkpoint, .filepath = join_path(folder, "checkpoints/{epoch}-{batch}.h5").text,
                 .save_freq = 5, .save_weights_only = true),
        &callbacks[1]));
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_end = stop_at_fourth), &callbacks[3]));
    const tpk_status status = tpk_model_fit(
        model, TPK_DATA(.x = COLUMN(VALUES, 4), .y = COLUMN(VALUES, 4)),
        TPK_OPTS(fit, .batch_size = 1, .epochs = 3, .callbacks = {callbacks, callback_count}), history);
    for (size_t i = 0; i < TPK_COUNT(callbacks); i++)
        tpk_callback_free(callbacks[i]);
    return status;
}

TEST(a_second_fit_resumes_with_its_monitor_and_its_count_of_steps) {
    char *whole = make_folder(), *parts = make_folder();
    tpk_model *models[] = {small_model(), small_model(), small_model(), small_model()};
    tpk_history *expected = NULL, *got = NULL;
    assert_ok(fit_second(models[0], whole, 2, &expected));
    assert_int_equal(fit_second(models[1], parts, 4, NULL), TPK_ERROR_INTERRUPTED);
    assert_ok(fit_second(models[2], parts, 4, &got));
    assert_true(same_weights(models[2], models[0]));
    /* A third fit gets its own order, though the two before it were only restored. */
    assert_ok(fit_second(models[3], parts, 4, NULL));
    assert_ok(FIT(models[0], .epochs = 1));
    assert_ok(FIT(models[3], .epochs = 1));
    assert_true(same_weights(models[3], models[0]));
    assert_string_equal(checkpoint_names(parts).text, "2-1.h5 3-2.h5");
    static const char *const modelled[] = {"modelled_step_ms", "modelled_mxu_percent"};
    for (size_t i = 0; i < TPK_COUNT(modelled); i++)
        assert_near(tpk_logs_get(tpk_history_logs(got, 0), modelled[i]),
                    tpk_logs_get(tpk_history_logs(expected, 0), modelled[i]), 0);
    for (size_t i = 0; i < TPK_COUNT(models); i++)
        tpk_model_free(models[i]);
    tpk_history_free(expected);
    tpk_history_free(got);
    remove_folder(whole);
    remove_folder(parts);
}

static tpk_status refuse_to_save(const void **bytes, size_t *size, void *user_data) {
    *bytes = user_data;
    *size = 0;
    return TPK_ERROR_DATA;
}

static tpk_status restore_nothing(const void *bytes __attribute__((unused)),
                                  size_t size __attribute__((unused)),
                                  void *user_data __attribute__((unused))) {
    return TPK_OK;
}

TEST(mistakes_are_refused_before_the_first_step) {
    char *folder = make_folder();
    tpk_model *model = small_model();
    tpk_callback *first = backup_in(folder), *second = backup_in(write_text(folder, "file", "").text),
                 *own = NULL;
    assert_fails(tpk_backup_and_restore_new(NULL, &own), TPK_ERROR_ARGUMENT, "backup_dir is missing");
    assert_fails(
        tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = "gs://bucket/a"), &own),
        TPK_ERROR_UNSUPPORTED, "is remote");
    assert_fails(
        tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = "a", .save_freq = -1), &own),
        TPK_ERROR_ARGUMENT, "save_freq is -1");
    assert_fails(tpk_callback_new(TPK_OPTS(callback, .save_state = refuse_to_save), &own), TPK_ERROR_ARGUMENT,
                 "together");
    assert_ok(tpk_callback_new(
        TPK_OPTS(callback, .save_state = refuse_to_save, .restore_state = restore_nothing), &own));
    assert_fails(FIT(model, .callbacks = TPK_CALLBACKS(first, second)), TPK_ERROR_ARGUMENT,
                 "a second BackupAndRestore");
    assert_fails(FIT(model, .callbacks = TPK_CALLBACKS(second)), TPK_ERROR_IO, "/file", "Not a directory");
    assert_fails(FIT(model, .callbacks = TPK_CALLBACKS(first, own)), TPK_ERROR_DATA,
                 "cannot save a checkpoint", "callbacks[1]");
    assert_int_equal(tpk_model_iterations(model), 0);
    tpk_callback_free(first);
    tpk_callback_free(second);
    tpk_callback_free(own);
    tpk_model_free(model);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_is_stopped_after_every_step_ends_as_an_unbroken_one),
        cmocka_unit_test(seven_steps_and_thirteen_in_a_new_process_are_twenty),
        cmocka_unit_test(a_finished_run_takes_no_step_unless_it_is_given_more_epochs),
        cmocka_unit_test(a_run_that_stopped_early_stays_stopped),
        cmocka_unit_test(a_damaged_checkpoint_falls_back_on_the_one_before),
        cmocka_unit_test(only_damaged_checkpoints_or_a_later_version_are_refused),
        cmocka_unit_test(a_checkpoint_of_another_run_is_refused_and_nothing_is_changed),
        cmocka_unit_test(a_dataset_is_known_by_its_stages_and_its_first_batch),
        cmocka_unit_test(a_run_that_took_no_step_gives_way_to_another),
        cmocka_unit_test(other_cores_resume_with_a_warning),
        cmocka_unit_test(first_weights_are_the_same_by_their_values_or_by_their_draws),
        cmocka_unit_test(a_folder_takes_one_run_at_a_time),
        cmocka_unit_test(a_log_gets_back_lost_rows_and_keeps_those_of_others),
        cmocka_unit_test(events_in_a_bucket_go_on_too),
        cmocka_unit_test(a_stop_request_counts_once_and_the_same_model_can_go_on),
        cmocka_unit_test(a_second_fit_resumes_with_its_monitor_and_its_count_of_steps),
        cmocka_unit_test(mistakes_are_refused_before_the_first_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
