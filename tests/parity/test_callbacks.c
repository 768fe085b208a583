/* The decisions of our callbacks against those of Keras 3's, on the same sequences of values. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "python.h"
#include "support/models.h"

enum { TRIALS = 200, EPOCHS = 12 };

/* A line from callbacks.py. NaN stands for None. */
typedef struct {
    double maximizes, min_delta, patience, start, restores, baseline, threshold;
    double factor, plateau_patience, cooldown, min_lr;
    double scores[EPOCHS];
    double epochs, last_weight, rates[EPOCHS], saved[EPOCHS];
} trial;

static trial read_trial(FILE *file) {
    char line[4096], *at = fgets(line, sizeof line, file);
    double numbers[sizeof(trial) / sizeof(double)];
    if (!at)
        fail_test("a trial is missing");
    for (size_t i = 0; i < TPK_COUNT(numbers); i++)
        numbers[i] = strtod(at, &at);
    assert_string_equal(at, "\n");
    trial read;
    memcpy(&read, numbers, sizeof read);
    return read;
}

static double schedule(int64_t epoch, double rate, void *user_data) {
    (void)user_data;
    return epoch % 5 == 4 ? rate * 1.5 : rate;
}

/* The weight tells which epoch it is from. */
static tpk_status give_score(tpk_fit_event *event) {
    set_weight_values(event->model, 0, &(float){(float)event->epoch});
    return tpk_logs_set(event->logs, "score", ((const trial *)event->user_data)->scores[event->epoch]);
}

static tpk_status compare_rate(tpk_fit_event *event) {
    assert_near(tpk_model_learning_rate(event->model) /
                    ((const trial *)event->user_data)->rates[event->epoch],
                1, 1e-6);
    return TPK_OK;
}

static tpk_optional_double optional(double value) {
    return (tpk_optional_double){isnan(value) ? 0 : value, !isnan(value)};
}

static void make_callbacks(trial *keras, const char *folder, tpk_callback **made) {
    const char *mode = keras->maximizes != 0 ? "max" : "min";
    assert_ok(tpk_callback_new(
        TPK_OPTS(callback, .on_epoch_end = give_score, .user_data = keras, .log_names = TPK_NAMES("score")),
        made++));
    assert_ok(
        tpk_learning_rate_scheduler_new(TPK_OPTS(learning_rate_scheduler, .schedule = schedule), made++));
    assert_ok(tpk_early_stopping_new(
        TPK_OPTS(early_stopping, "score", mode, keras->min_delta, (int64_t)keras->patience,
                 optional(keras->baseline), keras->restores != 0, .start_from_epoch = (int64_t)keras->start),
        made++));
    assert_ok(
        tpk_reduce_lr_on_plateau_new(TPK_OPTS(reduce_lr_on_plateau, "score", mode, optional(keras->factor),
                                              (int64_t)keras->plateau_patience, optional(keras->min_delta),
                                              (int64_t)keras->cooldown, .min_lr = keras->min_lr),
                                     made++));
    assert_ok(tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint, join_path(folder, "{epoch}.h5").text,
                                                "score", mode, .save_best_only = true,
                                                .initial_value_threshold = optional(keras->threshold)),
                                       made++));
    assert_ok(tpk_callback_new(TPK_OPTS(callback, .on_epoch_end = compare_rate, .user_data = keras), made));
}

static void replay(trial keras, const char *folder) {
    tpk_callback *callbacks[6];
    make_callbacks(&keras, folder, callbacks);
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    COMPILE(model, 0, .optimizer = SGD(0.1), .loss = "mse");
    const tpk_array *zero = COLUMN(&(float){0}, 1);
    assert_ok(tpk_model_fit(model, TPK_DATA(.x = zero, .y = zero),
                            TPK_OPTS(fit, .epochs = EPOCHS, .callbacks = {callbacks, TPK_COUNT(callbacks)}),
                            NULL));
    assert_near(tpk_model_iterations(model), keras.epochs, 0);
    assert_near(*weight_values(model, 0), keras.last_weight, 0);
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        char name[16];
        snprintf(name, sizeof name, "%d.h5", epoch + 1);
        assert_near(unlink(join_path(folder, name).text) == 0, keras.saved[epoch], 0);
    }
    for (size_t i = 0; i < TPK_COUNT(callbacks); i++)
        tpk_callback_free(callbacks[i]);
    tpk_model_free(model);
}

TEST(we_stop_restore_reduce_and_save_when_keras_does) {
    char *folder = make_folder();
    assert_true(finish_script(start_script("callbacks.py", folder, 3, NULL)));
    FILE *file = fopen(join_path(folder, "decisions.txt").text, "r");
    if (!file)
        fail_test("callbacks.py wrote nothing");
    int stopped = 0, restored = 0, reduced = 0;
    for (int i = 0; i < TRIALS; i++) {
        const trial keras = read_trial(file);
        replay(keras, folder);
        stopped += keras.epochs < EPOCHS;
        restored += keras.last_weight < keras.epochs - 1;
        reduced += keras.rates[(int)keras.epochs - 1] < 0.09;
    }
    assert_in_range(stopped, TRIALS / 10, TRIALS - TRIALS / 10);
    assert_in_range(restored, TRIALS / 10, TRIALS - TRIALS / 10);
    assert_in_range(reduced, TRIALS / 10, TRIALS - TRIALS / 10);
    fclose(file);
    remove_folder(folder);
}

int main(void) {
    if (!has_python())
        return skip_all_without_python();
    const struct CMUnitTest tests[] = {cmocka_unit_test(we_stop_restore_reduce_and_save_when_keras_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
