/* The ops on images, which are (rows, height, width, channels). A sequence is an image of height 1. Those
 * with a `window` take one for each of the IMAGE_AXES. */
#ifndef TPK_OPS_IMAGE_H
#define TPK_OPS_IMAGE_H

#include "ops/ops.h"

/* With this flag an op runs against its window: from the outputs' shape to the inputs'. */
enum { WINDOW_TRANSPOSED = DOT_TRANSPOSED };

/* convolution.c. `count` is the number of groups. */

extern const ir_op_def tpk_op_convolution;

enum { CONVOLUTION_OVER_ROWS = DOT_OVER_ROWS };

/* x (rows, input height, input width, groups * c) with a kernel (size, size, c, groups * n) gives
 * y (rows, output height, output width, groups * n). Beside PRODUCT_BF16, the flags choose its two gradients:
 * with WINDOW_TRANSPOSED, y and the kernel give x; with CONVOLUTION_OVER_ROWS, x and y give the kernel. */
ir_value *tpk_ir_convolve(ir_value *a, ir_value *b, const ir_window *window, int64_t groups, unsigned flags);

/* pool.c. The gradient of max_pool takes x and the result's gradient. */

extern const ir_op_def tpk_op_window_sum, tpk_op_max_pool, tpk_op_max_pool_gradient;

/* The sum of each window. With WINDOW_TRANSPOSED each element is added to all of its window, so windows that
 * tile the image repeat it. */
ir_value *tpk_ir_window_sum(ir_value *x, const ir_window *window, unsigned flags);

/* The largest in each window, padding aside. The first of equals gets the gradient, as in TensorFlow. */
ir_value *tpk_ir_max_pool(ir_value *x, const ir_window *window);

/* Adds zeros before and after each axis, or where the number is negative crops it. It is a window_sum with a
 * single tap. */
ir_value *tpk_ir_pad(ir_value *x, const int64_t *before, const int64_t *after);

/* The op that gave x, if it is such a padding and crops nothing; or else NULL. */
const ir_op *tpk_padding_of(const ir_value *x);

/* For `infer`: checks the windows, and that x is an image of their inputs, or if `of_outputs` their outputs.
 * Gives the type of the other. */
const char *tpk_infer_other_image(const ir_op *op, const ir_type *x, bool of_outputs, ir_type *other);

static inline ir_attributes window_attributes(const ir_window *window, unsigned flags) {
    return (ir_attributes){.window = {window[HEIGHT], window[WIDTH]}, .flags = flags};
}

/* resample.c */

extern const ir_op_def tpk_op_resample;

/* Applies `weights`, which must last as long as the module, along an axis that is not a batch. It is always
 * in float32. */
ir_value *tpk_ir_resample(ir_value *x, int64_t axis, const band *weights);

#endif
