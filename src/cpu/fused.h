/* Running the element-wise ops in the body of a fused op or of a fused product. */
#ifndef TPK_CPU_FUSED_H
#define TPK_CPU_FUSED_H

#include "cpu/step.h"

typedef struct fused_plan fused_plan;

/* A task's way through its elements. */
typedef struct {
    const fused_plan *plan;
    const kernel_set *kernels;
    struct fused_place *places;
    int64_t longest; /* Of its blocks. */
} fused_run;

/* NULL if the module fails. */
const fused_plan *tpk_plan_fused(const lowering *lower, size_t *scratch_bytes, double *cost);

/* Takes that much scratch. No run of elements will be longer than `longest`. */
fused_run tpk_begin_fused(const task *t, const fused_plan *plan, carver *scratch, int64_t longest);

/* `product` has those elements of a fused product's. */
void tpk_run_fused(const fused_run *run, range elements, const float *product);

#endif
