/* The recurrences of recurrent layers. */
#ifndef TPK_OPS_RECURRENCE_H
#define TPK_OPS_RECURRENCE_H

#include "ops/ops.h"

extern const ir_op_def tpk_op_lstm_scan, tpk_op_lstm_scan_gradient;

/* The operands of lstm_scan, then the further ones of its gradient, whose results are the gradients of the
 * first four. */
enum {
    LSTM_XW, /* (batch, steps, 4 units): the inputs, already multiplied by the kernel and with the bias added.
              */
    LSTM_U,  /* (units, 4 units) */
    LSTM_H0, /* (batch, units), or absent for zeros. */
    LSTM_C0,
    LSTM_OPERANDS,
    LSTM_FROM_TAPE = LSTM_OPERANDS,
    LSTM_D_SEQUENCE, /* Each of these three is absent if it is zero. */
    LSTM_D_H,
    LSTM_D_C,
    LSTM_GRADIENT_OPERANDS
};

/* Its results. The tape has no elements: it stands for whatever a back end keeps for the gradient. */
enum { LSTM_SEQUENCE, LSTM_H, LSTM_C, LSTM_TAPE, LSTM_RESULTS };

/* An LSTM's recurrence: lstm_scan for tanh and sigmoid, and its decomposition for other activations. */
void tpk_ir_lstm(ir_value *const operands[LSTM_OPERANDS], ir_activation activation,
                 ir_activation gate_activation, unsigned flags, ir_value *results[LSTM_RESULTS]);

#endif
