/* Running the ops that only make or move elements. */
#include <string.h>

#include "cpu/step.h"

void tpk_add_element_step(lowering *lower, void (*run)(const task *), const void *plan) {
    const int64_t elements = element_count(&lower->op->results[0].type);
    tpk_add_step(lower,
                 (step){.run = run,
                        .tasks = ceil_div(elements, TASK_ELEMENTS),
                        .cost = 0.5 * (double)elements,
                        .plan = plan},
                 0);
}

range tpk_task_elements(const task *t) {
    const ir_type type = live_type(t, &t->step->op->results[0].type);
    return piece_of(element_count(&type), TASK_ELEMENTS, t->index);
}

void tpk_fill_constant(const kernel_set *kernels, const ir_op *constant, float *out, int64_t count) {
    float value = (float)constant->attributes.number;
    if (constant->results[0].type.element == IR_I32)
        memcpy(&value, &(int32_t){(int32_t)constant->attributes.number}, sizeof value);
    kernels->fill(out, value, count);
}

static void run_constant(const task *t) {
    const range elements = tpk_task_elements(t);
    tpk_fill_constant(task_kernels(t), t->step->op, (float *)task_result(t, 0) + elements.first,
                      elements.count);
}

void tpk_lower_constant(lowering *lower) {
    tpk_add_element_step(lower, run_constant, NULL);
}

void tpk_fill_broadcast(const kernel_set *kernels, const ir_op *broadcast, const float *source, float *out,
                        int64_t first, int64_t count) {
    const ir_attributes *a = &broadcast->attributes;
    const int64_t inner = span(&a->type, a->axis + a->count, a->type.rank),
                  block = span(&a->type, a->axis, a->type.rank);
    for (int64_t done = 0, run = 0; done < count; done += run) {
        const int64_t at = first + done;
        const float *from = source + at / block * inner;
        if (inner == 1) {
            run = min64(count - done, block - at % block);
            kernels->fill(out + done, *from, run);
        } else {
            run = min64(count - done, inner - at % inner);
            copy_floats(out + done, from + at % inner, run);
        }
    }
}

static void run_broadcast(const task *t) {
    const range elements = tpk_task_elements(t);
    tpk_fill_broadcast(task_kernels(t), t->step->op, task_operand(t, 0),
                       (float *)task_result(t, 0) + elements.first, elements.first, elements.count);
}

void tpk_lower_broadcast(lowering *lower) {
    tpk_add_element_step(lower, run_broadcast, NULL);
}

/* The elements from an axis on, which are contiguous. */
static int64_t block_from(const ir_type *type, int64_t axis) {
    return span(type, axis, type->rank);
}

static void run_slice(const task *t) {
    const ir_op *op = t->step->op;
    const int64_t axis = op->attributes.axis, block = block_from(&op->results[0].type, axis);
    const int64_t source_block = block_from(operand_type(op, 0), axis);
    const float *from =
        (const float *)task_operand(t, 0) + op->attributes.start * block_from(operand_type(op, 0), axis + 1);
    float *to = task_result(t, 0);
    const range elements = tpk_task_elements(t);
    for (int64_t at = elements.first, end = at + elements.count, run = 0; at < end; at += run) {
        run = min64(end - at, block - at % block);
        copy_floats(to + at, from + at / block * source_block + at % block, run);
    }
}

void tpk_lower_slice(lowering *lower) {
    tpk_add_element_step(lower, run_slice, NULL);
}

static void run_concatenate(const task *t) {
    const ir_op *op = t->step->op;
    const int64_t axis = op->attributes.axis, block = block_from(&op->results[0].type, axis);
    float *to = task_result(t, 0);
    const range elements = tpk_task_elements(t);
    for (int64_t at = elements.first, end = at + elements.count, run = 0; at < end; at += run) {
        int part = 0;
        int64_t offset = at % block, part_block = block_from(operand_type(op, 0), axis);
        for (; offset >= part_block; part_block = block_from(operand_type(op, ++part), axis))
            offset -= part_block;
        run = min64(end - at, part_block - offset);
        copy_floats(to + at, (const float *)task_operand(t, part) + at / block * part_block + offset, run);
    }
}

void tpk_lower_concatenate(lowering *lower) {
    tpk_add_element_step(lower, run_concatenate, NULL);
}

static const char *infer_gather_or_zero(const ir_op *op, ir_type *results) {
    return tpk_op_gather.infer(op, results);
}

const ir_op_def tpk_op_gather_or_zero = {.name = "gather_or_zero", .infer = infer_gather_or_zero};

ir_value *tpk_ir_gather_or_zero(ir_value *table, ir_value *ids) {
    return tpk_ir_apply(&tpk_op_gather_or_zero, NULL, (ir_value *[]){table, ids}, 2);
}

static int64_t ids_per_task(const ir_op *gather) {
    return ceil_div(TASK_ELEMENTS, block_from(operand_type(gather, 0), 1));
}

static void run_gather(const task *t) {
    const ir_op *op = t->step->op;
    const ir_type ids_type = live_type(t, operand_type(op, 1));
    const range part = piece_of(element_count(&ids_type), ids_per_task(op), t->index);
    const int64_t width = block_from(operand_type(op, 0), 1);
    const float *table = task_operand(t, 0);
    const int32_t *ids = (const int32_t *)task_operand(t, 1) + part.first;
    float *out = (float *)task_result(t, 0) + part.first * width;
    if (width == 1 && op->def == &tpk_op_gather) {
        for (int64_t i = 0; i < part.count; i++)
            copy_floats(out + i, table + ids[i], 1);
        return;
    }
    for (int64_t i = 0; i < part.count; i++)
        if (ids[i] < 0)
            memset(out + i * width, 0, (size_t)width * sizeof *out);
        else
            copy_floats(out + i * width, table + ids[i] * width, width);
}

void tpk_lower_gather(lowering *lower) {
    const ir_op *op = lower->op;
    tpk_add_step(lower,
                 (step){.run = run_gather,
                        .tasks = ceil_div(element_count(operand_type(op, 1)), ids_per_task(op)),
                        .cost = (double)element_count(&op->results[0].type)},
                 0);
}
