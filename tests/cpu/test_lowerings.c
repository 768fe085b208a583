/* Each kind of step against the float64 interpreter, on every set of kernels. */
#include <math.h>
#include <stdio.h>

#include "cpu/host_ops.h"
#include "ops/attention.h"
#include "ops/recurrence.h"
#include "support/host_trial.h"
#include "support/kernel_sets.h"
#include "support/op_cases.h"

/* A float32 sum of n terms of either sign is off by about 6e-8 sqrt(n) of its size, and no run of terms here
 * is longer than some thousands. */
static const double TOLERANCE = 1e-5;

/* On one replica and on three, with all the rewrites and with none. Ends the trial. */
static void check_on_hosts(const char *name, trial *t, double tolerance) {
    const outcome expected = interpret(t, IN_FLOAT64);
    for (int set = 0; tested_kernels(set); set++)
        for (int i = 0; i < 4; i++) {
            const host_target host = {tested_kernels(set), i % 2 ? 3 : 1, i / 2 ? ALL_REWRITES : 0, NULL};
            char label[128];
            snprintf(label, sizeof label, "%s on %s, %d replicas, rewrites %u", name, host.kernels->name,
                     (int)host.replicas, host.rewrites);
            host_trial compiled = compile_trial(t, host);
            const outcome got = run_on_threads(&compiled, 1);
            assert_close(label, got, expected, tolerance);
            if (set == 0)
                assert_same_bits(label, run_on_threads(&compiled, 3), got);
        }
    trial_end(t);
}

TEST(every_op_and_its_gradient) {
    for (int i = 0; op_case_at(i); i++) {
        trial t = differentiated_case(op_case_at(i));
        t.graph->output_count--; /* The loss's terms cancel, so its size is no measure of its error. */
        check_on_hosts(op_case_at(i)->name, &t, TOLERANCE);
    }
}

TEST(every_op_and_its_gradient_on_narrow_operands) {
    for (int i = 0; op_case_at(i); i++) {
        trial t = differentiated_case(op_case_at(i));
        t.graph->output_count--;
        round_batches(&t);
        const host_target host = {tested_kernels(i % 2 && tested_kernels(1)), 3, ALL_REWRITES, NULL};
        assert_close(op_case_at(i)->name, run_on_host(&t, host), interpret(&t, IN_FLOAT64), TOLERANCE);
        trial_end(&t);
    }
}

/* More ops than one fused op holds, values that live long, and each kind of operand. */
TEST(long_chains_of_maps) {
    trial t = trial_begin(1);
    const ir_type type = BATCH(9, 37, 157);
    ir_value *x = random_input(&t, type), *early = tpk_ir_tanh(x);
    ir_value *addends[] = {tpk_ir_broadcast(random_input(&t, FIXED(157)), 0, type),
                           tpk_ir_broadcast(random_input(&t, BATCH(9, 157)), 1, type),
                           tpk_ir_broadcast(random_input(&t, BATCH(9)), 1, type),
                           tpk_ir_broadcast(random_input(&t, SCALAR), 0, type), early};
    for (int i = 0; i < 40; i++) {
        x = tpk_ir_add(tpk_ir_scale(x, 0.9 - i / 100.0), addends[i % 5]);
        if (i % 16 == 0)
            give(x);
    }
    give(tpk_ir_multiply(x, early));
    check_on_hosts("chain", &t, TOLERANCE);
}

TEST(conversions_saturate_and_keep_integers_whole) {
    trial t = trial_begin(1);
    ir_value *x = given_input(&t, BATCH(3, 3),
                              (double[]){2.75, -2.75, 0.5, 3e9, -3e9, (double)NAN, (double)INFINITY, 7, 1});
    ir_value *whole = tpk_ir_convert(x, IR_I32),
             *large = tpk_ir_binary(MAP_GREATER, x, tpk_ir_constant_like(x, 2));
    give(whole);
    give(tpk_ir_select(large, tpk_ir_constant_like(whole, 16777217), whole));
    give(tpk_ir_convert(large, IR_I32));
    give(tpk_ir_convert(large, IR_F32));
    give(tpk_ir_convert(id_input(&t, BATCH(3, 50), 1000), IR_F32));
    check_on_hosts("conversions", &t, 0);
}

TEST(movement_over_several_tasks) {
    trial t = trial_begin(2);
    const ir_type type = BATCH(9, 41, 173);
    ir_value *x = random_input(&t, type), *ids = id_input(&t, type, 301);
    give(tpk_ir_constant(t.graph, type, 2.5));
    give(tpk_ir_constant(t.graph, ids->type, -7));
    for (int axis = 0; axis < 3; axis++)
        give(tpk_ir_broadcast(random_input(&t, tpk_type_remove(type, axis, 1)), axis, type));
    for (int axis = 1; axis < 3; axis++) {
        ir_value *thin = random_input(&t, with_dim(type, axis, 1));
        give(tpk_ir_slice(x, axis, 3, type.dims[axis] - 5));
        give(tpk_ir_concatenate((ir_value *[]){thin, x, thin, x}, 4, axis));
    }
    give(tpk_ir_slice(ids, 2, 172, 1));
    give(tpk_ir_reshape(x, BATCH(9, 173, 41)));
    give(tpk_ir_gather(random_input(&t, FIXED(301)), ids));
    give(tpk_ir_gather(random_input(&t, FIXED(301, 3)), ids));
    give(tpk_ir_gather(random_input(&t, FIXED(5, 16411)), id_input(&t, BATCH(9), 5)));
    check_on_hosts("movement", &t, 0);
}

TEST(sums_over_several_tasks_and_parts) {
    const ir_type types[] = {BATCH(3 * 1301, 3, 7), BATCH(9, 5, 2053), BATCH(3, 1, 1), FIXED(1301, 17, 3),
                             BATCH(3, 1301, 3)};
    for (size_t i = 0; i < TPK_COUNT(types); i++) {
        trial t = trial_begin(3);
        ir_value *x = ranged_input(&t, types[i], -0.5, 1);
        for (int axis = 0; axis < 3; axis++)
            for (int count = 1; axis + count <= 3; count++) {
                give(tpk_ir_reduce_sum(x, axis, count));
                give(tpk_ir_reduce_sum(tpk_ir_multiply(x, ranged_input(&t, types[i], 0, 1)), axis, count));
            }
        if (i % 2)
            round_batches(&t);
        check_on_hosts("sums", &t, TOLERANCE);
    }
}

TEST(products_over_several_tiles_and_parts) {
    static const int64_t shapes[][3] = {
        {3, 1, 1}, {3, 300, 1}, {303, 131, 263}, {3 * 1301, 5, 17}, {21, 523, 67}};
    for (size_t i = 0; i < TPK_COUNT(shapes); i++) {
        const int64_t rows = shapes[i][0], depth = shapes[i][1], columns = shapes[i][2];
        trial t = trial_begin(4);
        ir_value *a = random_input(&t, BATCH(rows, depth)), *b = random_input(&t, FIXED(depth, columns));
        give(tpk_ir_dot(a, b, 0));
        give(tpk_ir_dot(a, random_input(&t, FIXED(columns, depth)), DOT_TRANSPOSED));
        give(tpk_ir_dot(a, random_input(&t, BATCH(rows, columns)), DOT_OVER_ROWS));
        give(tpk_ir_dot(random_input(&t, FIXED(5, depth)), b, 0));
        if (i % 2 == 0)
            round_batches(&t);
        check_on_hosts("products", &t, TOLERANCE);
    }
}

TEST(scatters_over_several_groups_and_blocks) {
    static const int64_t vocabularies[] = {1, 63, 64, 65, 1000, 40000};
    for (size_t i = 0; i < TPK_COUNT(vocabularies); i++) {
        trial t = trial_begin(5);
        ir_value *ids = id_input(&t, BATCH(3 * 37, 11), vocabularies[i]);
        give(tpk_ir_scatter_add(random_input(&t, BATCH(3 * 37, 11, 5)), ids, FIXED(vocabularies[i], 5)));
        check_on_hosts("scatter", &t, TOLERANCE);
    }
}

/* The vocabulary and the ids each take several tasks, and the distinct rows fill only some of the parts. */
TEST(distinct_ids_over_several_tasks_and_parts) {
    static const int64_t used[] = {3, 1500, 20011};
    for (size_t i = 0; i < TPK_COUNT(used); i++) {
        trial t = trial_begin(6);
        ir_value *ids = id_input(&t, BATCH(3 * 37, 161), used[i]);
        ir_value *x = tpk_ir_gather(random_input(&t, FIXED(20011, 3)), ids);
        x = tpk_ir_dot(x, random_input(&t, FIXED(3, 5)), 0);
        x = tpk_ir_tanh(tpk_ir_add(x, tpk_ir_broadcast(random_input(&t, FIXED(5)), 0, x->type)));
        give(x);
        give_gradients(weighted_total(&t, x), 4);
        const host_trial compiled =
            compile_trial(&t, (host_target){tested_kernels(0), 3, ALL_REWRITES, NULL});
        assert_int_equal(count_ops(compiled.program.schedule->graph, &tpk_op_gather_or_zero, 0), 1);
        check_on_hosts("distinct", &t, TOLERANCE);
    }
}

/* Groups of the largest size and a short one, and enough steps to fill several chunks of gradients. */
TEST(recurrences_over_several_groups_and_chunks) {
    static const int64_t shapes[][3] = {{3 * 347, 5, 2}, {27, 31, 17}, {3, 3, 131}};
    for (size_t i = 0; i < TPK_COUNT(shapes); i++) {
        const int64_t units = shapes[i][2];
        trial t = trial_begin(7);
        ir_value *ids = id_input(&t, BATCH(shapes[i][0], shapes[i][1]), 2), *results[RNN_RESULTS];
        ir_value *operands[RNN_OPERANDS] = {tpk_ir_gather(random_input(&t, FIXED(2, 4 * units)), ids)};
        operands[RNN_U] = ranged_input(&t, FIXED(units, 4 * units), -0.2, 0.2);
        tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_ir_tanh, tpk_ir_sigmoid, 0, false}, operands,
                          results);
        ir_value *loss = tpk_ir_constant(t.graph, SCALAR, 0);
        for (int j = 0; j < RNN_TAPE; j++) {
            give(results[j]);
            loss = tpk_ir_add(loss, weighted_total(&t, results[j]));
        }
        give_gradients(loss, 3);
        check_on_hosts("recurrence", &t, TOLERANCE);
    }
}

TEST(all_finite_sees_one_bad_element_in_any_task) {
    static const int64_t places[] = {0, 16383, 16384, 40002};
    trial t = trial_begin(8);
    ir_value *x = random_input(&t, FIXED(40003));
    give(tpk_ir_all_finite(x, 0));
    for (int set = 0; tested_kernels(set); set++) {
        host_trial compiled = compile_trial(&t, (host_target){tested_kernels(set), 2, 0, NULL});
        for (size_t i = 0; i < TPK_COUNT(places); i++) {
            data_of(&t, x)[places[i]] = i % 2 ? (double)NAN : -(double)INFINITY;
            assert_elements(run_on_threads(&compiled, 1), 0, 0, 0);
            data_of(&t, x)[places[i]] = 3e38;
            assert_elements(run_on_threads(&compiled, 1), 0, 0, 1);
        }
    }
    trial_end(&t);
}

TEST(batched_products_over_several_tiles_and_tasks) {
    static const int64_t shapes[][4] = {{1, 1, 1, 1}, {150, 2, 3, 1}, {1, 259, 3, 261}, {2, 7, 300, 19}};
    for (size_t i = 0; i < TPK_COUNT(shapes); i++) {
        const int64_t count = shapes[i][0], rows = shapes[i][1], depth = shapes[i][2], columns = shapes[i][3];
        trial t = trial_begin(9);
        ir_value *a = random_input(&t, BATCH(3, count, rows, depth));
        ir_value *b = random_input(&t, BATCH(3, count, depth, columns));
        give(tpk_ir_batched_dot(a, b, 0));
        give(tpk_ir_batched_dot(b, a, TRANSPOSE_A | TRANSPOSE_B));
        check_on_hosts("batched products", &t, TOLERANCE);
    }
}

/* Several blocks of queries, several tiles of keys, a lone query, and gradients that nothing reads. */
TEST(attention_over_several_blocks_and_tiles) {
    static const int64_t shapes[][5] = {{131, 2, 17, 3, 5}, {5, 1, 259, 67, 2}, {1, 3, 2, 1, 1}};
    for (size_t i = 0; i < TPK_COUNT(shapes); i++) {
        const int64_t queries = shapes[i][0], heads = shapes[i][1], keys = shapes[i][2];
        trial t = trial_begin(13);
        ir_value *operands[ATTENTION_OPERANDS] = {random_input(&t, BATCH(3, queries, heads, shapes[i][3]))};
        operands[ATTENTION_KEY] = random_input(&t, BATCH(3, keys, heads, shapes[i][3]));
        operands[ATTENTION_VALUE] = random_input(&t, BATCH(3, keys, heads, shapes[i][4]));
        operands[ATTENTION_BIAS] = random_input(&t, BATCH(3, 1, queries, keys));
        operands[ATTENTION_FACTORS] = ranged_input(&t, BATCH(3, heads, queries, keys), 0, 2);
        ir_value *output = tpk_ir_attention(operands, 0.5, 0);
        give(output);
        give_gradients(weighted_total(&t, output), ATTENTION_GRADIENTS - (int)i);
        check_on_hosts("attention", &t, TOLERANCE);
    }
}

/* Outputs, then gradients, of attention, of a batched product and of a fused one. Each sum has an odd length.
 */
static trial products_in(unsigned precision) {
    trial t = trial_begin(16);
    ir_value *operands[ATTENTION_OPERANDS] = {random_input(&t, BATCH(2, 131, 2, 5))};
    operands[ATTENTION_KEY] = random_input(&t, BATCH(2, 133, 2, 5));
    operands[ATTENTION_VALUE] = random_input(&t, BATCH(2, 133, 2, 3));
    ir_value *output = tpk_ir_attention(operands, 2, precision);
    give(output);
    give(tpk_ir_batched_dot(operands[ATTENTION_KEY], operands[ATTENTION_KEY], precision | TRANSPOSE_B));
    give(tpk_ir_tanh(tpk_ir_dot(operands[ATTENTION_QUERY], random_input(&t, FIXED(5, 3)), precision)));
    give_gradients(weighted_total(&t, output), ATTENTION_GRADIENTS);
    return t;
}

TEST(bf16_attention_and_products_are_far_nearer_the_contract_than_float32) {
    trial rounded = products_in(PRODUCT_BF16), plain = products_in(0);
    const outcome contract = interpret(&rounded, IN_FLOAT32), unrounded = interpret(&plain, IN_FLOAT32);
    for (int set = 0; tested_kernels(set); set++) {
        const outcome got = run_on_host(&rounded, (host_target){tested_kernels(set), 2, ALL_REWRITES, NULL});
        for (int i = 0; i < got.count; i++)
            assert_true(distance(&got, &contract, i) < 0.1 * distance(&unrounded, &contract, i));
    }
    trial_end(&rounded);
    trial_end(&plain);
}

/* Rows of whole vectors and of parts of them, and sums that nothing reads. */
TEST(rows_are_normalized_over_several_tasks) {
    static const int64_t shapes[][2] = {{517, 32}, {37, 531}, {1, 3}};
    for (size_t i = 0; i < TPK_COUNT(shapes); i++) {
        trial t = trial_begin(14);
        ir_value *x = ranged_input(&t, BATCH(3, shapes[i][0], shapes[i][1]), -5, 9);
        ir_value *gamma = random_input(&t, FIXED(shapes[i][1]));
        ir_value *y = tpk_ir_layer_norm(x, gamma, random_input(&t, gamma->type), 1e-3);
        give(y);
        give(tpk_ir_softmax(tpk_ir_scale(x, -9)));
        give_gradients(weighted_total(&t, y), 3 - (int)i);
        check_on_hosts("rows", &t, TOLERANCE);
    }
}

/* Biases that divide a block and that do not, a second product in the chain, and one that is also an output.
 */
TEST(products_join_the_maps_that_alone_read_them) {
    static const int64_t widths[] = {1, 32, 37, 261};
    for (size_t i = 0; i < TPK_COUNT(widths); i++) {
        trial t = trial_begin(15);
        ir_value *x = random_input(&t, BATCH(3, 197, 5)), *products[3];
        for (int j = 0; j < 3; j++)
            products[j] = tpk_ir_dot(x, random_input(&t, FIXED(5, widths[i])), 0);
        const ir_type type = products[0]->type;
        ir_value *y = tpk_ir_add(products[0], tpk_ir_broadcast(random_input(&t, FIXED(widths[i])), 0, type));
        y = tpk_ir_multiply(y, tpk_ir_broadcast(random_input(&t, BATCH(3, 197)), 2, type));
        give(y);
        give(tpk_ir_tanh(tpk_ir_add(tpk_ir_multiply(y, products[1]), products[2])));
        give(products[2]);
        const host_trial compiled =
            compile_trial(&t, (host_target){tested_kernels(0), 3, ALL_REWRITES, NULL});
        assert_int_equal(count_ops(compiled.program.schedule->graph, &tpk_op_fused_product, 0), 1);
        assert_int_equal(count_ops(compiled.program.schedule->graph, &tpk_op_packed_dot, 0), 3);
        check_on_hosts("fused products", &t, TOLERANCE);
    }
}

/* Rows that span tasks, rows with time folded into them, and a draw without a batch. */
TEST(random_draws_are_the_interpreters) {
    trial t = trial_begin(10);
    ir_value *key = id_input(&t, FIXED(RANDOM_KEY_WORDS), 1000000), *rows = id_input(&t, BATCH(9), 1000);
    give(tpk_ir_random_uniform(key, rows, 0, BATCH(9, 7, 1001)));
    give(tpk_ir_random_uniform(key, rows, 1, SHAPED(-5, 45, 3)));
    give(tpk_ir_random_uniform(key, NULL, 2, FIXED(16411)));
    check_on_hosts("draws", &t, 0);
}

/* With d = x - (the sum over a core's rows), the gradient of sum(w d) is w - (the sum of w over those rows).
 */
TEST(a_sum_within_a_core_and_its_gradient_see_only_that_cores_rows) {
    trial t = trial_begin(11);
    ir_value *x = given_input(&t, BATCH(4, 1), (double[]){1, 2, 4, 8});
    ir_value *w = given_input(&t, x->type, (double[]){10, 20, 40, 80});
    ir_value *d = tpk_ir_subtract(x, tpk_ir_broadcast_within_core(tpk_ir_sum_within_core(x, 1), x->type));
    give(d);
    give_gradients(total(tpk_ir_multiply(w, d)), 1);
    const outcome split = run_on_host(&t, (host_target){tested_kernels(0), 2, ALL_REWRITES, NULL});
    assert_elements(split, 0, 0, -2, -1, -8, -4);
    assert_elements(split, 1, 0, -20, -10, -80, -40);
    const outcome whole = run_on_host(&t, (host_target){tested_kernels(0), 1, ALL_REWRITES, NULL});
    assert_elements(whole, 0, 0, -14, -13, -11, -7);
    assert_elements(whole, 1, 0, -140, -130, -110, -70);
    trial_end(&t);
}

TEST(stop_gradient_passes_the_value_alone) {
    trial t = trial_begin(12);
    ir_value *x = given_input(&t, BATCH(2, 1), (double[]){3, -5});
    ir_value *square = tpk_ir_multiply(x, tpk_ir_stop_gradient(x));
    give(square);
    give_gradients(total(square), 1);
    const outcome got = run_on_host(&t, (host_target){tested_kernels(0), 2, ALL_REWRITES, NULL});
    assert_elements(got, 0, 0, 9, 25);
    assert_elements(got, 1, 0, 3, -5);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_and_its_gradient),
        cmocka_unit_test(every_op_and_its_gradient_on_narrow_operands),
        cmocka_unit_test(long_chains_of_maps),
        cmocka_unit_test(conversions_saturate_and_keep_integers_whole),
        cmocka_unit_test(movement_over_several_tasks),
        cmocka_unit_test(sums_over_several_tasks_and_parts),
        cmocka_unit_test(products_over_several_tiles_and_parts),
        cmocka_unit_test(scatters_over_several_groups_and_blocks),
        cmocka_unit_test(distinct_ids_over_several_tasks_and_parts),
        cmocka_unit_test(recurrences_over_several_groups_and_chunks),
        cmocka_unit_test(all_finite_sees_one_bad_element_in_any_task),
        cmocka_unit_test(batched_products_over_several_tiles_and_tasks),
        cmocka_unit_test(attention_over_several_blocks_and_tiles),
        cmocka_unit_test(rows_are_normalized_over_several_tasks),
        cmocka_unit_test(products_join_the_maps_that_alone_read_them),
        cmocka_unit_test(bf16_attention_and_products_are_far_nearer_the_contract_than_float32),
        cmocka_unit_test(random_draws_are_the_interpreters),
        cmocka_unit_test(a_sum_within_a_core_and_its_gradient_see_only_that_cores_rows),
        cmocka_unit_test(stop_gradient_passes_the_value_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
