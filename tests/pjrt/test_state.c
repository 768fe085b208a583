/* What a plugin's devices keep reaches whatever reads it, and follows whatever writes it. Each test does the
 * same on the plugin and on emulated cores. */
#include <math.h>

#include "plugins.h"

enum { CORES = 2, ROWS = 16, WIDTH = 3 };

static float inputs[ROWS][WIDTH], targets[ROWS];
static char *folder;

#define DATA TPK_DATA(.x = &TPK_ARRAY(inputs, TPK_FLOAT32, ROWS, WIDTH), .y = COLUMN(targets, ROWS))
#define ADAM(...) TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.05), __VA_ARGS__)

static tpk_model *new_model(void) {
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(WIDTH));
    tpk_node *x =
        tpk_dense(s.graph, s.input, TPK_OPTS(dense, .name = "first", .units = 4, .activation = "tanh"));
    return finish_model(s, tpk_dense(s.graph, x, TPK_OPTS(dense, .units = 1)));
}

static void compile(tpk_model *model, const tpk_strategy *strategy, int64_t accumulated) {
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .loss = "mse", .strategy = strategy,
                                                .optimizer = ADAM(.gradient_accumulation_steps = accumulated),
                                                .precision = TPK_PRECISION_F32)));
}

static void train(tpk_model *model, int steps) {
    for (int i = 0; i < steps; i++)
        assert_ok(tpk_model_train_on_batch(model, DATA, NULL));
}

static void set_and_load_weights(tpk_model *model) {
    const path_text path = join_path(folder, "state.weights.h5");
    train(model, 2);
    assert_ok(tpk_model_save_weights(model, path.text, NULL));
    train(model, 3);
    assert_ok(tpk_model_load_weights(model, path.text, NULL));
    train(model, 1);
    set_weight_values(model, 1, (float[]){1, -1, 0.5F, 0});
    train(model, 1);
}

static void checkpoint_and_restore(tpk_model *model) {
    const path_text path = join_path(folder, "checkpoint.keras");
    tpk_callback *saving = NULL, *stopping = NULL;
    tpk_model *saved = NULL;
    assert_ok(tpk_model_checkpoint_new(TPK_OPTS(model_checkpoint, .filepath = path.text), &saving));
    assert_ok(tpk_early_stopping_new(TPK_OPTS(early_stopping, .monitor = "loss", .min_delta = 100,
                                              .patience = 2, .restore_best_weights = true),
                                     &stopping));
    assert_ok(tpk_model_fit(
        model, DATA,
        TPK_OPTS(fit, .epochs = 9, .batch_size = ROWS, .callbacks = TPK_CALLBACKS(saving, stopping)), NULL));
    train(model, 1);
    assert_ok(tpk_model_load(path.text, NULL, &saved));
    train(saved, 1); /* From the optimizer's state in the file. */
    set_weight_values(model, 0, weight_values(saved, 0));
    tpk_model_free(saved);
    tpk_callback_free(saving);
    tpk_callback_free(stopping);
}

/* The second fit takes the devices back to the checkpoint, from before the steps between. */
static void back_up_and_resume(tpk_model *model) {
    char *backups = make_folder();
    tpk_callback *backup = NULL;
    assert_ok(tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = backups), &backup));
    const tpk_fit_options *options = TPK_OPTS(fit, .epochs = 2, .batch_size = ROWS / 4,
                                              .steps_per_execution = 3, .callbacks = TPK_CALLBACKS(backup));
    tpk_model_request_stop(model);
    assert_int_equal(tpk_model_fit(model, DATA, options, NULL), TPK_ERROR_INTERRUPTED);
    train(model, 3);
    assert_ok(tpk_model_fit(model, DATA, options, NULL));
    assert_int_equal(tpk_model_iterations(model), 8);
    tpk_callback_free(backup);
    remove_folder(backups);
}

static void move_between_strategies(tpk_model *model) {
    tpk_strategy *other = spied_strategy(2 * CORES), *emulated = NULL;
    assert_ok(tpk_strategy_new(TPK_OPTS(strategy, .cores = CORES), &emulated));
    const tpk_strategy *strategies[] = {NULL, other, emulated, other};
    for (int i = 0; i < 4; i++) {
        train(model, 1);
        assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .amend = true, .strategy = strategies[i])));
    }
    tpk_strategy_free(other);
    tpk_strategy_free(emulated);
    train(model, 1);
}

static void share_with_a_model_on_the_host(tpk_model *model) {
    tpk_model *twin = NULL;
    assert_ok(tpk_model_new(
        tpk_model_graph(model),
        TPK_OPTS(model, .inputs = tpk_model_inputs(model), .outputs = tpk_model_outputs(model)), &twin));
    compile(twin, NULL, 0);
    for (int i = 0; i < 2; i++) {
        train(model, 1);
        train(twin, 1);
    }
    train(model, 1);
    tpk_model_free(twin);
}

static void freeze_while_accumulating(tpk_model *model) {
    assert_ok(tpk_model_compile(
        model, TPK_OPTS(compile, .amend = true, .optimizer = ADAM(.gradient_accumulation_steps = 2))));
    train(model, 3);
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(model, "first"), false));
    train(model, 1);
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(model, "first"), true));
    set_weight_values(model, 3, (float[]){2}); /* So that a gradient from before would show. */
    train(model, 2);
}

static void run_a_loop_of_our_own(tpk_model *model) {
    for (int i = 0; i < 2; i++) {
        assert_ok(tpk_model_compute_gradients(model, DATA, NULL));
        assert_ok(tpk_model_reduce_gradients(model));
        assert_ok(tpk_model_apply_gradients(model));
    }
}

static void meet_a_loss_that_is_not_finite(tpk_model *model) {
    const float target = targets[ROWS - 1];
    train(model, 2);
    targets[ROWS - 1] = 1e30F;
    assert_fails(tpk_model_train_on_batch(model, DATA, NULL), TPK_ERROR_NUMERIC, "the loss is infinite");
    targets[ROWS - 1] = target;
    train(model, 1);
}

static void assert_nothing_is_left(void) {
    assert_int_equal(spy()->buffers, 0);
    assert_int_equal(spy()->programs, 0);
    assert_int_equal(spy()->clients, 0);
}

static tpk_model *on_plugin(void) {
    tpk_strategy *strategy = spied_strategy(CORES);
    tpk_model *model = new_model();
    compile(model, strategy, 0);
    tpk_strategy_free(strategy);
    return model;
}

static tpk_model *on_host(void) {
    tpk_model *model = new_model();
    compile(model, NULL, 0);
    return model;
}

static void compare_and_free(tpk_model *model, tpk_model *host) {
    tpk_model *start = new_model();
    assert_same_changes(model, host, start, 1e-3);
    tpk_model_free(model);
    tpk_model_free(host);
    tpk_model_free(start);
    assert_nothing_is_left();
}

typedef struct {
    void (*use)(tpk_model *model);
} scenario;

static void the_plugin_does_as_the_host(void **state) {
    const scenario *chosen = *state;
    tpk_model *model = on_plugin(), *host = on_host();
    chosen->use(model);
    chosen->use(host);
    compare_and_free(model, host);
}

#define SCENARIO(use)                                                \
    {                                                                \
#use, the_plugin_does_as_the_host, NULL, NULL, &(scenario) { \
            use                                                      \
        }                                                            \
    }

TEST(single_batches_leave_the_weights_on_the_devices_and_fit_shows_them_in_a_view) {
    tpk_model *model = on_plugin(), *host = on_host();
    const float *view = weight_values(model, 0), first = view[0];
    train(model, 3);
    assert_true(view[0] == first);
    assert_ok(tpk_model_fit(model, DATA, TPK_OPTS(fit, .batch_size = ROWS), NULL));
    train(host, 4);
    assert_near(view[0], weight_values(host, 0)[0], 1e-5);
    compare_and_free(model, host);
}

TEST(a_model_that_is_compiled_for_the_host_lets_the_devices_go) {
    tpk_model *model = on_plugin(), *host = on_host();
    train(model, 2);
    train(host, 2);
    compile(model, NULL, 0);
    assert_nothing_is_left();
    compare_and_free(model, host);
}

TEST(a_failure_of_the_plugin_loses_nothing_or_says_what) {
    tpk_model *model = on_plugin(), *host = on_host();
    spy()->fault = FAIL_TO_COMPILE;
    assert_fails(tpk_model_train_on_batch(model, DATA, NULL), TPK_ERROR_IO, "could not compile the step: ");
    spy()->fault = NO_FAULT;
    train(model, 1);
    spy()->fault = FAIL_BEFORE_RUNNING;
    assert_fails(tpk_model_train_on_batch(model, DATA, NULL), TPK_ERROR_IO, "could not run the step: ");
    spy()->fault = NO_FAULT;
    train(model, 1);
    assert_ok(tpk_model_save(model, join_path(folder, "seen.keras").text, NULL));
    train(model, 1);
    spy()->fault = FAIL_AFTER_RUNNING;
    assert_fails(tpk_model_train_on_batch(model, DATA, NULL), TPK_ERROR_IO,
                 "could not finish the step: ", "as the host last saw it");
    spy()->fault = NO_FAULT;
    train(host, 2);
    assert_near(evaluated(model, DATA, ROWS, "loss"), evaluated(host, DATA, ROWS, "loss"), 1e-5);
    compare_and_free(model, host);
}

static tpk_model *stateful_model(const tpk_strategy *strategy) {
    const started_graph s = start_graph(ROWS, TPK_SHAPE(WIDTH));
    tpk_node *x = tpk_reshape(s.graph, tpk_dropout(s.graph, s.input, TPK_OPTS(dropout, .rate = 0.3)),
                              TPK_OPTS(reshape, .target_shape = TPK_SHAPE(WIDTH, 1)));
    tpk_model *model =
        finish_model(s, tpk_simple_rnn(s.graph, x, TPK_OPTS(simple_rnn, .units = 1, .stateful = true)));
    compile(model, strategy, 0);
    return model;
}

TEST(recurrent_states_and_dropout_go_on_from_step_to_step) {
    tpk_strategy *strategy = spied_strategy(CORES);
    tpk_model *models[] = {stateful_model(strategy), stateful_model(NULL), stateful_model(NULL)};
    tpk_strategy_free(strategy);
    for (int i = 0; i < 2; i++) {
        train(models[i], 2);
        assert_ok(tpk_model_reset_states(models[i]));
        train(models[i], 2);
    }
    assert_same_changes(models[0], models[1], models[2], 1e-3);
    for (int i = 0; i < 3; i++)
        tpk_model_free(models[i]);
    assert_nothing_is_left();
}

/* The figures are a real TPU's, from JAX's issue 9973. */
TEST(products_round_as_on_a_tpu) {
    static const float a[] = {0.3744F, 0.1656F, 0.4707F, 0.1663F}, b[] = {0.3946F, 0.1186F, 0.1569F, 0.3145F};
    static const float expected[] = {0.17405128F, 0.09669876F, 0.21180916F, 0.10805416F};
    tpk_strategy *strategy = spied_strategy(1);
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(2));
    tpk_model *model = finish_model(s, tpk_dense(s.graph, s.input, TPK_OPTS(dense, .units = 2)));
    set_weight_values(model, 0, b);
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .strategy = strategy)));
    float got[4];
    predict_into(model, &TPK_ARRAY(a, TPK_FLOAT32, 2, 2), 2, got, 4);
    for (int i = 0; i < 4; i++)
        assert_near(got[i], expected[i], 1e-8);
    tpk_model_free(model);
    tpk_strategy_free(strategy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENARIO(set_and_load_weights),
        SCENARIO(checkpoint_and_restore),
        SCENARIO(back_up_and_resume),
        SCENARIO(move_between_strategies),
        SCENARIO(share_with_a_model_on_the_host),
        SCENARIO(freeze_while_accumulating),
        SCENARIO(run_a_loop_of_our_own),
        SCENARIO(meet_a_loss_that_is_not_finite),
        cmocka_unit_test(single_batches_leave_the_weights_on_the_devices_and_fit_shows_them_in_a_view),
        cmocka_unit_test(a_model_that_is_compiled_for_the_host_lets_the_devices_go),
        cmocka_unit_test(a_failure_of_the_plugin_loses_nothing_or_says_what),
        cmocka_unit_test(recurrent_states_and_dropout_go_on_from_step_to_step),
        cmocka_unit_test(products_round_as_on_a_tpu),
    };
    compile_quickly();
    uint64_t random = 1;
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < WIDTH; i++)
            inputs[row][i] = next_float(&random);
        targets[row] = sinf(2 * inputs[row][0]) + inputs[row][1] + 0.5F;
    }
    folder = make_folder();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    remove_folder(folder);
    return failed;
}
