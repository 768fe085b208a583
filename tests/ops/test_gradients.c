/* Every op's gradient against central differences in float64. */
#include <math.h>

#include "ops/recurrence.h"
#include "support/op_cases.h"

/* With this step, both the truncation (h^2) and the rounding (1e-16 |loss| / h) stay far below 1e-7. */
static const double STEP = 1e-5, TOLERANCE = 1e-7;

static double loss_with(const trial *t, double *element, double offset) {
    const double original = *element;
    *element = original + offset;
    const double loss = interpret(t, IN_FLOAT64).values[t->graph->output_count - 1][0];
    *element = original;
    return loss;
}

static void check_case(const op_case *row) {
    trial t = differentiated_case(row);
    const outcome analytic = interpret(&t, IN_FLOAT64);
    for (int parameter = 0, output = 0; output < analytic.count - 2; parameter++) {
        if (t.graph->parameters[parameter]->type.element != IR_F32)
            continue;
        assert_true(
            tpk_type_equal(&t.graph->parameters[parameter]->type, &t.graph->outputs[output].value->type));
        if (!(norm_of(&analytic, output) > 1e-2))
            fail_test("%s: the gradient of parameter %d is too small to check", row->name, parameter);
        for (int64_t i = 0; i < analytic.sizes[output]; i++) {
            double *element = &t.data[parameter][i];
            const double numeric =
                (loss_with(&t, element, STEP) - loss_with(&t, element, -STEP)) / (2 * STEP);
            if (!(fabs(analytic.values[output][i] - numeric) <= TOLERANCE * (1 + fabs(numeric))))
                fail_test("%s: element %lld of parameter %d has the gradient %.10g, not %.10g", row->name,
                          (long long)i, parameter, analytic.values[output][i], numeric);
        }
        output++;
    }
    trial_end(&t);
}

TEST(gradients_match_central_differences) {
    for (int i = 0; op_case_at(i); i++)
        check_case(op_case_at(i));
}

TEST(every_map_with_a_gradient_has_a_case) {
    int uses[MAP_COUNT] = {0};
    for (int i = 0; op_case_at(i); i++) {
        trial t = trial_begin(1);
        const ir_op *last = op_case_at(i)->build(&t, op_case_at(i)->variant)->op;
        if (is_elementwise(last))
            uses[function_of(last)]++;
        trial_end(&t);
    }
    for (int i = 0; i < MAP_COUNT; i++)
        if (tpk_op_map[i].gradient && uses[i] == 0 && i != MAP_ROUND) /* Which has no differences. */
            fail_test("%s has no case", tpk_op_map[i].name);
}

TEST(relu_and_abs_have_no_gradient_at_zero) {
    trial t = trial_begin(1);
    ir_value *x = given_input(&t, FIXED(3), (double[]){-1, 0, 1});
    give_gradients(total(tpk_ir_binary(MAP_MAXIMUM, x, tpk_ir_constant_like(x, 0))), 1);
    give_gradients(total(tpk_ir_unary(MAP_ABS, x)), 1);
    const outcome got = interpret(&t, IN_FLOAT64);
    assert_elements(got, 0, 0, 0, 0, 1);
    assert_elements(got, 1, 0, -1, 0, 1);
    trial_end(&t);
}

TEST(unused_inputs_and_integers_pass_no_gradient) {
    trial t = trial_begin(1);
    random_input(&t, FIXED(2));
    ir_value *x = given_input(&t, FIXED(2), (double[]){2.5, -3.5});
    give_gradients(total(tpk_ir_multiply(x, tpk_ir_convert(tpk_ir_convert(x, IR_I32), IR_F32))), 2);
    const outcome got = interpret(&t, IN_FLOAT64);
    assert_elements(got, 0, 0, 0, 0);
    assert_elements(got, 1, 0, 2, -3);
    trial_end(&t);
}

TEST(an_op_without_a_rule_is_named) {
    trial t = trial_begin(1);
    give_gradients(total(tpk_ir_all_reduce(random_input(&t, FIXED(2)))), 1);
    assert_fails(t.module->status, TPK_ERROR_UNSUPPORTED, "all_reduce has no gradient");
    trial_end(&t);
}

TEST(gradients_of_bf16_products_are_bf16_products) {
    trial t = trial_begin(1);
    ir_value *x = random_input(&t, BATCH(2, 3, 4));
    ir_value *operands[RNN_OPERANDS] = {tpk_ir_dot(x, random_input(&t, FIXED(4, 8)), PRODUCT_BF16)};
    ir_value *results[RNN_RESULTS];
    operands[RNN_U] = random_input(&t, FIXED(2, 8));
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_tanh, tpk_ir_sigmoid, PRODUCT_BF16, false}, operands,
                      results);
    give_gradients(total(results[RNN_H]), 3);
    assert_int_equal(count_ops(t.graph, &tpk_op_dot, PRODUCT_BF16), 3);
    assert_int_equal(count_ops(t.graph, &tpk_op_recurrence_gradient, PRODUCT_BF16), 1);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_central_differences),
        cmocka_unit_test(every_map_with_a_gradient_has_a_case),
        cmocka_unit_test(relu_and_abs_have_no_gradient_at_zero),
        cmocka_unit_test(unused_inputs_and_integers_pass_no_gradient),
        cmocka_unit_test(an_op_without_a_rule_is_named),
        cmocka_unit_test(gradients_of_bf16_products_are_bf16_products),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
