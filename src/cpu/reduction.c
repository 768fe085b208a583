/* Running reductions: sums and maxima over dimensions, and the test that all is finite. */
#include <string.h>

#include <math.h>

#include "cpu/step.h"

enum { PIECE_TERMS = 512 };

static const stored_floats NO_FACTORS = {NULL, false};

/* The operand is (outer, terms, inner). A task has some of the outer rows, some columns and one part. */
typedef struct {
    int64_t outer, inner, outer_per_task, column_blocks, parts, terms_per_part;
} reduce_plan;

static const char *infer_sum_of_products(const ir_op *op, ir_type *results) {
    return tpk_op_reduce_sum.infer(op, results);
}

const ir_op_def tpk_op_sum_of_products = {.name = "sum_of_products",
                                          .flag_names = {"within_core"},
                                          .infer = infer_sum_of_products,
                                          .sums_rows = true};

/* A long sum is taken in pieces, each from zero, so that its error grows slowly. */
static void sum_columns(const task *t, float *out, int64_t first, int64_t terms, int64_t count) {
    const kernel_set *kernels = task_kernels(t);
    const int64_t stride = ((const reduce_plan *)t->step->plan)->inner;
    kernels->fill(out, 0, count);
    for (int64_t done = 0; done < terms; done += PIECE_TERMS) {
        const int64_t at = first + done * stride;
        float *piece = done == 0 ? out : memset(t->scratch, 0, (size_t)count * sizeof *piece);
        kernels->add_rows(piece, stored_at(task_floats(t, 0), at),
                          t->step->op->operand_count > 1 ? stored_at(task_floats(t, 1), at) : NO_FACTORS,
                          stride, min64(PIECE_TERMS, terms - done), count);
        if (done > 0)
            add_floats(kernels, out, piece, count);
    }
}

static void run_reduce_sum(const task *t) {
    const reduce_plan *plan = t->step->plan;
    const ir_attributes *a = &t->step->op->attributes;
    const ir_type type = live_type(t, operand_type(t->step->op, 0));
    const int64_t all_terms = span(&type, a->axis, a->axis + a->count), part = t->index % plan->parts;
    const range terms = piece_of(all_terms, plan->terms_per_part, part);
    const range columns = piece_of(plan->inner, SUM_COLUMNS, t->index / plan->parts % plan->column_blocks);
    const range rows =
        piece_of(span(&type, 0, a->axis), plan->outer_per_task, t->index / plan->parts / plan->column_blocks);
    for (int64_t row = rows.first; row < rows.first + rows.count; row++) {
        const int64_t first = (row * all_terms + terms.first) * plan->inner + columns.first;
        float *out = tpk_part(t, part) + row * plan->inner + columns.first;
        if (plan->inner == 1 && t->step->op->operand_count == 1 && !task_floats(t, 0).narrow)
            *out = task_kernels(t)->sum((const float *)task_operand(t, 0) + first, terms.count);
        else
            sum_columns(t, out, first, terms.count, columns.count);
    }
}

void tpk_lower_reduce_sum(lowering *lower) {
    const ir_attributes *a = &lower->op->attributes;
    const ir_type *x = operand_type(lower->op, 0);
    reduce_plan *plan = tpk_ir_allocate(lower->op->graph->module, 1, sizeof *plan);
    if (!plan)
        return;
    const int64_t terms = span(x, a->axis, a->axis + a->count);
    plan->outer = span(x, 0, a->axis);
    plan->inner = span(x, a->axis + a->count, x->rank);
    plan->outer_per_task = ceil_div(TASK_ELEMENTS, max64(1, terms * plan->inner));
    plan->column_blocks = ceil_div(plan->inner, SUM_COLUMNS);
    plan->parts = tpk_split_sum(lower, terms, a->axis == 0 ? INT32_MAX : 1, &plan->terms_per_part);
    tpk_add_step(
        lower,
        (step){.run = run_reduce_sum,
               .tasks = ceil_div(plan->outer, plan->outer_per_task) * plan->column_blocks * plan->parts,
               .cost = 0.4 * (double)element_count(x),
               .plan = plan},
        SUM_COLUMNS * sizeof(float));
    tpk_add_sum_of_parts(lower);
}

static int64_t rows_per_task(const ir_op *op) {
    const ir_type *x = operand_type(op, 0);
    return ceil_div(TASK_ELEMENTS, span(x, op->attributes.axis, x->rank));
}

static void run_reduce_max(const task *t) {
    const ir_op *op = t->step->op;
    const ir_type *type = operand_type(op, 0);
    const int64_t terms = type->dims[op->attributes.axis],
                  inner = span(type, op->attributes.axis + 1, type->rank);
    const range rows = piece_of(span(type, 0, op->attributes.axis), rows_per_task(op), t->index);
    for (int64_t row = rows.first; row < rows.first + rows.count; row++) {
        const float *x = (const float *)task_operand(t, 0) + row * terms * inner;
        float *largest = memcpy((float *)task_result(t, 0) + row * inner, x, (size_t)inner * sizeof *x);
        for (int64_t i = 1; inner == 1 && i < terms; i++)
            *largest = x[i] > *largest || isnan(x[i]) ? x[i] : *largest;
        for (int64_t i = 1; inner > 1 && i < terms; i++)
            task_kernels(t)->map[MAP_MAXIMUM](largest, largest, x + i * inner, NULL, inner);
    }
}

void tpk_lower_reduce_max(lowering *lower) {
    const ir_op *op = lower->op;
    tpk_add_step(
        lower,
        (step){.run = run_reduce_max,
               .tasks = ceil_div(span(operand_type(op, 0), 0, op->attributes.axis), rows_per_task(op)),
               .cost = (double)element_count(operand_type(op, 0))},
        0);
}

static int64_t finite_tasks(const ir_op *op) {
    return ceil_div(element_count(operand_type(op, 0)), TASK_ELEMENTS);
}

static void run_finite_piece(const task *t) {
    const range elements = piece_of(element_count(operand_type(t->step->op, 0)), TASK_ELEMENTS, t->index);
    const float *x = (const float *)task_operand(t, 0) + elements.first;
    if (has_flag(t->step->op, FINITE_SQUARES)) {
        task_kernels(t)->map[MAP_MULTIPLY]((float *)t->scratch, x, x, NULL, elements.count);
        x = (const float *)t->scratch;
    }
    bool *finite = task_temporary(t);
    finite[t->index] = task_kernels(t)->all_finite(x, elements.count);
}

static void run_finite_verdict(const task *t) {
    *(float *)task_result(t, 0) = memchr(task_temporary(t), false, (size_t)finite_tasks(t->step->op)) ? 0 : 1;
}

void tpk_lower_all_finite(lowering *lower) {
    const int64_t tasks = finite_tasks(lower->op);
    const double cost = 0.3 * (double)element_count(operand_type(lower->op, 0));
    lower->temporary_bytes = (size_t)max64(1, tasks) * sizeof(bool);
    tpk_add_step(lower, (step){.run = run_finite_piece, .tasks = tasks, .cost = cost},
                 TASK_ELEMENTS * sizeof(float));
    tpk_add_step(lower, (step){.run = run_finite_verdict, .tasks = 1}, 0);
}
