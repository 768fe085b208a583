/* The program that the model of a TPU costs. */
#ifndef TPK_TPU_LOWERING_H
#define TPK_TPU_LOWERING_H

#include "ir/ir.h"

/* A core's program in primitives, as XLA would be given it, from the graph of a global batch. It leaves out
 * the test that the gradients are finite. Keras's step has none, and with it no weight could be updated, and
 * no gradient freed, until the last was known. */
const ir_graph *tpk_lower_for_tpu(const ir_graph *global, int64_t rows_per_core);

#endif
