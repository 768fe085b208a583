/* The op cases on images. */
#include "support/image_cases.h"

#include "support/op_cases.h"

void windows_of(const axis_case *axes, ir_window *window) {
    for (int i = 0; i < IMAGE_AXES; i++) {
        const axis_case *a = &axes[i];
        const int64_t room = a->before + a->input + a->after - (a->size - 1) * a->dilation - 1;
        window[i] = (ir_window){a->input, room / a->stride + 1, a->size, a->stride, a->dilation, a->before};
    }
}

ir_value *random_convolution(trial *t, const convolution_case *shape, int64_t rows, unsigned flags) {
    ir_window w[IMAGE_AXES];
    windows_of(shape->axes, w);
    const ir_type x = BATCH(rows, w[HEIGHT].input, w[WIDTH].input, shape->groups * shape->from);
    const ir_type y = BATCH(rows, w[HEIGHT].output, w[WIDTH].output, shape->groups * shape->to);
    const ir_type kernel = FIXED(w[HEIGHT].size, w[WIDTH].size, shape->from, shape->groups * shape->to);
    ir_value *a = random_input(t, flags & WINDOW_TRANSPOSED ? y : x);
    return tpk_ir_convolve(a, random_input(t, flags & CONVOLUTION_OVER_ROWS ? y : kernel), w, shape->groups,
                           flags);
}

static const convolution_case grouped = {{{4, 3, 2, 1, 1, 1}, {3, 2, 1, 2, 2, 0}}, 2, 1, 2};

static ir_value *convolution(trial *t, int flags) {
    return random_convolution(t, &grouped, CASE_ROWS, (unsigned)flags);
}

static ir_value *padded_convolution(trial *t, int before) {
    ir_value *x =
        tpk_ir_pad(random_input(t, BATCH(CASE_ROWS, 2, 3, 2)), (int64_t[]){before, 1}, (int64_t[]){2, 0});
    ir_window window[IMAGE_AXES];
    windows_of((axis_case[]){{x->type.dims[1], 2, 1, 1, 0, 0}, {4, 3, 2, 1, 0, 1}}, window);
    return tpk_ir_convolve(x, random_input(t, FIXED(2, 3, 2, 1)), window, 1, 0);
}

enum { MAXIMUM = -1 };

static ir_value *pooling(trial *t, int flags) {
    ir_window w[IMAGE_AXES];
    windows_of(grouped.axes, w);
    if (flags == WINDOW_TRANSPOSED)
        return tpk_ir_window_sum(random_input(t, BATCH(CASE_ROWS, w[HEIGHT].output, w[WIDTH].output, 2)), w,
                                 WINDOW_TRANSPOSED);
    ir_value *x = random_input(t, BATCH(CASE_ROWS, w[HEIGHT].input, w[WIDTH].input, 2));
    return flags == MAXIMUM ? tpk_ir_max_pool(x, w) : tpk_ir_window_sum(x, w, 0);
}

/* One input is never read, and the outputs do not take them in order. */
static ir_value *resample(trial *t, int axis) {
    static const int32_t first[] = {0, 2, 0};
    static const float weights[] = {1, 0, 0.25F, 0.75F, -0.5F, 0};
    static const band map = {4, 3, 2, first, weights};
    return tpk_ir_resample(random_input(t, BATCH(CASE_ROWS, 4, 4)), axis, &map);
}

static const op_case cases[] = {
    {"convolution", convolution, 0},
    {"convolution transposed", convolution, WINDOW_TRANSPOSED},
    {"convolution over rows", convolution, CONVOLUTION_OVER_ROWS},
    {"convolution after padding", padded_convolution, 1},
    {"convolution after padding and cropping", padded_convolution, -1},
    {"window sum", pooling, 0},
    {"window sum transposed", pooling, WINDOW_TRANSPOSED},
    {"max pool", pooling, MAXIMUM},
    {"resample the middle", resample, 1},
    {"resample the end", resample, 2},
};

const op_case *image_case_at(int index) {
    return (size_t)index < TPK_COUNT(cases) ? &cases[index] : NULL;
}
