/* Carrying a group of rows through an LSTM, forward. */
#include <string.h>

#include "base/floats.h"
#include "cpu/lstm_tape.h"

static const char *infer_pack(const ir_op *op, ir_type *results) {
    results[0] = matrix_type(8 * op->attributes.count, op->attributes.count);
    return NULL;
}

const ir_op_def tpk_op_recurrent_pack = {.name = "lstm_pack",
                                         .flag_names = {"bf16", "", "", "per_replica"},
                                         .infer = infer_pack,
                                         .scope = tpk_packing_scope};

static void run_pack(const task *t) {
    const ir_op *op = t->step->op;
    task_kernels(t)->recurrent.lstm_pack(task_result(t, 0), task_operand(t, 0), op->attributes.size,
                                         has_flag(op, PRODUCT_BF16));
}

void tpk_lower_recurrent_pack(lowering *lower) {
    tpk_add_step(
        lower,
        (step){.run = run_pack, .tasks = 1, .cost = (double)element_count(&lower->op->results[0].type)}, 0);
}

/* The state before each step of a run of id 0, and after the last: h, unrounded, and then c. */
static const char *infer_prefix(const ir_op *op, ir_type *results) {
    results[0] = matrix_type(op->attributes.sequences + 1, 2 * op->attributes.count);
    return NULL;
}

const ir_op_def tpk_op_recurrent_prefix = {
    .name = "lstm_prefix", .flag_names = {"bf16"}, .infer = infer_prefix};

static lstm_forward_call begin_call(const task *t) {
    const ir_op *op = t->step->op;
    return (lstm_forward_call){.units = op->attributes.size,
                               .bf16 = has_flag(op, PRODUCT_BF16),
                               .packed = task_operand(t, FORWARD_PACKED)};
}

static void run_prefix(const task *t) {
    const int64_t width = t->step->op->attributes.count;
    const float *input = task_operand(t, FORWARD_INPUTS);
    float *states = task_result(t, 0), *rounded = (float *)t->scratch;
    memset(states, 0, 2 * (size_t)width * sizeof *states);
    memset(rounded, 0, (size_t)width * sizeof *rounded);
    lstm_forward_call call = begin_call(t);
    call.rows = 1;
    call.inputs = &input;
    for (int64_t i = 0; i < t->step->op->attributes.sequences; i++, states += 2 * width) {
        call.h = rounded + i % 2 * width;
        call.next_h = rounded + (i + 1) % 2 * width;
        call.c = states + width;
        call.output = states + 2 * width;
        call.next_c = states + 3 * width;
        task_kernels(t)->recurrent.lstm_forward(&call);
    }
}

void tpk_lower_recurrent_prefix(lowering *lower) {
    const ir_attributes *a = &lower->op->attributes;
    tpk_add_step(lower,
                 (step){.run = run_prefix, .tasks = 1, .cost = (double)a->sequences * lstm_cost(a->count)},
                 2 * (size_t)a->count * sizeof(float));
}

/* Its first two dimensions are the rows and the steps. */
static const ir_type *places_type(const ir_op *op) {
    return operand_type(op, op->operands[FORWARD_INDEX] ? FORWARD_INDEX : FORWARD_INPUTS);
}

static const char *infer_forward(const ir_op *op, ir_type *results) {
    const ir_type *places = places_type(op);
    const ir_type state = {IR_F32, places->rows, 2, {places->dims[0], op->attributes.size}};
    results[LSTM_SEQUENCE] = tpk_type_insert(state, 1, places->dims[1]);
    results[LSTM_H] = results[LSTM_C] = state;
    results[LSTM_TAPE] = with_dim(state, 1, lay_out_tape(1, places->dims[1], op->attributes.count).end);
    return places->dims[1] > INT32_MAX ? "it has more than 2^31 steps" : NULL;
}

const ir_op_def tpk_op_recurrent_forward = {
    .name = "lstm_forward", .flag_names = {"bf16", "shared_prefix"}, .infer = infer_forward};

typedef struct {
    int64_t rows, steps, units, width;
    const float *inputs, *kept_run;
    const int32_t *index;
    join_kind joining;
    row_start *starts;
    int64_t running;
    float *h, *c;        /* The states of the running rows. */
    float *output;       /* Their h, unrounded. */
    float *spare_states; /* Without a tape: two sets of h and c, which take turns. */
    const float **row_inputs;
} forward_pass;

static forward_pass carve_pass(carver *scratch, const ir_op *op) {
    const ir_type *places = places_type(op);
    forward_pass pass = {.rows = places->dims[0],
                         .steps = places->dims[1],
                         .units = op->attributes.size,
                         .width = op->attributes.count};
    pass.starts = carve(scratch, pass.rows, sizeof *pass.starts);
    pass.row_inputs = carve(scratch, pass.rows, sizeof *pass.row_inputs);
    pass.output = carve(scratch, pass.rows * pass.width, sizeof(float));
    pass.spare_states = carve(scratch, 4 * pass.rows * pass.width, sizeof(float));
    return pass;
}

static void load_state(float *state, const float *from, int64_t count, int64_t width) {
    if (from)
        memcpy(state, from, (size_t)count * sizeof *state);
    memset(state + (from ? count : 0), 0, (size_t)(width - (from ? count : 0)) * sizeof *state);
}

/* Starts the rows whose time has come. */
static void join_rows(const task *t, forward_pass *pass, int64_t time) {
    const int64_t width = pass->width;
    for (; pass->running < pass->rows && pass->starts[pass->running].start <= time; pass->running++) {
        const float *h = task_operand(t, FORWARD_H0), *c = task_operand(t, FORWARD_C0);
        const int64_t initial = pass->starts[pass->running].row * pass->units, at = pass->running * width;
        h = h ? h + initial : NULL;
        c = c ? c + initial : NULL;
        if (pass->joining == JOIN_KEPT) {
            h = pass->kept_run + time * 2 * width;
            c = h + width;
        } else if (pass->joining == JOIN_LEADER && pass->running > 0) {
            h = time == pass->steps ? pass->output : pass->h; /* Only the last h is wanted unrounded. */
            c = pass->c;
        }
        load_state(pass->output + at, h, pass->units, width);
        load_state(pass->c + at, c, pass->units, width);
        for (int64_t i = at; i < at + width; i++)
            pass->h[i] =
                has_flag(t->step->op, PRODUCT_BF16) ? round_to_bf16(pass->output[i]) : pass->output[i];
    }
}

static void point_at_inputs(const forward_pass *pass, int64_t time) {
    for (int64_t i = 0; i < pass->running; i++) {
        const int64_t place = pass->starts[i].row * pass->steps + time;
        pass->row_inputs[i] = pass->inputs + (pass->index ? pass->index[place] : place) * 4 * pass->units;
    }
}

static void store_step(const forward_pass *pass, float *sequence, int64_t time) {
    const float *waiting =
        pass->joining == JOIN_KEPT ? pass->kept_run + (time + 1) * 2 * pass->width : pass->output;
    for (int64_t i = 0; i < pass->rows; i++)
        memcpy(sequence + (pass->starts[i].row * pass->steps + time) * pass->units,
               i < pass->running ? pass->output + i * pass->width : waiting,
               (size_t)pass->units * sizeof(float));
}

static void store_last(const forward_pass *pass, float *result, const float *states) {
    for (int64_t i = 0; result && i < pass->rows; i++)
        memcpy(result + pass->starts[i].row * pass->units, states + i * pass->width,
               (size_t)pass->units * sizeof(float));
}

static void run_steps(const task *t, forward_pass *pass, float *saved) {
    float *sequence = task_result(t, LSTM_SEQUENCE);
    const int64_t states = pass->rows * pass->width;
    lstm_forward_call call = begin_call(t);
    call.inputs = pass->row_inputs;
    for (int64_t time = sequence ? 0 : pass->starts[0].start; time < pass->steps; time++) {
        join_rows(t, pass, time);
        if (pass->running > 0) {
            point_at_inputs(pass, time);
            call.rows = pass->running;
            call.h = pass->h;
            call.c = pass->c;
            call.saved = saved;
            call.output = sequence || time + 1 == pass->steps ? pass->output : NULL;
            if (saved) {
                pass->h += call.rows * pass->width;
                pass->c += call.rows * pass->width;
                saved += call.rows * pass->width * LSTM_SAVED_WIDTHS;
            } else {
                pass->h = pass->spare_states + (pass->h == pass->spare_states ? 2 * states : 0);
                pass->c = pass->h + states;
            }
            call.next_h = pass->h;
            call.next_c = pass->c;
            task_kernels(t)->recurrent.lstm_forward(&call);
        }
        if (sequence)
            store_step(pass, sequence, time);
    }
    join_rows(t, pass, pass->steps);
}

static void run_forward(const task *t) {
    const ir_op *op = t->step->op;
    forward_pass pass = carve_pass(&(carver){.base = t->scratch}, op);
    const tape_layout layout = lay_out_tape(pass.rows, pass.steps, pass.width);
    float *tape = task_result(t, LSTM_TAPE);
    pass.inputs = task_operand(t, FORWARD_INPUTS);
    pass.index = task_operand(t, FORWARD_INDEX);
    pass.kept_run = task_operand(t, FORWARD_PREFIX);
    pass.joining = tpk_find_starts(has_flag(op, LSTM_SHARED_PREFIX) ? pass.index : NULL, pass.rows,
                                   pass.steps, pass.kept_run != NULL, pass.starts);
    pass.h = tape ? tape + layout.h : pass.spare_states;
    pass.c = tape ? tape + layout.c : pass.spare_states + pass.rows * pass.width;
    if (tape)
        memcpy(tape, pass.starts, (size_t)pass.rows * sizeof *pass.starts);
    run_steps(t, &pass, tape ? tape + layout.saved : NULL);
    store_last(&pass, task_result(t, LSTM_H), pass.output);
    store_last(&pass, task_result(t, LSTM_C), pass.c);
}

void tpk_lower_recurrent_forward(lowering *lower) {
    carver scratch = {.only_counts = true};
    const forward_pass pass = carve_pass(&scratch, lower->op);
    tpk_add_step(lower,
                 (step){.run = run_forward,
                        .tasks = 1,
                        .cost = (double)(pass.rows * pass.steps) * lstm_cost(pass.width)},
                 scratch.used);
}
