/* How a convolution or a pooling slides along one axis of an image. */
#ifndef TPK_IR_WINDOW_H
#define TPK_IR_WINDOW_H

#include <stdint.h>

enum { HEIGHT, WIDTH, IMAGE_AXES };

/* Tap t of output o reads input o * stride + t * dilation - before. Anything outside the input is padding.
 * `before` may be negative. */
typedef struct {
    int64_t input, output; /* The lengths of the axis. */
    int64_t size, stride, dilation, before;
} ir_window;

/* The input that a tap of an output reads, or -1 for padding. */
static inline int64_t input_of_tap(const ir_window *window, int64_t output, int64_t tap) {
    const int64_t input = output * window->stride + tap * window->dilation - window->before;
    return input >= 0 && input < window->input ? input : -1;
}

/* The output whose tap reads an input, or -1 if there is none. */
static inline int64_t output_of_tap(const ir_window *window, int64_t input, int64_t tap) {
    const int64_t start = input + window->before - tap * window->dilation;
    return start >= 0 && start % window->stride == 0 && start / window->stride < window->output
               ? start / window->stride
               : -1;
}

/* The padding that the last output reaches past the input's end; negative if it stops short of it. */
static inline int64_t padding_after(const ir_window *window) {
    return (window->output - 1) * window->stride + (window->size - 1) * window->dilation + 1 -
           window->before - window->input;
}

#endif
