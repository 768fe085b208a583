/* Carrying a group of rows through a recurrence, backward. The pass is linear in the gradients that enter it,
 * so where a row left the leader on the way forward, its gradients are added to the leader's. */
#include <string.h>

#include "cpu/recurrent_walk.h"
#include "cpu/sparse.h"

static const char *infer_backward(const ir_op *op, ir_type *results) {
    const int64_t units = op->attributes.size, columns = gate_count(cell_of(op)) * units;
    const ir_type state = with_dim(*operand_type(op, BACKWARD_TAPE), 1, units);
    results[RNN_XW] = op->operands[BACKWARD_INDEX]
                          ? tpk_sparse_type(&op->attributes.type, operand_type(op, BACKWARD_INDEX))
                          : tpk_type_insert(with_dim(state, 1, columns), 1, op->attributes.sequences);
    results[RNN_U] = matrix_type(units, columns);
    results[RNN_H0] = results[RNN_C0] = state;
    results[RNN_BIAS] = tpk_type_remove(state, 0, 1);
    return NULL;
}

const ir_op_def tpk_op_recurrent_backward = {
    .name = "recurrent_backward", .flag_names = {"bf16", "reverse", "dropout"}, .infer = infer_backward};

typedef struct {
    walk path;
    int64_t running, state; /* The last is the floats of a row of d_states. */
    float *d_states, *d_bias;

    float *d_inputs; /* The rows of a sparse sum if there is an index; NULL if not wanted. */
    const int32_t *index;
    int32_t *row_of;
    float **row_gradients;
    bool *fresh;

    /* The terms of the kernel's gradient are gathered for a few turns, and then multiplied. */
    float *terms, *kernel_sum;
    int64_t most_terms, term_count;
} backward_pass;

static backward_pass carve_pass(carver *scratch, const ir_op *op) {
    const int64_t rows = operand_type(op, BACKWARD_TAPE)->dims[0];
    backward_pass pass = {.path = tpk_carve_walk(scratch, op, rows, op->operands[BACKWARD_MASK] != NULL),
                          .running = rows};
    const cell_shape *shape = &pass.path.shape;
    pass.state = state_count(shape->cell) * shape->width;
    pass.most_terms = max64(cell_term_rows(shape->width), rows);
    pass.d_states = tpk_carve(scratch, rows * pass.state, sizeof(float));
    pass.d_bias = tpk_carve(scratch, shape->width, sizeof(float));
    pass.row_gradients = tpk_carve(scratch, rows, sizeof(float *));
    pass.fresh = tpk_carve(scratch, rows, sizeof(bool));
    pass.terms = tpk_carve(scratch, pass.most_terms * cell_term_floats(shape), sizeof(float));
    pass.kernel_sum = tpk_carve(scratch, cell_matrix_floats(shape), sizeof(float));
    pass.row_of =
        tpk_carve(scratch, op->operands[BACKWARD_INDEX] ? op->attributes.type.dims[0] : 0, sizeof(int32_t));
    return pass;
}

/* Stops the rows that had not joined by that turn. Without a mask they were following the leader. */
static void leave_rows(backward_pass *pass, int64_t turn) {
    while (pass->running > 0 && pass->path.starts[pass->running - 1].start > turn) {
        pass->running--;
        if (!pass->path.positions)
            add_floats(pass->path.kernels, pass->d_states, pass->d_states + pass->running * pass->state,
                       pass->state);
    }
}

/* Adds to the gradient of a listed row's h those of the sequence at some positions of a row's walk. */
static void add_from_sequence(const backward_pass *pass, int64_t index, const float *d_sequence, int64_t row,
                              range positions) {
    const walk *path = &pass->path;
    for (int64_t position = positions.first; position < positions.first + positions.count; position++)
        add_floats(path->kernels, pass->d_states + index * pass->state,
                   d_sequence + place_at(path, row, position) * path->shape.units, path->shape.units);
}

static void add_turn_gradients(const backward_pass *pass, const float *d_sequence, int64_t turn) {
    const walk *path = &pass->path;
    for (int64_t i = 0; i < (path->positions ? pass->running : path->rows); i++) {
        const int64_t row = path->starts[i].row, first = position_of(path, row, turn);
        add_from_sequence(pass, i < pass->running ? i : 0, d_sequence, row,
                          (range){first, position_of(path, row, turn + 1) - first});
    }
}

static void point_at_gradients(const backward_pass *pass, int64_t turn) {
    const cell_shape *shape = &pass->path.shape;
    for (int64_t i = 0; i < pass->running; i++) {
        int64_t row = place_of(&pass->path, i, turn);
        pass->fresh[i] = true;
        if (pass->index)
            row = claim_row(pass->row_of, pass->index[row], &pass->fresh[i]);
        pass->row_gradients[i] = pass->d_inputs + row * gate_count(shape->cell) * shape->units;
    }
}

/* The steps that no turn takes still have a gradient, of zero. So may an id that only they have. */
static void clear_skipped(const backward_pass *pass) {
    const walk *path = &pass->path;
    const int64_t floats = gate_count(path->shape.cell) * path->shape.units;
    for (int64_t i = 0; i < path->rows; i++) {
        const int64_t row = path->starts[i].row;
        const int64_t end = path->positions ? path->steps : path->starts[i].start;
        for (int64_t position = 0, turn = path->starts[i].start; position < end; position++) {
            int64_t place = place_at(path, row, position);
            bool fresh = position != position_of(path, row, turn);
            turn += !fresh;
            if (fresh && pass->index)
                place = claim_row(pass->row_of, pass->index[place], &fresh);
            if (fresh)
                memset(pass->d_inputs + place * floats, 0, (size_t)floats * sizeof(float));
        }
    }
}

static void flush_terms(backward_pass *pass) {
    const walk *path = &pass->path;
    path->kernels->recurrent.sum_gradient(&path->shape, pass->kernel_sum, pass->terms, pass->term_count,
                                          path->kernel_scratch);
    pass->term_count = 0;
}

static void run_turns(const task *t, backward_pass *pass) {
    const walk *path = &pass->path;
    const float *d_sequence = task_operand(t, BACKWARD_D_SEQUENCE);
    const bool wants_kernel = task_result(t, RNN_U) != NULL;
    cell_backward_call call = {path->shape,
                               .packed = task_operand(t, BACKWARD_PACKED),
                               .factors = path->factors,
                               .records =
                                   (const float *)task_operand(t, BACKWARD_TAPE) + path->rows * LINE_FLOATS,
                               .d_states = pass->d_states,
                               .d_inputs = pass->d_inputs ? pass->row_gradients : NULL,
                               .fresh = pass->fresh,
                               .d_bias = pass->d_bias,
                               .scratch = path->kernel_scratch};
    for (int64_t i = 0; i < path->rows; i++)
        call.records += (path->steps - path->starts[i].start) * path->record;
    for (int64_t turn = path->steps - 1; turn >= path->starts[0].start; turn--) {
        leave_rows(pass, turn);
        if (d_sequence)
            add_turn_gradients(pass, d_sequence, turn);
        if (pass->d_inputs)
            point_at_gradients(pass, turn);
        if (pass->term_count + pass->running > pass->most_terms)
            flush_terms(pass);
        call.rows = pass->running;
        call.records -= pass->running * path->record;
        call.terms = pass->terms + pass->term_count * cell_term_floats(&path->shape);
        path->kernels->recurrent.backward(&call);
        pass->term_count += wants_kernel ? pass->running : 0;
    }
    for (int64_t i = 0; d_sequence && path->positions && i < path->rows; i++) {
        const row_start first = path->starts[i];
        add_from_sequence(pass, i, d_sequence, first.row,
                          (range){0, position_of(path, first.row, first.start)});
    }
    if (wants_kernel) {
        flush_terms(pass);
        path->kernels->recurrent.unpack_gradient(&path->shape, task_result(t, RNN_U), pass->kernel_sum);
    }
}

static void run_backward(const task *t) {
    const ir_op *op = t->step->op;
    backward_pass pass = carve_pass(&(carver){.base = t->scratch}, op);
    const walk *path = &pass.path;
    const int64_t width = path->shape.width, states = state_count(path->shape.cell),
                  gates = gate_count(path->shape.cell);
    pass.path.kernels = task_kernels(t);
    pass.path.starts = task_operand(t, BACKWARD_TAPE);
    pass.index = task_operand(t, BACKWARD_INDEX);
    pass.d_inputs = task_result(t, RNN_XW);
    if (pass.index)
        pass.d_inputs = tpk_sparse_begin(t, pass.d_inputs, &op->attributes.type, pass.index,
                                         path->rows * path->steps, pass.row_of);
    if (path->positions)
        tpk_follow_mask(path, task_operand(t, BACKWARD_MASK), NULL);
    if (path->factors)
        tpk_load_rows(path, path->factors, gates * width, task_operand(t, BACKWARD_FACTORS), gates);
    path->kernels->fill(pass.kernel_sum, 0, cell_matrix_floats(&path->shape));
    path->kernels->fill(pass.d_bias, 0, width);
    for (int i = 0; i < states; i++)
        tpk_load_rows(path, pass.d_states + i * width, pass.state, task_operand(t, BACKWARD_D_H + i), 1);
    run_turns(t, &pass);
    /* The leader has taken each id of a shared prefix. */
    if (pass.d_inputs && (path->positions || !pass.index))
        clear_skipped(&pass);
    for (int i = 0; i < states; i++)
        tpk_store_rows(path, task_result(t, RNN_H0 + i), pass.d_states + i * width, pass.state);
    if (states == 1 && task_result(t, RNN_C0))
        path->kernels->fill(task_result(t, RNN_C0), 0, path->rows * path->shape.units);
    if (task_result(t, RNN_BIAS))
        memcpy(task_result(t, RNN_BIAS), pass.d_bias, (size_t)path->shape.units * sizeof(float));
}

void tpk_lower_recurrent_backward(lowering *lower) {
    carver scratch = {.only_counts = true};
    const walk path = carve_pass(&scratch, lower->op).path;
    tpk_add_step(lower,
                 (step){.run = run_backward,
                        .tasks = 1,
                        .cost = 2 * (double)(path.rows * path.steps) * cell_cost(path.shape)},
                 scratch.used);
}
