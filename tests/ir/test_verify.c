/* The verifier, on graphs that are corrupted in one way each. */
#include "support/trial.h"

typedef enum {
    SWAPPED_OPS,
    LATER_OPERAND,
    OWN_RESULT,
    FOREIGN_OPERAND,
    WRONG_SHAPE,
    WRONG_ELEMENT,
    WRONG_ATTRIBUTE,
    FAULT_IN_BODY,
    MISSING_OUTPUT,
    FOREIGN_OUTPUT,
    UPDATE_OF_NOTHING,
    UPDATE_OF_OTHER_TYPE
} corruption;

static const char *const complaints[] = {
    [SWAPPED_OPS] = "op 2 (slice) is invalid: it is out of place",
    [LATER_OPERAND] = "op 2 (tanh) is invalid: an operand is not defined before it",
    [OWN_RESULT] = "op 2 (tanh) is invalid: an operand is not defined before it",
    [FOREIGN_OPERAND] = "op 2 (tanh) is invalid: an operand is not defined before it",
    [WRONG_SHAPE] = "op 2 (tanh) is invalid: a result's type",
    [WRONG_ELEMENT] = "op 2 (tanh) is invalid: a result's type",
    [WRONG_ATTRIBUTE] = "op 3 (slice) is invalid: the slice is out of range",
    [FAULT_IN_BODY] = "op 1 (exp) is invalid",
    [MISSING_OUTPUT] = "output 0 is invalid: it is not defined",
    [FOREIGN_OUTPUT] = "output 0 is invalid: it is not defined",
    [UPDATE_OF_NOTHING] = "output 0 is invalid: it updates no parameter",
    [UPDATE_OF_OTHER_TYPE] = "output 0 is invalid: it updates no parameter"};

static void corrupt(ir_graph *graph, ir_graph *body, corruption kind) {
    ir_op *activation = graph->ops[2], *slice = graph->ops[3];
    switch (kind) {
    case SWAPPED_OPS:
        graph->ops[2] = slice;
        graph->ops[3] = activation;
        break;
    case LATER_OPERAND:
    case OWN_RESULT:
        activation->operands[0] = kind == OWN_RESULT ? activation->results : slice->results;
        break;
    case FOREIGN_OPERAND:
        activation->operands[0] = body->parameters[0];
        break;
    case WRONG_SHAPE:
        activation->results[0].type.rows = ROWS_BATCH;
        break;
    case WRONG_ELEMENT:
        activation->results[0].type.element = IR_I32;
        break;
    case WRONG_ATTRIBUTE:
        slice->attributes.start = 2;
        break;
    case FAULT_IN_BODY:
        body->ops[1]->operands[0] = graph->parameters[0];
        break;
    case MISSING_OUTPUT:
    case FOREIGN_OUTPUT:
        graph->outputs[0].value = kind == FOREIGN_OUTPUT ? body->parameters[0] : NULL;
        break;
    default:
        graph->outputs[0].updates = kind == UPDATE_OF_NOTHING ? 2 : 0;
    }
}

TEST(each_corruption_is_found_and_named) {
    for (size_t kind = 0; kind < TPK_COUNT(complaints); kind++) {
        trial t = trial_begin(1);
        ir_value *x = random_input(&t, FIXED(2, 3));
        random_input(&t, FIXED(2, 2));
        ir_value *part = tpk_ir_slice(tpk_ir_tanh(x), 1, 1, 2);
        ir_graph *body = tpk_ir_graph_new(t.module);
        give(tpk_ir_unary(MAP_EXP, tpk_ir_parameter(body, NULL, FIXED(2), SCOPE_STATE)));
        tpk_ir_output(t.graph, result_of(tpk_ir_scan(body, &part, 0, 1, 0), 0), 1);
        assert_ok(tpk_ir_verify(t.graph));
        corrupt(t.graph, body, (corruption)kind);
        assert_fails(tpk_ir_verify(t.graph), TPK_ERROR_INTERNAL, complaints[kind]);
        trial_end(&t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_corruption_is_found_and_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
