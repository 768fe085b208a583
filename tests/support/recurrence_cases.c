/* The op cases of recurrences. */
#include "ops/recurrence.h"
#include "support/op_cases.h"

enum { ROWS = CASE_ROWS, STEPS = 4, UNITS = 3 };

/* Added to the number of a result. ALL stands for the sum of the three. */
enum {
    ALL = RNN_TAPE,
    RESULT_BITS = 3,
    WITH_H0 = 4,
    WITH_C0 = 8,
    ONE_STATE = 16,
    SOFTPLUS = 32,
    NO_BATCH = 64,
    GRU = 128,
    SIMPLE = 256,
    MASKED = 512,
    REVERSED = 1024,
    DROPOUT = 2048,
    RESET_BEFORE = 4096
};

static ir_value *softplus(ir_value *x) {
    return tpk_ir_unary(MAP_LOG1P, tpk_ir_unary(MAP_EXP, x));
}

static ir_value *recur(trial *t, int variant) {
    const recurrent_cell cell = {(cell_kind)(variant / GRU % 4), variant & SOFTPLUS ? softplus : tpk_ir_tanh,
                                 tpk_ir_sigmoid, variant & REVERSED ? RNN_REVERSE : 0,
                                 (variant & RESET_BEFORE) != 0};
    const int64_t gates = gate_count(cell.cell);
    ir_value *operands[RNN_OPERANDS] = {NULL}, *results[RNN_RESULTS];
    operands[RNN_XW] =
        random_input(t, SHAPED(variant & NO_BATCH ? ROWS_FIXED : ROWS_BATCH, ROWS, STEPS, gates * UNITS));
    operands[RNN_U] = random_input(t, FIXED(UNITS, gates * UNITS));
    if (cell.cell == CELL_GRU && !cell.resets_before)
        operands[RNN_BIAS] = random_input(t, FIXED(UNITS));
    if (variant & MASKED) {
        ir_value *draws = tpk_ir_convert(id_input(t, BATCH(ROWS, STEPS), 2), IR_F32);
        operands[RNN_MASK] = tpk_ir_binary(MAP_GREATER, draws, tpk_ir_constant_like(draws, 0));
    }
    if (variant & DROPOUT)
        operands[RNN_FACTORS] = tpk_ir_convert(id_input(t, BATCH(ROWS, gates, UNITS), 3), IR_F32);
    if (variant & (WITH_H0 | ONE_STATE))
        operands[RNN_H0] = random_input(t, BATCH(ROWS, UNITS));
    if (variant & (WITH_C0 | ONE_STATE))
        operands[RNN_C0] = variant & ONE_STATE ? operands[RNN_H0] : random_input(t, BATCH(ROWS, UNITS));
    tpk_ir_recurrence(cell, operands, results);
    if ((variant & RESULT_BITS) != ALL)
        return results[variant & RESULT_BITS];
    ir_value *last = tpk_ir_add(results[RNN_H], results[RNN_C]);
    return tpk_ir_add(results[RNN_SEQUENCE], tpk_ir_broadcast(last, 1, results[RNN_SEQUENCE]->type));
}

static const op_case cases[] = {
    {"lstm sequence", recur, RNN_SEQUENCE},
    {"lstm h", recur, RNN_H},
    {"lstm c", recur, RNN_C},
    {"lstm, all results", recur, ALL},
    {"lstm sequence from states", recur, RNN_SEQUENCE + WITH_H0 + WITH_C0},
    {"lstm h from states", recur, RNN_H + WITH_H0 + WITH_C0},
    {"lstm c from states", recur, RNN_C + WITH_H0 + WITH_C0},
    {"lstm from h alone", recur, ALL + WITH_H0},
    {"lstm from c alone", recur, ALL + WITH_C0},
    {"lstm from one value as both states", recur, ALL + ONE_STATE},
    {"lstm without a batch", recur, ALL + NO_BATCH},
    {"masked lstm from states", recur, ALL + MASKED + WITH_H0 + WITH_C0},
    {"reversed lstm with dropout", recur, ALL + REVERSED + DROPOUT},
    {"gru", recur, ALL + GRU},
    {"gru with everything", recur, ALL + GRU + MASKED + REVERSED + DROPOUT + WITH_H0},
    {"gru that resets first", recur, ALL + GRU + RESET_BEFORE + DROPOUT + MASKED},
    {"simple cell", recur, RNN_H + SIMPLE},
    {"simple cell with everything", recur, ALL + SIMPLE + MASKED + REVERSED + DROPOUT + WITH_H0},
    {"softplus lstm", recur, RNN_H + SOFTPLUS},
    {"softplus lstm from states", recur, ALL + SOFTPLUS + WITH_H0 + WITH_C0},
};

const op_case *recurrence_case_at(int index) {
    return (size_t)index < TPK_COUNT(cases) ? &cases[index] : NULL;
}
