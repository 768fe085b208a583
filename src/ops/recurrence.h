/* The recurrences of recurrent layers. */
#ifndef TPK_OPS_RECURRENCE_H
#define TPK_OPS_RECURRENCE_H

#include "ops/ops.h"

/* Composites, whose `name` attribute is that of their cell_kind. */
extern const char *const tpk_cell_names[];
extern const ir_op_def tpk_op_recurrence, tpk_op_recurrence_gradient;

/* Beside PRODUCT_BF16: it walks from the last step to the first. The sequence keeps the inputs' order. */
enum { RNN_REVERSE = 2 };

/* The operands of a recurrence, then the further ones of its gradient, whose results are the gradients of the
 * first RNN_GRADIENTS. All but the first two may be absent. */
enum {
    RNN_XW, /* (batch, steps, gates * units): the inputs times the kernel, plus the bias. */
    RNN_U,  /* (units, gates * units) */
    RNN_H0, /* (batch, units); zeros if absent. */
    RNN_C0,
    RNN_BIAS, /* (units): what a GRU that resets after its product adds to its candidate's product. */
    RNN_GRADIENTS,
    RNN_MASK = RNN_GRADIENTS, /* (batch, steps) truth values. A false step leaves the state as it is. */
    RNN_FACTORS,              /* (batch, gates, units): dropout, by which each gate sees h multiplied. */
    RNN_OPERANDS,
    RNN_FROM_TAPE = RNN_OPERANDS,
    RNN_D_SEQUENCE, /* Each of these three is absent if it is zero. */
    RNN_D_H,
    RNN_D_C,
    RNN_GRADIENT_OPERANDS
};

/* Its results: h after each step, and the last state, whose c is zeros but for an LSTM. The tape has no
 * elements: it stands for whatever a back end keeps for the gradient. */
enum { RNN_SEQUENCE, RNN_H, RNN_C, RNN_TAPE, RNN_RESULTS };

typedef struct {
    cell_kind cell;
    ir_activation activation, gate_activation;
    unsigned flags;
    bool resets_before; /* For a GRU: its reset gate scales h, not the product. */
} recurrent_cell;

/* The composite for a cell_kind as the kernels have it, and its decomposition for any other cell. */
void tpk_ir_recurrence(recurrent_cell cell, ir_value *const operands[RNN_OPERANDS],
                       ir_value *results[RNN_RESULTS]);

static inline cell_kind cell_of(const ir_op *op) {
    const char *name = op->attributes.name;
    return name == tpk_cell_names[CELL_GRU]      ? CELL_GRU
           : name == tpk_cell_names[CELL_SIMPLE] ? CELL_SIMPLE
                                                 : CELL_LSTM;
}

#endif
