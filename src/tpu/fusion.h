/* Which values of a program XLA would keep in HBM, and which it would compute inside the kernels that
 * read them. */
#ifndef TPK_TPU_FUSION_H
#define TPK_TPU_FUSION_H

#include "tpu/work.h"

/* What a program is planned for. Its own batches may have any number of rows. */
typedef struct {
    const tpu_generation *generation;
    int64_t rows; /* Of each core. */
} tpu_target;

typedef struct {
    double elements, bytes; /* The bytes are padded. */
    int width;              /* Of an element. */
    bool is_stored;         /* It is a kernel's result or a parameter. */
    /* These count the uses of its views as its own. */
    int uses, last_user;
    bool is_output, is_update;
    bool is_repeated;     /* By a broadcast, which would compute it again for each copy. */
    bool must_be_whole;   /* An op that cannot compute it on the way reads it. */
    bool needs_float32;   /* So does one that does not round it. */
    bool precedes_batch;  /* Work on the batch waits for it. */
    int inlined_ops;      /* What computing it again takes, if it is not stored. */
    double inlined_bytes; /* Likewise. */
} value_facts;

/* By value id. A dead value has no uses. NULL if out of memory. */
value_facts *tpk_decide_storage(const ir_graph *graph, const tpu_target *target, arena *memory);

bool tpk_op_is_used(const value_facts *facts, const ir_op *op);

static inline bool touches_batch(const ir_op *op) {
    return is_batched(&op->results[0].type) || reads_batch(op);
}

#endif
