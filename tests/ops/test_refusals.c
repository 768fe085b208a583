/* Each op refuses operands that do not fit it, and says why. */
#include "ops/recurrence.h"
#include "support/trial.h"

#define IDS(type) with_element(type, IR_I32)

typedef struct {
    const ir_op_def *def;
    ir_attributes attributes;
    int operand_count;
    ir_type operands[3];
    const char *complaint;
} misuse;

static void check_refused(const misuse *row) {
    trial t = trial_begin(1);
    ir_value *operands[RNN_OPERANDS] = {NULL};
    for (int i = 0; i < row->operand_count; i++)
        operands[i] = given_input(&t, row->operands[i], NULL);
    const bool is_lstm = row->def == &tpk_op_recurrence;
    tpk_ir_emit(t.graph, row->def, &row->attributes, operands, is_lstm ? RNN_OPERANDS : row->operand_count,
                is_lstm ? RNN_RESULTS : 1);
    assert_fails(t.module->status, TPK_ERROR_SHAPE, row->def->name, tpk_type_text(row->operands).text,
                 row->complaint);
    trial_end(&t);
}

TEST(ops_refuse_what_does_not_fit) {
    const ir_type rows = BATCH(2, 3), matrix = FIXED(2, 3), xw = BATCH(2, 5, 8), u = FIXED(2, 8);
    const ir_attributes none = {.flags = 0};
    const misuse misuses[] = {
        {&tpk_op_map[MAP_ADD], none, 2, {rows, matrix}, "differ in shape"},
        {&tpk_op_map[MAP_ADD], none, 1, {rows}, "number of operands"},
        {&tpk_op_map[MAP_TANH], none, 1, {IDS(rows)}, "element type"},
        {&tpk_op_map[MAP_SELECT], none, 3, {rows, rows, rows}, "element type"},
        {&tpk_op_reshape, {.type = BATCH(2, 4)}, 1, {rows}, "number of elements"},
        {&tpk_op_reshape, {.type = BATCH(3, 2)}, 1, {rows}, "rows would change"},
        {&tpk_op_broadcast, {.type = BATCH(2, 3, 4), .axis = 3, .count = 1}, 1, {rows}, "out of range"},
        {&tpk_op_broadcast, {.type = BATCH(4, 2, 3), .count = 1}, 1, {rows}, "other dimensions"},
        {&tpk_op_slice, {.size = 1}, 1, {rows}, "the axis is the batch"},
        {&tpk_op_slice, {.axis = 1, .start = 2, .size = 2}, 1, {rows}, "slice is out of range"},
        {&tpk_op_concatenate, {.axis = 2}, 2, {rows, rows}, "axis is out of range"},
        {&tpk_op_concatenate, {.axis = 1}, 2, {rows, BATCH(3, 3)}, "other dimensions"},
        {&tpk_op_reduce_sum, {.axis = 1, .count = 2}, 1, {rows}, "out of range"},
        {&tpk_op_reduce_sum, {.count = 1}, 1, {IDS(rows)}, "only floats"},
        {&tpk_op_all_finite, none, 1, {rows}, "without a batch"},
        {&tpk_op_all_reduce, none, 1, {rows}, "without a batch"},
        {&tpk_op_dot, none, 2, {rows, matrix}, "contracted dimensions"},
        {&tpk_op_dot, none, 2, {rows, BATCH(3, 2)}, "without a batch"},
        {&tpk_op_dot, none, 2, {rows, FIXED(3)}, "rank 2"},
        {&tpk_op_dot, {.flags = DOT_OVER_ROWS}, 2, {rows, matrix}, "contracted dimensions"},
        {&tpk_op_dot, {.flags = DOT_OVER_ROWS | DOT_TRANSPOSED}, 2, {rows, rows}, "cannot be transposed"},
        {&tpk_op_gather, none, 2, {rows, IDS(rows)}, "no batch"},
        {&tpk_op_gather, none, 2, {matrix, rows}, "integers"},
        {&tpk_op_scatter_add, {.type = FIXED(9, 4)}, 2, {rows, IDS(BATCH(2))}, "a row of floats for each id"},
        {&tpk_op_recurrence, none, 2, {BATCH(2, 5, 7), u}, "gates * units"},
        {&tpk_op_recurrence, none, 2, {xw, matrix}, "does not fit"},
        {&tpk_op_recurrence, none, 3, {xw, u, rows}, "does not fit"},
        {&tpk_op_sigmoid_cross_entropy, none, 2, {rows, IDS(rows)}, "floats of one shape"},
    };
    for (size_t i = 0; i < TPK_COUNT(misuses); i++)
        check_refused(&misuses[i]);
}

TEST(a_scan_refuses_a_body_that_does_not_fit) {
    static const char *const complaints[] = {"does not fit its parameter", "changes the type of a carry",
                                             "needs a sequence"};
    for (int i = 0; i < 3; i++) {
        trial t = trial_begin(1);
        ir_graph *body = tpk_ir_graph_new(t.module);
        tpk_ir_parameter(body, NULL, BATCH(2), SCOPE_REPLICA);
        ir_value *slice = tpk_ir_parameter(body, NULL, BATCH(2, i == 0 ? 4 : 3), SCOPE_REPLICA);
        give(slice);
        give(slice);
        ir_value *operands[] = {random_input(&t, BATCH(2)), random_input(&t, BATCH(2, 5, 3))};
        tpk_ir_scan(body, operands, i == 2 ? 2 : 1, i == 2 ? 0 : 1, 0);
        assert_fails(t.module->status, TPK_ERROR_SHAPE, "scan(", complaints[i]);
        trial_end(&t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ops_refuse_what_does_not_fit),
        cmocka_unit_test(a_scan_refuses_a_body_that_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
