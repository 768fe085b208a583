/* Simplification, decomposition and fusion: each does its job, and none changes a value. */
#include "ops/recurrence.h"
#include "passes/passes.h"
#include "support/op_cases.h"

static bool keep_lstm(const ir_op *op) {
    return op->def == &tpk_op_recurrence;
}

static void check_values(const char *name, const trial *t, const ir_graph *passed) {
    assert_same_bits(name, interpret_on(t, passed, 1, IN_FLOAT32), interpret(t, IN_FLOAT32));
}

static int count_composites(const ir_graph *graph) {
    return count_ops(graph, &tpk_op_recurrence, 0) + count_ops(graph, &tpk_op_recurrence_gradient, 0) +
           count_ops(graph, &tpk_op_sigmoid_cross_entropy, 0);
}

static void check_fusion(const char *name, const trial *t, int max_ops) {
    const ir_graph *fused = tpk_fuse(t->graph, max_ops);
    check_values(name, t, fused);
    for (int i = 0; i < fused->op_count; i++) {
        const ir_op *op = fused->ops[i];
        assert_false(is_elementwise(op));
        int maps = 0;
        for (int j = 0; op->def == &tpk_op_fused && j < op->attributes.body->op_count; j++)
            maps += is_elementwise(op->attributes.body->ops[j]);
        assert_in_range(maps, op->def == &tpk_op_fused, max_ops);
    }
}

TEST(no_pass_changes_the_values_of_any_op_or_gradient) {
    for (int i = 0; op_case_at(i); i++) {
        const char *name = op_case_at(i)->name;
        trial t = differentiated_case(op_case_at(i));
        check_values(name, &t, tpk_simplify(t.graph));
        const ir_graph *primitives = tpk_decompose(t.graph, NULL);
        check_values(name, &t, primitives);
        if (count_composites(primitives) != 0)
            fail_test("%s: a composite is left", name);
        check_fusion(name, &t, 1);
        check_fusion(name, &t, 3);
        check_fusion(name, &t, MAX_FUSED_OPS);
        trial_end(&t);
    }
}

TEST(simplification_drops_identities_and_folds_constants) {
    trial t = trial_begin(1);
    ir_value *x = random_input(&t, BATCH(2, 6));
    ir_value *ones = tpk_ir_broadcast(tpk_ir_constant(t.graph, SCALAR, 1), 0, BATCH(2, 4, 2));
    ones = tpk_ir_reshape(tpk_ir_slice(ones, 1, 1, 3), x->type);
    ir_value *y = tpk_ir_divide(tpk_ir_multiply(ones, tpk_ir_multiply(x, ones)), ones);
    give(tpk_ir_reshape(tpk_ir_reshape(y, BATCH(2, 2, 3)), x->type));
    const ir_graph *simple = tpk_simplify(t.graph);
    assert_int_equal(simple->op_count, 1);
    check_values("identities", &t, simple);
    trial_end(&t);
}

TEST(simplification_leaves_what_is_no_identity) {
    trial t = trial_begin(1);
    ir_value *x = given_input(&t, FIXED(2), (double[]){-0.0, -2});
    give(tpk_ir_divide(tpk_ir_constant_like(x, 1), x));
    give(tpk_ir_add(x, tpk_ir_constant_like(x, 0)));
    give(tpk_ir_scale(x, 0));
    check_values("no identities", &t, tpk_simplify(t.graph));
    trial_end(&t);
}

TEST(decomposition_spares_what_is_kept) {
    trial t = trial_begin(1);
    ir_value *operands[RNN_OPERANDS] = {random_input(&t, BATCH(2, 3, 4))}, *results[RNN_RESULTS];
    operands[RNN_U] = random_input(&t, FIXED(1, 4));
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_tanh, tpk_ir_sigmoid, 0, false}, operands, results);
    give(tpk_ir_sigmoid_cross_entropy(results[RNN_H], results[RNN_C]));
    const ir_graph *passed = tpk_decompose(t.graph, keep_lstm);
    assert_int_equal(count_ops(passed, &tpk_op_recurrence, 0), 1);
    assert_int_equal(count_composites(passed), 1);
    trial_end(&t);
}

TEST(a_chain_is_one_op_that_stores_no_constant_or_broadcast) {
    trial t = trial_begin(1);
    ir_value *x = random_input(&t, BATCH(2, 3));
    give(tpk_ir_scale(tpk_ir_tanh(tpk_ir_add(x, tpk_ir_broadcast(random_input(&t, FIXED(3)), 0, x->type))),
                      2));
    const ir_graph *fused = tpk_fuse(t.graph, MAX_FUSED_OPS);
    assert_int_equal(fused->op_count, fused->parameter_count + 1);
    assert_int_equal(fused->outputs[0].value->op->result_count, 1);
    trial_end(&t);
}

/* Were the maps on either side of the product one op, it would need its own result. */
TEST(fusion_makes_no_cycle_and_keeps_scopes_apart) {
    trial t = trial_begin(1);
    ir_value *x = tpk_ir_tanh(random_input(&t, BATCH(3, 3))), *w = random_input(&t, FIXED(3, 3));
    give(tpk_ir_add(x, tpk_ir_dot(x, w, 0)));
    give(tpk_ir_tanh(tpk_ir_dot(x, x, DOT_OVER_ROWS)));
    give(tpk_ir_tanh(w));
    const ir_graph *fused = tpk_fuse(t.graph, MAX_FUSED_OPS);
    assert_int_equal(count_ops(fused, &tpk_op_fused, 0), 4);
    assert_int_equal(fused->outputs[2].value->scope, SCOPE_STATE);
    check_values("cycle", &t, fused);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pass_changes_the_values_of_any_op_or_gradient),
        cmocka_unit_test(simplification_drops_identities_and_folds_constants),
        cmocka_unit_test(simplification_leaves_what_is_no_identity),
        cmocka_unit_test(decomposition_spares_what_is_kept),
        cmocka_unit_test(a_chain_is_one_op_that_stores_no_constant_or_broadcast),
        cmocka_unit_test(fusion_makes_no_cycle_and_keeps_scopes_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
