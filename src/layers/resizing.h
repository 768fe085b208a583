/* What the layers share that bring any image to one size. */
#ifndef TPK_LAYERS_RESIZING_H
#define TPK_LAYERS_RESIZING_H

#include "base/resize_band.h"
#include "layers/image_layout.h"

/* Such a layer's settings. */
typedef struct {
    image_layout layout;
    int64_t length[IMAGE_AXES];
} image_target;

tpk_status tpk_build_target(const graph_call *call);

/* Resizes, bilinearly, the largest middle part of an image that has the target's proportions. */
ir_value *tpk_trace_cropped_resize(const image_target *target, ir_value *image);

#endif
