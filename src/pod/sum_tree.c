/* The tree in which replicas are summed. */
#include "pod/sum_tree.h"

int tpk_subtrees_of(replica_range replicas, replica_range subtrees[MAX_SUBTREES]) {
    int depth = 0;
    for (int64_t at = replicas.first, end = at + replicas.count; at < end; at += subtrees[depth++].count) {
        int64_t count = 1;
        while (at % (2 * count) == 0 && at + 2 * count <= end)
            count *= 2;
        subtrees[depth] = (replica_range){at, count};
    }
    return depth;
}

static void combine_top(sum_tree *tree) {
    tree->depth--;
    tree->subtrees[tree->depth - 1].count += tree->subtrees[tree->depth].count;
    tree->combine(tree->context, tree->depth - 1);
}

void tpk_tree_push(sum_tree *tree, replica_range next) {
    tree->subtrees[tree->depth++] = next;
    while (tree->depth > 1) {
        const replica_range left = tree->subtrees[tree->depth - 2], right = tree->subtrees[tree->depth - 1];
        if (left.count != right.count || left.first % (2 * left.count) != 0)
            return;
        combine_top(tree);
    }
}

void tpk_tree_finish(sum_tree *tree) {
    while (tree->depth > 1)
        combine_top(tree);
}

int tpk_tree_slots(int64_t count) {
    int slots = 1;
    for (; count > 1; count /= 2)
        slots += 2; /* The subtrees grow up to an aligned place, and then shrink. */
    return slots;
}

static void combine_columns(void *context, int slot) {
    column_sum *sum = context;
    float *out = sum->scratch + (ptrdiff_t)slot * SUM_COLUMNS;
    sum->kernels->map[MAP_ADD](out, sum->slots[slot], sum->slots[slot + 1], NULL, sum->count);
    sum->slots[slot] = out;
}

void tpk_columns_begin(column_sum *sum, const kernel_set *kernels, float *scratch, int64_t count) {
    sum->tree.combine = combine_columns;
    sum->tree.context = sum;
    sum->tree.depth = 0;
    sum->kernels = kernels;
    sum->scratch = scratch;
    sum->count = count;
}

void tpk_columns_push(column_sum *sum, replica_range next, const float *floats) {
    sum->slots[sum->tree.depth] = floats;
    tpk_tree_push(&sum->tree, next);
}
