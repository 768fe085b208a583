/* Describing the windows of the ops on images. */
#ifndef TESTS_SUPPORT_IMAGE_CASES_H
#define TESTS_SUPPORT_IMAGE_CASES_H

#include "ops/image.h"
#include "support/trial.h"

/* The outputs follow from the padding, which may be negative. */
typedef struct {
    int64_t input, size, stride, dilation, before, after;
} axis_case;

typedef struct {
    axis_case axes[IMAGE_AXES];
    int64_t groups, from, to; /* The channels are those of a group. */
} convolution_case;

void windows_of(const axis_case *axes, ir_window *window);

/* Adds the two operands that `flags` call for, and their convolution. */
ir_value *random_convolution(trial *t, const convolution_case *shape, int64_t rows, unsigned flags);

#endif
