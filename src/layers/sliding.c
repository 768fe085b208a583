/* How the kernel of a convolution or a pooling slides over images. */
#include "layers/sliding.h"

static tpk_status read_padding(const sliding_options *given, sliding *made) {
    static const char *const rules[] = {
        [PADDING_VALID] = "valid", [PADDING_SAME] = "same", [PADDING_CAUSAL] = "causal"};
    const size_t count = TPK_COUNT(rules) - !(given->may_be_causal && made->layout.axes == 1);
    const char *const *rule = tpk_find_row(rules, count, sizeof *rules, given->padding, "padding");
    if (!rule)
        return TPK_ERROR_ARGUMENT;
    made->padding = (padding_rule)(rule - rules);
    return TPK_OK;
}

tpk_status tpk_read_sliding(const tpk_layer *layer, sliding_options given, sliding *made) {
    *made = (sliding){.dilation = {1, 1},
                      .transposed = given.output_padding != NULL,
                      .has_output_padding = given.output_padding && given.output_padding->rank > 0};
    TPK_TRY(tpk_read_layout(layer, given.data_format, &made->layout));
    TPK_TRY(read_padding(&given, made));
    TPK_TRY(tpk_read_sizes(made->layout, given.size_key, given.size, 1, made->size));
    TPK_TRY(tpk_read_sizes(made->layout, "strides", given.strides, 1, made->stride));
    if (given.dilation_rate)
        TPK_TRY(tpk_read_sizes(made->layout, "dilation_rate", given.dilation_rate, 1, made->dilation));
    if (made->has_output_padding)
        TPK_TRY(
            tpk_read_sizes(made->layout, "output_padding", given.output_padding, 0, made->output_padding));
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        if (made->output_padding[axis] >= made->stride[axis])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "output_padding has %lld; it must be below the stride, %lld",
                            (long long)made->output_padding[axis], (long long)made->stride[axis]);
        if ((made->size[axis] - 1) * made->dilation[axis] >= INT32_MAX)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "its dilated kernel would be larger than %d", INT32_MAX);
    }
    return TPK_OK;
}

static int64_t reach_of(const sliding *self, int axis) {
    return (self->size[axis] - 1) * self->dilation[axis] + 1;
}

/* Below 1 if the input is too short. */
static int64_t output_length(const sliding *self, int axis, int64_t input) {
    const int64_t reach = reach_of(self, axis), stride = self->stride[axis];
    const bool valid = self->padding == PADDING_VALID;
    if (!self->transposed)
        return ceil_div(max64(valid ? input - reach + 1 : input, 0), stride);
    if (self->has_output_padding)
        return (input - 1) * stride + (valid ? reach : reach % 2) + self->output_padding[axis];
    return input * stride + (valid ? max64(reach - stride, 0) : 0);
}

static tpk_status slide(const sliding *self, image_size *size) {
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        const int64_t input = size->length[axis];
        if (input != TPK_ANY && (size->length[axis] = output_length(self, axis, input)) < 1)
            return TPK_FAIL(
                TPK_ERROR_SHAPE, "its input's %s is %lld, which is too small for a window of %lld",
                tpk_axis_name(self->layout, axis), (long long)input, (long long)reach_of(self, axis));
    }
    return TPK_OK;
}

tpk_status tpk_build_sliding(const sliding *self, const graph_call *call, image_size *input) {
    TPK_TRY(tpk_measure_image(self->layout, &call->inputs[0]->shape, input));
    image_size output = *input;
    TPK_TRY(slide(self, &output));
    return tpk_resize_shape(self->layout, output, &call->outputs->shape);
}

bool tpk_trace_windows(const sliding *self, const ir_value *image, ir_window windows[IMAGE_AXES]) {
    const image_size given = size_of_image(image);
    image_size made = given;
    if (graph_of(image)->module->status != TPK_OK || !tpk_trace_check(image, slide(self, &made)))
        return false;
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        ir_window *window = &windows[axis];
        *window = (ir_window){.input = (self->transposed ? made : given).length[axis],
                              .output = (self->transposed ? given : made).length[axis],
                              .size = self->size[axis],
                              .stride = self->stride[axis],
                              .dilation = self->dilation[axis]};
        if (self->padding != PADDING_VALID)
            window->before = self->padding == PADDING_SAME ? max64(padding_after(window), 0) / 2
                                                           : reach_of(self, axis) - 1;
    }
    return true;
}
