/* Running a resampling, as a window with a weight for each tap. */
#include "cpu/step.h"

/* The result is runs of floats, one for each output along the axis and each place before it. */
static int64_t resampled_floats(const ir_op *op) {
    return span(&op->results[0].type, op->attributes.axis + 1, op->results[0].type.rank);
}

static int64_t runs_per_task(const ir_op *op) {
    return ceil_div(TASK_ELEMENTS, max64(1, resampled_floats(op)));
}

static void run_resample(const task *t) {
    const ir_op *op = t->step->op;
    const band *map = op->attributes.weights;
    const int64_t inner = resampled_floats(op);
    const range runs =
        piece_of(span(&op->results[0].type, 0, op->attributes.axis + 1), runs_per_task(op), t->index);
    const stored_floats x = task_floats(t, 0);
    float *y = task_result(t, 0);
    window_run call = {.pixels = 1,
                       .channels = inner,
                       .taps = {1, map->taps},
                       .x_strides = {0, inner},
                       .weight_strides = {0, 1}};
    for (int64_t run = runs.first; run < runs.first + runs.count; run++) {
        const int64_t output = run % map->outputs;
        call.x = stored_at(x, (run / map->outputs * map->inputs + map->first[output]) * inner);
        task_kernels(t)->image.window[WINDOW_BY_TAP](&call, map->weights + output * map->taps,
                                                     y + run * inner);
    }
}

void tpk_lower_resample(lowering *lower) {
    const ir_op *op = lower->op;
    const ir_type *y = &op->results[0].type;
    tpk_add_step(lower,
                 (step){.run = run_resample,
                        .tasks = ceil_div(span(y, 0, op->attributes.axis + 1), runs_per_task(op)),
                        .cost = (double)element_count(y) * (double)op->attributes.weights->taps},
                 0);
}
