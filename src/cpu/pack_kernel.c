/* Packing a convolution's kernel, a panel to a task. */
#include "cpu/convolution.h"

static const char *infer_pack_kernel(const ir_op *op, ir_type *results) {
    return tpk_op_pack.infer(op, results);
}

const ir_op_def tpk_op_pack_kernel = {.name = "pack_kernel",
                                      .flag_names = {"bf16", "", "transposed", "per_replica"},
                                      .infer = infer_pack_kernel,
                                      .scope = tpk_packing_scope};

void tpk_sweeps_of_phase(const ir_op *op, int64_t phase, sweep *sweeps) {
    const bool transposed = has_flag(op, WINDOW_TRANSPOSED);
    const int64_t across = tpk_phase_count(&op->attributes.window[WIDTH], transposed);
    sweeps[HEIGHT] = tpk_sweep(&op->attributes.window[HEIGHT], transposed, phase / across);
    sweeps[WIDTH] = tpk_sweep(&op->attributes.window[WIDTH], transposed, phase % across);
}

/* One group's channels, in the image that the op reads or in the one that it makes. */
static int64_t group_channels(const ir_attributes *convolution, const ir_type *kernel, bool read) {
    return read == ((convolution->flags & WINDOW_TRANSPOSED) == 0) ? kernel->dims[2]
                                                                   : kernel->dims[3] / convolution->count;
}

ir_value *tpk_ir_pack_kernel(ir_value *kernel, ir_attributes convolution, const kernel_set *kernels) {
    const bool transposed = (convolution.flags & WINDOW_TRANSPOSED) != 0;
    int64_t phases = 1, taps = 1;
    for (const ir_window *window = convolution.window; window < convolution.window + IMAGE_AXES; window++) {
        int64_t most = convolution.sequences ? convolution.sequences + 2 : 1;
        for (int64_t phase = 0; phase < tpk_phase_count(window, transposed); phase++)
            most = max64(most, tpk_sweep(window, transposed, phase).taps);
        phases *= tpk_phase_count(window, transposed);
        taps *= most;
    }
    convolution.type = (ir_type){
        .rank = 3,
        .dims = {phases * convolution.count,
                 ceil_div(group_channels(&convolution, &kernel->type, false), kernels->panel_columns),
                 taps * group_channels(&convolution, &kernel->type, true) * kernels->panel_columns}};
    return tpk_ir_apply(&tpk_op_pack_kernel, &convolution, &kernel, 1);
}

/* Writes the task's panel as plain floats, and returns its terms. */
static int64_t gather_panel(const task *t, float *panel) {
    const ir_op *op = t->step->op;
    const ir_type *kernel = operand_type(op, 0), *packed = &op->results[0].type;
    const int64_t width = task_kernels(t)->panel_columns, groups = op->attributes.count;
    const int64_t reads = group_channels(&op->attributes, kernel, true), stride = kernel->dims[3];
    const range columns =
        piece_of(group_channels(&op->attributes, kernel, false), width, t->index % packed->dims[1]);
    const bool transposed = has_flag(op, WINDOW_TRANSPOSED);
    const int64_t matrix = t->index / packed->dims[1];
    const float *group = (const float *)task_operand(t, 0) + matrix % groups * (stride / groups);
    sweep sweeps[IMAGE_AXES];
    tpk_sweeps_of_phase(op, matrix / groups, sweeps);
    for (int64_t i = 0; i < sweeps[HEIGHT].taps; i++)
        for (int64_t j = 0; j < sweeps[WIDTH].taps; j++) {
            const float *tap =
                group + tap_in_window(op->attributes.window, sweeps, i, j) * kernel->dims[2] * stride;
            const matrix_view view = transposed ? (matrix_view){tap + columns.first * stride, 1, stride}
                                                : (matrix_view){tap + columns.first, stride, 1};
            task_kernels(t)->pack(panel + (i * sweeps[WIDTH].taps + j) * reads * width, view, reads,
                                  columns.count, false);
        }
    return sweeps[HEIGHT].taps * sweeps[WIDTH].taps * reads;
}

static void run_pack_kernel(const task *t) {
    const ir_op *op = t->step->op;
    const ir_type *packed = &op->results[0].type;
    const kernel_set *kernels = task_kernels(t);
    const int64_t width = kernels->panel_columns, m = op->attributes.sequences,
                  panel = t->index % packed->dims[1];
    float *plain = (float *)t->scratch;
    float *panels = (float *)task_result(t, 0) + (t->index - panel) * packed->dims[2];
    const int64_t terms = gather_panel(t, plain), tap = terms / 9 * width;
    if (m == 0) {
        kernels->pack(panels + panel * terms * width, (matrix_view){plain, width, 1}, terms, width,
                      has_flag(op, PRODUCT_BF16));
        return;
    }
    if (has_flag(op, PRODUCT_BF16))
        kernels->map[MAP_ROUND](plain, plain, NULL, NULL, terms * width);
    /* A point's panels lie together, since they are multiplied together. */
    const int64_t point = packed->dims[1] * tap;
    kernels->image.winograd[WINOGRAD_KERNEL](&(winograd_call){
        m, 1, tap, panels + panel * tap, plain, {0, (m + 2) * point, point}, {0, 3 * tap, tap}});
}

void tpk_lower_pack_kernel(lowering *lower) {
    const ir_type *packed = &lower->op->results[0].type;
    tpk_add_step(
        lower,
        (step){.run = run_pack_kernel, .tasks = span(packed, 0, 2), .cost = (double)element_count(packed)},
        (size_t)packed->dims[2] * sizeof(float));
}
