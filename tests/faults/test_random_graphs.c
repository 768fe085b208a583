/* Random networks on every set of kernels against the interpreter, and between guard bytes. */
#include <stdio.h>

#include "cpu/convolution.h"
#include "cpu/networks.h"
#include "cpu/recurrent.h"
#include "faults/guards.h"
#include "ops/attention.h"
#include "ops/image.h"
#include "support/kernel_sets.h"

/* A seed's remainders choose its precision, whether it runs in waves and whether any rewrite is off. */
enum { PRECISIONS = 3, SEEDS_PER_WAVES = 5, SEEDS_PER_CHOICE_OF_REWRITES = 4 };

enum { SEEDS_FOR_EVERY_OP = 60 };

#ifdef __SANITIZE_ADDRESS__
enum { USUAL_SEEDS = PRECISIONS * SEEDS_PER_WAVES };
#else
enum { USUAL_SEEDS = SEEDS_FOR_EVERY_OP };
#endif

/* What the seeds must come to between them, or the test would prove less than it says. */
static const ir_op_def *const wanted_ops[] = {
    &tpk_op_packed_convolution, &tpk_op_convolution,       &tpk_op_winograd,
    &tpk_op_winograd_over_rows, &tpk_op_depthwise,         &tpk_op_depthwise_over_rows,
    &tpk_op_window_sum,         &tpk_op_max_pool_gradient, &tpk_op_resample,
    &tpk_op_attention_gradient, &tpk_op_softmax,           &tpk_op_layer_norm_gradient,
    &tpk_op_recurrent_backward, &tpk_op_row_loop,          &tpk_op_scan,
    &tpk_op_sparse_sum};

static struct {
    int ops[TPK_COUNT(wanted_ops)], narrow_values, steps_in_waves, rounded_outputs, near_outputs;
} seen;

static void note_program(const schedule *plan) {
    for (size_t i = 0; i < TPK_COUNT(wanted_ops); i++)
        seen.ops[i] += count_ops(plan->graph, wanted_ops[i], 0);
    for (int i = 0; i < plan->step_count; i++) {
        seen.narrow_values += plan->steps[i].op->results[0].type.element == IR_BF16;
        seen.steps_in_waves += plan->steps[i].phase != NO_PHASE;
    }
}

/* In bfloat16 the allowed error is wide enough to pass a program that rounds in the wrong places, or never.
 */
static void note_nearness(network_design design, outcome got, outcome expected) {
    design.precision = 0;
    design.is_mixed = false;
    network plain = design_network(design);
    const outcome unrounded = interpret(&plain.trial, IN_FLOAT32);
    for (int i = 0; i < expected.count; i++) {
        const double effect = distance(&unrounded, &expected, i);
        seen.rounded_outputs += effect > 0;
        seen.near_outputs += 20 * distance(&got, &expected, i) < effect;
    }
    trial_end(&plain.trial);
}

static void check_network(network_design design) {
    network net = design_network(design);
    trial *t = &net.trial;
    const outcome expected = interpret(t, IN_FLOAT32), scale = error_scale(&net);
    unsigned rewrites = design.seed % SEEDS_PER_CHOICE_OF_REWRITES
                            ? ALL_REWRITES
                            : (unsigned)next_between(&t->random, 0, ALL_REWRITES);
    if (design.outputs == GIVE_GRADIENTS)
        rewrites &= ~(unsigned)REWRITE_KEPT_TABLES;
    for (int set = 0; tested_kernels(set); set++) {
        const host_target host = {tested_kernels(set), net.replicas, rewrites, NULL};
        char label[64];
        snprintf(label, sizeof label, "seed %llu on %s", (unsigned long long)design.seed, host.kernels->name);
        host_trial compiled = compile_trial(t, host);
        note_program(compiled.program.schedule);
        const outcome got = run_on_threads(&compiled, 1);
        for (int i = 0; i < expected.count; i++) {
            const double error = distance(&got, &expected, i), terms = norm_of(&scale, i);
            if (!(error <= allowed_error(&net) * terms))
                fail_test("%s: output %d is off by %g of its terms, not %g", label, i, error / terms,
                          allowed_error(&net));
        }
        assert_same_bits(label, run_guarded(t, host), got);
        if (design.on_images && design.precision && set == 0)
            note_nearness(design, got, expected);
    }
    trial_end(t);
}

static void check_seeds(bool on_images, network_outputs outputs) {
    const uint64_t first = first_test_seed();
    for (uint64_t seed = first; seed < first + test_seed_count(USUAL_SEEDS); seed++)
        check_network((network_design){seed, seed % PRECISIONS ? PRODUCT_BF16 : 0, outputs, on_images,
                                       .is_mixed = seed % PRECISIONS == 2,
                                       .in_waves = seed % SEEDS_PER_WAVES == 0});
}

TEST(recurrent_predictions) {
    check_seeds(false, GIVE_PREDICTIONS);
}

TEST(recurrent_gradients) {
    check_seeds(false, GIVE_GRADIENTS);
}

TEST(image_predictions) {
    check_seeds(true, GIVE_PREDICTIONS);
}

TEST(image_gradients) {
    check_seeds(true, GIVE_GRADIENTS);
}

TEST(those_had_each_kind_of_kernel_with_narrow_values_and_waves) {
    for (size_t i = 0; i < TPK_COUNT(wanted_ops); i++)
        if (seen.ops[i] == 0 && test_seed_count(USUAL_SEEDS) >= SEEDS_FOR_EVERY_OP)
            fail_test("no program had %s", wanted_ops[i]->name);
    assert_true(seen.narrow_values > 0);
    assert_true(seen.steps_in_waves > 0);
}

/* One tie that falls the other way can be most of a small network's error, so some may miss. */
TEST(most_outputs_of_images_were_rounded_as_the_interpreter_rounds_them) {
    assert_in_range(seen.near_outputs, 1 + seen.rounded_outputs * 4 / 5, seen.rounded_outputs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recurrent_predictions),
        cmocka_unit_test(recurrent_gradients),
        cmocka_unit_test(image_predictions),
        cmocka_unit_test(image_gradients),
        cmocka_unit_test(those_had_each_kind_of_kernel_with_narrow_values_and_waves),
        cmocka_unit_test(most_outputs_of_images_were_rounded_as_the_interpreter_rounds_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
