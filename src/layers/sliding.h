/* How the kernel of a convolution or a pooling slides over images, whose sizes may be open until a call. */
#ifndef TPK_LAYERS_SLIDING_H
#define TPK_LAYERS_SLIDING_H

#include "layers/image_layout.h"

typedef enum { PADDING_VALID, PADDING_SAME, PADDING_CAUSAL } padding_rule;

typedef struct {
    image_layout layout;
    padding_rule padding;
    int64_t size[IMAGE_AXES], stride[IMAGE_AXES], dilation[IMAGE_AXES], output_padding[IMAGE_AXES];
    bool transposed, has_output_padding;
} sliding;

typedef struct {
    const char *data_format, *padding, *size_key;
    const tpk_shape *size, *strides, *dilation_rate; /* The last may be NULL. */
    const tpk_shape *output_padding;                 /* NULL unless it is transposed. */
    bool may_be_causal;
} sliding_options;

tpk_status tpk_read_sliding(const tpk_layer *layer, sliding_options given, sliding *made);

/* Gives the size of a call's input, and changes its output's lengths. The channels are left to the caller. */
tpk_status tpk_build_sliding(const sliding *self, const graph_call *call, image_size *input);

/* The windows over an image from tpk_trace_to_image. False, with the module failed, if it is too small. */
bool tpk_trace_windows(const sliding *self, const ir_value *image, ir_window windows[IMAGE_AXES]);

#endif
