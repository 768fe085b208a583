/* The printer. */
#include <stdlib.h>

#include "ops/recurrence.h"
#include "support/trial.h"

TEST(a_graph_prints_an_op_a_line) {
    trial t = trial_begin(1);
    ir_value *xw = tpk_ir_parameter(t.graph, "xw", BATCH(2, 5, 4), SCOPE_REPLICA), *results[RNN_RESULTS];
    ir_value *u = tpk_ir_parameter(t.graph, "u", FIXED(1, 4), SCOPE_STATE);
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_tanh, tpk_ir_sigmoid, PRODUCT_BF16, false},
                      (ir_value *[RNN_OPERANDS]){xw, u}, results);
    ir_graph *body = tpk_ir_graph_new(t.module);
    give(tpk_ir_slice(tpk_ir_parameter(body, NULL, BATCH(2, 4), SCOPE_REPLICA), 1, 1, 2));
    give(result_of(tpk_ir_scan(body, &xw, 0, 1, SCAN_REVERSE), 0));
    tpk_ir_output(t.graph, tpk_ir_scale(u, 0.25), 1);

    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    tpk_ir_print(t.graph, stream);
    fclose(stream);
    assert_string_equal(text,
                        "%0: f32[batch 2,5,4] = parameter \"xw\"\n"
                        "%1: f32[1,4] = parameter \"u\"\n"
                        "%2: f32[batch 2,5,1], %3: f32[batch 2,1], %4: f32[batch 2,1], %5: f32[batch 2,0]"
                        " = recurrence(%0, %1, _, _, _, _, _) \"lstm\" bf16\n"
                        "%6: f32[batch 2,5,2] = scan(%0) size=5 sequences=1 reverse {\n"
                        "    %0: f32[batch 2,4] = parameter\n"
                        "    %1: f32[batch 2,2] = slice(%0) axis=1 start=1 size=2\n"
                        "    return %1\n"
                        "}\n"
                        "%7: f32[1,4] = constant 0.25\n"
                        "%8: f32[1,4] = multiply(%1, %7)\n"
                        "return %6, %8 into %1\n");
    free(text);
    trial_end(&t);
}

TEST(types_print_their_element_and_kind_of_rows) {
    assert_string_equal(tpk_type_text(&(ir_type){.element = IR_BOOL}).text, "bool[]");
    assert_string_equal(tpk_type_text(&(ir_type){IR_I32, 3, 2, {7, 8}}).text, "i32[<=7,8]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_prints_an_op_a_line),
        cmocka_unit_test(types_print_their_element_and_kind_of_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
