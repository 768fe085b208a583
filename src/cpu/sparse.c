/* Sparse sums, and merging them into a table. */
#include "cpu/sparse.h"

#include <string.h>

#include "cpu/replica_sums.h"

enum { BLOCK_IDS = 64 };

typedef struct {
    uint64_t present;  /* A bit for each id. */
    int64_t first_row; /* The place of the lowest. */
} id_block;

static int64_t row_width(const ir_type *table) {
    return span(table, 1, table->rank);
}

static size_t header_bytes(const ir_type *table) {
    return aligned_bytes((size_t)ceil_div(table->dims[0], BLOCK_IDS) * sizeof(id_block));
}

ir_type tpk_sparse_type(const ir_type *table, const ir_type *ids) {
    const size_t row_bytes = byte_count(table) / (size_t)table->dims[0];
    const size_t bytes =
        header_bytes(table) + aligned_bytes((size_t)min64(table->dims[0], element_count(ids)) * row_bytes);
    return (ir_type){.element = IR_I32, .rank = 1, .dims = {(int64_t)(bytes / IR_ELEMENT_BYTES)}};
}

float *tpk_sparse_begin(const task *t, void *sum, const ir_type *table, const int32_t *ids, int64_t count,
                        int32_t *row_of) {
    id_block *blocks = sum;
    const int64_t block_count = ceil_div(live_type(t, table).dims[0], BLOCK_IDS);
    memset(blocks, 0, (size_t)block_count * sizeof *blocks);
    for (int64_t i = 0; i < count; i++)
        if (i == 0 || ids[i] != ids[i - 1]) /* A run of padding would be a chain of stores to one word. */
            blocks[(uint32_t)ids[i] / BLOCK_IDS].present |= UINT64_C(1) << ((uint32_t)ids[i] % BLOCK_IDS);
    int32_t used = 0;
    for (int64_t i = 0; i < block_count; i++) {
        blocks[i].first_row = used;
        for (uint64_t bits = blocks[i].present; bits; bits &= bits - 1)
            row_of[i * BLOCK_IDS + __builtin_ctzll(bits)] = INT32_MIN + used++;
    }
    return (float *)((char *)sum + header_bytes(table));
}

static const char *infer_sparse_sum(const ir_op *op, ir_type *results) {
    const char *complaint = tpk_op_scatter_add.infer(op, results);
    results[0] = tpk_sparse_type(&op->attributes.type, operand_type(op, 1));
    return complaint;
}

const ir_op_def tpk_op_sparse_sum = {.name = "sparse_sum", .infer = infer_sparse_sum};

ir_value *tpk_ir_sparse_sum(ir_value *updates, ir_value *ids, ir_type table) {
    return tpk_ir_apply(&tpk_op_sparse_sum, &(ir_attributes){.type = table}, (ir_value *[]){updates, ids}, 2);
}

static void run_sparse_sum(const task *t) {
    const ir_type *table = &t->step->op->attributes.type;
    const int64_t count = element_count(operand_type(t->step->op, 1)), width = row_width(table);
    const float *updates = task_operand(t, 0);
    const int32_t *ids = task_operand(t, 1);
    int32_t *row_of = (int32_t *)t->scratch;
    float *rows = tpk_sparse_begin(t, task_result(t, 0), table, ids, count, row_of);
    for (int64_t i = 0; i < count; i++) {
        bool fresh = false;
        float *row = rows + claim_row(row_of, ids[i], &fresh) * width;
        if (fresh)
            memcpy(row, updates + i * width, (size_t)width * sizeof *row);
        else
            add_floats(task_kernels(t), row, updates + i * width, width);
    }
}

void tpk_lower_sparse_sum(lowering *lower) {
    tpk_add_step(
        lower,
        (step){.run = run_sparse_sum, .tasks = 1, .cost = (double)element_count(operand_type(lower->op, 0))},
        (size_t)lower->op->attributes.type.dims[0] * sizeof(int32_t));
}

static const char *infer_merge(const ir_op *op, ir_type *results) {
    results[0] = op->attributes.type;
    return operand_type(op, 0)->element == IR_I32 ? NULL : "it takes sparse sums";
}

static ir_scope merge_scope(const ir_op *op) {
    return has_flag(op, MERGE_REPLICAS) ? SCOPE_STEP : op->operands[0]->scope;
}

const ir_op_def tpk_op_merge = {
    .name = "merge", .flag_names = {"replicas"}, .infer = infer_merge, .scope = merge_scope};

ir_value *tpk_ir_merge(ir_value *sums, ir_type table, unsigned flags) {
    return tpk_ir_apply(&tpk_op_merge, &(ir_attributes){.type = table, .flags = flags}, &sums, 1);
}

/* A task merges one block of ids. Each slot of the tree is that block's rows, of which only those present
 * hold anything. Slot 0 is the result itself. */
typedef struct {
    const kernel_set *kernels;
    int64_t width;
    float *rows[MAX_SUBTREES];
    uint64_t present[MAX_SUBTREES];
} block_sum;

static void add_row(block_sum *sum, int slot, int id, const float *row) {
    float *to = sum->rows[slot] + id * sum->width;
    if (sum->present[slot] >> id & 1)
        add_floats(sum->kernels, to, row, sum->width);
    else
        memcpy(to, row, (size_t)sum->width * sizeof *to);
    sum->present[slot] |= UINT64_C(1) << id;
}

static void combine_blocks(void *context, int slot) {
    block_sum *sum = context;
    for (uint64_t bits = sum->present[slot + 1]; bits; bits &= bits - 1)
        add_row(sum, slot, __builtin_ctzll(bits), sum->rows[slot + 1] + __builtin_ctzll(bits) * sum->width);
}

/* Adds up one replica's groups, in order. */
static void sum_replica(const task *t, block_sum *sum, int slot, int64_t replica) {
    const ir_value *sums = t->step->op->operands[0];
    const int64_t groups = span(&sums->type, 0, sums->type.rank - 1);
    const size_t header = header_bytes(&t->step->op->attributes.type);
    sum->present[slot] = 0;
    for (int64_t group = 0; group < groups; group++) {
        const char *start = (const char *)address_of(t->frame, sums, replica) +
                            group * last_dim(&sums->type) * IR_ELEMENT_BYTES;
        const id_block *block = (const id_block *)start + t->index;
        const float *row = (const float *)(start + header) + block->first_row * sum->width;
        for (uint64_t bits = block->present; bits; bits &= bits - 1, row += sum->width)
            add_row(sum, slot, __builtin_ctzll(bits), row);
    }
}

/* Returns the slots that hold anything. */
static int merge_block(const task *t, block_sum *sum, range ids) {
    if (!has_flag(t->step->op, MERGE_REPLICAS)) {
        sum_replica(t, sum, 0, t->replica);
        return 1;
    }
    sum_tree tree = {.combine = combine_blocks, .context = sum};
    tpk_resume_sum(t, &tree);
    for (int slot = 0; slot < tree.depth; slot++) {
        sum->rows[slot] = tpk_stack_slot(t, slot) + ids.first * sum->width;
        sum->present[slot] = UINT64_MAX >> (BLOCK_IDS - ids.count);
    }
    for (int64_t replica = t->wave.first; replica < t->wave.first + t->wave.count; replica++) {
        if (tree.depth > 0)
            sum->rows[tree.depth] = (float *)t->scratch + (tree.depth - 1) * sum->width * BLOCK_IDS;
        sum_replica(t, sum, tree.depth, replica);
        tpk_tree_push(&tree, (replica_range){t->frame->schedule->own.first + replica, 1});
    }
    tpk_pause_sum(t, &tree);
    return tree.depth;
}

static void run_merge(const task *t) {
    const ir_type table = live_type(t, &t->step->op->attributes.type);
    const range ids = piece_of(table.dims[0], BLOCK_IDS, t->index);
    if (ids.count == 0)
        return;
    block_sum sum = {.kernels = task_kernels(t), .width = row_width(&table)};
    sum.rows[0] = (float *)task_result(t, 0) + ids.first * sum.width;
    for (int slot = 0, slots = merge_block(t, &sum, ids); slot < slots; slot++) {
        float *kept = tpk_stack_slot(t, slot) + ids.first * sum.width;
        for (int64_t id = 0; id < ids.count; id++)
            if (!(sum.present[slot] >> id & 1))
                sum.kernels->fill(kept + id * sum.width, sums_replicas(t->step->op) ? NOTHING_ADDED : 0,
                                  sum.width);
            else if (kept != sum.rows[slot])
                copy_floats(kept + id * sum.width, sum.rows[slot] + id * sum.width, sum.width);
    }
}

void tpk_lower_merge(lowering *lower) {
    const ir_type *table = &lower->op->attributes.type;
    const int slots = tpk_tree_slots(lower->schedule->own.count);
    lower->schedule->has_sparse_sums = true;
    const step merging = {.run = run_merge,
                          .tasks = ceil_div(table->dims[0], BLOCK_IDS),
                          .cost = slots * (double)element_count(table)};
    const size_t scratch_bytes = (size_t)(slots * row_width(table)) * BLOCK_IDS * sizeof(float);
    if (sums_replicas(lower->op))
        tpk_add_replica_sum(lower, merging, scratch_bytes);
    else
        tpk_add_step(lower, merging, scratch_bytes);
}
