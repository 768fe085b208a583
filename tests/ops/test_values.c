/* The interpreter's values, against known figures and plain C. */
#include <math.h>

#include "ops/interpreter.h"
#include "ops/recurrence.h"
#include "support/trial.h"

static const double counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

TEST(maps_give_known_figures) {
    static const struct {
        map_function function;
        double a, b, expected;
    } rows[] = {{MAP_NEGATE, 2, 0, -2},
                {MAP_ABS, -2, 0, 2},
                {MAP_EXP, 1, 0, 2.718281828459045},
                {MAP_LOG, 2, 0, 0.693147180559945},
                {MAP_LOG1P, 9, 0, 2.302585092994046},
                {MAP_SQRT, 2, 0, 1.414213562373095},
                {MAP_TANH, 1, 0, 0.761594155955765},
                {MAP_LOGISTIC, 1, 0, 0.731058578630005},
                {MAP_LOGISTIC, -1000, 0, 0},
                {MAP_FLOAT_TO_INT, -2.7, 0, -2},
                {MAP_FLOAT_TO_INT, 1e10, 0, INT32_MAX},
                {MAP_FLOAT_TO_INT, -1e10, 0, INT32_MIN},
                {MAP_FLOAT_TO_INT, (double)NAN, 0, 0},
                {MAP_ADD, 3, 4, 7},
                {MAP_SUBTRACT, 3, 4, -1},
                {MAP_MULTIPLY, 3, 4, 12},
                {MAP_DIVIDE, 3, 4, 0.75},
                {MAP_MAXIMUM, 3, 4, 4},
                {MAP_MINIMUM, 3, 4, 3},
                {MAP_GREATER, 4, 3, 1},
                {MAP_GREATER, 3, 3, 0},
                {MAP_EQUAL, 3, 3, 1},
                {MAP_EQUAL, 3, 4, 0}};
    for (size_t i = 0; i < TPK_COUNT(rows); i++) {
        trial t = trial_begin(1);
        const map_function function = rows[i].function;
        ir_value *a = given_input(&t, SCALAR, &rows[i].a), *b = given_input(&t, SCALAR, &rows[i].b);
        give(function < MAP_ADD ? tpk_ir_unary(function, a) : tpk_ir_binary(function, a, b));
        assert_elements(interpret(&t, IN_FLOAT64), 0, 1e-14, rows[i].expected);
        trial_end(&t);
    }
}

TEST(extremes_pass_nan_on_and_a_select_drops_it) {
    trial t = trial_begin(1);
    ir_value *a = given_input(&t, FIXED(2), (double[]){(double)NAN, 1});
    ir_value *b = given_input(&t, FIXED(2), (double[]){2, (double)NAN});
    give(tpk_ir_binary(MAP_MAXIMUM, a, b));
    give(tpk_ir_binary(MAP_MINIMUM, a, b));
    give(tpk_ir_select(tpk_ir_binary(MAP_EQUAL, a, a), a, b));
    give(tpk_ir_all_finite(a, 0));
    give(tpk_ir_all_finite(t.graph->outputs[2].value, 0));
    const outcome got = interpret(&t, IN_FLOAT32);
    for (int i = 0; i < 4; i++)
        assert_true(isnan(got.values[i / 2][i % 2]));
    assert_elements(got, 2, 0, 2, 1);
    assert_elements(got, 3, 0, 0);
    assert_elements(got, 4, 0, 1);
    trial_end(&t);
}

TEST(layout_and_sums) {
    trial t = trial_begin(1);
    ir_value *x = given_input(&t, BATCH(2, 3, 2), counting), *pair = given_input(&t, BATCH(2, 1), counting);
    ir_value *flat = tpk_ir_reshape(x, BATCH(2, 6));
    give(tpk_ir_slice(x, 1, 1, 2));
    give(tpk_ir_concatenate((ir_value *[]){pair, tpk_ir_slice(flat, 1, 4, 2)}, 2, 1));
    give(tpk_ir_broadcast(pair, 1, BATCH(2, 3, 1)));
    give(tpk_ir_broadcast(given_input(&t, FIXED(3), counting), 0, BATCH(2, 3)));
    give(tpk_ir_reduce_sum(x, 0, 2));
    give(tpk_ir_reduce_sum(x, 1, 1));
    const outcome got = interpret(&t, IN_FLOAT64);
    assert_elements(got, 0, 0, 3, 4, 5, 6, 9, 10, 11, 12);
    assert_elements(got, 1, 0, 1, 5, 6, 2, 11, 12);
    assert_elements(got, 2, 0, 1, 1, 1, 2, 2, 2);
    assert_elements(got, 3, 0, 1, 2, 3, 1, 2, 3);
    assert_elements(got, 4, 0, 36, 42);
    assert_elements(got, 5, 0, 9, 12, 27, 30);
    trial_end(&t);
}

TEST(the_three_forms_of_dot) {
    trial t = trial_begin(1);
    ir_value *a = given_input(&t, BATCH(2, 3), counting);
    give(tpk_ir_dot(a, given_input(&t, FIXED(3, 2), counting + 6), 0));
    give(tpk_ir_dot(a, given_input(&t, FIXED(2, 3), counting + 6), DOT_TRANSPOSED));
    give(tpk_ir_dot(a, given_input(&t, BATCH(2, 2), counting + 6), DOT_OVER_ROWS));
    for (int kind = IN_FLOAT32; kind <= IN_FLOAT64; kind++) {
        const outcome got = interpret(&t, (arithmetic)kind);
        assert_elements(got, 0, 0, 58, 64, 139, 154);
        assert_elements(got, 1, 0, 50, 68, 122, 167);
        assert_elements(got, 2, 0, 43, 48, 59, 66, 75, 84);
    }
    trial_end(&t);
}

TEST(gather_and_scatter_add) {
    trial t = trial_begin(1);
    ir_value *ids = given_input(&t, with_element(BATCH(3), IR_I32), (double[]){2, 0, 2});
    give(tpk_ir_gather(given_input(&t, FIXED(3, 2), counting), ids));
    give(tpk_ir_scatter_add(given_input(&t, BATCH(3, 2), counting), ids, FIXED(3, 2)));
    const outcome got = interpret(&t, IN_FLOAT64);
    assert_elements(got, 0, 0, 5, 6, 1, 2, 5, 6);
    assert_elements(got, 1, 0, 3, 4, 0, 0, 6, 8);
    data_of(&t, ids)[1] = 3;
    assert_fails(tpk_ir_interpret(t.graph, 1, true, (const double *const *)t.data, got.values),
                 TPK_ERROR_DATA, "id 3", "3 rows");
    trial_end(&t);
}

/* The carry reads the sequence as the digits of a number. */
TEST(scans_run_in_either_direction) {
    trial t = trial_begin(1);
    ir_graph *body = tpk_ir_graph_new(t.module);
    ir_value *in[3];
    for (int i = 0; i < 3; i++)
        in[i] = tpk_ir_parameter(body, NULL, BATCH(2), SCOPE_REPLICA);
    give(tpk_ir_add(tpk_ir_multiply(in[0], in[2]), in[1]));
    give(in[0]);
    ir_value *operands[3] = {given_input(&t, BATCH(2), (double[]){9, 0})};
    operands[1] = given_input(&t, BATCH(2, 3), counting);
    operands[2] = tpk_ir_constant_like(operands[0], 10);
    for (int i = 0; i < 4; i++)
        give(result_of(tpk_ir_scan(body, operands, 1, 1, i < 2 ? 0 : SCAN_REVERSE), i % 2));
    const outcome got = interpret(&t, IN_FLOAT64);
    assert_elements(got, 0, 0, 9123, 456);
    assert_elements(got, 1, 0, 9, 91, 912, 0, 4, 45);
    assert_elements(got, 2, 0, 9321, 654);
    assert_elements(got, 3, 0, 932, 93, 9, 65, 6, 0);
    trial_end(&t);
}

enum { ROWS = 2, STEPS = 4, UNITS = 3 };

static double logistic(double x) {
    return 1 / (1 + exp(-x));
}

/* Keras's cell, with the gates in the order i, f, c, o. */
static void plain_step(const double *xw, const double *u, double (*activation)(double), double *h,
                       double *c) {
    double z[4][UNITS];
    for (int j = 0; j < 4 * UNITS; j++) {
        z[j / UNITS][j % UNITS] = xw[j];
        for (int k = 0; k < UNITS; k++)
            z[j / UNITS][j % UNITS] += h[k] * u[k * 4 * UNITS + j];
    }
    for (int j = 0; j < UNITS; j++) {
        c[j] = logistic(z[1][j]) * c[j] + logistic(z[0][j]) * activation(z[2][j]);
        h[j] = logistic(z[3][j]) * activation(c[j]);
    }
}

TEST(the_lstm_is_keras_s) {
    for (int variant = 0; variant < 4; variant++) {
        const bool has_states = variant % 2, usual = variant / 2;
        trial t = trial_begin(1);
        ir_value *operands[RNN_OPERANDS] = {random_input(&t, BATCH(ROWS, STEPS, 4 * UNITS))};
        ir_value *results[RNN_RESULTS];
        operands[RNN_U] = random_input(&t, FIXED(UNITS, 4 * UNITS));
        for (int i = RNN_H0; has_states && i <= RNN_C0; i++)
            operands[i] = random_input(&t, BATCH(ROWS, UNITS));
        tpk_ir_recurrence(
            (recurrent_cell){CELL_LSTM, usual ? tpk_ir_tanh : tpk_ir_sigmoid, tpk_ir_sigmoid, 0, false},
            operands, results);
        for (int i = 0; i < RNN_TAPE; i++)
            give(results[i]);
        const outcome got = interpret(&t, IN_FLOAT64);
        double zeros[2][ROWS * UNITS] = {{0}}, sequence[ROWS * STEPS * UNITS];
        double *h = has_states ? t.data[RNN_H0] : zeros[0], *c = has_states ? t.data[RNN_C0] : zeros[1];
        for (int64_t place = 0; place < ROWS * STEPS; place++) {
            const int64_t at = place / STEPS * UNITS;
            plain_step(t.data[RNN_XW] + place * 4 * UNITS, t.data[RNN_U], usual ? tanh : logistic, h + at,
                       c + at);
            for (int j = 0; j < UNITS; j++)
                sequence[place * UNITS + j] = h[at + j];
        }
        assert_output(got, RNN_SEQUENCE, sequence, ROWS * STEPS * UNITS, 1e-14);
        assert_output(got, RNN_H, h, ROWS * UNITS, 1e-14);
        assert_output(got, RNN_C, c, ROWS * UNITS, 1e-14);
        trial_end(&t);
    }
}

TEST(cross_entropy_is_finite_for_any_logit) {
    trial t = trial_begin(1);
    ir_value *logits = given_input(&t, BATCH(6), (double[]){0, 2, -2, 1e4, -1e4, 1e4});
    give(tpk_ir_sigmoid_cross_entropy(logits, given_input(&t, BATCH(6), (double[]){1, 1, 0.25, 0, 1, 1})));
    assert_elements(interpret(&t, IN_FLOAT32), 0, 1e-7, log(2), -log(logistic(2)),
                    -0.25 * log(logistic(-2)) - 0.75 * log(logistic(2)), 1e4, 1e4, 0);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_give_known_figures),
        cmocka_unit_test(extremes_pass_nan_on_and_a_select_drops_it),
        cmocka_unit_test(layout_and_sums),
        cmocka_unit_test(the_three_forms_of_dot),
        cmocka_unit_test(gather_and_scatter_add),
        cmocka_unit_test(scans_run_in_either_direction),
        cmocka_unit_test(the_lstm_is_keras_s),
        cmocka_unit_test(cross_entropy_is_finite_for_any_logit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
