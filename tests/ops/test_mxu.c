/* The MXU's contract, which the interpreter and the host must both keep. */
#include <math.h>

#include "base/floats.h"
#include "ops/recurrence.h"
#include "support/host_trial.h"
#include "support/kernel_sets.h"

/* Checks every output in the interpreter and on every set of kernels. Ends the trial. */
static void check_everywhere(trial *t, const double *expected, int64_t count, double tolerance) {
    for (int i = 0; i < t->graph->output_count; i++) {
        assert_output(interpret(t, IN_FLOAT32), i, expected, count, tolerance);
        for (int set = 0; tested_kernels(set); set++)
            assert_output(run_on_host(t, (host_target){tested_kernels(set), 1, ALL_REWRITES, NULL}), i,
                          expected, count, tolerance);
    }
    trial_end(t);
}

/* The product of a row and a column, in each of the three forms. */
static void check_inner_product(const double *a, const double *b, int64_t depth, unsigned precision,
                                double expected) {
    trial t = trial_begin(1);
    ir_value *row = given_input(&t, FIXED(1, depth), a), *column = given_input(&t, FIXED(depth, 1), b);
    give(tpk_ir_dot(row, column, precision));
    give(tpk_ir_dot(row, tpk_ir_reshape(column, row->type), precision | DOT_TRANSPOSED));
    give(tpk_ir_dot(tpk_ir_reshape(row, column->type), column, precision | DOT_OVER_ROWS));
    check_everywhere(&t, &expected, 1, 0);
}

static void check_product(double a, double b, unsigned precision, double expected) {
    check_inner_product(&a, &b, 1, precision, expected);
}

/* From JAX's issue 9973. The figures have eight decimals; in float32 they would differ in the fourth. */
TEST(a_real_tpu_s_product) {
    trial t = trial_begin(1);
    ir_value *a = given_input(&t, BATCH(2, 2), (double[]){0.3744, 0.1656, 0.4707, 0.1663});
    give(tpk_ir_dot(a, given_input(&t, FIXED(2, 2), (double[]){0.3946, 0.1186, 0.1569, 0.3145}),
                    PRODUCT_BF16));
    check_everywhere(&t, (double[]){0.17405128, 0.09669876, 0.21180916, 0.10805416}, 4, 5e-9);
}

/* From PyTorch/XLA's tutorial on precision. */
TEST(a_real_tpu_s_square) {
    check_product(1.00390625, 1.00390625, PRODUCT_BF16, 1);
    check_product(1.00390625, 1.00390625, 0, 1.0078277587890625);
}

TEST(each_operand_rounds_to_nearest_even_and_the_result_does_not) {
    static const double roundings[][2] = {{0x1.01p0, 1},
                                          {0x1.03p0, 0x1.04p0},
                                          {0x1.0101p0, 0x1.02p0},
                                          {-0x1.02ffp0, -0x1.02p0},
                                          {0x1.ffp127, (double)INFINITY}};
    for (size_t i = 0; i < TPK_COUNT(roundings); i++) {
        check_product(roundings[i][0], 1, PRODUCT_BF16, roundings[i][1]);
        check_product(1, roundings[i][0], PRODUCT_BF16, roundings[i][1]);
    }
    check_product(0x1.02p0, 0x1.02p0, PRODUCT_BF16, 0x1.0404p0);
}

/* A 1 is lost when it is added to 2^24, but a tile's sum of two is not. No sum here has more than two terms
 * that are not zero, so the order within a tile does not matter. */
TEST(sums_are_float32_in_tiles_of_128) {
    static const struct {
        int large, ones[2];
        double kept;
    } rows[] = {{0, {128, 255}, 2},
                {127, {128, 255}, 2},
                {0, {255, 256}, 0},
                {128, {256, 383}, 2},
                {128, {127, 256}, 0}};
    enum { DEPTH = 3 * 128 };
    for (size_t i = 0; i < TPK_COUNT(rows); i++) {
        double terms[DEPTH] = {0};
        terms[rows[i].large] = 0x1p12;
        terms[rows[i].ones[0]] = terms[rows[i].ones[1]] = 1;
        check_inner_product(terms, terms, DEPTH, PRODUCT_BF16, 0x1p24 + rows[i].kept);
        check_inner_product(terms, terms, DEPTH, 0, 0x1p24 + rows[i].kept);
    }
}

TEST(products_flush_subnormals) {
    double tiny[MXU_TILE];
    for (int i = 0; i < MXU_TILE; i++)
        tiny[i] = 0x1p-65;
    for (unsigned precision = 0; precision <= PRODUCT_BF16; precision++) {
        check_product(0x1p-126, 0x1p100, precision, 0x1p-26);
        check_product(0x1p-127, 0x1p100, precision, 0);
        check_product(0x1p100, 0x1p-127, precision, 0);
        check_product(0x1p-63, 0x1p-64, precision, 0);
        check_inner_product(tiny, tiny, MXU_TILE, precision, 0);
    }
}

TEST(maps_flush_subnormals) {
    trial t = trial_begin(1);
    ir_value *a = given_input(&t, FIXED(3), (double[]){0x1p-127, 0x1p-100, 0x1p-100});
    give(tpk_ir_multiply(a, given_input(&t, FIXED(3), (double[]){0x1p100, 0x1p-27, 0x1p-26})));
    check_everywhere(&t, (double[]){0, 0, 0x1p-126}, 3, 0);
}

/* With h0 and U each a tie above 1 and inputs of -1, every gate sees exactly 0 only if both are rounded. */
TEST(a_recurrence_rounds_its_state_and_kernel_but_not_its_cell) {
    trial t = trial_begin(1);
    const double tie = 1.00390625;
    ir_value *operands[RNN_OPERANDS] = {given_input(&t, BATCH(1, 1, 4), (double[]){-1, -1, -1, -1})};
    ir_value *results[RNN_RESULTS];
    operands[RNN_U] = given_input(&t, FIXED(1, 4), (double[]){tie, tie, tie, tie});
    operands[RNN_H0] = operands[RNN_C0] = given_input(&t, BATCH(1, 1), &tie);
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_tanh, tpk_ir_sigmoid, PRODUCT_BF16, false}, operands,
                      results);
    give(tpk_ir_concatenate((ir_value *[]){results[RNN_C], results[RNN_H]}, 2, 1));
    check_everywhere(&t, (double[]){tie / 2, tanh(tie / 2) / 2}, 2, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_real_tpu_s_product),
        cmocka_unit_test(a_real_tpu_s_square),
        cmocka_unit_test(each_operand_rounds_to_nearest_even_and_the_result_does_not),
        cmocka_unit_test(sums_are_float32_in_tiles_of_128),
        cmocka_unit_test(products_flush_subnormals),
        cmocka_unit_test(maps_flush_subnormals),
        cmocka_unit_test(a_recurrence_rounds_its_state_and_kernel_but_not_its_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
