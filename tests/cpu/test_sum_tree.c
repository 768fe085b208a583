/* The sum over replicas has the same bits however the replicas are divided among hosts. */
#include <math.h>
#include <string.h>

#include "cpu/host_ops.h"
#include "pod/sum_tree.h"
#include "support/host_trial.h"
#include "support/kernel_sets.h"

enum { IDS = 70, COLUMNS = 17, ELEMENTS = IDS * COLUMNS, MAX_REPLICAS = 7 * WAVE_REPLICAS + 5 };

typedef struct {
    sum_tree tree;
    float slots[MAX_SUBTREES][ELEMENTS];
} host_sum;

static void combine(void *context, int slot) {
    host_sum *sum = context;
    for (int i = 0; i < ELEMENTS; i++)
        sum->slots[slot][i] += sum->slots[slot + 1][i];
}

static void begin(host_sum *sum) {
    sum->tree = (sum_tree){.combine = combine, .context = sum};
}

static void push(host_sum *sum, replica_range part, const float *values) {
    memcpy(sum->slots[sum->tree.depth], values, sizeof sum->slots[0]);
    tpk_tree_push(&sum->tree, part);
}

static float shares[MAX_REPLICAS][ELEMENTS];

/* Host i has the replicas from bounds[i] up to bounds[i + 1], and sends the subtrees that they come to. */
static void check_split(outcome got, const int64_t *bounds, int hosts) {
    static host_sum local, global;
    begin(&global);
    for (int i = 0; i < hosts; i++) {
        begin(&local);
        for (int64_t replica = bounds[i]; replica < bounds[i + 1]; replica++)
            push(&local, (replica_range){replica, 1}, shares[replica]);
        for (int j = 0; j < local.tree.depth; j++)
            push(&global, local.tree.subtrees[j], local.slots[j]);
    }
    tpk_tree_finish(&global.tree);
    double expected[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        expected[i] = (double)global.slots[0][i];
    for (int i = 0; i < got.count; i++)
        assert_output(got, i, expected, ELEMENTS, 0);
}

/* The order as sum_tree.h defines it: the left subtree is the largest power of two that leaves a right one.
 */
static float defined_sum(int64_t first, int64_t count, int element) {
    int64_t left = 1;
    while (2 * left < count)
        left *= 2;
    return count == 1 ? shares[first][element]
                      : defined_sum(first, left, element) + defined_sum(first + left, count - left, element);
}

static void check_order(outcome got, int64_t replicas) {
    int differences = 0;
    for (int i = 0; i < ELEMENTS; i++) {
        float backwards = 0, forwards = 0;
        for (int64_t replica = 0; replica < replicas; replica++) {
            forwards += shares[replica][i];
            backwards += shares[replicas - 1 - replica][i];
        }
        assert_near(got.values[0][i], defined_sum(0, replicas, i), 0);
        differences += got.values[0][i] != (double)(replicas > 3 ? forwards : backwards);
    }
    assert_true(replicas < 3 || differences > ELEMENTS / 20);
}

/* Each replica has one row, which holds its share of a table: whole for the all_reduce, and by id for the
 * merge. A replica lacks some ids, whose places hold zeros for an id that it has. */
static trial sums_of_shares(int64_t replicas) {
    trial t = trial_begin((uint64_t)replicas);
    ir_value *x = random_input(&t, BATCH(replicas, IDS, COLUMNS)),
             *ids = id_input(&t, BATCH(replicas, IDS), 1);
    for (int64_t row = 0; row < replicas * IDS; row++) {
        const bool present = row % IDS == 0 || next_between(&t.random, 0, 7) > 0;
        data_of(&t, ids)[row] = present ? (double)(row % IDS) : 0;
        for (int64_t i = row * COLUMNS; i < (row + 1) * COLUMNS; i++) {
            double *element = &data_of(&t, x)[i];
            *element = present ? ldexp(*element, (int)next_between(&t.random, -4, 4)) : 0;
            shares[i / ELEMENTS][i % ELEMENTS] = (float)*element;
        }
    }
    give(tpk_ir_reduce_sum(x, 0, 1));
    give(tpk_ir_scatter_add(x, ids, FIXED(IDS, COLUMNS)));
    return t;
}

TEST(any_split_gives_the_bits_of_the_all_reduce_and_the_merge) {
    static const int64_t counts[] = {1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 16, 31, 32, 33, MAX_REPLICAS};
    for (size_t i = 0; i < TPK_COUNT(counts); i++) {
        const int64_t n = counts[i];
        trial t = sums_of_shares(n);
        for (int set = 0; tested_kernels(set); set++) {
            host_trial compiled =
                compile_trial(&t, (host_target){tested_kernels(set), n, ALL_REWRITES, NULL});
            assert_int_equal(count_ops(compiled.program.schedule->graph, &tpk_op_all_reduce, 0), 1);
            assert_int_equal(count_ops(compiled.program.schedule->graph, &tpk_op_merge, MERGE_REPLICAS), 1);
            const outcome got = run_on_threads(&compiled, 2);
            check_order(got, n);
            check_split(got, (int64_t[]){0, n}, 1);
            check_split(got, (int64_t[]){0, n / 4, n / 2, 3 * n / 4, n}, 4);
            for (int64_t cut = 1; cut < n; cut += 1 + n / 40) {
                const int64_t second = next_between(&t.random, cut, n);
                check_split(got, (int64_t[]){0, cut, n}, 2);
                check_split(got, (int64_t[]){0, cut, second, next_between(&t.random, second, n), n}, 4);
            }
        }
        trial_end(&t);
    }
}

static void combine_nothing(void *context, int slot) {
    (void)context, (void)slot;
}

TEST(the_stack_stays_within_its_slots) {
    enum { MOST = 1 << 15 };
    sum_tree from_zero = {.combine = combine_nothing}, from_one = from_zero;
    for (int64_t replica = 0; replica < MOST; replica++) {
        assert_true(from_zero.depth < tpk_tree_slots(replica + 1));
        assert_true(from_one.depth < tpk_tree_slots(replica + 1));
        replica_range subtrees[MAX_SUBTREES];
        assert_int_equal(tpk_subtrees_of((replica_range){MOST / 2 + 1, replica}, subtrees), from_one.depth);
        assert_memory_equal(subtrees, from_one.subtrees, (size_t)from_one.depth * sizeof *subtrees);
        tpk_tree_push(&from_zero, (replica_range){replica, 1});
        tpk_tree_push(&from_one, (replica_range){MOST / 2 + 1 + replica, 1});
    }
    assert_int_equal(from_zero.depth, 1);
    assert_true(tpk_tree_slots(MOST) <= MAX_SUBTREES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_gives_the_bits_of_the_all_reduce_and_the_merge),
        cmocka_unit_test(the_stack_stays_within_its_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
