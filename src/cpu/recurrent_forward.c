/* Carrying a group of rows through a recurrence, forward. */
#include <string.h>

#include "cpu/recurrent_walk.h"

static int64_t state_floats(cell_shape shape) {
    return state_count(shape.cell) * shape.width;
}

/* The state before each step of a run of id 0, and after the last. */
static const char *infer_prefix(const ir_op *op, ir_type *results) {
    results[0] = matrix_type(op->attributes.sequences + 1, state_floats(shape_of(op)));
    return NULL;
}

const ir_op_def tpk_op_recurrent_prefix = {
    .name = "recurrent_prefix", .flag_names = {"bf16"}, .infer = infer_prefix};

static void run_prefix(const task *t) {
    carver scratch = {.base = t->scratch};
    const walk path = tpk_carve_walk(&scratch, t->step->op, 1, false);
    const int64_t state = state_floats(path.shape);
    const float *input = task_operand(t, FORWARD_INPUTS);
    float *states = task_result(t, 0), *record = tpk_carve(&scratch, path.record, sizeof(float));
    memset(states, 0, (size_t)state * sizeof *states);
    for (int64_t i = 0; i < path.steps; i++, states += state) {
        copy_floats(record, states, state);
        task_kernels(t)->recurrent.forward(&(cell_forward_call){path.shape, 1,
                                                                task_operand(t, FORWARD_PACKED), &input, NULL,
                                                                record, states + state, path.kernel_scratch});
    }
}

void tpk_lower_recurrent_prefix(lowering *lower) {
    carver scratch = {.only_counts = true};
    const walk path = tpk_carve_walk(&scratch, lower->op, 1, false);
    tpk_carve(&scratch, path.record, sizeof(float));
    tpk_add_step(lower,
                 (step){.run = run_prefix, .tasks = 1, .cost = (double)path.steps * cell_cost(path.shape)},
                 scratch.used);
}

/* Its first two dimensions are the rows and the steps. */
static const ir_type *places_type(const ir_op *op) {
    return operand_type(op, op->operands[FORWARD_INDEX] ? FORWARD_INDEX : FORWARD_INPUTS);
}

static const char *infer_forward(const ir_op *op, ir_type *results) {
    const ir_type *places = places_type(op);
    const ir_type state = {IR_F32, places->rows, 2, {places->dims[0], op->attributes.size}};
    results[RNN_SEQUENCE] = tpk_type_insert(state, 1, places->dims[1]);
    results[RNN_H] = results[RNN_C] = state;
    results[RNN_TAPE] = with_dim(state, 1, tape_floats(shape_of(op), places->dims[1]));
    return places->dims[1] > INT32_MAX ? "it has more than 2^31 steps" : NULL;
}

const ir_op_def tpk_op_recurrent_forward = {
    .name = "recurrent_forward", .flag_names = {"bf16", "reverse", "dropout"}, .infer = infer_forward};

typedef struct {
    walk path;
    const float *inputs, *kept_run;
    const int32_t *index;
    join_kind joining;
    row_start *starts;
    int64_t running;
    float *records;       /* Of the running rows, for this turn. */
    float *spare_records; /* Without a tape: two sets, which take turns. */
    float *initial;       /* Each row's first state, in the order of the starts. */
    int32_t *reversed_keys;
    const float **row_inputs;
} forward_pass;

static forward_pass carve_pass(carver *scratch, const ir_op *op) {
    const int64_t rows = places_type(op)->dims[0];
    forward_pass pass = {.path = tpk_carve_walk(scratch, op, rows, op->operands[FORWARD_MASK] != NULL)};
    pass.path.starts = pass.starts = tpk_carve(scratch, rows, sizeof *pass.starts);
    pass.row_inputs = tpk_carve(scratch, rows, sizeof *pass.row_inputs);
    pass.spare_records = tpk_carve(scratch, 2 * rows * pass.path.record, sizeof(float));
    pass.initial = tpk_carve(scratch, rows * state_floats(pass.path.shape), sizeof(float));
    pass.reversed_keys =
        tpk_carve(scratch, pass.path.reverse && op->operands[FORWARD_KEYS] ? rows * pass.path.steps : 0,
                  sizeof(int32_t));
    return pass;
}

static void find_starts(const task *t, forward_pass *pass) {
    const walk *path = &pass->path;
    const int32_t *keys = task_operand(t, FORWARD_KEYS);
    for (int64_t row = 0; keys && path->reverse && row < path->rows; row++)
        for (int64_t position = 0; position < path->steps; position++)
            pass->reversed_keys[row * path->steps + position] = keys[place_at(path, row, position)];
    pass->joining = tpk_find_starts(keys && path->reverse ? pass->reversed_keys : keys, path->rows,
                                    path->steps, pass->kept_run != NULL, pass->starts);
    if (path->positions)
        tpk_follow_mask(path, task_operand(t, FORWARD_MASK), pass->starts);
}

/* The state before that turn of a row that has not run yet. */
static const float *waiting_state(const forward_pass *pass, int64_t index, int64_t turn) {
    const int64_t state = state_floats(pass->path.shape);
    if (pass->joining == JOIN_KEPT)
        return pass->kept_run + turn * state;
    return pass->joining == JOIN_LEADER && index > 0 ? pass->records : pass->initial + index * state;
}

static void join_rows(forward_pass *pass, int64_t turn) {
    for (; pass->running < pass->path.rows && pass->starts[pass->running].start <= turn; pass->running++)
        copy_floats(pass->records + pass->running * pass->path.record,
                    waiting_state(pass, pass->running, turn), state_floats(pass->path.shape));
}

/* Writes each row's h after this turn, at its step and at the masked ones that follow. */
static void store_turn(const forward_pass *pass, float *sequence, int64_t turn) {
    const walk *path = &pass->path;
    for (int64_t i = 0; i < (path->positions ? pass->running : path->rows); i++) {
        const int64_t row = pass->starts[i].row, end = position_of(path, row, turn + 1);
        const float *h =
            i < pass->running ? pass->records + i * path->record : waiting_state(pass, i, turn + 1);
        for (int64_t position = position_of(path, row, turn); position < end; position++)
            copy_floats(sequence + place_at(path, row, position) * path->shape.units, h, path->shape.units);
    }
}

static void store_leading_masked(const forward_pass *pass, float *sequence) {
    const walk *path = &pass->path;
    for (int64_t i = 0; i < path->rows; i++) {
        const int64_t row = pass->starts[i].row, end = position_of(path, row, pass->starts[i].start);
        for (int64_t position = 0; position < end; position++)
            copy_floats(sequence + place_at(path, row, position) * path->shape.units,
                        waiting_state(pass, i, 0), path->shape.units);
    }
}

static void run_turns(const task *t, forward_pass *pass, bool taped) {
    const walk *path = &pass->path;
    float *sequence = task_result(t, RNN_SEQUENCE);
    const int64_t input_floats = gate_count(path->shape.cell) * path->shape.units;
    cell_forward_call call = {path->shape, .packed = task_operand(t, FORWARD_PACKED),
                              .inputs = pass->row_inputs, .factors = path->factors,
                              .scratch = path->kernel_scratch};
    if (sequence && path->positions)
        store_leading_masked(pass, sequence);
    for (int64_t turn = sequence ? 0 : pass->starts[0].start; turn < path->steps; turn++) {
        join_rows(pass, turn);
        for (int64_t i = 0; i < pass->running; i++) {
            const int64_t place = place_of(path, i, turn);
            pass->row_inputs[i] = pass->inputs + (pass->index ? pass->index[place] : place) * input_floats;
        }
        call.rows = pass->running;
        call.records = pass->records;
        if (taped)
            pass->records += call.rows * path->record;
        else
            pass->records =
                pass->spare_records + (pass->records == pass->spare_records ? path->rows * path->record : 0);
        call.next_records = pass->records;
        if (call.rows > 0)
            path->kernels->recurrent.forward(&call);
        if (sequence)
            store_turn(pass, sequence, turn);
    }
    join_rows(pass, path->steps);
}

static void run_forward(const task *t) {
    forward_pass pass = carve_pass(&(carver){.base = t->scratch}, t->step->op);
    const walk *path = &pass.path;
    const int64_t width = path->shape.width, states = state_count(path->shape.cell),
                  gates = gate_count(path->shape.cell);
    float *tape = task_result(t, RNN_TAPE), *c = task_result(t, RNN_C);
    pass.path.kernels = task_kernels(t);
    pass.inputs = task_operand(t, FORWARD_INPUTS);
    pass.index = task_operand(t, FORWARD_INDEX);
    pass.kept_run = task_operand(t, FORWARD_PREFIX);
    pass.records = tape ? tape + path->rows * LINE_FLOATS : pass.spare_records;
    find_starts(t, &pass);
    if (tape)
        memcpy(tape, pass.starts, (size_t)path->rows * sizeof *pass.starts);
    for (int i = 0; i < states; i++)
        tpk_load_rows(path, pass.initial + i * width, states * width, task_operand(t, FORWARD_H0 + i), 1);
    if (path->factors)
        tpk_load_rows(path, path->factors, gates * width, task_operand(t, FORWARD_FACTORS), gates);
    run_turns(t, &pass, tape != NULL);
    tpk_store_rows(path, task_result(t, RNN_H), pass.records, path->record);
    if (states > 1)
        tpk_store_rows(path, c, pass.records + width, path->record);
    else if (c)
        path->kernels->fill(c, 0, path->rows * path->shape.units);
}

void tpk_lower_recurrent_forward(lowering *lower) {
    carver scratch = {.only_counts = true};
    const walk path = carve_pass(&scratch, lower->op).path;
    tpk_add_step(lower,
                 (step){.run = run_forward,
                        .tasks = 1,
                        .cost = (double)(path.rows * path.steps) * cell_cost(path.shape)},
                 scratch.used);
}
