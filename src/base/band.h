/* A banded matrix: a linear map along one axis, as when an image is resized. */
#ifndef TPK_BASE_BAND_H
#define TPK_BASE_BAND_H

#include <stdint.h>

/* Output i is the sum, for j below `taps`, of weights[i * taps + j] * input[first[i] + j]. Each of those
 * inputs exists; an output that needs fewer of them has zeros among its weights. */
typedef struct {
    int64_t inputs, outputs, taps;
    const int32_t *first;
    const float *weights;
} band;

#endif
