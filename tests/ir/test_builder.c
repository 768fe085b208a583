/* The builder: types, scopes, merging and errors. */
#include <math.h>
#include <string.h>

#include "ops/recurrence.h"
#include "passes/passes.h"
#include "support/trial.h"

TEST(an_error_names_the_op_and_its_types) {
    trial t = trial_begin(1);
    ir_value *a = random_input(&t, BATCH(4, 3));
    tpk_ir_add(a, id_input(&t, FIXED(2), 5));
    assert_fails(t.module->status, TPK_ERROR_SHAPE, "add(f32[batch 4,3], i32[2]): ", "differ in shape");
    trial_end(&t);
}

TEST(the_first_error_is_kept_and_later_calls_are_harmless) {
    trial t = trial_begin(1);
    ir_value *a = random_input(&t, BATCH(4, 3)), *ids = id_input(&t, BATCH(4), 2);
    ir_value *bad = tpk_ir_dot(a, a, 0), *results[RNN_RESULTS];
    const int ops = t.graph->op_count;
    assert_ptr_equal(bad, &t.module->no_value);
    assert_ptr_equal(tpk_ir_tanh(a), bad);
    assert_ptr_equal(tpk_ir_slice(tpk_ir_gather(bad, ids), 7, 0, 1), bad);
    assert_ptr_equal(tpk_ir_parameter(t.graph, "late", SCALAR, SCOPE_STEP), bad);
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_sigmoid, tpk_ir_sigmoid, 0, false},
                      (ir_value *[RNN_OPERANDS]){bad, a}, results);
    assert_ptr_equal(results[RNN_H], bad);
    tpk_differentiate(total(a), &a, 1, results);
    give(results[0]);
    tpk_ir_fail(t.module, TPK_ERROR_MEMORY, "another");
    assert_int_equal(tpk_fuse(tpk_shard(tpk_simplify(t.graph), 2), 1)->op_count, 0);
    assert_int_equal(t.graph->op_count, ops);
    assert_int_equal(t.graph->output_count, 0);
    assert_fails(tpk_ir_verify(t.graph), TPK_ERROR_SHAPE, "dot(f32[batch 4,3], f32[batch 4,3])");
    trial_end(&t);
}

TEST(results_beyond_the_limits_are_refused) {
    const ir_type tables[] = {FIXED(2, INT64_C(1) << 30), FIXED(2, 1, 1, 1, 1, 1, 1, 1)};
    for (size_t i = 0; i < TPK_COUNT(tables); i++) {
        trial t = trial_begin(1);
        tpk_ir_gather(tpk_ir_parameter(t.graph, NULL, tables[i], SCOPE_STATE),
                      tpk_ir_parameter(t.graph, NULL, with_element(BATCH(64, 64), IR_I32), SCOPE_REPLICA));
        assert_fails(t.module->status, TPK_ERROR_SHAPE, "gather(", "8 dimensions and 2^40 elements");
        trial_end(&t);
    }
}

TEST(equal_ops_merge_and_others_do_not) {
    trial t = trial_begin(1);
    ir_value *a = random_input(&t, FIXED(4, 4)), *b = random_input(&t, FIXED(4, 4));
    ir_value *made[2][16] = {{NULL}};
    for (int round = 0; round < 2; round++) {
        ir_value *values[] = {a,
                              b,
                              tpk_ir_subtract(a, b),
                              tpk_ir_subtract(b, a),
                              tpk_ir_add(a, b),
                              tpk_ir_dot(a, b, 0),
                              tpk_ir_dot(a, b, PRODUCT_BF16),
                              tpk_ir_slice(a, 0, 0, 2),
                              tpk_ir_slice(a, 1, 0, 2),
                              tpk_ir_slice(a, 1, 1, 2),
                              tpk_ir_slice(a, 1, 1, 3),
                              tpk_ir_constant_like(a, 0),
                              tpk_ir_constant_like(a, -0.0),
                              tpk_ir_constant_like(a, (double)NAN),
                              tpk_ir_constant(t.graph, BATCH(4, 4), 0),
                              tpk_ir_constant(t.graph, with_element(a->type, IR_I32), 0)};
        memcpy(made[round], values, sizeof values);
        assert_int_equal(t.graph->op_count, TPK_COUNT(values));
    }
    assert_memory_equal(made[0], made[1], sizeof made[0]);
    trial_end(&t);
}

TEST(a_result_has_the_widest_scope_of_its_operands) {
    trial t = trial_begin(1);
    ir_value *weight = random_input(&t, FIXED(3)), *rows = random_input(&t, BATCH(2, 3));
    ir_value *rate = tpk_ir_parameter(t.graph, "rate", FIXED(3), SCOPE_STEP);
    ir_value *partial = tpk_ir_reduce_sum(rows, 0, 1);
    assert_int_equal(rows->scope, SCOPE_REPLICA);
    assert_int_equal(tpk_ir_scale(weight, 2)->scope, SCOPE_STATE);
    assert_int_equal(tpk_ir_add(weight, rate)->scope, SCOPE_STEP);
    assert_int_equal(tpk_ir_add(partial, rate)->scope, SCOPE_REPLICA);
    assert_int_equal(tpk_ir_all_reduce(partial)->scope, SCOPE_STEP);
    assert_int_equal(tpk_ir_broadcast(weight, 0, rows->type)->scope, SCOPE_REPLICA);
    assert_ok(t.module->status);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_names_the_op_and_its_types),
        cmocka_unit_test(the_first_error_is_kept_and_later_calls_are_harmless),
        cmocka_unit_test(results_beyond_the_limits_are_refused),
        cmocka_unit_test(equal_ops_merge_and_others_do_not),
        cmocka_unit_test(a_result_has_the_widest_scope_of_its_operands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
