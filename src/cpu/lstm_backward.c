/* Carrying a group of rows through an LSTM, backward. The pass is linear in the gradients that enter it, so
 * where a row left the leader on the way forward, its gradients are added to the leader's. */
#include <string.h>

#include "cpu/lstm_tape.h"
#include "cpu/sparse.h"

/* The gates' gradients are gathered for about this many rows and steps, then multiplied into the kernel's. */
enum { CHUNK_ROWS = 96 };

static const char *infer_backward(const ir_op *op, ir_type *results) {
    const int64_t units = op->attributes.size;
    const ir_type state = with_dim(*operand_type(op, BACKWARD_TAPE), 1, units);
    results[LSTM_XW] = op->operands[BACKWARD_INDEX]
                           ? tpk_sparse_type(&op->attributes.type, operand_type(op, BACKWARD_INDEX))
                           : tpk_type_insert(with_dim(state, 1, 4 * units), 1, op->attributes.sequences);
    results[LSTM_U] = matrix_type(units, 4 * units);
    results[LSTM_H0] = results[LSTM_C0] = state;
    return NULL;
}

const ir_op_def tpk_op_recurrent_backward = {
    .name = "lstm_backward", .flag_names = {"bf16"}, .infer = infer_backward};

typedef struct {
    const kernel_set *kernels;
    int64_t rows, steps, units, width;
    const row_start *starts;
    int64_t running;
    float *dh, *dc;

    float *d_inputs; /* The rows of a sparse sum if there is an index; NULL if not wanted. */
    const int32_t *index;
    int32_t *row_of;
    float **row_gradients;
    bool *fresh;

    float *chunk; /* Filled from its end, as the tape is read. */
    int64_t chunk_rows, chunk_free;
    float *kernel_sum;
} backward_pass;

static backward_pass carve_pass(carver *scratch, const ir_op *op) {
    const ir_attributes *a = &op->attributes;
    backward_pass pass = {.rows = operand_type(op, BACKWARD_TAPE)->dims[0],
                          .steps = a->sequences,
                          .units = a->size,
                          .width = a->count};
    pass.running = pass.rows;
    pass.chunk_rows = pass.chunk_free = max64(CHUNK_ROWS, pass.rows);
    pass.dh = carve(scratch, pass.rows * pass.width, sizeof(float));
    pass.dc = carve(scratch, pass.rows * pass.width, sizeof(float));
    pass.row_gradients = carve(scratch, pass.rows, sizeof(float *));
    pass.fresh = carve(scratch, pass.rows, sizeof(bool));
    pass.chunk = carve(scratch, pass.chunk_rows * 4 * pass.width, sizeof(float));
    pass.kernel_sum = carve(scratch, 4 * pass.width * pass.width, sizeof(float));
    pass.row_of = carve(scratch, op->operands[BACKWARD_INDEX] ? a->type.dims[0] : 0, sizeof(int32_t));
    return pass;
}

static void load_gradients(const backward_pass *pass, float *gradients, const float *given) {
    memset(gradients, 0, (size_t)(pass->rows * pass->width) * sizeof *gradients);
    for (int64_t i = 0; given && i < pass->rows; i++)
        memcpy(gradients + i * pass->width, given + pass->starts[i].row * pass->units,
               (size_t)pass->units * sizeof *given);
}

static void store_gradients(const backward_pass *pass, float *result, const float *gradients) {
    for (int64_t i = 0; result && i < pass->rows; i++)
        memcpy(result + pass->starts[i].row * pass->units, gradients + i * pass->width,
               (size_t)pass->units * sizeof *result);
}

/* Hands the leader the gradients of the rows that had not started by `time`. */
static void leave_rows(backward_pass *pass, int64_t time) {
    while (pass->starts[pass->running - 1].start > time) {
        pass->running--;
        add_floats(pass->kernels, pass->dh, pass->dh + pass->running * pass->width, pass->units);
        add_floats(pass->kernels, pass->dc, pass->dc + pass->running * pass->width, pass->units);
    }
}

static void add_step_gradients(const backward_pass *pass, const float *d_sequence, int64_t time) {
    for (int64_t i = 0; i < pass->rows; i++)
        add_floats(pass->kernels, pass->dh + (i < pass->running ? i : 0) * pass->width,
                   d_sequence + (pass->starts[i].row * pass->steps + time) * pass->units, pass->units);
}

static void point_at_gradients(const backward_pass *pass, int64_t time) {
    for (int64_t i = 0; i < pass->running; i++) {
        int64_t row = pass->starts[i].row * pass->steps + time;
        pass->fresh[i] = true;
        if (pass->index)
            row = claim_row(pass->row_of, pass->index[row], &pass->fresh[i]);
        pass->row_gradients[i] = pass->d_inputs + row * 4 * pass->units;
    }
}

/* `h` is the tape's entry for the chunk's first row. */
static void flush_chunk(backward_pass *pass, const float *h) {
    pass->kernels->recurrent.lstm_sum_gradient(pass->kernel_sum, h,
                                               pass->chunk + pass->chunk_free * 4 * pass->width,
                                               pass->chunk_rows - pass->chunk_free, pass->units);
    pass->chunk_free = pass->chunk_rows;
}

static void run_steps(const task *t, backward_pass *pass) {
    const float *tape = task_operand(t, BACKWARD_TAPE), *d_sequence = task_operand(t, BACKWARD_D_SEQUENCE);
    const tape_layout layout = lay_out_tape(pass->rows, pass->steps, pass->width);
    const bool wants_kernel = task_result(t, LSTM_U) != NULL;
    int64_t at = 0; /* In floats of a state array. */
    for (int64_t i = 0; i < pass->rows; i++)
        at += (pass->steps - pass->starts[i].start) * pass->width;
    lstm_backward_call call = {.units = pass->units,
                               .bf16 = has_flag(t->step->op, PRODUCT_BF16),
                               .packed = task_operand(t, BACKWARD_PACKED),
                               .dh = pass->dh,
                               .dc = pass->dc,
                               .d_inputs = pass->d_inputs ? pass->row_gradients : NULL,
                               .fresh = pass->fresh};
    for (int64_t time = pass->steps - 1; time >= 0; time--) {
        leave_rows(pass, time);
        if (d_sequence)
            add_step_gradients(pass, d_sequence, time);
        if (pass->d_inputs)
            point_at_gradients(pass, time);
        if (pass->chunk_free < pass->running)
            flush_chunk(pass, tape + layout.h + at);
        pass->chunk_free -= wants_kernel ? pass->running : 0;
        at -= pass->running * pass->width;
        call.rows = pass->running;
        call.saved = tape + layout.saved + at * LSTM_SAVED_WIDTHS;
        call.c = tape + layout.c + at;
        call.d_gates = pass->chunk + (wants_kernel ? pass->chunk_free : 0) * 4 * pass->width;
        pass->kernels->recurrent.lstm_backward(&call);
    }
    if (wants_kernel) {
        flush_chunk(pass, tape + layout.h);
        pass->kernels->recurrent.lstm_unpack_gradient(task_result(t, LSTM_U), pass->kernel_sum, pass->units);
    }
}

static void run_backward(const task *t) {
    const ir_op *op = t->step->op;
    backward_pass pass = carve_pass(&(carver){.base = t->scratch}, op);
    pass.kernels = task_kernels(t);
    pass.starts = task_operand(t, BACKWARD_TAPE);
    pass.index = task_operand(t, BACKWARD_INDEX);
    pass.d_inputs = task_result(t, LSTM_XW);
    if (pass.index)
        pass.d_inputs = tpk_sparse_begin(t, pass.d_inputs, &op->attributes.type, pass.index,
                                         pass.rows * pass.steps, pass.row_of);
    pass.kernels->fill(pass.kernel_sum, 0, 4 * pass.width * pass.width);
    load_gradients(&pass, pass.dh, task_operand(t, BACKWARD_D_H));
    load_gradients(&pass, pass.dc, task_operand(t, BACKWARD_D_C));
    run_steps(t, &pass);
    store_gradients(&pass, task_result(t, LSTM_H0), pass.dh);
    store_gradients(&pass, task_result(t, LSTM_C0), pass.dc);
}

void tpk_lower_recurrent_backward(lowering *lower) {
    carver scratch = {.only_counts = true};
    const backward_pass pass = carve_pass(&scratch, lower->op);
    tpk_add_step(lower,
                 (step){.run = run_backward,
                        .tasks = 1,
                        .cost = 2 * (double)(pass.rows * pass.steps) * lstm_cost(pass.width)},
                 scratch.used);
}
