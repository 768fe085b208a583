/* The host's rewrites on random networks: each on against off, and all on against the interpreter. */
#include <string.h>

#include "cpu/epilogue.h"
#include "cpu/recurrent.h"
#include "networks.h"
#include "passes/passes.h"
#include "support/host_trial.h"
#include "support/kernel_sets.h"

static uint64_t first_seed, seed_count;

static const kernel_set *kernels_for(uint64_t seed) {
    int sets = 1;
    while (tested_kernels(sets))
        sets++;
    return tested_kernels((int)(seed % (uint64_t)sets));
}

/* Each of these counts what its rewrite leaves in a schedule. */

static int distinct_lists(const schedule *plan) {
    return count_ops(plan->graph, &tpk_op_distinct, 0);
}

static int keyed_recurrences(const ir_graph *graph) {
    int count = 0;
    for (int i = 0; i < graph->op_count; i++) {
        const ir_op *op = graph->ops[i];
        count += op->attributes.body ? keyed_recurrences(op->attributes.body)
                                     : op->def == &tpk_op_recurrent_forward && op->operands[FORWARD_KEYS];
    }
    return count;
}

static int shared_prefixes(const schedule *plan) {
    return keyed_recurrences(plan->graph);
}

static int ops_beside_recurrences(const schedule *plan) {
    int count = 0;
    for (int i = 0; i < plan->graph->op_count; i++)
        if (plan->graph->ops[i]->def == &tpk_op_row_loop) {
            const ir_graph *body = plan->graph->ops[i]->attributes.body;
            count += body->op_count - body->parameter_count - 1;
        }
    return count;
}

static int shared_packs(const schedule *plan) {
    int count = 0;
    for (int i = 0; i < plan->step_count; i++) {
        const ir_op_def *def = plan->steps[i].op->def;
        count += (def == &tpk_op_pack || def == &tpk_op_recurrent_pack) && !plan->steps[i].per_replica;
    }
    return count;
}

static int ops_fused_to_others(const schedule *plan) {
    int count = -count_ops(plan->graph, &tpk_op_fused, 0);
    for (int i = 0; i < MAP_COUNT; i++)
        count += count_ops(plan->graph, &tpk_op_map[i], 0);
    return count;
}

static int kept_products(const schedule *plan) {
    int count = 0;
    for (int i = 0; i < plan->step_count; i++)
        count += plan->steps[i].kept && tpk_producer_in(plan->steps[i].op)->def == &tpk_op_packed_dot;
    return count;
}

static const struct {
    const char *name;
    int (*traces)(const schedule *plan);
} rewrites[] = {{"distinct_ids", distinct_lists},       {"shared_prefix", shared_prefixes},
                {"row_groups", ops_beside_recurrences}, {"shared_packing", shared_packs},
                {"fusion", ops_fused_to_others},        {"kept_tables", kept_products}};

typedef struct {
    uint64_t seed;
    network net;
    outcome scale; /* What each output's error is measured against. */
    double tolerance;
} comparison;

static void compare(const comparison *c, const char *what, outcome got, outcome expected) {
    for (int i = 0; i < expected.count; i++) {
        const double error = distance(&got, &expected, i), scale = norm_of(&c->scale, i);
        if (!(error <= c->tolerance * scale))
            fail_test("seed %llu, %s: output %d is off by %g of its terms, not %g",
                      (unsigned long long)c->seed, what, i, error / scale, c->tolerance);
    }
}

/* Switches each rewrite in turn, from `base`. Counts in `fired` those that changed the program. */
static void switch_each(const comparison *c, host_target base, bool same_bits, uint64_t *fired) {
    host_trial unchanged = compile_trial(&c->net.trial, base);
    const outcome expected = run_on_threads(&unchanged, 1);
    for (size_t i = 0; i < TPK_COUNT(rewrites); i++) {
        unsigned rewrite = 0;
        assert_ok(tpk_find_rewrite(rewrites[i].name, &rewrite));
        host_target host = base;
        host.rewrites ^= rewrite;
        host_trial switched = compile_trial(&c->net.trial, host);
        const outcome got = run_on_threads(&switched, 1);
        compare(c, rewrites[i].name, got, expected);
        if (same_bits)
            assert_same_bits(rewrites[i].name, got, expected);
        const int change =
            rewrites[i].traces(switched.program.schedule) - rewrites[i].traces(unchanged.program.schedule);
        fired[i] += applies(&host, rewrite) ? change > 0 : change < 0;
    }
}

static void check_seed(uint64_t seed, unsigned precision, network_outputs outputs, uint64_t *fired) {
    comparison c = {.seed = seed, .net = random_network(seed, precision, outputs)};
    trial *t = &c.net.trial;
    c.scale = error_scale(&c.net);
    c.tolerance = allowed_error(&c.net);
    host_target host = {kernels_for(seed), c.net.replicas, ALL_REWRITES, NULL};
    const outcome reference = interpret(t, IN_FLOAT32);
    compare(&c, "all on", run_on_host(t, host), reference);
    /* Forward, a rewrite changes no operation on any row, unless OpenBLAS picks its kernel by the shape. */
    const bool same_bits = outputs == GIVE_PREDICTIONS && strcmp(host.kernels->name, "generic") != 0;
    /* A kept table takes the place of the distinct ids, and a training step has none. */
    host.rewrites = ALL_REWRITES & ~(unsigned)REWRITE_KEPT_TABLES;
    switch_each(&c, host, same_bits, fired);
    host.rewrites = (unsigned)next_between(&t->random, 0, ALL_REWRITES);
    compare(&c, "some on", run_on_host(t, host), reference);
    switch_each(&c, host, same_bits, (uint64_t[TPK_COUNT(rewrites)]){0});
    trial_end(t);
}

static void check_seeds(unsigned precision, network_outputs outputs) {
    uint64_t fired[TPK_COUNT(rewrites)] = {0};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++)
        check_seed(seed, precision, outputs, fired);
    for (size_t i = 0; i < TPK_COUNT(rewrites); i++)
        if (fired[i] < seed_count / 4)
            fail_test("%s changed only %llu programs", rewrites[i].name, (unsigned long long)fired[i]);
}

TEST(rewrites_keep_f32_predictions) {
    check_seeds(0, GIVE_PREDICTIONS);
}

TEST(rewrites_keep_bf16_predictions) {
    check_seeds(PRODUCT_BF16, GIVE_PREDICTIONS);
}

TEST(rewrites_keep_f32_gradients) {
    check_seeds(0, GIVE_GRADIENTS);
}

TEST(rewrites_keep_bf16_gradients) {
    check_seeds(PRODUCT_BF16, GIVE_GRADIENTS);
}

/* One tie that falls the other way can be most of a small network's error, so a few may miss. */
TEST(bf16_predictions_lie_near_the_bf16_interpreter) {
    uint64_t near = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        network rounded = random_network(seed, PRODUCT_BF16, GIVE_PREDICTIONS);
        network plain = random_network(seed, 0, GIVE_PREDICTIONS);
        const outcome got = run_on_host(
            &rounded.trial, (host_target){kernels_for(seed), rounded.replicas, ALL_REWRITES, NULL});
        const outcome bf16 = interpret(&rounded.trial, IN_FLOAT32), f32 = interpret(&plain.trial, IN_FLOAT32);
        near += 20 * distance(&got, &bf16, 0) < distance(&got, &f32, 0);
        trial_end(&rounded.trial);
        trial_end(&plain.trial);
    }
    assert_in_range(near, seed_count * 95 / 100, seed_count);
}

/* The workspaces serve every program in turn, so each run also finds another's leavings in its memory. */
TEST(threads_and_reruns_give_the_same_bits_and_reruns_allocate_nothing) {
    static const int threads[] = {1, 2, 5};
    workspace *spaces[TPK_COUNT(threads)];
    for (size_t i = 0; i < TPK_COUNT(threads); i++)
        assert_ok(tpk_workspace_new(threads[i], &spaces[i]));
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        const bool trains = seed / 2 % 2;
        network net =
            random_network(seed, seed % 2 ? PRODUCT_BF16 : 0, trains ? GIVE_GRADIENTS : GIVE_PREDICTIONS);
        const unsigned chosen = ALL_REWRITES & ~(trains ? (unsigned)REWRITE_KEPT_TABLES : 0);
        host_trial compiled =
            compile_trial(&net.trial, (host_target){kernels_for(seed / 4), net.replicas, chosen, NULL});
        const outcome expected = run_on_threads(&compiled, 1);
        assert_true(compiled.allocations > 0);
        for (size_t i = 0; i < TPK_COUNT(threads); i++) {
            assert_same_bits("first run", run_in(spaces[i], &compiled, seed + 1), expected);
            assert_same_bits("second run", run_in(spaces[i], &compiled, seed + 1), expected);
            assert_int_equal(compiled.allocations, 0);
        }
        trial_end(&net.trial);
    }
    for (size_t i = 0; i < TPK_COUNT(threads); i++)
        tpk_workspace_free(spaces[i]);
}

int main(void) {
    first_seed = first_test_seed();
    seed_count = test_seed_count(120);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewrites_keep_f32_predictions),
        cmocka_unit_test(rewrites_keep_bf16_predictions),
        cmocka_unit_test(rewrites_keep_f32_gradients),
        cmocka_unit_test(rewrites_keep_bf16_gradients),
        cmocka_unit_test(bf16_predictions_lie_near_the_bf16_interpreter),
        cmocka_unit_test(threads_and_reruns_give_the_same_bits_and_reruns_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
