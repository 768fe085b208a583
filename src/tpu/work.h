/* What one value takes in a TPU's memory, and what one op asks of its units. Sizes are doubles, since a batch
 * that is only being tried may pass every limit. */
#ifndef TPK_TPU_WORK_H
#define TPK_TPU_WORK_H

#include "ir/ir.h"
#include "tpu/topology.h"

/* How an op takes part in fusion. */
typedef enum {
    ROLE_STORED,    /* A parameter. */
    ROLE_VIEW,      /* It only indexes its operand, if it has one, and is never stored. */
    ROLE_MAP,       /* Each element comes from a few others. */
    ROLE_REDUCTION, /* It can end a kernel. */
    ROLE_HEAVY,     /* It begins a kernel, as a product does. So does any op that the model does not know. */
    ROLE_ALONE      /* A loop or an all-reduce. */
} op_role;

op_role tpk_role_of(const ir_op *op);

/* Whether the matrix unit rounds its operands, so that they could as well be stored rounded. */
bool tpk_rounds_operands(const ir_op *op);

/* Whether each element of its result is one of its operands'. */
bool tpk_only_moves(const ir_op *op);

double tpk_elements_of(const ir_type *type);

/* In whole tiles, with the dimensions in the order that wastes least, as XLA would choose it. */
double tpk_padded_elements(const ir_type *type);

typedef struct {
    double flops, padded_flops; /* Of the matrix unit. */
    double issued_flops;        /* The padded ones, times the passes that the precision takes. */
    double vector_ops;
    double indices; /* That a scatter takes one at a time. */
} op_work;

/* Adds the op's work to `total`. That of a loop's body is not counted. */
void tpk_add_work(const ir_op *op, int64_t rows, const tpu_generation *generation, op_work *total);

#endif
