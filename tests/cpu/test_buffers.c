/* The buffer plan: updates in place, their hazards, and the reuse of the arena. */
#include "support/host_trial.h"

/* Several tasks, so that one can spoil what another has yet to read. */
enum { SIDE = 191 };

static trial two_weights(void) {
    trial t = trial_begin(1);
    random_input(&t, FIXED(SIDE, SIDE));
    random_input(&t, FIXED(SIDE, SIDE));
    return t;
}

/* Ends the trial. */
static void check_updates(trial *t) {
    const outcome expected = interpret(t, IN_FLOAT64);
    for (int i = 0; i < 2; i++) {
        const host_target host = {tpk_runnable_kernels(0), 2,
                                  i ? ALL_REWRITES & ~(unsigned)REWRITE_KEPT_TABLES : 0, NULL};
        assert_close(i ? "fused" : "unfused", run_on_host(t, host), expected, 1e-6);
    }
    trial_end(t);
}

TEST(an_optimizer_s_update_needs_no_arena) {
    trial t = two_weights();
    ir_value *weight = t.graph->parameters[0], *slot = t.graph->parameters[1];
    ir_value *momentum = tpk_ir_add(tpk_ir_scale(slot, 0.9), random_input(&t, slot->type));
    tpk_ir_output(t.graph, tpk_ir_subtract(weight, momentum), 0);
    tpk_ir_output(t.graph, momentum, 1);
    const host_trial compiled =
        compile_trial(&t, (host_target){tpk_runnable_kernels(0), 2, REWRITE_FUSION, NULL});
    assert_int_equal(compiled.program.schedule->arena_bytes, 0);
    check_updates(&t);
}

TEST(a_later_op_reads_the_old_value) {
    for (int reader = 0; reader < 3; reader++) {
        trial t = two_weights();
        ir_value *a = t.graph->parameters[0], *next = tpk_ir_scale(a, 2);
        tpk_ir_output(t.graph, next, 0);
        give(reader == 0   ? tpk_ir_add(a, next)
             : reader == 1 ? tpk_ir_dot(a, next, 0)
                           : tpk_ir_concatenate((ir_value *[]){tpk_ir_reshape(next, FIXED(SIDE * SIDE)),
                                                               tpk_ir_reshape(a, FIXED(SIDE * SIDE))},
                                                2, 0));
        check_updates(&t);
    }
}

TEST(an_op_that_moves_elements_does_not_write_over_its_operand) {
    for (int mover = 0; mover < 2; mover++) {
        trial t = two_weights();
        ir_value *a = t.graph->parameters[0];
        tpk_ir_output(t.graph,
                      mover ? tpk_ir_gather(a, id_input(&t, FIXED(SIDE), SIDE))
                            : tpk_ir_dot(a, t.graph->parameters[1], DOT_OVER_ROWS),
                      0);
        check_updates(&t);
    }
}

TEST(two_updates_each_read_the_other_s_old_value) {
    trial t = two_weights();
    ir_value *a = t.graph->parameters[0], *b = t.graph->parameters[1];
    tpk_ir_output(t.graph, tpk_ir_add(a, b), 0);
    tpk_ir_output(t.graph, tpk_ir_subtract(a, b), 1);
    check_updates(&t);
}

TEST(two_parameters_trade_places) {
    trial t = two_weights();
    tpk_ir_output(t.graph, t.graph->parameters[1], 0);
    tpk_ir_output(t.graph, t.graph->parameters[0], 1);
    check_updates(&t);
}

TEST(the_old_value_is_an_output_too) {
    trial t = two_weights();
    ir_value *a = t.graph->parameters[0];
    tpk_ir_output(t.graph, tpk_ir_tanh(a), 0);
    give(a);
    give(tpk_ir_reshape(a, FIXED(SIDE * SIDE)));
    tpk_ir_output(t.graph, a, 1);
    check_updates(&t);
}

TEST(one_value_serves_several_outputs_and_a_parameter_stays_as_it_is) {
    trial t = two_weights();
    ir_value *next = tpk_ir_tanh(t.graph->parameters[0]);
    tpk_ir_output(t.graph, next, 0);
    give(next);
    tpk_ir_output(t.graph, t.graph->parameters[1], 1);
    give(t.graph->parameters[1]);
    check_updates(&t);
}

TEST(a_long_chain_takes_turns_with_two_buffers) {
    trial t = trial_begin(1);
    ir_value *x = random_input(&t, BATCH(64, 64));
    for (int i = 0; i < 20; i++)
        x = tpk_ir_tanh(x);
    give(x);
    const host_trial compiled = compile_trial(&t, (host_target){tpk_runnable_kernels(0), 2, 0, NULL});
    assert_int_equal(compiled.program.schedule->arena_bytes, 2 * byte_count(&x->type));
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_optimizer_s_update_needs_no_arena),
        cmocka_unit_test(a_later_op_reads_the_old_value),
        cmocka_unit_test(an_op_that_moves_elements_does_not_write_over_its_operand),
        cmocka_unit_test(two_updates_each_read_the_other_s_old_value),
        cmocka_unit_test(two_parameters_trade_places),
        cmocka_unit_test(the_old_value_is_an_output_too),
        cmocka_unit_test(one_value_serves_several_outputs_and_a_parameter_stays_as_it_is),
        cmocka_unit_test(a_long_chain_takes_turns_with_two_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
