/* Running the ops that make elements from next to nothing: constants, counting and random draws. */
#include <string.h>

#include "cpu/step.h"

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

static void run_iota(const task *t) {
    const range elements = tpk_task_elements(t);
    for (int64_t i = elements.first; i < elements.first + elements.count; i++)
        ((float *)task_result(t, 0))[i] = (float)i;
}

void tpk_lower_iota(lowering *lower) {
    tpk_add_element_step(lower, run_iota, NULL);
}

static void run_random_uniform(const task *t) {
    const draw_key key = tpk_draw_key(task_operand(t, 0), (uint32_t)t->step->op->attributes.start);
    const uint32_t *rows = task_operand(t, 1);
    const int64_t width = draws_per_row(t->step->op);
    const range elements = tpk_task_elements(t);
    for (int64_t at = elements.first, end = at + elements.count, run = 0; at < end; at += run) {
        run = min64(end - at, width - at % width);
        task_kernels(t)->draw_uniform((float *)task_result(t, 0) + at, key, rows ? rows[at / width] : 0,
                                      at % width, run);
    }
}

void tpk_lower_random_uniform(lowering *lower) {
    tpk_add_element_step(lower, run_random_uniform, NULL);
}
