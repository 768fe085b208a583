/* Running the ops that normalize each row: softmax and layer normalization. */
#include "cpu/step.h"

static int64_t rows_per_task(const ir_op *op) {
    return ceil_div(TASK_ELEMENTS, last_dim(operand_type(op, 0)));
}

static int64_t row_count(const ir_type *type) {
    return span(type, 0, type->rank - 1);
}

static range task_rows(const task *t, int64_t per_task) {
    const ir_type type = live_type(t, operand_type(t->step->op, 0));
    return piece_of(row_count(&type), per_task, t->index);
}

/* In cycles. A row's sums across the lanes take as long as this many elements. */
static double row_cost(const ir_op *op) {
    enum { ROW_OVERHEAD = 32 };
    const ir_type *x = operand_type(op, 0);
    return (double)row_count(x) * (double)(last_dim(x) + ROW_OVERHEAD);
}

static void add_row_step(lowering *lower, void (*run)(const task *)) {
    const int64_t tasks = ceil_div(row_count(operand_type(lower->op, 0)), rows_per_task(lower->op));
    tpk_add_step(lower, (step){.run = run, .tasks = tasks, .cost = row_cost(lower->op)}, 0);
}

static void run_softmax(const task *t) {
    const range rows = task_rows(t, rows_per_task(t->step->op));
    const int64_t columns = last_dim(operand_type(t->step->op, 0)), first = rows.first * columns;
    task_kernels(t)->softmax(&(softmax_rows){(float *)task_result(t, 0) + first,
                                             (const float *)task_operand(t, 0) + first, rows.count, columns,
                                             .scale = 1});
}

void tpk_lower_softmax(lowering *lower) {
    add_row_step(lower, run_softmax);
}

static layer_norm_rows norm_rows(const task *t, range rows) {
    const int64_t columns = last_dim(operand_type(t->step->op, 0));
    float *out = task_result(t, 0);
    return (layer_norm_rows){.out = out ? out + rows.first * columns : NULL,
                             .x = (const float *)task_operand(t, 0) + rows.first * columns,
                             .gamma = task_operand(t, 1),
                             .rows = rows.count,
                             .columns = columns,
                             .epsilon = (float)t->step->op->attributes.number};
}

static void run_layer_norm(const task *t) {
    const layer_norm_rows call = norm_rows(t, task_rows(t, rows_per_task(t->step->op)));
    task_kernels(t)->layer_norm(&call, task_operand(t, 2));
}

void tpk_lower_layer_norm(lowering *lower) {
    add_row_step(lower, run_layer_norm);
}

/* Each task of the gradient leaves its own two sums in the temporary, so it takes enough rows for those to be
 * small beside them. */
static int64_t rows_per_part(const ir_op *op) {
    enum { FEWEST_ROWS = 32 };
    return max64(FEWEST_ROWS, rows_per_task(op));
}

static int64_t part_count(const ir_op *op) {
    return ceil_div(row_count(operand_type(op, 0)), rows_per_part(op));
}

static void run_layer_norm_gradient(const task *t) {
    const range rows = task_rows(t, rows_per_part(t->step->op));
    const layer_norm_rows call = norm_rows(t, rows);
    float *sums = (float *)task_temporary(t) + t->index * 2 * call.columns;
    task_kernels(t)->fill(sums, 0, 2 * call.columns);
    task_kernels(t)->layer_norm_gradient(&call, (const float *)task_operand(t, 2) + rows.first * call.columns,
                                         sums, sums + call.columns);
}

static void run_sum_of_gradients(const task *t) {
    const int64_t columns = last_dim(operand_type(t->step->op, 0));
    float *sum = task_result(t, 1 + (int)t->index);
    if (sum)
        tpk_sum_runs(task_kernels(t), sum, (const float *)task_temporary(t) + t->index * columns, 2 * columns,
                     part_count(t->step->op), columns);
}

void tpk_lower_layer_norm_gradient(lowering *lower) {
    const int64_t parts = part_count(lower->op);
    lower->temporary_bytes = (size_t)parts * 2 * byte_count(operand_type(lower->op, 1));
    tpk_add_step(lower,
                 (step){.run = run_layer_norm_gradient, .tasks = parts, .cost = 2 * row_cost(lower->op)}, 0);
    tpk_add_step(
        lower, (step){.run = run_sum_of_gradients, .tasks = 2, .cost = 0.1 * (double)lower->temporary_bytes},
        0);
}
