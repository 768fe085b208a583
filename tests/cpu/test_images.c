/* Convolution and pooling against the float64 interpreter, on every set of kernels. */
#include <math.h>
#include <stdio.h>

#include "cpu/convolution.h"
#include "support/host_trial.h"
#include "support/image_cases.h"
#include "support/kernel_sets.h"

/* As for any float32 sum of a few thousand terms. Winograd's transforms must stay within it too. */
static const double TOLERANCE = 1e-5;

/* The sets take turns at one replica and at two, with all the rewrites or without fusion. Ends the trial. */
static void check_on_hosts(const char *name, size_t number, trial *t, const ir_op_def *expected_op) {
    const outcome expected = interpret(t, IN_FLOAT64);
    for (int set = 0; tested_kernels(set); set++) {
        const size_t turn = number + (size_t)set;
        const host_target host = {tested_kernels(set), turn % 2 ? 2 : 1,
                                  turn % 3 ? ALL_REWRITES : REWRITE_WINOGRAD, NULL};
        char label[128];
        snprintf(label, sizeof label, "%s %zu on %s", name, number, host.kernels->name);
        host_trial compiled = compile_trial(t, host);
        if (count_ops(compiled.program.schedule->graph, expected_op, 0) == 0)
            fail_test("%s has no %s", label, expected_op->name);
        const outcome got = run_on_threads(&compiled, 1);
        assert_close(label, got, expected, TOLERANCE);
        if (set == 0)
            assert_same_bits(label, run_on_threads(&compiled, 3), got);
    }
    trial_end(t);
}

/* Gives y, through an epilogue with a bias and a whole operand, and the gradients of the trial's first
 * `count` parameters. */
static void give_with_gradients(trial *t, ir_value *y, int count) {
    ir_value *biased =
        tpk_ir_add(y, tpk_ir_broadcast(random_input(t, FIXED(last_dim(&y->type))), 0, y->type));
    give(tpk_ir_multiply(biased, random_input(t, y->type)));
    give_gradients(weighted_total(t, biased), count);
}

/* Each in float32, and then on narrow images. */
static void check_convolutions(const char *name, const convolution_case *cases, size_t count,
                               const ir_op_def *def) {
    for (size_t i = 0; i < 2 * count; i++) {
        trial t = trial_begin(i);
        give_with_gradients(&t, random_convolution(&t, &cases[i / 2], 2, 0), 2);
        if (i % 2)
            round_batches(&t);
        check_on_hosts(name, i, &t, def);
    }
}

/* Each axis is input, size, stride, dilation, padding before and after. Then groups, and channels of each. */
TEST(direct_convolutions_and_their_gradients) {
    static const convolution_case cases[] = {
        {{{23, 7, 2, 1, 3, 3}, {25, 7, 2, 1, 2, 3}}, 1, 3, 20}, /* Several blocks of places and of terms. */
        {{{3, 3, 2, 1, 1, 1}, {4, 3, 2, 1, 0, 1}}, 1, 37, 261}, /* Several tiles of columns. */
        {{{3, 2, 1, 1, 0, 0}, {3, 1, 1, 1, 0, 0}}, 1, 261, 3},  /* And of the kernel's rows. */
        {{{1, 1, 1, 1, 0, 0}, {700, 3, 1, 4, 8, 0}}, 1, 5, 2},  /* Causal, with several parts to the sum. */
        {{{9, 3, 2, 2, 2, 2}, {11, 2, 3, 2, 0, 0}}, 3, 2, 5},   /* Strides with dilation. */
        {{{8, 1, 2, 1, 0, 0}, {7, 1, 3, 1, 0, 0}}, 1, 9, 4},    /* Phases without taps. */
        {{{2, 5, 1, 1, 6, 5}, {2, 2, 4, 1, 3, 4}}, 2, 1, 3},    /* Windows that are all padding. */
        {{{7, 2, 2, 1, -1, -1}, {6, 2, 1, 1, -2, 0}}, 1, 1, 2}};
    check_convolutions("direct", cases, TPK_COUNT(cases), &tpk_op_packed_convolution);
}

TEST(winograd_convolutions_and_their_gradients) {
    static const convolution_case cases[] = {
        {{{13, 3, 1, 1, 1, 1}, {22, 3, 1, 1, 1, 1}}, 1, 16, 32},  /* Tiles of 4, cut at the edges. */
        {{{11, 3, 1, 1, 0, 0}, {12, 3, 1, 1, 4, -1}}, 1, 19, 21}, /* Parts of vectors. */
        {{{3, 3, 1, 1, 1, 1}, {4, 3, 1, 1, 1, 1}}, 1, 131, 133},  /* Tiles of 2, which the tasks share. */
        {{{3, 3, 1, 1, 1, 1}, {3, 3, 1, 1, 1, 1}}, 1, 17, 150},
        {{{9, 3, 1, 1, 1, 1}, {513, 3, 1, 1, 1, 1}}, 1, 16, 16}}; /* Several parts to the sum. */
    check_convolutions("Winograd", cases, TPK_COUNT(cases), &tpk_op_winograd_over_rows);
}

TEST(depthwise_and_pointwise_convolutions_and_their_gradients) {
    static const convolution_case depthwise[] = {{{{19, 3, 1, 1, 1, 1}, {17, 3, 1, 1, 1, 1}}, 75, 1, 1},
                                                 {{{9, 5, 2, 1, 1, 2}, {10, 3, 3, 2, 5, 6}}, 3, 1, 1}};
    static const convolution_case pointwise[] = {{{{5, 1, 1, 1, 0, 0}, {7, 1, 1, 1, 0, 0}}, 1, 9, 6}};
    check_convolutions("depthwise", depthwise, TPK_COUNT(depthwise), &tpk_op_depthwise_over_rows);
    check_convolutions("pointwise", pointwise, TPK_COUNT(pointwise), &tpk_op_packed_dot);
}

/* The images have few distinct values, so most windows have equal maxima. */
TEST(pooling_and_its_gradients) {
    static const convolution_case cases[] = {{{{26, 3, 2, 1, 1, 1}, {27, 3, 2, 1, 0, 1}}, .from = 75},
                                             {{{31, 2, 2, 1, 0, 0}, {41, 2, 3, 1, 0, 0}}, .from = 32},
                                             {{{40, 3, 1, 2, 2, 2}, {300, 1, 1, 1, 0, 0}}, .from = 3}};
    for (size_t i = 0; i < 2 * TPK_COUNT(cases); i++) {
        trial t = trial_begin(i);
        ir_window w[IMAGE_AXES];
        windows_of(cases[i / 2].axes, w);
        ir_value *x = random_input(&t, BATCH(2, w[HEIGHT].input, w[WIDTH].input, cases[i / 2].from));
        for (int64_t j = 0; j < element_count(&x->type); j++)
            data_of(&t, x)[j] = round(3 * data_of(&t, x)[j]) / 4;
        ir_value *square = tpk_ir_multiply(x, x);
        give_with_gradients(&t, i % 2 ? tpk_ir_max_pool(square, w) : tpk_ir_window_sum(square, w, 0), 1);
        check_on_hosts("pooling", i, &t, i % 2 ? &tpk_op_max_pool_gradient : &tpk_op_window_sum);
    }
}

static trial convolutions_in(unsigned precision) {
    static const convolution_case cases[] = {{{{6, 3, 2, 1, 1, 1}, {7, 3, 1, 1, 1, 1}}, 1, 17, 5},
                                             {{{9, 3, 1, 1, 1, 1}, {9, 3, 1, 1, 1, 1}}, 1, 17, 16},
                                             {{{5, 3, 1, 1, 1, 1}, {5, 3, 1, 1, 1, 1}}, 9, 1, 1}};
    static const unsigned kinds[] = {0, WINDOW_TRANSPOSED, CONVOLUTION_OVER_ROWS};
    trial t = trial_begin(1);
    for (size_t i = 0; i < TPK_COUNT(cases); i++)
        for (size_t j = 0; j < TPK_COUNT(kinds); j++)
            give(random_convolution(&t, &cases[i], 2, precision | kinds[j]));
    return t;
}

TEST(every_kind_of_bf16_convolution_rounds_its_operands_and_nothing_else) {
    trial rounded = convolutions_in(PRODUCT_BF16), plain = convolutions_in(0);
    const outcome contract = interpret(&rounded, IN_FLOAT32), unrounded = interpret(&plain, IN_FLOAT32);
    for (int set = 0; tested_kernels(set); set++) {
        const outcome got = run_on_host(&rounded, (host_target){tested_kernels(set), 2, ALL_REWRITES, NULL});
        assert_close(tested_kernels(set)->name, got, contract, TOLERANCE);
        for (int i = 0; i < got.count; i++)
            assert_true(distance(&got, &contract, i) < 0.01 * distance(&unrounded, &contract, i));
    }
    trial_end(&rounded);
    trial_end(&plain);
}

TEST(an_images_result_does_not_depend_on_the_batch) {
    static const convolution_case shape = {{{10, 3, 1, 1, 1, 1}, {11, 3, 1, 1, 1, 1}}, 1, 16, 70};
    trial t = trial_begin(1);
    give(random_convolution(&t, &shape, 6, 0));
    const outcome together = run_on_host(&t, (host_target){tested_kernels(0), 1, ALL_REWRITES, NULL});
    assert_same_bits("alone", run_on_host(&t, (host_target){tested_kernels(0), 6, ALL_REWRITES, NULL}),
                     together);
    assert_close("direct", run_on_host(&t, (host_target){tested_kernels(0), 1, 0, NULL}), together,
                 TOLERANCE);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_convolutions_and_their_gradients),
        cmocka_unit_test(winograd_convolutions_and_their_gradients),
        cmocka_unit_test(depthwise_and_pointwise_convolutions_and_their_gradients),
        cmocka_unit_test(pooling_and_its_gradients),
        cmocka_unit_test(every_kind_of_bf16_convolution_rounds_its_operands_and_nothing_else),
        cmocka_unit_test(an_images_result_does_not_depend_on_the_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
