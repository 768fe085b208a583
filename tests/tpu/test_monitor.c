/* The monitor's logs and its trace. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/config_json.h"
#include "base/file.h"
#include "base/memory.h"
#include "support/models.h"

enum { ROWS = 200, BATCH = 64, FEATURES = 4 };

static const float features[ROWS][FEATURES] = {{1, 2}, {3, 4}}, targets[ROWS] = {1};

#define ARRAYS TPK_DATA(.x = &TPK_ARRAY(features, TPK_FLOAT32, ROWS, FEATURES), .y = COLUMN(targets, ROWS))

static const char ODD_NAME[] = "a \"quoted\"\\\tname";

static tpk_model *small_model(void) {
    const started_graph started = start_graph(0, TPK_SHAPE(FEATURES));
    tpk_model *model = finish_model(
        started, tpk_dense(started.graph, started.input, TPK_OPTS(dense, .name = ODD_NAME, .units = 1)));
    COMPILE(model, 8, .loss = "mse");
    return model;
}

static tpk_history *watched_fit(tpk_model *model, const tpk_data *data,
                                const tpk_tpu_monitor_options *options, int64_t steps_per_execution) {
    tpk_callback *monitor = NULL;
    tpk_history *history = NULL;
    assert_ok(tpk_tpu_monitor_new(options, &monitor));
    assert_ok(tpk_model_fit(model, data,
                            TPK_OPTS(fit, .batch_size = data->dataset ? 0 : BATCH, .epochs = 2,
                                     .steps_per_execution = steps_per_execution,
                                     .callbacks = TPK_CALLBACKS(monitor)),
                            &history));
    tpk_callback_free(monitor);
    return history;
}

TEST(the_logs_have_the_profile_of_a_full_batch) {
    const char *const tpus[] = {NULL, "v3-2"};
    for (int i = 0; i < 2; i++) {
        tpk_model *model = small_model();
        tpk_profile *profile = NULL;
        tpk_history *history = watched_fit(model, ARRAYS, TPK_OPTS(tpu_monitor, .tpu = tpus[i]), 1 + i);
        assert_ok(tpk_model_profile(
            model, TPK_OPTS(profile, .tpu = tpus[i], .batch_size = BATCH, .steps_per_execution = 1 + i),
            &profile));
        const tpk_logs *logs = tpk_history_logs(history, 1);
        assert_near(tpk_logs_get(logs, "modelled_step_ms"), tpk_profile_summary(profile)->step_ms, 0);
        assert_near(tpk_logs_get(logs, "modelled_mxu_percent"), tpk_profile_summary(profile)->mxu_percent, 0);
        assert_near(tpk_logs_get(logs, "measured_idle_percent"), 0, 0);
        tpk_profile_free(profile);
        tpk_history_free(history);
        tpk_model_free(model);
    }
}

static config *read_trace(arena *memory, const char *path) {
    void *bytes = NULL;
    size_t size = 0;
    config *trace = NULL;
    assert_ok(tpk_read_file(path, &bytes, &size));
    assert_ok(tpk_config_from_json(memory, tpk_arena_format(memory, "%.*s", (int)size, (char *)bytes), path,
                                   &trace));
    tpk_release(bytes);
    return tpk_config_find(trace, "traceEvents");
}

static bool is_named(const config *event, const char *name) {
    return strcmp(tpk_config_get_string(event, "name"), name) == 0;
}

static double time_of(const config *event, const char *key) {
    return tpk_config_get(event, key)->real;
}

TEST(the_trace_has_the_ops_of_the_chosen_steps_and_changes_no_result) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "trace.json");
    tpk_model *model = small_model(), *unwatched = small_model();
    tpk_history_free(watched_fit(
        model, ARRAYS,
        TPK_OPTS(tpu_monitor, .trace_path = path.text, .trace_skipped_steps = 2, .trace_steps = 3), 1));
    assert_ok(tpk_model_fit(unwatched, ARRAYS, TPK_OPTS(fit, .batch_size = BATCH, .epochs = 2), NULL));
    assert_true(same_weights(model, unwatched));
    arena memory = {0};
    int steps = 0, layer_ops = 0;
    const config *first_op = NULL, *last_op = NULL;
    for (const config *event = read_trace(&memory, path.text)->first; event; event = event->next) {
        if (strcmp(tpk_config_get_string(event, "ph"), "X") != 0)
            continue;
        if (!is_named(event, "step")) {
            layer_ops += strcmp(tpk_config_get_string(tpk_config_get(event, "args"), "layer"), ODD_NAME) == 0;
            first_op = first_op ? first_op : event;
            last_op = event;
            continue;
        }
        if (!first_op)
            fail_test("step %d has no ops", steps);
        assert_true(time_of(event, "ts") <= time_of(first_op, "ts"));
        assert_true(time_of(last_op, "ts") <= time_of(event, "ts") + time_of(event, "dur"));
        first_op = NULL;
        steps++;
    }
    assert_int_equal(steps, 3);
    assert_true(layer_ops >= 3 * 3); /* A product each way, and the update. */
    tpk_arena_clear(&memory);
    tpk_model_free(model);
    tpk_model_free(unwatched);
    remove_folder(folder);
}

static tpk_status slow_batch(int64_t index, tpk_item *output, void *user_data) {
    (void)user_data;
    if (index == 3)
        return TPK_OK;
    usleep(5000);
    tpk_item_add(output, &TPK_ARRAY(features, TPK_FLOAT32, BATCH, FEATURES));
    return tpk_item_add(output, COLUMN(targets, BATCH));
}

TEST(waiting_for_a_dataset_is_idle_time) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "trace.json");
    tpk_model *model = small_model();
    tpk_dataset *dataset = tpk_dataset_from_generator(slow_batch, NULL);
    tpk_history *history =
        watched_fit(model, TPK_DATA(.dataset = dataset), TPK_OPTS(tpu_monitor, .trace_path = path.text), 1);
    const double idle = tpk_logs_get(tpk_history_logs(history, 1), "measured_idle_percent");
    assert_true(idle > 0 && idle < 100);
    arena memory = {0};
    int waits = 0;
    for (const config *event = read_trace(&memory, path.text)->first; event; event = event->next)
        waits += is_named(event, "waiting for data");
    assert_int_equal(waits, 2 * 3);
    tpk_arena_clear(&memory);
    tpk_history_free(history);
    tpk_dataset_free(dataset);
    tpk_model_free(model);
    remove_folder(folder);
}

TEST(bad_options_are_refused_before_any_step) {
    tpk_callback *monitor = NULL;
    assert_fails(tpk_tpu_monitor_new(TPK_OPTS(tpu_monitor, .tpu = "v2"), &monitor), TPK_ERROR_ARGUMENT,
                 "TPU type");
    assert_fails(tpk_tpu_monitor_new(TPK_OPTS(tpu_monitor, .trace_steps = -1), &monitor), TPK_ERROR_ARGUMENT,
                 "trace_steps");
    char *folder = make_folder();
    assert_ok(tpk_tpu_monitor_new(
        TPK_OPTS(tpu_monitor, .trace_path = join_path(folder, "no/trace.json").text), &monitor));
    tpk_model *model = small_model();
    assert_int_not_equal(
        tpk_model_fit(model, ARRAYS, TPK_OPTS(fit, .callbacks = TPK_CALLBACKS(monitor)), NULL), TPK_OK);
    assert_contains(tpk_last_error(), "TPUMonitor", "no/trace.json");
    assert_int_equal(tpk_model_iterations(model), 0);
    tpk_callback_free(monitor);
    tpk_model_free(model);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_logs_have_the_profile_of_a_full_batch),
        cmocka_unit_test(the_trace_has_the_ops_of_the_chosen_steps_and_changes_no_result),
        cmocka_unit_test(waiting_for_a_dataset_is_idle_time),
        cmocka_unit_test(bad_options_are_refused_before_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
