/* Copying graphs: dead code, rules, inlining, resizing and outlining. */
#include "ir/outline.h"
#include "ops/recurrence.h"
#include "support/trial.h"

TEST(dead_ops_are_dropped_but_parameters_and_updates_stay) {
    trial t = trial_begin(1);
    ir_value *unused = random_input(&t, FIXED(3)), *x = random_input(&t, FIXED(3)), *y = tpk_ir_tanh(x);
    tpk_ir_add(tpk_ir_sigmoid(unused), y);
    ir_value *square = tpk_ir_multiply(y, y);
    tpk_ir_output(t.graph, square, 1);
    const ir_uses *uses = tpk_ir_find_uses(t.graph);
    assert_int_equal(uses[unused->id].count, 0);
    assert_ptr_equal(uses[x->id].only_user, y->op);
    assert_int_equal(uses[y->id].count, 2);
    assert_null(uses[y->id].only_user);
    assert_int_equal(uses[square->id].count, 1);
    assert_null(uses[square->id].only_user);

    const ir_graph *live = tpk_ir_rewrite(t.graph, NULL, NULL);
    assert_int_equal(live->op_count, 4);
    assert_int_equal(live->parameter_count, 2);
    assert_int_equal(live->outputs[0].updates, 1);
    assert_same_bits("live", interpret_on(&t, live, 1, IN_FLOAT64), interpret(&t, IN_FLOAT64));
    trial_end(&t);
}

static bool forget_tanh(ir_rewriter *rewriter, const ir_op *op) {
    (void)rewriter;
    return op->def == &tpk_op_map[MAP_TANH];
}

TEST(a_rule_that_loses_a_result_fails_the_module) {
    trial t = trial_begin(1);
    give(tpk_ir_sigmoid(tpk_ir_tanh(random_input(&t, FIXED(3)))));
    tpk_ir_rewrite(t.graph, forget_tanh, NULL);
    assert_fails(t.module->status, TPK_ERROR_INTERNAL, "lost a result of tanh");
    trial_end(&t);
}

TEST(inlining_puts_arguments_for_parameters) {
    trial t = trial_begin(1);
    ir_graph *body = tpk_ir_graph_new(t.module);
    ir_value *first = tpk_ir_parameter(body, NULL, SCALAR, SCOPE_STATE);
    give(tpk_ir_subtract(first, tpk_ir_parameter(body, NULL, SCALAR, SCOPE_STATE)));
    give(first);
    ir_value *a = random_input(&t, SCALAR), *b = random_input(&t, SCALAR), *results[2];
    tpk_ir_inline(t.graph, body, (ir_value *[]){b, a}, results);
    assert_ptr_equal(results[0], tpk_ir_subtract(b, a));
    assert_ptr_equal(results[1], b);
    trial_end(&t);
}

/* The kernel's first dimension equals the batch's, but is not a batch. */
static void build_recurrence(trial *t, int64_t rows) {
    ir_value *operands[RNN_OPERANDS] = {random_input(t, BATCH(rows, 3, 16))}, *results[RNN_RESULTS];
    operands[RNN_U] = random_input(t, FIXED(4, 16));
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_sigmoid, tpk_ir_sigmoid, 0, false}, operands,
                      results);
    give(tpk_ir_scale(tpk_ir_reshape(results[RNN_SEQUENCE], BATCH(rows, 12)), 2));
}

TEST(resizing_gives_the_graph_that_was_built_for_that_size) {
    trial large = trial_begin(1), small = trial_begin(1);
    build_recurrence(&large, 4);
    build_recurrence(&small, 3);
    const ir_graph *resized = tpk_ir_resize(large.graph, 3, NULL);
    for (int i = 0; i < 2; i++)
        assert_true(tpk_type_equal(&resized->parameters[i]->type, &small.graph->parameters[i]->type));
    assert_same_bits("resized", interpret_on(&small, resized, 1, IN_FLOAT64), interpret(&small, IN_FLOAT64));
    trial_end(&large);
    trial_end(&small);
}

static bool is_constant(const ir_op *op) {
    return op->def == &tpk_op_constant;
}

TEST(an_outline_takes_what_it_reads_and_gives_what_others_read) {
    trial t = trial_begin(1);
    ir_value *x = random_input(&t, FIXED(3)), *two = tpk_ir_constant_like(x, 2);
    ir_value *shared = tpk_ir_multiply(x, two), *hidden = tpk_ir_add(shared, x), *last = tpk_ir_tanh(hidden);
    give(shared);
    give(last);
    const ir_op *ops[] = {shared->op, hidden->op, last->op};
    ir_rewriter rewriter;
    ir_outline passing, repeating;
    assert_true(tpk_ir_rewrite_begin(&rewriter, t.graph, NULL));
    tpk_ir_copy(&rewriter, two->op, NULL);
    assert_true(tpk_ir_outline(&rewriter, ops, 3, NULL, &passing));
    assert_int_equal(passing.body->parameter_count, 2);
    assert_ptr_equal(passing.arguments[0], rewriter.target->parameters[0]);
    assert_ptr_equal(passing.arguments[1], tpk_ir_mapped(&rewriter, two));

    assert_true(tpk_ir_outline(&rewriter, ops, 3, is_constant, &repeating));
    assert_int_equal(repeating.body->parameter_count, 1);
    assert_ptr_equal(repeating.leaving[0], shared);
    assert_ptr_equal(repeating.leaving[1], last);
    assert_same_bits("body", interpret_on(&t, repeating.body, 1, IN_FLOAT64), interpret(&t, IN_FLOAT64));
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dead_ops_are_dropped_but_parameters_and_updates_stay),
        cmocka_unit_test(a_rule_that_loses_a_result_fails_the_module),
        cmocka_unit_test(inlining_puts_arguments_for_parameters),
        cmocka_unit_test(resizing_gives_the_graph_that_was_built_for_that_size),
        cmocka_unit_test(an_outline_takes_what_it_reads_and_gives_what_others_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
