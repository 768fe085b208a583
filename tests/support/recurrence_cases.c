/* The op cases of recurrences. */
#include "ops/recurrence.h"
#include "support/op_cases.h"

enum { ROWS = CASE_ROWS, STEPS = 4, UNITS = 3 };

/* Added to the number of a result. ALL stands for the sum of the three. */
enum {
    ALL = LSTM_TAPE,
    RESULT_BITS = 3,
    WITH_H0 = 4,
    WITH_C0 = 8,
    ONE_STATE = 16,
    SOFTPLUS = 32,
    NO_BATCH = 64
};

static ir_value *softplus(ir_value *x) {
    return tpk_ir_unary(MAP_LOG1P, tpk_ir_unary(MAP_EXP, x));
}

static ir_value *lstm(trial *t, int variant) {
    ir_value *operands[LSTM_OPERANDS] = {NULL}, *results[LSTM_RESULTS];
    operands[LSTM_XW] =
        random_input(t, SHAPED(variant & NO_BATCH ? ROWS_FIXED : ROWS_BATCH, ROWS, STEPS, 4 * UNITS));
    operands[LSTM_U] = random_input(t, FIXED(UNITS, 4 * UNITS));
    if (variant & (WITH_H0 | ONE_STATE))
        operands[LSTM_H0] = random_input(t, BATCH(ROWS, UNITS));
    if (variant & (WITH_C0 | ONE_STATE))
        operands[LSTM_C0] = variant & ONE_STATE ? operands[LSTM_H0] : random_input(t, BATCH(ROWS, UNITS));
    tpk_ir_lstm(operands, variant & SOFTPLUS ? softplus : tpk_ir_tanh, tpk_ir_sigmoid, 0, results);
    if ((variant & RESULT_BITS) != ALL)
        return results[variant & RESULT_BITS];
    ir_value *last = tpk_ir_add(results[LSTM_H], results[LSTM_C]);
    return tpk_ir_add(results[LSTM_SEQUENCE], tpk_ir_broadcast(last, 1, results[LSTM_SEQUENCE]->type));
}

static const op_case cases[] = {
    {"lstm sequence", lstm, LSTM_SEQUENCE},
    {"lstm h", lstm, LSTM_H},
    {"lstm c", lstm, LSTM_C},
    {"lstm, all results", lstm, ALL},
    {"lstm sequence from states", lstm, LSTM_SEQUENCE + WITH_H0 + WITH_C0},
    {"lstm h from states", lstm, LSTM_H + WITH_H0 + WITH_C0},
    {"lstm c from states", lstm, LSTM_C + WITH_H0 + WITH_C0},
    {"lstm from h alone", lstm, ALL + WITH_H0},
    {"lstm from c alone", lstm, ALL + WITH_C0},
    {"lstm from one value as both states", lstm, ALL + ONE_STATE},
    {"lstm without a batch", lstm, ALL + NO_BATCH},
    {"softplus lstm", lstm, LSTM_H + SOFTPLUS},
    {"softplus lstm from states", lstm, ALL + SOFTPLUS + WITH_H0 + WITH_C0},
};

const op_case *recurrence_case_at(int index) {
    return (size_t)index < TPK_COUNT(cases) ? &cases[index] : NULL;
}
