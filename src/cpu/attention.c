/* Running attention and its gradient. A task takes whole heads, a block of queries at a time, so that only
 * that block's weights ever exist. The gradient computes them again. */
#include "ops/attention.h"

#include "base/floats.h"
#include "cpu/step.h"

/* The keys' and values' gradients are sums over the queries, and these are their tiles. */
enum { BLOCK_QUERIES = MXU_TILE };

/* In cycles: the start of a head however small, and what a task should at least have to do. */
enum { HEAD_OVERHEAD = 500, TASK_COST = 20000 };

typedef struct {
    int64_t rows, heads, queries, keys, key_size, value_size, heads_per_task;
    bool backward;
} attention_plan;

typedef struct {
    float *gemm, *weights, *turned_keys, *values; /* The values too are turned for the gradient, */
    float *d_weights, *keys, *block;              /* which alone has these. */
} attention_scratch;

static float *carve_packed(carver *memory, const kernel_set *kernels, int64_t depth, int64_t columns) {
    return tpk_carve(memory, depth * round_up(columns, kernels->panel_columns), sizeof(float));
}

static attention_scratch lay_out(carver *memory, const attention_plan *plan, const kernel_set *kernels) {
    const int64_t block = min64(BLOCK_QUERIES, plan->queries);
    attention_scratch made = {.gemm = tpk_carve(memory, GEMM_SCRATCH_FLOATS, sizeof(float))};
    made.weights = tpk_carve(memory, block * plan->keys, sizeof(float));
    made.turned_keys = carve_packed(memory, kernels, plan->key_size, plan->keys);
    if (!plan->backward) {
        made.values = carve_packed(memory, kernels, plan->keys, plan->value_size);
        return made;
    }
    made.values = carve_packed(memory, kernels, plan->value_size, plan->keys);
    made.d_weights = tpk_carve(memory, block * plan->keys, sizeof(float));
    made.keys = carve_packed(memory, kernels, plan->keys, plan->key_size);
    made.block = carve_packed(memory, kernels, block, max64(plan->key_size, plan->value_size));
    return made;
}

/* One head of one row of the batch. */
typedef struct {
    const task *task;
    const attention_plan *plan;
    const kernel_set *kernels;
    attention_scratch scratch;
    int64_t row, head;
    bool bf16;
} head_work;

/* Where the head's part of a (batch, steps, heads, size) is, from step `first` on. */
static int64_t head_offset(const head_work *work, const ir_type *type, int64_t first) {
    return ((work->row * type->dims[1] + first) * type->dims[2] + work->head) * type->dims[3];
}

static matrix_view head_of(const head_work *work, int operand, int64_t first) {
    const ir_type *type = operand_type(work->task->step->op, operand);
    return (matrix_view){(const float *)task_operand(work->task, operand) + head_offset(work, type, first),
                         type->dims[2] * type->dims[3], 1};
}

static matrix_view turned(matrix_view view) {
    return (matrix_view){view.data, view.column_stride, view.row_stride};
}

/* The block's rows of the bias or the factors, whose heads or queries may all be one. NULL if absent. */
static matrix_view block_of(const head_work *work, int operand, int64_t first) {
    const float *data = task_operand(work->task, operand);
    if (!data)
        return (matrix_view){NULL, 0, 1};
    const int64_t *dims = operand_type(work->task->step->op, operand)->dims;
    return (matrix_view){data + ((work->row * dims[1] + work->head % dims[1]) * dims[2] + first % dims[2]) *
                                    dims[3],
                         dims[2] > 1 ? dims[3] : 0, 1};
}

static void multiply(const head_work *work, gemm_call call) {
    call.bf16 = work->bf16;
    call.scratch = work->scratch.gemm;
    work->kernels->gemm(&call);
}

/* A product that is the head's part of a result, from step `first` on, unless nothing reads that. */
static void multiply_into(const head_work *work, int result, int64_t first, gemm_call call) {
    const ir_type *type = &work->task->step->op->results[result].type;
    float *whole = task_result(work->task, result);
    if (!whole)
        return;
    call.c = whole + head_offset(work, type, first);
    call.c_stride = type->dims[2] * type->dims[3];
    call.columns = type->dims[3];
    multiply(work, call);
}

static void weigh_keys(const head_work *work, range block) {
    const attention_plan *plan = work->plan;
    float *weights = work->scratch.weights;
    multiply(work,
             (gemm_call){block.count, plan->keys, plan->key_size, head_of(work, ATTENTION_QUERY, block.first),
                         work->scratch.turned_keys, .c = weights, .c_stride = plan->keys});
    const matrix_view bias = block_of(work, ATTENTION_BIAS, block.first);
    work->kernels->softmax(&(softmax_rows){weights, weights, block.count, plan->keys,
                                           (float)work->task->step->op->attributes.number, bias.data,
                                           bias.row_stride});
}

static void apply_factors(const head_work *work, range block, float *weights) {
    const float *factors = block_of(work, ATTENTION_FACTORS, block.first).data;
    if (factors)
        work->kernels->map[MAP_MULTIPLY](weights, weights, factors, NULL, block.count * work->plan->keys);
}

static void run_block(const head_work *work, range block) {
    const int64_t keys = work->plan->keys;
    apply_factors(work, block, work->scratch.weights);
    multiply_into(work, 0, block.first,
                  (gemm_call){block.count, .depth = keys, .a = {work->scratch.weights, keys, 1},
                              .packed_b = work->scratch.values});
}

/* Adds, to the keys' or values' gradient, the transpose of `by_key` times the block's rows of an operand. */
static void sum_over_queries(const head_work *work, range block, int result, const float *by_key,
                             int operand) {
    const int64_t keys = work->plan->keys, size = last_dim(operand_type(work->task->step->op, operand));
    work->kernels->pack(work->scratch.block, head_of(work, operand, block.first), block.count, size,
                        work->bf16);
    multiply_into(work, result, 0,
                  (gemm_call){keys, .depth = block.count, .a = {by_key, 1, keys},
                              .packed_b = work->scratch.block, .accumulate = block.first > 0});
}

static void run_gradient_block(const head_work *work, range block) {
    const attention_plan *plan = work->plan;
    float *weights = work->scratch.weights, *d = work->scratch.d_weights;
    multiply(work, (gemm_call){block.count, plan->keys, plan->value_size,
                               head_of(work, ATTENTION_D_OUTPUT, block.first), work->scratch.values, .c = d,
                               .c_stride = plan->keys});
    apply_factors(work, block, d);
    work->kernels->softmax_gradient(d, weights, (float)work->task->step->op->attributes.number, block.count,
                                    plan->keys);
    apply_factors(work, block, weights);
    sum_over_queries(work, block, ATTENTION_VALUE, weights, ATTENTION_D_OUTPUT);
    sum_over_queries(work, block, ATTENTION_KEY, d, ATTENTION_QUERY);
    multiply_into(work, ATTENTION_QUERY, block.first,
                  (gemm_call){block.count, .depth = plan->keys, .a = {d, plan->keys, 1},
                              .packed_b = work->scratch.keys});
}

static void run_head(const head_work *work) {
    const attention_plan *plan = work->plan;
    const matrix_view keys = head_of(work, ATTENTION_KEY, 0), values = head_of(work, ATTENTION_VALUE, 0);
    work->kernels->pack(work->scratch.turned_keys, turned(keys), plan->key_size, plan->keys, work->bf16);
    if (plan->backward) {
        work->kernels->pack(work->scratch.keys, keys, plan->keys, plan->key_size, work->bf16);
        work->kernels->pack(work->scratch.values, turned(values), plan->value_size, plan->keys, work->bf16);
    } else {
        work->kernels->pack(work->scratch.values, values, plan->keys, plan->value_size, work->bf16);
    }
    for (int64_t i = 0; i * BLOCK_QUERIES < plan->queries; i++) {
        const range block = piece_of(plan->queries, BLOCK_QUERIES, i);
        weigh_keys(work, block);
        (plan->backward ? run_gradient_block : run_block)(work, block);
    }
}

static void run_attention(const task *t) {
    const attention_plan *plan = t->step->plan;
    head_work work = {t, plan, task_kernels(t), lay_out(&(carver){.base = t->scratch}, plan, task_kernels(t)),
                      .bf16 = has_flag(t->step->op, PRODUCT_BF16)};
    const range heads = piece_of(plan->rows * plan->heads, plan->heads_per_task, t->index);
    for (int64_t i = heads.first; i < heads.first + heads.count; i++) {
        work.row = i / plan->heads;
        work.head = i % plan->heads;
        run_head(&work);
    }
}

void tpk_lower_attention(lowering *lower) {
    const ir_op *op = lower->op;
    const int64_t *query = operand_type(op, ATTENTION_QUERY)->dims,
                  *value = operand_type(op, ATTENTION_VALUE)->dims;
    attention_plan *plan = tpk_ir_allocate(op->graph->module, 1, sizeof *plan);
    if (!plan)
        return;
    *plan = (attention_plan){.rows = query[0],
                             .heads = query[2],
                             .queries = query[1],
                             .keys = value[1],
                             .key_size = query[3],
                             .value_size = value[3],
                             .backward = op->def == &tpk_op_attention_gradient};
    const double per_score =
        (1 + (double)(plan->key_size + plan->value_size) / 14) * (plan->backward ? 2.5 : 1);
    const double head_cost = HEAD_OVERHEAD + (double)plan->queries * (double)plan->keys * per_score;
    /* The heads of a row lie side by side, and two threads would take its cache lines from each other. */
    plan->heads_per_task = plan->rows > 1 ? round_up(1 + (int64_t)(TASK_COST / head_cost), plan->heads) : 1;
    carver sizes = {.only_counts = true};
    lay_out(&sizes, plan, lower->schedule->host.kernels);
    tpk_add_step(lower,
                 (step){.run = run_attention,
                        .tasks = ceil_div(plan->rows * plan->heads, plan->heads_per_task),
                        .cost = head_cost * (double)(plan->rows * plan->heads),
                        .plan = plan},
                 sizes.used);
}
