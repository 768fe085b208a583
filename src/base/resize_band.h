/* The weights with which tf.image.resize changes the length of one axis. */
#ifndef TPK_BASE_RESIZE_BAND_H
#define TPK_BASE_RESIZE_BAND_H

#include "base/arena.h"
#include "base/band.h"

typedef struct interpolation interpolation;

/* By Keras's name; NULL stands for "bilinear". If there is none, returns NULL and sets a message that lists
 * the names. */
const interpolation *tpk_find_interpolation(const char *name);

/* Both lengths are from 1 to INT32_MAX. The band has as few taps as it can, so "nearest" has one, of
 * weight 1. Fails only for lack of memory. */
tpk_status tpk_resize_band(arena *memory, const interpolation *method, bool antialias, int64_t inputs,
                           int64_t outputs, band *made);

/* The central part of an axis of `length` that Keras's crop_to_aspect_ratio keeps. The other axis has
 * `other_length`, and the two will be resized to `target` and `other_target`. */
typedef struct {
    int64_t first, length;
} axis_part;

axis_part tpk_aspect_crop(int64_t length, int64_t other_length, int64_t target, int64_t other_target);

#endif
