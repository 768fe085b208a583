/* A U-Net (Ronneberger et al., 2015) of residual blocks, from RGB pixels to a mask and a depth map. */
#ifndef EXAMPLES_UNET_MODEL_H
#define EXAMPLES_UNET_MODEL_H

#include <tpukeras/tpukeras.h>

typedef struct {
    int64_t side;    /* A multiple of 16. */
    bool full;       /* A ResNet-34's size, in place of a small network. */
    bool adds_skips; /* Skips are added, not concatenated. */
    uint64_t seed;
} unet_design;

/* The input is from 0 to 255. The outputs, "mask" and "depth", have one channel; the mask is a probability.
 */
tpk_status unet_new(unet_design design, tpk_model **model);

#endif
