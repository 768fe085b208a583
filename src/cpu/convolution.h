/* The host's convolutions. Each has the attributes of the op that it stands for. */
#ifndef TPK_CPU_CONVOLUTION_H
#define TPK_CPU_CONVOLUTION_H

#include "cpu/epilogue.h"
#include "cpu/sweep.h"

/* select_convolution.c */

/* What stands for a convolution, on these operands; NULL if that is the op itself. */
ir_value *tpk_select_convolution(const host_target *host, const ir_op *op, ir_value *const *operands);

/* pack_kernel.c */

/* A kernel as the panels of a product: (phases * groups, panels, terms * columns of a panel). The terms are a
 * phase's taps by the operand's channels in a group, or if `sequences` is Winograd's m, his points by those.
 * A phase with fewer taps than the most has shorter panels. */
extern const ir_op_def tpk_op_pack_kernel;

ir_value *tpk_ir_pack_kernel(ir_value *kernel, ir_attributes convolution, const kernel_set *kernels);
void tpk_lower_pack_kernel(lowering *lower);

static inline int64_t phase_count(const ir_op *op) {
    const bool transposed = has_flag(op, WINDOW_TRANSPOSED);
    return tpk_phase_count(&op->attributes.window[HEIGHT], transposed) *
           tpk_phase_count(&op->attributes.window[WIDTH], transposed);
}

void tpk_sweeps_of_phase(const ir_op *op, int64_t phase, sweep *sweeps);

/* convolution.c, which also runs tpk_op_convolution over rows. */

/* Takes an image and a packed kernel, and gives `size` channels. */
extern const ir_op_def tpk_op_packed_convolution;

void tpk_lower_packed_convolution(lowering *lower);
void tpk_lower_convolution_over_rows(lowering *lower);

/* winograd.c. `sequences` is m. The first is like a packed convolution, and the second like one over rows. */

extern const ir_op_def tpk_op_winograd, tpk_op_winograd_over_rows;

void tpk_lower_winograd(lowering *lower);
void tpk_lower_winograd_over_rows(lowering *lower);

/* window.c. These two are convolutions with a group for each channel, whose operands need no
 * more rounding. */

extern const ir_op_def tpk_op_depthwise, tpk_op_depthwise_over_rows;

void tpk_lower_window(lowering *lower);
void tpk_lower_depthwise_over_rows(lowering *lower);
void tpk_lower_max_pool_gradient(lowering *lower);

#endif
