/* The callbacks of fit: when hooks run and what they may do, the files that are written, and what is refused.
 * parity/callbacks compares the decisions with Keras's. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "fit/path_pattern.h"
#include "support/model_process.h"
#include "support/models.h"

enum { ROWS = 5 };

/* At rate 1/2 a step on one row sets the weight to that row's target, so each epoch ends at a weight of 5.
 * The first has a loss of 1, later ones 4, and validation always 0.25. */
static const float ONES[ROWS] = {1, 1, 1, 1, 1}, TARGETS[ROWS] = {1, 2, 3, 4, 5}, HELD_OUT[] = {4.5F};

#define VALIDATED .validation_data = TPK_DATA(.x = COLUMN(ONES, 1), .y = COLUMN(HELD_OUT, 1))
#define FIT(model, history, ...)                                                        \
    tpk_model_fit(model, TPK_DATA(.x = COLUMN(ONES, ROWS), .y = COLUMN(TARGETS, ROWS)), \
                  TPK_OPTS(fit, .batch_size = 1, .shuffle = TPK_SET(false), __VA_ARGS__), history)

static tpk_model *follower(void) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    COMPILE(model, 0, .optimizer = SGD(0.5), .loss = "mse");
    return model;
}

/* Notes each call, and stops or fails at the one whose note starts with `at`. */
typedef struct {
    char text[1024];
    const char *at;
    tpk_status status;
} diary;

static tpk_status note(tpk_fit_event *event, const char *mark, int64_t number) {
    diary *seen = event->user_data;
    char *end = strchr(seen->text, '\0');
    snprintf(end, 64, "%s%d:%zu ", mark, (int)number, tpk_logs_count(event->logs));
    if (!seen->at || strncmp(end, seen->at, strlen(seen->at)) != 0)
        return TPK_OK;
    event->stop_training = true;
    event->error = "told to";
    return seen->status;
}

static tpk_status train_begins(tpk_fit_event *event) {
    return note(event, "T", event->epoch);
}
static tpk_status train_ends(tpk_fit_event *event) {
    return note(event, "t", event->epoch);
}
static tpk_status epoch_begins(tpk_fit_event *event) {
    return note(event, "E", event->epoch);
}
static tpk_status epoch_ends(tpk_fit_event *event) {
    return note(event, "e", event->epoch);
}
static tpk_status batch_begins(tpk_fit_event *event) {
    return note(event, "B", event->batch);
}
static tpk_status batch_ends(tpk_fit_event *event) {
    return note(event, "b", event->batch);
}

TEST(hooks_run_in_order_and_can_stop_or_fail_the_run) {
    static const struct {
        const char *at, *seen;
        tpk_status status;
        int steps, epochs;
    } cases[] = {
        {NULL, "T1:0 E1:0 B0:0 b2:1 B3:1 b4:1 e1:2 E2:0 B0:0 b2:1 B3:1 b4:1 e2:1 t2:1 ", TPK_OK, 10, 2},
        {"T1", "T1:0 t1:0 ", TPK_OK, 0, 0},
        {"B0", "T1:0 E1:0 B0:0 t1:0 ", TPK_OK, 0, 0},
        {"b2", "T1:0 E1:0 B0:0 b2:1 e1:2 t1:2 ", TPK_OK, 3, 1},
        {"e1", "T1:0 E1:0 B0:0 b2:1 B3:1 b4:1 e1:2 t1:2 ", TPK_OK, 5, 1},
        {"E2", "T1:0 E1:0 B0:0 b2:1 B3:1 b4:1 e1:2 E2:0 t2:2 ", TPK_OK, 5, 1},
        {"b2", "T1:0 E1:0 B0:0 b2:1 ", TPK_ERROR_DATA, 3, 0}};
    diary seen;
    tpk_callback *own = NULL;
    assert_ok(tpk_callback_new(TPK_OPTS(callback, train_begins, train_ends, epoch_begins, epoch_ends,
                                        batch_begins, batch_ends, .user_data = &seen),
                               &own));
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        seen = (diary){"", cases[i].at, cases[i].status};
        tpk_model *model = follower();
        tpk_history *history = NULL;
        assert_int_equal(FIT(model, &history, .initial_epoch = 1, .epochs = 3, .steps_per_execution = 3,
                             VALIDATED, .validation_freq = 2, .callbacks = TPK_CALLBACKS(own)),
                         cases[i].status);
        if (cases[i].status != TPK_OK)
            assert_contains(tpk_last_error(), "on_train_batch_end of callbacks[0]", "told to");
        assert_string_equal(seen.text, cases[i].seen);
        assert_int_equal(tpk_model_iterations(model), cases[i].steps);
        assert_int_equal(tpk_history_epoch_count(history), cases[i].epochs);
        tpk_history_free(history);
        tpk_model_free(model);
    }
    tpk_callback_free(own);
}

static tpk_status meddle(tpk_fit_event *event) {
    const labelled_rows *other = event->user_data;
    float scores[7];
    predict_into(event->model, &other->x, 0, scores, 7);
    assert_fails(tpk_model_fit(event->model, DATA_OF(*other), NULL, NULL), TPK_ERROR_STATE, "cannot fit");
    assert_fails(tpk_model_compile(event->model, NULL), TPK_ERROR_STATE, "cannot compile");
    assert_fails(tpk_logs_set(event->logs, "loss", 0), TPK_ERROR_ARGUMENT, "log_names");
    return tpk_logs_set(event->logs, "other", evaluated(event->model, DATA_OF(*other), 8, "loss"));
}

TEST(a_hook_may_predict_and_evaluate_without_changing_the_run) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 50), other = make_reviews(SMALL_SIZES, 7);
    tpk_callback *own = NULL;
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_train_batch_begin = meddle,
                                        .on_train_batch_end = meddle, .on_epoch_end = meddle,
                                        .user_data = &other, .log_names = TPK_NAMES("other")),
                               &own));
    tpk_model *models[2];
    tpk_history *histories[2];
    for (size_t i = 0; i < 2; i++) {
        models[i] = sentiment_model(SMALL_SIZES, TPK_ANY, 1);
        COMPILE(models[i], 2, .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"));
        assert_ok(tpk_model_fit(
            models[i], DATA_OF(reviews),
            TPK_OPTS(fit, .batch_size = 16, .epochs = 2, .validation_split = 0.2, .callbacks = {&own, i}),
            &histories[i]));
    }
    const tpk_logs *plain = tpk_history_logs(histories[0], 1), *hooked = tpk_history_logs(histories[1], 1);
    assert_true(same_weights(models[0], models[1]));
    assert_string_equal(log_names(hooked).text, "loss accuracy val_loss val_accuracy other");
    for (size_t i = 0; i < 4; i++)
        assert_near(tpk_logs_get(hooked, tpk_logs_name(plain, i)),
                    tpk_logs_get(plain, tpk_logs_name(plain, i)), 0);
    assert_near(tpk_logs_get(hooked, "other"), evaluated(models[0], DATA_OF(other), 8, "loss"), 0);
    for (size_t i = 0; i < 2; i++) {
        tpk_history_free(histories[i]);
        tpk_model_free(models[i]);
    }
    tpk_callback_free(own);
    free_reviews(&reviews);
    free_reviews(&other);
}

static tpk_status count_allocations(tpk_fit_event *event) {
    ((uint64_t *)event->user_data)[event->batch] = tpk_allocation_count();
    return TPK_OK;
}

TEST(a_step_with_a_hook_allocates_nothing) {
    uint64_t counts[3 * ROWS];
    tpk_callback *own = NULL;
    tpk_model *model = follower();
    assert_ok(tpk_callback_new(
        TPK_OPTS(callback, .on_train_batch_end = count_allocations, .user_data = counts), &own));
    assert_ok(FIT(model, NULL, .steps_per_epoch = TPK_COUNT(counts), .callbacks = TPK_CALLBACKS(own)));
    assert_int_equal(counts[TPK_COUNT(counts) - 1], counts[0]);
    tpk_callback_free(own);
    tpk_model_free(model);
}

/* The held-out prediction climbs from 0.2 to 1, away from its target, so no epoch beats the first. */
static int stop_verbosely(void *monitor) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    tpk_callback *stopper = NULL;
    const tpk_data *held_out = TPK_DATA(.x = COLUMN(&(float){0.2F}, 1), .y = COLUMN(&(float){0}, 1));
    const bool failed = tpk_model_compile(model, TPK_OPTS(compile, .optimizer = SGD(0.5), .loss = "mse",
                                                          .metrics = TPK_NAMES("binary_accuracy", "mae"))) ||
                        tpk_early_stopping_new(TPK_OPTS(early_stopping, monitor, .patience = 3,
                                                        .restore_best_weights = true, .verbose = true),
                                               &stopper) ||
                        FIT(model, NULL, .epochs = 5, .steps_per_epoch = 1, .validation_data = held_out,
                            .callbacks = TPK_CALLBACKS(stopper));
    printf("%g", (double)*weight_values(model, 0));
    tpk_callback_free(stopper);
    tpk_model_free(model);
    return failed;
}

TEST(the_automatic_mode_knows_which_way_is_better) {
    char monitors[][24] = {"val_loss", "val_mae", "val_binary_accuracy"};
    for (size_t i = 0; i < TPK_COUNT(monitors); i++)
        assert_string_equal(
            run_in_child(stop_verbosely, monitors[i], 0).output,
            "Epoch 4: early stopping\nEpoch 4: restoring the weights of the best epoch, 1\n1");
}

static void assert_file_has_weight(const char *folder, const char *name, float weight) {
    tpk_model *model = follower();
    assert_ok(tpk_model_load_weights(model, join_path(folder, name).text, NULL));
    assert_near(*weight_values(model, 0), weight, 0);
    tpk_model_free(model);
}

TEST(checkpoints_hold_the_model_of_their_moment) {
    char *folder = make_folder();
    tpk_callback *by_steps = NULL, *best = NULL;
    assert_ok(tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint,
                                                join_path(folder, "a/{epoch}/{batch:02d}.weights.h5").text,
                                                .save_weights_only = true, .save_freq = 4),
                                       &by_steps));
    assert_ok(tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint,
                                                join_path(folder, "{{{epoch}}}-{val_loss:.3f}.keras").text,
                                                .save_best_only = true),
                                       &best));
    tpk_model *model = follower(), *loaded = NULL;
    assert_ok(FIT(model, NULL, .epochs = 2, VALIDATED, .validation_freq = 2,
                  .callbacks = TPK_CALLBACKS(by_steps, best)));
    assert_file_has_weight(folder, "a/1/04.weights.h5", 4);
    assert_file_has_weight(folder, "a/2/03.weights.h5", 3);
    assert_ok(tpk_model_load(join_path(folder, "{2}-0.250.keras").text, NULL, &loaded));
    assert_int_equal(tpk_model_iterations(loaded), 10);

    /* The best carries over, and an equal value does not beat it. */
    assert_ok(FIT(model, NULL, VALIDATED, .callbacks = TPK_CALLBACKS(best)));
    assert_string_equal(RUN_PROGRAM(NULL, "env", "LC_ALL=C", "ls", "-A", folder).output,
                        "a\n{2}-0.250.keras\n");
    int64_t epoch = 0;
    assert_near(tpk_callback_best(best, &epoch), 0.25, 0);
    assert_int_equal(epoch, 1);
    tpk_callback_free(by_steps);
    tpk_callback_free(best);
    tpk_model_free(model);
    tpk_model_free(loaded);
    remove_folder(folder);
}

TEST(files_have_decimal_points_in_any_locale_and_a_log_can_be_continued) {
    char *folder = make_folder();
    const path_text path = write_text(folder, "log.csv", "an old log");
    tpk_callback *fresh = NULL, *continued = NULL, *saver = NULL;
    assert_ok(tpk_csv_logger_new(TPK_OPTS(csv_logger, path.text, .separator = ";"), &fresh));
    assert_ok(
        tpk_csv_logger_new(TPK_OPTS(csv_logger, path.text, .separator = ";", .append = true), &continued));
    assert_ok(tpk_model_checkpoint_new(
        TPK_OPTS(model_checkpoint, .filepath = join_path(folder, "{val_loss}-{loss:.1f}.h5").text), &saver));
    tpk_model *model = follower();
    use_decimal_commas(folder);
    assert_ok(
        FIT(model, NULL, .epochs = 2, VALIDATED, .validation_freq = 2, .callbacks = TPK_CALLBACKS(fresh)));
    assert_ok(FIT(model, NULL, .initial_epoch = 2, .epochs = 3, VALIDATED,
                  .callbacks = TPK_CALLBACKS(continued, saver)));
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    assert_fails(FIT(model, NULL, .callbacks = TPK_CALLBACKS(continued)), TPK_ERROR_FORMAT,
                 "the columns epoch;loss;val_loss, not epoch;loss");
    assert_fails(FIT(model, NULL, .callbacks = TPK_CALLBACKS(fresh, saver)), TPK_ERROR_ARGUMENT, "val_loss");
    assert_string_equal(RUN_PROGRAM(NULL, "cat", path.text).output,
                        "epoch;loss;val_loss\r\n0;1.0;NA\r\n1;4.0;0.25\r\n2;4.0;0.25\r\n");
    assert_file_has_weight(folder, "0.25-4.0.h5", 5);
    tpk_callback_free(fresh);
    tpk_callback_free(continued);
    tpk_callback_free(saver);
    tpk_model_free(model);
    remove_folder(folder);
}

static tpk_status read_given(const void *context, const char *name, double *value, bool *whole) {
    *value = *(const double *)context;
    *whole = name[0] == 'i';
    return TPK_OK;
}

TEST(numbers_are_written_as_python_writes_them) {
    static const struct {
        const char *pattern;
        double value;
        const char *text;
    } cases[] = {{"{x}", 0.1, "0.1"},
                 {"{x}", 0.1 + 0.2, "0.30000000000000004"},
                 {"{x}", 100, "100.0"},
                 {"{x}", 1e-4, "0.0001"},
                 {"{x}", -1.5e-5, "-1.5e-05"},
                 {"{x}", 1e16, "1e+16"},
                 {"{x}", 0, "0.0"},
                 {"{x} {x:.2f}", -(double)NAN, "nan nan"},
                 {"{x:07.2f}", -1.5, "-001.50"},
                 {"{x:6.2g}", 0.125, "  0.12"},
                 {"{x:.1e} {x:f}", 1234, "1.2e+03 1234.000000"},
                 {"{i}{i:03d}{i:3}{i:02}", 7, "7007  707"}};
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        char text[PATH_MAX];
        assert_ok(tpk_fill_pattern(cases[i].pattern, read_given, &cases[i].value, text));
        assert_string_equal(text, cases[i].text);
    }
}

/* Frees the callback, which `made` says was made. */
static void assert_refused(tpk_status made, tpk_callback **callback, tpk_status status, const char *reason) {
    assert_ok(made);
    tpk_model *model = follower();
    assert_fails(FIT(model, NULL, .epochs = 2, VALIDATED, .validation_freq = 2, .callbacks = {callback, 1}),
                 status, reason);
    assert_int_equal(tpk_model_iterations(model), 0);
    tpk_callback_free(*callback);
    tpk_model_free(model);
}

TEST(a_path_that_cannot_be_written_is_refused_before_the_first_step) {
    static const struct {
        const char *name, *reason;
        tpk_status status;
        int64_t save_freq;
    } checkpoints[] = {
        {"file/a.keras", "Not a directory", TPK_ERROR_IO, 0},
        {"folder.keras", "folder.keras is a directory", TPK_ERROR_IO, 0},
        {"file/new/a.keras", "file/new/a.keras: Not a directory", TPK_ERROR_IO, 0},
        {"new/a.ckpt", "new/a.ckpt does not end with", TPK_ERROR_ARGUMENT, 0},
        {"{accuracy}.keras", "no \"accuracy\" in the logs, which have loss, val_loss", TPK_ERROR_ARGUMENT, 0},
        {"{batch}.keras", "no \"batch\"", TPK_ERROR_ARGUMENT, 0},
        {"{val_loss}.keras", "not every epoch", TPK_ERROR_ARGUMENT, 0},
        {"{val_loss}.keras", "only at the end of an epoch", TPK_ERROR_ARGUMENT, 2},
        {"{loss:d}.keras", "\"d\" is not a format for loss", TPK_ERROR_ARGUMENT, 0},
        {"{loss:.300f}.keras", "not a format", TPK_ERROR_ARGUMENT, 0},
        {"{epoch.keras", "no partner", TPK_ERROR_ARGUMENT, 0},
        {"epoch}.keras", "no partner", TPK_ERROR_ARGUMENT, 0}};
    static const char *const logs[][2] = {
        {"new/log.csv", "No such file"}, {"file/log.csv", "Not a directory"}, {".", "Is a directory"}};
    char *folder = make_folder();
    write_text(folder, "file", "");
    assert_int_equal(mkdir(join_path(folder, "folder.keras").text, 0700), 0);
    tpk_callback *made = NULL;
    for (size_t i = 0; i < TPK_COUNT(checkpoints); i++)
        assert_refused(
            tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint, join_path(folder, checkpoints[i].name).text,
                                              .save_freq = checkpoints[i].save_freq),
                                     &made),
            &made, checkpoints[i].status, checkpoints[i].reason);
    for (size_t i = 0; i < TPK_COUNT(logs); i++)
        assert_refused(
            tpk_csv_logger_new(TPK_OPTS(csv_logger, .filename = join_path(folder, logs[i][0]).text), &made),
            &made, TPK_ERROR_IO, logs[i][1]);
    assert_refused(tpk_csv_logger_new(TPK_OPTS(csv_logger, .filename = "/dev/full"), &made), &made,
                   TPK_ERROR_IO, "No space");
    assert_string_equal(RUN_PROGRAM(NULL, "ls", "-A", folder).output, "file\nfolder.keras\n");
    remove_folder(folder);
}

static double no_rate(int64_t epoch, double rate, void *user_data) {
    (void)epoch, (void)user_data;
    return -rate;
}

TEST(other_mistakes_are_named) {
    const tpk_status bad = TPK_ERROR_ARGUMENT;
    tpk_callback *made = NULL;
    assert_fails(tpk_model_checkpoint_new(NULL, &made), bad, "ModelCheckpoint: filepath is missing");
    assert_fails(tpk_early_stopping_new(NULL, NULL), bad, "no place");
    assert_fails(tpk_early_stopping_new(TPK_OPTS(early_stopping, .mode = "up"), &made), bad, "up", "max");
    assert_fails(tpk_early_stopping_new(TPK_OPTS(early_stopping, .patience = -1), &made), bad,
                 "patience is -1");
    assert_fails(tpk_reduce_lr_on_plateau_new(TPK_OPTS(reduce_lr_on_plateau, .factor = TPK_SET(1)), &made),
                 bad, "factor is 1");
    assert_fails(tpk_learning_rate_scheduler_new(NULL, &made), bad, "schedule is missing");
    assert_fails(tpk_csv_logger_new(TPK_OPTS(csv_logger, "log", .separator = ", "), &made), bad,
                 "one character");
    assert_null(made);
    assert_refused(tpk_early_stopping_new(TPK_OPTS(early_stopping, .monitor = "val_acc"), &made), &made, bad,
                   "EarlyStopping: there is no \"val_acc\"");
    assert_refused(
        tpk_reduce_lr_on_plateau_new(TPK_OPTS(reduce_lr_on_plateau, .monitor = "learning_rate"), &made),
        &made, bad, "mode must be");
    assert_refused(tpk_callback_new(TPK_OPTS(callback, .log_names = TPK_NAMES("loss")), &made), &made, bad,
                   "already have \"loss\"");
    assert_refused(
        tpk_learning_rate_scheduler_new(TPK_OPTS(learning_rate_scheduler, .schedule = no_rate), &made), &made,
        bad, "-0.5");
    tpk_model *model = follower();
    assert_ok(tpk_early_stopping_new(NULL, &made));
    assert_fails(FIT(model, NULL, .callbacks = TPK_CALLBACKS(made)), bad,
                 "\"val_loss\" needs validation_data");
    assert_fails(FIT(model, NULL, VALIDATED, .callbacks = TPK_CALLBACKS(made, made)), bad,
                 "is also callbacks[0]");
    assert_fails(FIT(model, NULL, VALIDATED, .callbacks = TPK_CALLBACKS(made, NULL)), bad,
                 "callbacks[1] is NULL");
    tpk_callback_free(made);
    COMPILE(model, 0, .loss = "mse",
            .optimizer = TPK_OPTS(optimizer,
                                  .schedule = TPK_OPTS(schedule, .name = "cosine_decay", .decay_steps = 9)));
    assert_ok(tpk_reduce_lr_on_plateau_new(NULL, &made));
    assert_int_not_equal(FIT(model, NULL, VALIDATED, .callbacks = TPK_CALLBACKS(made)), TPK_OK);
    assert_contains(tpk_last_error(), "ReduceLROnPlateau", "schedule");
    assert_int_equal(tpk_model_iterations(model), 0);
    tpk_callback_free(made);
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_run_in_order_and_can_stop_or_fail_the_run),
        cmocka_unit_test(a_hook_may_predict_and_evaluate_without_changing_the_run),
        cmocka_unit_test(a_step_with_a_hook_allocates_nothing),
        cmocka_unit_test(the_automatic_mode_knows_which_way_is_better),
        cmocka_unit_test(checkpoints_hold_the_model_of_their_moment),
        cmocka_unit_test(files_have_decimal_points_in_any_locale_and_a_log_can_be_continued),
        cmocka_unit_test(numbers_are_written_as_python_writes_them),
        cmocka_unit_test(a_path_that_cannot_be_written_is_refused_before_the_first_step),
        cmocka_unit_test(other_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
