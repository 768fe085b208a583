/* The tree in which replicas are summed. */
#include "cpu/sum_tree.h"

static void combine_top(sum_tree *tree) {
    tree->depth--;
    tree->subtrees[tree->depth - 1].count += tree->subtrees[tree->depth].count;
    tree->combine(tree->context, tree->depth - 1);
}

void tpk_tree_push(sum_tree *tree, subtree next) {
    tree->subtrees[tree->depth++] = next;
    while (tree->depth > 1) {
        const subtree left = tree->subtrees[tree->depth - 2], right = tree->subtrees[tree->depth - 1];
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
        slots++;
    return slots;
}
