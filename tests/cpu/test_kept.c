/* The values that are kept from run to run until the weights change. */
#include "cpu/host_ops.h"
#include "cpu/recurrent.h"
#include "support/host_trial.h"
#include "support/kernel_sets.h"

enum { VOCABULARY = 11, STEPS = 6, EMBEDDING = 0, KERNEL, RECURRENT_KERNEL, WEIGHTS };

/* The weights come first, so they are the same for any rows. Each row starts with padding. */
static trial predictor(int64_t rows, unsigned precision) {
    trial t = trial_begin(1);
    ir_value *table = random_input(&t, FIXED(VOCABULARY, 5)), *kernel = random_input(&t, FIXED(5, 12));
    ir_value *operands[RNN_OPERANDS] = {[RNN_U] = random_input(&t, FIXED(3, 12))}, *results[RNN_RESULTS];
    ir_value *ids = id_input(&t, BATCH(rows, STEPS), VOCABULARY);
    for (int64_t i = 0; i < rows * STEPS; i++)
        if (i % STEPS <= i / STEPS % STEPS)
            data_of(&t, ids)[i] = 0;
    operands[RNN_XW] = tpk_ir_dot(tpk_ir_gather(table, ids), kernel, precision);
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_tanh, tpk_ir_sigmoid, precision, false}, operands,
                      results);
    give(results[RNN_H]);
    return t;
}

static host_trial compile_keeping(const trial *t, int set) {
    const host_trial compiled = compile_trial(t, (host_target){tested_kernels(set), 1, ALL_REWRITES, NULL});
    assert_int_equal(count_ops(compiled.program.schedule->graph, &tpk_op_recurrent_prefix, 0), 1);
    return compiled;
}

static void halve(const trial *t, int weight) {
    for (int64_t i = 0; i < element_count(&t->graph->parameters[weight]->type); i++)
        t->data[weight][i] /= 2;
}

static int make_workspace(void **state) {
    return tpk_workspace_new(1, (workspace **)state) != TPK_OK;
}

static int free_workspace(void **state) {
    tpk_workspace_free(*state);
    return 0;
}

/* A run that is not told of a change shows what it did not compute again. */
static void kept_values_last_until_the_version_changes(void **state) {
    trial t = predictor(7, 0);
    host_trial compiled = compile_keeping(&t, 0);
    uint64_t version = 1;
    outcome last = run_in(*state, &compiled, version);
    for (int weight = EMBEDDING; weight < WEIGHTS; weight++) {
        halve(&t, weight);
        assert_same_bits("old version", run_in(*state, &compiled, version), last);
        last = run_in(*state, &compiled, ++version);
        assert_close("new version", last, interpret(&t, IN_FLOAT64), 1e-5);
    }
    trial_end(&t);
}

static void batch_shapes_share_kept_values(void **state) {
    trial many = predictor(19, 0), one = predictor(1, 0);
    host_trial for_many = compile_keeping(&many, 0), for_one = compile_keeping(&one, 0);
    const outcome expected = interpret(&one, IN_FLOAT64);
    run_in(*state, &for_many, 1);
    halve(&one, KERNEL);
    halve(&many, KERNEL);
    assert_close("kept by the other", run_in(*state, &for_one, 1), expected, 1e-5);
    assert_close("made again", run_in(*state, &for_one, 2), interpret(&one, IN_FLOAT64), 1e-5);
    assert_close("used by the other", run_in(*state, &for_many, 2), interpret(&many, IN_FLOAT64), 1e-5);
    trial_end(&many);
    trial_end(&one);
}

static void other_precisions_and_kernels_keep_their_own(void **state) {
    for (int round = 0; round < 2; round++)
        for (int i = 0; tested_kernels(i / 2); i++) {
            trial t = predictor(7, i % 2 ? PRODUCT_BF16 : 0);
            host_trial compiled = compile_keeping(&t, i / 2);
            assert_same_bits("shared workspace", run_in(*state, &compiled, 1), run_on_threads(&compiled, 1));
            trial_end(&t);
        }
}

static void a_kept_output_is_given_each_time_and_a_step_s_value_is_not_kept(void **state) {
    trial t = trial_begin(1);
    ir_value *weight = tpk_ir_scale(given_input(&t, SCALAR, (double[]){3}), 2);
    double rate = 0;
    t.data[1] = &rate;
    give(weight);
    give(tpk_ir_multiply(weight, tpk_ir_parameter(t.graph, "rate", SCALAR, SCOPE_STEP)));
    host_trial compiled = compile_trial(&t, (host_target){tested_kernels(0), 1, ALL_REWRITES, NULL});
    for (int i = 1; i <= 2; i++) {
        rate = i;
        const outcome got = run_in(*state, &compiled, 1);
        assert_elements(got, 0, 0, 6);
        assert_elements(got, 1, 0, 6 * rate);
    }
    trial_end(&t);
}

#define IN_WORKSPACE(test) cmocka_unit_test_setup_teardown(test, make_workspace, free_workspace)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(kept_values_last_until_the_version_changes),
        IN_WORKSPACE(batch_shapes_share_kept_values),
        IN_WORKSPACE(other_precisions_and_kernels_keep_their_own),
        IN_WORKSPACE(a_kept_output_is_given_each_time_and_a_step_s_value_is_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
