/* Sharding, and the size of the programs that come of it. */
#include "ops/recurrence.h"
#include "passes/passes.h"
#include "support/host_trial.h"
#include "support/op_cases.h"

TEST(replicas_together_give_what_the_global_graph_gives) {
    static const int64_t counts[] = {1, 2, 3, CASE_ROWS};
    for (int i = 0; op_case_at(i); i++) {
        trial t = differentiated_case(op_case_at(i));
        const outcome expected = interpret(&t, IN_FLOAT64);
        for (size_t j = 0; j < TPK_COUNT(counts); j++) {
            const ir_graph *per_core = tpk_shard(t.graph, CASE_ROWS / counts[j]);
            assert_close(op_case_at(i)->name, interpret_on(&t, per_core, counts[j], IN_FLOAT64), expected,
                         1e-13);
        }
        trial_end(&t);
    }
}

/* An embedding, an LSTM and a loss, with the gradients of the three weights. */
static trial training_step(int64_t steps, ir_activation activation) {
    trial t = trial_begin(1);
    ir_value *ids = id_input(&t, BATCH(16, steps), 9), *results[RNN_RESULTS];
    ir_value *x = tpk_ir_gather(random_input(&t, FIXED(9, 3)), ids);
    ir_value *operands[RNN_OPERANDS] = {tpk_ir_dot(x, random_input(&t, FIXED(3, 8)), 0)};
    operands[RNN_U] = random_input(&t, FIXED(2, 8));
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, activation, tpk_ir_sigmoid, 0, false}, operands, results);
    ir_value *loss = tpk_ir_add(weighted_total(&t, results[RNN_H]), total(operands[RNN_U]));
    give(loss);
    give_gradients(loss, 4);
    return t;
}

TEST(each_sum_over_rows_has_one_all_reduce_and_a_penalty_has_none) {
    trial t = training_step(5, tpk_ir_tanh);
    const ir_graph *per_core = tpk_shard(t.graph, 2);
    assert_int_equal(count_ops(t.graph, &tpk_op_all_reduce, 0), 0);
    assert_int_equal(count_ops(per_core, &tpk_op_all_reduce, 0), 4);
    assert_string_equal(tpk_type_text(&per_core->parameters[0]->type).text, "i32[batch 2,5]");
    for (int i = 0; i < per_core->output_count; i++)
        assert_int_equal(per_core->outputs[i].value->scope, SCOPE_STEP);
    assert_close("step", interpret_on(&t, per_core, 8, IN_FLOAT64), interpret(&t, IN_FLOAT64), 1e-13);
    trial_end(&t);
}

static const char *infer_scalar(const ir_op *op, ir_type *results) {
    (void)op;
    results[0] = SCALAR;
    return NULL;
}

TEST(an_op_that_mixes_rows_in_another_way_is_refused) {
    static const ir_op_def median = {.name = "median", .infer = infer_scalar};
    trial t = trial_begin(1);
    ir_value *x = random_input(&t, BATCH(4));
    give(tpk_ir_apply(&median, NULL, &x, 1));
    tpk_shard(t.graph, 2);
    assert_fails(t.module->status, TPK_ERROR_UNSUPPORTED, "median cannot be split over cores");
    trial_end(&t);
}

TEST(time_is_never_unrolled) {
    const host_target host = {tpk_runnable_kernels(0), 2, ALL_REWRITES & ~(unsigned)REWRITE_KEPT_TABLES,
                              NULL};
    const ir_activation activations[] = {tpk_ir_tanh, tpk_ir_sigmoid};
    for (size_t i = 0; i < TPK_COUNT(activations); i++) {
        trial brief = training_step(50, activations[i]), lengthy = training_step(5000, activations[i]);
        const program a = compile_trial(&brief, host).program, b = compile_trial(&lengthy, host).program;
        assert_int_equal(count_ops(a.per_core, NULL, 0), count_ops(b.per_core, NULL, 0));
        assert_int_equal(count_ops(a.schedule->graph, NULL, 0), count_ops(b.schedule->graph, NULL, 0));
        assert_int_equal(a.schedule->step_count, b.schedule->step_count);
        trial_end(&brief);
        trial_end(&lengthy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_together_give_what_the_global_graph_gives),
        cmocka_unit_test(each_sum_over_rows_has_one_all_reduce_and_a_penalty_has_none),
        cmocka_unit_test(an_op_that_mixes_rows_in_another_way_is_refused),
        cmocka_unit_test(time_is_never_unrolled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
